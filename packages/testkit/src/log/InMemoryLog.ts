import type { Commit, LogPosition } from "@holdpoint/domain/core/commit";
import type { LogRecord } from "@holdpoint/event-log/log/EventLogService";
import { DEFAULT_STREAM_COUNT, getStreamIndex } from "@holdpoint/event-log/log/layout";
import { randomUUID } from "node:crypto";

/** The stored state of an event log. Each replica reads and writes it through an `InMemoryConnection`. */
export class InMemoryLog {
  readonly id: string;
  readonly streams = Array.from({ length: DEFAULT_STREAM_COUNT }, (_, stream) => stream);
  /** While it is set, every write is rejected with this cause. */
  rejectionCause: string | undefined;
  #messages: LogRecord[] = [];
  readonly #ends = new Map<number, { seq: number; at: number }>();
  readonly #listeners = new Set<() => void>();

  constructor(id: string = randomUUID()) {
    this.id = id;
  }

  getStream(key: string) {
    return getStreamIndex(key, this.streams.length);
  }

  getEnd(stream: number) {
    return this.#ends.get(stream) ?? { seq: 0, at: 0 };
  }

  /** The sequence of the last stored commit of `key`, or 0. */
  getHead(key: string) {
    return this.#messages.findLast((message) => message.key === key)?.seq ?? 0;
  }

  /** The stored messages of all streams, in the order in which they were stored. */
  listMessages(): readonly LogRecord[] {
    return this.#messages;
  }

  listCommits(key: string): Commit[] {
    return this.#messages
      .filter((message) => message.key === key)
      .map(({ text }) => JSON.parse(text));
  }

  listEventTypes(key: string) {
    return this.listCommits(key).flatMap(({ events }) => events.map(({ type }) => type));
  }

  /** Stores a message unconditionally. Without a `key`, it is a marker. */
  storeMessage(stream: number, key?: string, text = ""): LogPosition {
    const seq = this.getEnd(stream).seq + 1;
    this.#ends.set(stream, { seq, at: Date.now() });
    const previousSeq = key === undefined ? 0 : this.getHead(key);
    this.#messages.push({ stream, seq, key, text, previousSeq });
    this.#listeners.forEach((listener) => listener());
    return { stream, seq };
  }

  deleteMessage({ stream, seq }: LogPosition) {
    this.#messages = this.#messages.filter(
      (message) => message.stream !== stream || message.seq !== seq,
    );
  }

  /** Calls `listener` after each stored message. */
  subscribe(listener: () => void) {
    this.#listeners.add(listener);
  }
}
