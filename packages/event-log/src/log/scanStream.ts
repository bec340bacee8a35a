import type { JetStreamManager, JsMsg } from "@nats-io/jetstream";

const BUFFER_BYTES = 4 * 1024 * 1024;
const SUBJECT_BUFFER_MESSAGES = 256;
const IDLE_TIMEOUT_MS = 2000;

interface SequenceRange {
  readonly after?: number;
  /** Inclusive. Defaults to the stream's last sequence at the start of the scan. */
  readonly upTo?: number;
  readonly subject?: string;
  readonly headersOnly?: boolean;
}

/** Yields the messages of `streamName` with `after < seq <= upTo`, with backpressure. */
export async function* scanStream(
  manager: JetStreamManager,
  streamName: string,
  { after = 0, upTo, subject, headersOnly }: SequenceRange = {},
): AsyncGenerator<JsMsg> {
  const endSeq = upTo ?? (await manager.streams.info(streamName)).state.last_seq;
  for (let seq = after; seq < endSeq;) {
    // A consumer may be on a lagging follower, or wait for a message that was just erased, so the
    // leader is asked whether a message remains.
    const query = { seq: seq + 1, next_by_subj: subject ?? ">" };
    const nextMessage = await manager.streams.getMessage(streamName, query);
    if (!nextMessage) {
      // A stopping nats-server reports its messages as absent, but it then rejects this request.
      await manager.streams.info(streamName);
      return;
    }
    if (nextMessage.seq > endSeq) return;
    const consumer = await manager.jetstream().consumers.get(streamName, {
      opt_start_seq: nextMessage.seq,
      filter_subjects: subject,
      headers_only: headersOnly,
    });
    // A caller that filters by `subject` often reads only one page, so the buffer is smaller.
    const messages = await consumer.consume(
      subject ? { max_messages: SUBJECT_BUFFER_MESSAGES } : { max_bytes: BUFFER_BYTES },
    );
    let isWaiting = true;
    const idleTimer = setTimeout(
      () => (isWaiting ? messages.stop() : idleTimer.refresh()),
      IDLE_TIMEOUT_MS,
    );
    try {
      for await (const message of messages) {
        if (message.seq > endSeq) return;
        isWaiting = false;
        seq = message.seq;
        yield message;
        if (seq === endSeq || message.info.pending === 0) break;
        isWaiting = true;
        idleTimer.refresh();
      }
    } finally {
      clearTimeout(idleTimer);
      messages.stop();
      await consumer.delete().catch(() => false);
    }
  }
}
