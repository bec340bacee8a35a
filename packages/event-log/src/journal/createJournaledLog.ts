import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { Effect } from "effect";
import { LRUCache } from "lru-cache";
import { setTimeout as delay } from "node:timers/promises";
import type { AppendResult, EventLogService, LogRecord } from "../log/EventLogService.ts";
import { retryTransientErrors } from "../nats/retryDuringStartup.ts";
import { type Journal, MAX_BACKLOG_ENTRY_COUNT } from "./Journal.ts";
import type { JournalEntry } from "./JournalFile.ts";

/** Exceeds the backlog, so an evicted key's last commit is in its stream. */
const MAX_CACHED_HEADS = 2 * MAX_BACKLOG_ENTRY_COUNT;
const CATCH_UP_RETRY_DELAY_MS = 200;
/** Covers a restart of nats-server. */
const FLUSH_TIMEOUT_MS = 10_000;

const retryFor = (timeoutMs: number, operation: () => Promise<void>) =>
  Effect.runPromise(retryTransientErrors(operation, timeoutMs));

export interface StreamOperations {
  /** Resolves with the sequence of the last commit of `key` in its stream, or 0. */
  readHeadSeq(key: string): Promise<number>;
  /** Describes an append that failed because a request to NATS failed with `error`. */
  toAppendFailure(error: unknown): AppendResult;
}

/**
 * Routes the writes of the sole writer of `log` through `journal`, and completes each read of a
 * stream with the entries that have not been flushed to it.
 */
export function createJournaledLog(
  log: EventLogService,
  journal: Journal,
  { readHeadSeq, toAppendFailure }: StreamOperations,
): EventLogService {
  const headSeqByKey = new LRUCache<string, number>({ max: MAX_CACHED_HEADS });
  const headRequests = new Map<string, Promise<number>>();
  for (const { key, seq } of log.streams.flatMap((stream) => journal.listBacklog(stream)))
    if (key !== undefined) headSeqByKey.set(key, seq);

  const toSyncFailure = (error: unknown): AppendResult => ({
    outcome: "rejected",
    cause: getErrorMessage(error),
  });

  function compareAndSet(key: string, commit: string, expected: number, storedSeq: number) {
    if (journal.syncError) return toSyncFailure(journal.syncError);
    if (journal.flushError) return toAppendFailure(journal.flushError);
    if (journal.isFull || !log.isConnected()) return { outcome: "unknown" } as const;
    if ((headSeqByKey.peek(key) ?? storedSeq) !== expected) return { outcome: "conflict" } as const;
    const entry = journal.append(log.getStreamIndex(key), key, commit, expected);
    headSeqByKey.set(key, entry.seq);
    return entry;
  }

  function startAppend(key: string, commit: string, expected: number) {
    const headSeq = headSeqByKey.peek(key);
    if (headSeq !== undefined) return compareAndSet(key, commit, expected, headSeq);
    return headRequests
      .getOrInsertComputed(key, () => readHeadSeq(key).finally(() => headRequests.delete(key)))
      .then((storedSeq) => compareAndSet(key, commit, expected, storedSeq), toAppendFailure);
  }

  const flush = () => retryFor(FLUSH_TIMEOUT_MS, () => journal.flush());

  async function appendMarker(stream: number, timeoutMs: number) {
    const marker = journal.append(stream);
    await retryFor(timeoutMs, () => journal.waitForSync(marker).then(() => journal.flush()));
    return { stream, seq: marker.seq };
  }

  /** Splits a read of `stream` into the range that the stream holds, and the entries after it. */
  function splitRange(stream: number, after: number, upTo = journal.syncedSeqs[stream] ?? 0) {
    const backlog = journal.listBacklog(stream);
    return {
      storedUpTo: Math.min(upTo, (backlog[0]?.seq ?? Infinity) - 1),
      entries: backlog.filter(({ seq }) => seq > after && seq <= upTo),
    };
  }

  async function* scanRecords(stream: number, after = 0, upTo?: number) {
    const { storedUpTo, entries } = splitRange(stream, after, upTo);
    yield* log.scanRecords(stream, after, storedUpTo);
    yield* entries;
  }

  async function followStream(
    stream: number,
    after: number,
    onRecord: (record: LogRecord) => void,
    signal: AbortSignal,
  ) {
    let lastSeq = after;
    const deliverRecord = (record: LogRecord) => {
      if (signal.aborted || record.stream !== stream || record.seq <= lastSeq) return;
      lastSeq = record.seq;
      onRecord(record);
    };
    async function deliverStoredRecords(upTo: number) {
      for await (const record of log.scanRecords(stream, lastSeq, upTo)) {
        if (signal.aborted) return;
        deliverRecord(record);
      }
    }
    async function catchUp(upTo: number) {
      await deliverStoredRecords(upTo);
      if (lastSeq >= upTo || signal.aborted) return;
      // Either the last messages are deleted, or a stopping nats-server has ended the scan early.
      const marker = await appendMarker(stream, FLUSH_TIMEOUT_MS);
      await deliverStoredRecords(marker.seq).finally(() => log.deleteMarker(marker));
    }
    // `onRecord` must not be called synchronously.
    await Promise.resolve();
    while (!signal.aborted) {
      const { storedUpTo, entries } = splitRange(stream, lastSeq);
      if (storedUpTo <= lastSeq) {
        entries.forEach(deliverRecord);
        return journal.subscribe(deliverRecord, signal);
      }
      await catchUp(storedUpTo).catch(() => delay(CATCH_UP_RETRY_DELAY_MS));
    }
  }

  return {
    ...log,
    appendMarker,
    scanRecords,
    flush,
    appendWithoutAck: (...appendArguments) => void startAppend(...appendArguments),

    async append(...appendArguments) {
      const result: AppendResult | JournalEntry = await startAppend(...appendArguments);
      return "outcome" in result
        ? result
        : journal.waitForSync(result).then(() => ({ outcome: "appended" }), toSyncFailure);
    },

    follow(positions, onRecord, signal) {
      for (const stream of log.streams)
        void followStream(stream, positions[stream] ?? 0, onRecord, signal);
    },

    async *readCommits(key, after = 0) {
      const stream = log.getStreamIndex(key);
      const { storedUpTo, entries } = splitRange(stream, after);
      yield* log.readCommits(key, after, storedUpTo);
      for (const { seq, text } of entries.filter((entry) => entry.key === key))
        yield { stream, seq, key, commit: JSON.parse(text) };
    },

    getStreamEnd: (stream) => flush().then(() => log.getStreamEnd(stream)),
  };
}
