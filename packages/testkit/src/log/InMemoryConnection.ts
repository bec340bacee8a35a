import type { LogPosition } from "@holdpoint/domain/core/commit";
import { DamageHints } from "@holdpoint/event-log/integrity/DamageHints";
import type {
  AppendResult,
  LogRecord,
  EventLogService,
} from "@holdpoint/event-log/log/EventLogService";
import type { InMemoryLog } from "./InMemoryLog.ts";

export interface ConnectionOptions {
  readonly isSoleWriter?: boolean;
  /** Whether `probeStreamEnd` answers, as on a single NATS node. */
  readonly canProbe?: boolean;
  readonly maxCommitBytes?: number;
  /** How long a publish waits when its acknowledgement is lost. */
  readonly publishTimeoutMs?: number;
}

interface Subscription {
  readonly positions: number[];
  readonly onRecord: (record: LogRecord) => void;
}

/**
 * An `EventLog` on an `InMemoryLog`, with fault injection. A publish reaches the log during the call, and
 * deliveries follow in a microtask. Only timeouts use timers, so only they need a fake clock to advance.
 */
export class InMemoryConnection implements EventLogService {
  readonly id: string;
  readonly streams: readonly number[];
  readonly isSoleWriter: boolean;
  readonly maxCommitBytes: number;
  readonly isReplicated = false;
  readonly isRestored = false;
  readonly damageHints = new DamageHints();
  /** Stores nothing, so each replica has only its own ledger. */
  readonly ledgerMirror = {
    async *readEntries() {},
    appendSegment: async () => Infinity,
    async deleteSegments() {},
  };
  /** Every commit that was sent, whether or not it was stored. */
  readonly publishes: { key: string; text: string; expected: number }[] = [];
  /** The stream of each call to `appendMarker`. */
  readonly markedStreams: number[] = [];
  /** The stream of each call to `resubscribe`. */
  readonly resubscribedStreams: number[] = [];
  deliveryCount = 0;

  readonly #log: InMemoryLog;
  readonly #canProbe: boolean;
  readonly #publishTimeoutMs: number;
  readonly #subscriptions = new Set<Subscription>();
  #isConnected = true;
  #deliveryAllowance = Infinity;
  #publishesToDrop = 0;
  #acknowledgementsToDrop = 0;

  constructor(log: InMemoryLog, options: ConnectionOptions = {}) {
    this.#log = log;
    this.id = log.id;
    this.streams = log.streams;
    this.isSoleWriter = options.isSoleWriter ?? false;
    this.maxCommitBytes = options.maxCommitBytes ?? 1_000_000;
    this.#canProbe = options.canProbe ?? false;
    this.#publishTimeoutMs = options.publishTimeoutMs ?? 2000;
    log.subscribe(() => this.#scheduleDeliveries());
  }

  /**
   * Pauses deliveries to `follow`, as on a lagging node. Publishes are still stored and
   * acknowledged.
   */
  holdDeliveries() {
    this.#deliveryAllowance = 0;
  }

  /**
   * Delivers the next `messageCount` messages and then pauses again. By default, resumes without
   * limit.
   */
  releaseDeliveries(messageCount = Infinity) {
    this.#deliveryAllowance = messageCount;
    this.#scheduleDeliveries();
  }

  /** The next `publishCount` commits or markers never reach the log. */
  dropPublishes(publishCount: number) {
    this.#publishesToDrop = publishCount;
  }

  /**
   * The next `acknowledgementCount` publishes of `append` or `appendMarker` reach the log, but time
   * out.
   */
  dropAcknowledgements(acknowledgementCount: number) {
    this.#acknowledgementsToDrop = acknowledgementCount;
  }

  /** Until `reconnect`, publishes are lost, deliveries stop and reads fail. */
  disconnect() {
    this.#isConnected = false;
  }

  reconnect() {
    this.#isConnected = true;
    this.#scheduleDeliveries();
  }

  isConnected() {
    return this.#isConnected;
  }

  getStreamIndex(key: string) {
    return this.#log.getStream(key);
  }

  appendWithoutAck(key: string, commit: string, expected: number) {
    this.#publishCommit(key, commit, expected);
  }

  async append(key: string, commit: string, expected: number): Promise<AppendResult> {
    const result = await this.#awaitAcknowledgement(this.#publishCommit(key, commit, expected));
    return result ?? { outcome: "unknown" };
  }

  probeStreamEnd(stream: number) {
    if (!this.#canProbe) return undefined;
    const { seq } = this.#log.getEnd(stream);
    return this.#awaitAcknowledgement(this.#transmit() ? { stream, seq } : undefined);
  }

  async appendMarker(stream: number, timeoutMs: number): Promise<LogPosition> {
    this.markedStreams.push(stream);
    const deadline = performance.now() + timeoutMs;
    do {
      const isReceived = this.#transmit();
      if (isReceived && this.#log.rejectionCause) throw new Error(this.#log.rejectionCause);
      const markerPosition = isReceived ? this.#log.storeMessage(stream) : undefined;
      const marker = await this.#awaitAcknowledgement(markerPosition);
      if (marker) return marker;
    } while (performance.now() < deadline);
    throw new Error(`The marker for stream ${stream} timed out after ${timeoutMs} ms.`);
  }

  async deleteMarker(marker: LogPosition) {
    if (this.#isConnected) this.#log.deleteMessage(marker);
  }

  follow(positions: readonly number[], onRecord: (record: LogRecord) => void, signal: AbortSignal) {
    if (signal.aborted) return;
    const subscription = { positions: [...positions], onRecord };
    this.#subscriptions.add(subscription);
    signal.addEventListener("abort", () => this.#subscriptions.delete(subscription));
    this.#scheduleDeliveries();
  }

  resubscribe(stream: number) {
    this.resubscribedStreams.push(stream);
  }

  async *scanRecords(stream: number, after = 0, upTo = Infinity) {
    this.#requireConnection();
    yield* this.#log
      .listMessages()
      .filter((message) => message.stream === stream && message.seq > after && message.seq <= upTo);
  }

  async *readCommits(key: string, after = 0, upTo?: number) {
    for await (const { text, previousSeq: _, ...message } of this.scanRecords(
      this.getStreamIndex(key),
      after,
      upTo,
    )) {
      if (message.key === key) yield { ...message, key, commit: JSON.parse(text) };
    }
  }

  flush() {
    return Promise.resolve();
  }

  async getStreamEnd(stream: number) {
    this.#requireConnection();
    return this.#log.getEnd(stream);
  }

  /** The in-memory log stores no blobs. */
  async isBlobLost() {
    return false;
  }

  #requireConnection() {
    if (!this.#isConnected) throw new Error("The in-memory log is disconnected.");
  }

  /** Returns whether the next publish reaches the log. */
  #transmit() {
    return this.#isConnected && this.#publishesToDrop-- <= 0;
  }

  /** Returns the log's reply, or undefined if the publish is lost. */
  #publishCommit(key: string, text: string, expected: number): AppendResult | undefined {
    this.publishes.push({ key, text, expected });
    if (!this.#transmit()) return undefined;
    if (this.#log.getHead(key) !== expected) return { outcome: "conflict" };
    if (this.#log.rejectionCause) return { outcome: "rejected", cause: this.#log.rejectionCause };
    this.#log.storeMessage(this.getStreamIndex(key), key, text);
    return { outcome: "appended" };
  }

  /** Resolves with `reply`, or with undefined after the publish timeout if there is none or it is dropped. */
  async #awaitAcknowledgement<Reply>(reply: Reply | undefined) {
    if (reply !== undefined && this.#acknowledgementsToDrop-- <= 0) return reply;
    await new Promise((resolve) => setTimeout(resolve, this.#publishTimeoutMs));
    return undefined;
  }

  #scheduleDeliveries() {
    queueMicrotask(() =>
      this.#subscriptions.forEach((subscription) => this.#deliverPending(subscription)),
    );
  }

  #deliverPending(subscription: Subscription) {
    const { positions, onRecord } = subscription;
    for (const message of this.#log.listMessages()) {
      if (message.seq <= (positions[message.stream] ?? 0)) continue;
      const isActive = this.#isConnected && this.#subscriptions.has(subscription);
      if (!isActive || this.#deliveryAllowance === 0) return;
      this.#deliveryAllowance--;
      this.deliveryCount++;
      positions[message.stream] = message.seq;
      onRecord(message);
    }
  }
}
