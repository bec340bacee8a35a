import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import type { Commit, LogPosition } from "@holdpoint/domain/core/commit";
import type { Entity } from "@holdpoint/domain/core/entity";
import { compactLedger } from "@holdpoint/event-log/integrity/compactLedger";
import { formatLogDamage, type LogDamage } from "@holdpoint/event-log/integrity/LogDamage";
import type { EventLog } from "@holdpoint/event-log/log/EventLog";
import type { LogRecord } from "@holdpoint/event-log/log/EventLogService";
import { deleteCache } from "@holdpoint/projections/store/openCache";
import { renameSync } from "node:fs";
import { IntegrityChecker } from "../integrity/IntegrityChecker.ts";
import { scheduleIntegrityChecks } from "../integrity/scheduleIntegrityChecks.ts";
import { EntityStore } from "./EntityStore.ts";
import { Backfiller } from "../rebuild/Backfiller.ts";
import { startBackfillThread } from "../rebuild/startBackfillThread.ts";
import { StagingCache } from "../rebuild/StagingCache.ts";
import { KeyedEmitter } from "../KeyedEmitter.ts";

const FLUSH_INTERVAL_MS = 1000;
const POLL_INTERVAL_MS = 200;
const START_TIMEOUT_MS = 60_000;
/** The delay before the commits that startup skipped are checked. */
const DEFERRED_CHECK_DELAY_MS = 30_000;
const ALL_RECORDS_KEY = "";

/**
 * Applies each commit of the log to the entity store and notifies listeners. No other code changes
 * this replica's state.
 */
export class LogFollower {
  entities!: EntityStore;
  /** Emits each applied commit under its aggregate key. */
  readonly commits = new KeyedEmitter<Commit>();
  /** Emits each changed entity under its id, its aggregate key and its kind name. */
  readonly changes = new KeyedEmitter<Entity>((cause) =>
    this.#warn(`An entity change listener failed: ${getErrorMessage(cause)}`),
  );

  /** Set once the log is found to be damaged. The cache is then never written again. */
  logDamageReason: string | undefined;

  readonly backfiller: Backfiller;
  readonly #integrity: IntegrityChecker;
  readonly #log: EventLog["Service"];
  readonly cachePath: string;
  readonly #warn: (message: string) => void;
  readonly #appliedRecords = new KeyedEmitter<LogRecord>();
  #followController = new AbortController();
  #consumerController = new AbortController();
  #isDamaged = false;
  #catchUpReason: string | undefined = "The server is catching up with the event log.";
  #haltReason: string | undefined;
  #writeFailureReason: string | undefined;

  constructor(
    log: EventLog["Service"],
    cachePath: string,
    warn: (message: string) => void,
    startThread = startBackfillThread,
  ) {
    this.#log = log;
    this.cachePath = cachePath;
    this.#warn = warn;
    this.#integrity = new IntegrityChecker(log, cachePath);
    const onCorruption = () => this.#handleCacheDamage();
    this.backfiller = new Backfiller(log, this, { startThread, warn, onCorruption });
  }

  /** Why this replica cannot serve requests, or undefined if it can. */
  get unavailableReason() {
    return (
      this.logDamageReason ?? this.#haltReason ?? this.#catchUpReason ?? this.#writeFailureReason
    );
  }

  /** Resolves once every commit that was in the log at the time of the call has been applied. */
  async start(): Promise<void> {
    const log = this.#log;
    const markers = await Promise.all(
      log.streams.map((stream) => log.appendMarker(stream, START_TIMEOUT_MS)),
    );
    deleteCache(StagingCache.getStagingPath(this.cachePath));
    const damage = await this.#openCheckedCache(markers.map(({ seq }) => seq));
    if (damage) {
      // The services need a store, and the cache is evidence, so they get an empty one.
      this.#openCache(StagingCache.getStagingPath(this.cachePath));
      return this.#handleLogDamage(damage);
    }
    const { signal } = (this.#followController = new AbortController());
    const flushTimer = setInterval(() => this.#flushBatch(), FLUSH_INTERVAL_MS);
    signal.addEventListener("abort", () => {
      clearInterval(flushTimer);
      this.#consumerController.abort();
    });
    this.#startConsumer();

    await Promise.all(markers.map((marker) => this.#waitForMarker(marker, signal)));
    if (this.#isDamaged) return this.#rebuildCache();
    this.#catchUpReason = undefined;
    this.backfiller.start(signal);
    const hasSkippedCommits = this.#integrity.skippedPositions.some((seq) => seq > 0);
    const firstDelayMs = hasSkippedCommits ? DEFERRED_CHECK_DELAY_MS : 0;
    scheduleIntegrityChecks(
      async () => {
        await this.requireIntactLog(signal);
        // After a failure, such as a full disk, the next check compacts the ledger.
        await compactLedger(this.#integrity.ledger, log.ledgerMirror, signal).catch(
          () => undefined,
        );
      },
      log.damageHints,
      firstDelayMs,
      signal,
    );
  }

  /** Checks every commit and blob. If one is lost, stops following and rejects with the cause. */
  async requireIntactLog(signal?: AbortSignal) {
    const damage = !this.logDamageReason && (await this.#integrity.checkWholeLog(signal));
    if (damage) this.#handleLogDamage(damage);
    if (this.logDamageReason) throw new Error(this.logDamageReason);
  }

  async updateLedgerMirror() {
    if (!this.unavailableReason && this.#log.isConnected()) await this.#integrity.updateMirror();
  }

  stop() {
    this.#followController.abort();
    this.#flushBatch();
    this.entities.close();
    this.#integrity.ledger.close();
  }

  /** Resolves with whether `stream` is applied up to `seq` within `timeoutMs`. */
  async waitForPosition({ stream, seq }: LogPosition, timeoutMs: number) {
    if ((this.entities.positions[stream] ?? 0) >= seq) return true;
    const hasReachedPosition = (record: LogRecord) => record.stream === stream && record.seq >= seq;
    return (
      (await this.#appliedRecords.waitForMessage(
        ALL_RECORDS_KEY,
        timeoutMs,
        hasReachedPosition,
      )) !== undefined
    );
  }

  onRecord(listener: (record: LogRecord) => void) {
    return this.#appliedRecords.on(ALL_RECORDS_KEY, listener);
  }

  /**
   * Replaces the cache with the file at `path`, which must be complete and at this follower's
   * positions.
   */
  replaceCache(path: string) {
    if (this.unavailableReason) throw new Error(this.unavailableReason);
    const { positions } = this.entities;
    this.#discardCache();
    renameSync(path, this.cachePath);
    this.#openCache();
    Object.assign(this.entities.positions, positions);
  }

  #startConsumer() {
    const { signal } = (this.#consumerController = new AbortController());
    this.#log.follow(this.entities.positions, (record) => this.#handleRecord(record), signal);
  }

  async #waitForMarker(marker: LogPosition, signal: AbortSignal) {
    while (!signal.aborted && !(await this.waitForPosition(marker, POLL_INTERVAL_MS)));
    await this.#log.deleteMarker(marker);
  }

  /** Opens the cache unless the log, which ends at `endPositions`, is damaged. Returns the damage. */
  async #openCheckedCache(endPositions: readonly number[]): Promise<LogDamage | undefined> {
    const integrity = this.#integrity;
    const damage = await integrity.checkBeforeFollowing(endPositions);
    if (damage) return damage;
    this.#openCache();
    // No commit is lost, so a cache that is ahead of the log has only seen markers that are.
    if (endPositions.some((seq, stream) => (this.entities.positions[stream] ?? 0) >= seq)) {
      this.#discardCache();
      this.#openCache();
    }
    const { positions } = this.entities;
    if (integrity.skippedPositions.every((seq, stream) => seq <= (positions[stream] ?? 0)))
      return undefined;
    // The cache was corrupt and is now empty, so the commits that it covered must be checked too.
    this.#discardCache();
    return this.#openCheckedCache(endPositions);
  }

  #handleLogDamage(damage: LogDamage) {
    if (this.logDamageReason) return;
    this.#followController.abort();
    this.#flushBatch();
    this.entities.freeze();
    this.logDamageReason = formatLogDamage(damage);
    this.#warn([this.logDamageReason, ...damage.hints].join("\n"));
  }

  #openCache(path = this.cachePath) {
    this.#isDamaged = false;
    const cacheOptions = {
      path,
      logId: this.#log.id,
      onCorruption: () => this.#handleCacheDamage(),
      onProjectionFailure: (name: string, cause: unknown) =>
        this.backfiller.recordFailure(name, cause),
    };
    this.entities = new EntityStore(cacheOptions, this.#log.streams);
  }

  #handleRecord(record: LogRecord) {
    try {
      const { recordedCommit, changedEntities } = this.entities.applyRecord(record);
      if (recordedCommit) {
        this.#integrity.ledger.append(record, recordedCommit.commit);
        this.commits.emit(recordedCommit.key, recordedCommit.commit);
      }
      for (const entity of changedEntities) {
        this.changes.emit(entity.id, entity);
        if (entity.key !== entity.id) this.changes.emit(entity.key, entity);
        this.changes.emit(entity.kind, entity);
      }
      this.#appliedRecords.emit(ALL_RECORDS_KEY, record);
    } catch (cause) {
      this.#halt(
        `Cannot apply commit ${record.seq} of stream ${record.stream}. ${getErrorMessage(cause)}`,
      );
    }
    if (this.entities.isBatchFull) this.#flushBatch();
  }

  // Skipping a commit or saving part of a commit would corrupt all later state, so the follower
  // stops.
  #halt(reason: string) {
    if (this.#isDamaged) return;
    this.#followController.abort();
    this.entities.freeze();
    this.#haltReason = reason;
    this.#warn(reason);
  }

  #flushBatch() {
    try {
      this.entities.flush();
      this.#writeFailureReason = undefined;
      if (this.#consumerController.signal.aborted && !this.#followController.signal.aborted)
        this.#startConsumer();
    } catch (cause) {
      const reason = `Cannot write the SQLite cache: ${getErrorMessage(cause)}.`;
      if (!this.#writeFailureReason) this.#warn(reason);
      this.#writeFailureReason = reason;
      // The batch stays in memory until a flush succeeds. Pausing the consumer bounds its size.
      if (this.entities.isBatchFull) this.#consumerController.abort();
    }
  }

  #handleCacheDamage() {
    if (this.#isDamaged || this.logDamageReason) return;
    const wasServing = this.#catchUpReason === undefined;
    this.#isDamaged = true;
    this.#followController.abort();
    this.#catchUpReason = "The SQLite cache is damaged, and is being rebuilt from the event log.";
    this.#warn(this.#catchUpReason);
    if (!wasServing) return;
    setImmediate(() =>
      this.#rebuildCache().catch((cause: unknown) => this.#warn(getErrorMessage(cause))),
    );
  }

  async #rebuildCache() {
    await this.backfiller.queue.withThreadClosed();
    this.#discardCache();
    return this.start();
  }

  #discardCache() {
    this.entities.close();
    deleteCache(this.cachePath);
  }
}
