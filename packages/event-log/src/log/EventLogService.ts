import type { LogPosition, RecordedCommit } from "@holdpoint/domain/core/commit";
import type { BlobRef } from "@holdpoint/domain/core/payload";
import type { LedgerMirror } from "../integrity/createLedgerMirror.ts";
import type { DamageHints } from "../integrity/DamageHints.ts";
import type { Marker } from "./createBarrierOperations.ts";

export type AppendResult =
  | { readonly outcome: "appended" | "conflict" | "unknown" }
  | { readonly outcome: "rejected"; readonly cause: string };

/**
 * One message of a stream. A read barrier's marker has no `key`, and only advances the position.
 */
export interface LogRecord extends LogPosition {
  readonly key: string | undefined;
  readonly text: string;
  /**
   * The sequence that the commit's compare-and-set expected, which chains it to the previous commit
   * of `key`. Only `scanRecords` sets it.
   */
  readonly previousSeq?: number;
}

/**
 * One replica's connection to the log. The log is a fixed set of streams. Each stream numbers its messages
 * from 1, and all commits of an aggregate `key` are in one stream. A sequence number is never reused, and
 * markers and erasure leave gaps. Only a stored message, synced to disk, is acknowledged or delivered.
 *
 * `eventLogContract.ts` in the testkit tests these guarantees on NATS and on the in-memory log.
 */
export interface EventLogService {
  /** Identifies the log. It is the same on every connection. */
  readonly id: string;
  /** The stream indexes, from 0. */
  readonly streams: readonly number[];
  /**
   * Whether no other process writes. A sole writer's state is never stale, so it needs no read
   * barrier.
   */
  readonly isSoleWriter: boolean;
  /** Whether several nodes store the log, so that a read can be stale. */
  readonly isReplicated: boolean;
  /** Whether a restore or a repair created the log. */
  readonly isRestored: boolean;
  readonly damageHints: DamageHints;
  readonly ledgerMirror: LedgerMirror;
  /** The size of the largest commit that can be appended. The caller enforces it. */
  readonly maxCommitBytes: number;

  /** False from the detection of a lost connection until it is re-established. */
  isConnected(): boolean;

  /** The index of the stream that holds `key`. It never changes. */
  getStreamIndex(key: string): number;

  /**
   * Compare-and-set: stores `commit` only if the last commit of `key` has the sequence `expected`, or 0 for
   * none. `commit` is one line of text. Of all appends with one `key` and `expected`, at most one is stored, so a resend is safe. It never
   * rejects. After `unknown`, the commit may be stored, now or later. `conflict` can be the reply to a
   * resend whose first attempt was stored, so only the delivered commit identifies the winner.
   */
  append(key: string, commit: string, expected: number): Promise<AppendResult>;

  /**
   * As `append`, without an acknowledgement: the commit's delivery to `follow` proves that it is
   * stored, which saves one message. A conflict, a rejection or a loss is not reported.
   */
  appendWithoutAck(key: string, commit: string, expected: number): void;

  /**
   * Delivers the messages of each stream after `positions[stream]`, once and in sequence order, across
   * reconnections, until `signal` aborts. Streams have no order between them. `positions` is read only
   * during the call, and `onRecord`, which must not throw, is never called synchronously.
   */
  follow(
    positions: readonly number[],
    onRecord: (record: LogRecord) => void,
    signal: AbortSignal,
  ): void;

  /**
   * Resubscribes `follow` to `stream`, whose consumer may be on a lagging node. No message is
   * skipped or repeated.
   */
  resubscribe(stream: number): void;

  /**
   * Reads the last sequence of `stream` without a write. That message may have been deleted. Returns
   * undefined if the log is replicated, because a former leader could respond. Resolves with
   * undefined after an error.
   */
  probeStreamEnd(stream: number): Promise<LogPosition | undefined> | undefined;

  /**
   * Stores a marker, which only the current leader can do. A `follow` subscription that reaches the
   * returned position has received every commit of `stream` that was acknowledged before the call.
   * Retries for `timeoutMs`, then rejects once the last attempt has timed out.
   *
   * With `mayExpire`, the marker may disappear after 10 s. Otherwise it stays until `deleteMarker`,
   * which a caller needs if it replays or scans the stream up to the marker.
   */
  appendMarker(stream: number, timeoutMs: number, mayExpire?: boolean): Promise<Marker>;

  /**
   * Deletes `marker`, unless it expires by itself. A `follow` subscription that has not reached it
   * may then skip it. It never rejects.
   */
  deleteMarker(marker: Marker): Promise<void>;

  /**
   * Yields the records of `stream` with `after < seq <= upTo`, including markers, with
   * backpressure. The range defaults to the whole stream as of the start of the scan.
   */
  scanRecords(stream: number, after?: number, upTo?: number): AsyncGenerator<LogRecord>;

  /** The commits of `key` with `after < seq <= upTo`, oldest first. */
  readCommits(key: string, after?: number, upTo?: number): AsyncGenerator<RecordedCommit>;

  /**
   * Resolves once every commit that was acknowledged before the call is in its stream, and no longer
   * in the journal. Only code that accesses the streams directly needs it.
   */
  flush(): Promise<void>;

  /**
   * The last sequence assigned in `stream`, and its time. A former leader may respond, so this is
   * not a read barrier.
   */
  getStreamEnd(stream: number): Promise<{ seq: number; at: number }>;

  /** Whether `blob` of `key` is missing or corrupt, and no restore has recorded that. */
  isBlobLost(key: string, blob: BlobRef): Promise<boolean>;
}
