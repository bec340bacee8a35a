import type { Commit } from "@holdpoint/domain/core/commit";
import type { StoredEvent } from "@holdpoint/domain/core/upcastEvent";
import { crc32 } from "node:zlib";
import type { EventLogService, LogRecord } from "../log/EventLogService.ts";
import { BlobReferences } from "./BlobReferences.ts";
import {
  type ExpectedCommit,
  type LogDamage,
  type LostBlob,
  type LostCommit,
  hasTombstoneEvent,
} from "./LogDamage.ts";

const MARKER_TIMEOUT_MS = 10_000;

/**
 * The delay before a loss is confirmed by a second scan. A nats-server that is shutting down, or a
 * former leader, briefly reports stored messages as absent.
 */
const CONFIRMATION_DELAY_MS = { singleNode: 250, replicated: 2000 };

/** Only a commit that matches can reference a blob or order an erasure, so no other is parsed. */
const RELEVANT_COMMIT_PATTERN = /"chunks":|"tombstone\.placed"/;

type UnvalidatedCommit = Pick<Commit, "account" | "events"> & { events: readonly StoredEvent[] };

export interface IntegrityCheck {
  /** Yields the commits that `stream` is known to have stored after `afterSeq`, in sequence order. */
  listExpectedCommits?(stream: number, afterSeq: number): Iterator<ExpectedCommit>;
  /** Whether the expected commits include every commit that was ever acknowledged. */
  readonly isExpectationComplete: boolean;
  /** Skips each stream up to its position. By default the whole log is checked. */
  readonly afterPositions?: readonly number[];
  readonly includesBlobs: boolean;
  /** Called, in sequence order, for each commit of the scan. */
  onCommit?(record: LogRecord): void;
  readonly signal?: AbortSignal;
}

/** Returns undefined if `text` is not a commit. The log follower reports such a message. */
export function parseUnvalidatedCommit(text: string): UnvalidatedCommit | undefined {
  try {
    const commit = JSON.parse(text);
    return commit.events.every(({ type }: StoredEvent) => type.length > 0) ? commit : undefined;
  } catch {
    return undefined;
  }
}

/** One pass over the log. It collects what is absent, and the erasures that explain an absence. */
class LogScan {
  readonly #log: EventLogService;
  readonly #check: IntegrityCheck;
  /** A tombstone removes its key's entry, so that memory does not grow with the erased history. */
  readonly #missingCommitsByKey = new Map<string, LostCommit[]>();
  /** The missing commits next to which unknown commits may be missing too. */
  readonly #unboundedGaps = new WeakSet<LostCommit>();
  readonly #tombstoneSeqByKey = new Map<string, number>();
  readonly #blobs = new BlobReferences();
  readonly #positions: number[];

  constructor(log: EventLogService, check: IntegrityCheck) {
    this.#log = log;
    this.#check = check;
    this.#positions = log.streams.map((stream) => check.afterPositions?.[stream] ?? 0);
  }

  async findDamage(requiresMarker: boolean): Promise<LogDamage | undefined> {
    const log = this.#log;
    for (const stream of log.streams) await this.#compareStream(stream, requiresMarker);
    const missingBlobs: LostBlob[] = [];
    for (const { chunks, ...blob } of this.#check.includesBlobs
      ? this.#blobs.listReferences()
      : []) {
      this.#check.signal?.throwIfAborted();
      if (this.#tombstoneSeqByKey.has(blob.key)) continue;
      if (await log.isBlobLost(blob.key, { digest: blob.digest, chunks })) missingBlobs.push(blob);
    }
    if (this.#missingCommitsByKey.size + missingBlobs.length === 0) return undefined;

    // An erasure is committed before it starts, so one that ran during the scan is found here.
    for (const stream of log.streams) await this.#scanStream(stream, requiresMarker, () => {});
    const lostCommits = [...this.#missingCommitsByKey.values()]
      .flat()
      .filter(({ key, seq }) => seq >= (this.#tombstoneSeqByKey.get(key) ?? 0))
      .toSorted((a, b) => a.stream - b.stream || a.seq - b.seq);
    const lostBlobs = missingBlobs.filter(
      ({ key, digest }) => !this.#tombstoneSeqByKey.has(key) && !this.#blobs.isDisposed(digest),
    );
    if (lostCommits.length + lostBlobs.length === 0) return undefined;
    const unattributedStreams = log.streams.filter((stream) =>
      lostCommits.some((commit) => commit.stream === stream && this.#unboundedGaps.has(commit)),
    );
    return { lostCommits, lostBlobs, unattributedStreams, hints: [] };
  }

  /** Compares `stream` with the expected commits, and each commit with its `previousSeq`. */
  async #compareStream(stream: number, requiresMarker: boolean) {
    const afterSeq = this.#positions[stream] ?? 0;
    const expectedCommits = this.#check.listExpectedCommits?.(stream, afterSeq);
    const readExpected = (): ExpectedCommit | undefined => expectedCommits?.next().value;
    const headSeqByKey = new Map<string, number>();
    let expected = readExpected();
    let lastExpectedSeq = 0;
    let lastMissingCommit: LostCommit | undefined;

    const consumeExpected = (upToSeq: number, record?: LogRecord) => {
      for (; expected && expected.seq <= upToSeq; expected = readExpected()) {
        const { seq, key, checksum } = expected;
        lastExpectedSeq = seq;
        // After a truncation the stream assigns a sequence again, so the content is compared too.
        const isSameCommit = record?.seq === seq && record.key === key;
        if (isSameCommit && (checksum === undefined || checksum === crc32(record.text))) continue;
        lastMissingCommit = { ...expected, stream };
        this.#missingCommitsByKey.getOrInsert(key, []).push(lastMissingCommit);
        headSeqByKey.set(key, seq);
        if (hasTombstoneEvent(expected)) this.#tombstoneSeqByKey.getOrInsert(key, seq);
      }
    };

    await this.#scanStream(stream, requiresMarker, (record) => {
      const { seq, key, text, previousSeq = 0 } = record;
      consumeExpected(seq, record);
      if (key === undefined) return;
      if (previousSeq > (headSeqByKey.get(key) ?? afterSeq)) {
        const account = parseUnvalidatedCommit(text)?.account ?? "";
        const missingCommit = { stream, seq: previousSeq, key, account };
        this.#missingCommitsByKey.getOrInsert(key, []).push(missingCommit);
        if (!expected && previousSeq > lastExpectedSeq) this.#unboundedGaps.add(missingCommit);
      }
      headSeqByKey.set(key, seq);
      this.#check.onCommit?.(record);
    });
    consumeExpected(Infinity);
    if (lastMissingCommit?.seq === lastExpectedSeq && !this.#check.isExpectationComplete)
      this.#unboundedGaps.add(lastMissingCommit);
  }

  /**
   * Reads the rest of `stream`. If `requiresMarker`, the scan must reach a new marker, which proves
   * that no former leader ended it early.
   */
  async #scanStream(
    stream: number,
    requiresMarker: boolean,
    onRecord: (record: LogRecord) => void,
  ) {
    const log = this.#log;
    const marker = requiresMarker ? await log.appendMarker(stream, MARKER_TIMEOUT_MS) : undefined;
    try {
      for await (const record of log.scanRecords(stream, this.#positions[stream], marker?.seq)) {
        this.#check.signal?.throwIfAborted();
        this.#positions[stream] = record.seq;
        onRecord(record);
        this.#collectErasuresAndBlobs(record);
      }
    } finally {
      if (marker) await log.deleteMarker(marker);
    }
    if (marker && (this.#positions[stream] ?? 0) < marker.seq)
      throw new Error(`The scan of stream ${stream} ended before sequence ${marker.seq}`);
  }

  #recordTombstone(key: string, tombstoneSeq: number) {
    this.#tombstoneSeqByKey.set(key, tombstoneSeq);
    if (this.#missingCommitsByKey.get(key)?.every(({ seq }) => seq < tombstoneSeq))
      this.#missingCommitsByKey.delete(key);
  }

  #collectErasuresAndBlobs({ seq, key, text }: LogRecord) {
    const commit = RELEVANT_COMMIT_PATTERN.test(text) && parseUnvalidatedCommit(text);
    if (!commit || key === undefined) return;
    for (const event of commit.events) {
      if (event.type === "tombstone.placed") this.#recordTombstone(key, seq);
      this.#blobs.addEvent({ account: commit.account, key }, event);
    }
  }
}

/**
 * Finds the commits and blobs that `log` has lost. Markers and erased data are not losses. Rejects if
 * the log cannot be read, which is not evidence of damage.
 */
export async function findLogDamage(log: EventLogService, check: IntegrityCheck) {
  const damage = await new LogScan(log, check).findDamage(false);
  if (!damage) return undefined;
  const delayMs = CONFIRMATION_DELAY_MS[log.isReplicated ? "replicated" : "singleNode"];
  await new Promise((resolve) => setTimeout(resolve, delayMs));
  return new LogScan(log, check).findDamage(log.isReplicated);
}
