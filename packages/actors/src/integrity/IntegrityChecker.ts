import { SNAPSHOT_VERSION } from "@holdpoint/domain/core/entityKinds";
import type { DamageHint } from "@holdpoint/event-log/integrity/DamageHints";
import {
  findLogDamage,
  type IntegrityCheck,
  parseUnvalidatedCommit,
} from "@holdpoint/event-log/integrity/findLogDamage";
import { Ledger } from "@holdpoint/event-log/integrity/Ledger";
import type { LogDamage } from "@holdpoint/event-log/integrity/LogDamage";
import type { EventLogService, LogRecord } from "@holdpoint/event-log/log/EventLogService";
import { retryTransientErrors } from "@holdpoint/event-log/nats/retryDuringStartup";
import { readCacheHeader } from "@holdpoint/projections/store/cacheEvidence";
import { Effect } from "effect";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { listCachedCommits } from "./listCachedCommits.ts";

/** A log with at most this many sequences is read completely at every startup. */
const MAX_SMALL_LOG_SEQUENCES = 10_000;

const READ_TIMEOUT_MS = 60_000;

const retryLogRead = <A>(read: () => Promise<A>) =>
  Effect.runPromise(retryTransientErrors(read, READ_TIMEOUT_MS));

export const getLedgerDirectory = (cachePath: string) => join(dirname(cachePath), "ledger");

/** Checks the log against this replica's ledger and cache. It never writes to the cache. */
export class IntegrityChecker {
  readonly ledger: Ledger;
  /** The last check that `checkBeforeFollowing` ran skipped each stream up to this position. */
  skippedPositions: readonly number[] = [];
  /** Indexed by stream: the last sequence that the ledger's mirror is known to hold. */
  readonly #mirroredPositions: number[] = [];
  readonly #log: EventLogService;
  readonly #cachePath: string;
  /**
   * Exists while the log is damaged. It holds the hints, because nats-server logs a warning only at
   * the start at which it discards the data.
   */
  readonly #damageFilePath: string;

  constructor(log: EventLogService, cachePath: string) {
    this.#log = log;
    this.#cachePath = cachePath;
    const directory = getLedgerDirectory(cachePath);
    this.#damageFilePath = join(directory, "damaged");
    this.ledger = new Ledger(directory, log.streams);
    // A restore or a repair replaces the log on purpose. Any other log must pass the old ledger.
    if (log.isRestored && (this.ledger.readLogId() ?? log.id) !== log.id) {
      for (const file of this.ledger.files) file.truncate(0);
      rmSync(this.#damageFilePath, { force: true });
    }
  }

  /**
   * Checks the commits that the log follower is about to read, and adds them to the ledger. The whole
   * log is checked if `isFullCheck`, if it is small, or if the ledger and the cache do not cover it.
   */
  async checkBeforeFollowing(endPositions: readonly number[], isFullCheck = false) {
    const [log, { ledger }] = [this.#log, this];
    await retryLogRead(() => this.#loadMirror());
    const cache = readCacheHeader(this.#cachePath);
    const isCacheOfLog = cache?.logId === log.id;
    const wasDamaged = existsSync(this.#damageFilePath);
    const hints = [...this.#readSavedHints(), ...log.damageHints.takeHints()];
    const hasLossHint = hints.some(({ impliesLoss }) => impliesLoss);
    const canSkipCachedCommits =
      !isFullCheck &&
      !wasDamaged &&
      !hasLossHint &&
      isCacheOfLog &&
      cache.snapshotVersion === SNAPSHOT_VERSION &&
      ledger.readLogId() === log.id &&
      cache.positions.every((seq, stream) => seq < (endPositions[stream] ?? 0)) &&
      endPositions.reduce((sum, seq) => sum + seq, 0) > MAX_SMALL_LOG_SEQUENCES;
    // The last ledger entry is always checked, because a truncation removes it first.
    this.skippedPositions = ledger.files.map(({ lastSeq }, stream) =>
      canSkipCachedCommits ? Math.max(0, Math.min(cache.positions[stream] ?? 0, lastSeq - 1)) : 0,
    );

    const initialStates = ledger.files.map(({ lastSeq, byteCount }) => ({ lastSeq, byteCount }));
    const hasLedger = initialStates.some(({ lastSeq }) => lastSeq > 0);
    // A log that has lost its identity has a new id.
    const isCacheEvidence = isCacheOfLog || (hasLossHint && !log.isRestored);
    const cachePath = isCacheEvidence && !canSkipCachedCommits ? this.#cachePath : undefined;
    let isIntact = false;
    try {
      const check: IntegrityCheck = {
        afterPositions: this.skippedPositions,
        includesBlobs: isFullCheck || wasDamaged,
        isExpectationComplete: log.isSoleWriter && ledger.isSealed,
        *listExpectedCommits(stream, afterSeq) {
          const lastSeq = initialStates[stream]?.lastSeq ?? 0;
          yield* ledger.files[stream]?.readEntries(afterSeq, lastSeq) ?? [];
          const cachedSeq = cache?.positions[stream] ?? 0;
          if (cachePath && cachedSeq > lastSeq)
            yield* listCachedCommits(cachePath, stream, lastSeq).filter(
              ({ seq }) => seq <= cachedSeq,
            );
        },
        onCommit: (record) => this.#addToLedger(record),
      };
      const damage = await retryLogRead(() => findLogDamage(log, check));
      if (hasLossHint && !hasLedger)
        return this.#saveDamage(
          { lostCommits: [], lostBlobs: [], ...damage, unattributedStreams: log.streams },
          hints,
        );
      if (damage) return this.#saveDamage(damage, hints);
      isIntact = true;
      ledger.startRecording(log.id);
      rmSync(this.#damageFilePath, { force: true });
      return undefined;
    } finally {
      // Entries that were copied from a damaged log would make a later check trust that log.
      if (!isIntact)
        for (const [stream, { byteCount }] of initialStates.entries())
          ledger.files[stream]?.truncate(byteCount);
    }
  }

  /** Checks every commit and blob while the log follower is running. */
  async checkWholeLog(signal: IntegrityCheck["signal"]) {
    const { files } = this.ledger;
    const hints = this.#log.damageHints.takeHints();
    const damage = await findLogDamage(this.#log, {
      includesBlobs: true,
      isExpectationComplete: this.#log.isSoleWriter,
      listExpectedCommits: (stream, afterSeq) =>
        files[stream]?.readEntries(afterSeq, files[stream].lastSeq) ?? [].values(),
      signal,
    });
    return damage && this.#saveDamage(damage, hints);
  }

  /** Appends the ledger's new entries to its mirror in NATS. */
  async updateMirror() {
    for (const [stream, file] of this.ledger.files.entries()) {
      const { lastSeq } = file;
      const listEntries = (afterSeq: number) => file.readEntries(afterSeq, lastSeq);
      for (
        let previousSeq = -1, seq = this.#mirroredPositions[stream] ?? 0;
        previousSeq < seq && seq < lastSeq;
      ) {
        [previousSeq, seq] = [seq, await this.#log.ledgerMirror.appendSegment(stream, listEntries)];
        this.#mirroredPositions[stream] = seq;
      }
    }
  }

  async #loadMirror() {
    for (const [stream, file] of this.ledger.files.entries()) {
      for await (const entry of this.#log.ledgerMirror.readEntries(stream, file.lastSeq))
        file.append(entry);
      file.flush();
    }
  }

  #addToLedger(record: LogRecord) {
    if (record.seq <= (this.ledger.files[record.stream]?.lastSeq ?? 0)) return;
    const commit = parseUnvalidatedCommit(record.text);
    if (commit) this.ledger.append(record, commit);
  }

  #readSavedHints(): DamageHint[] {
    if (!existsSync(this.#damageFilePath)) return [];
    const lines = readFileSync(this.#damageFilePath, "utf8").split("\n").filter(Boolean);
    return lines.map((line) => ({ message: line.slice(2), impliesLoss: line.startsWith("1") }));
  }

  #saveDamage(damage: Omit<LogDamage, "hints">, hints: readonly DamageHint[]): LogDamage {
    const lines = new Set(hints.map((hint) => `${Number(hint.impliesLoss)} ${hint.message}\n`));
    try {
      writeFileSync(this.#damageFilePath, [...lines].join(""), { mode: 0o600, flush: true });
    } catch {
      // A full disk must not hide the damage from this process.
    }
    return { ...damage, hints: [...new Set(hints.map(({ message }) => message))] };
  }
}
