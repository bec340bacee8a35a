import { type JetStreamManager, PubHeaders } from "@nats-io/jetstream";
import { headers, type NatsConnection } from "@nats-io/transport-node";
import { randomBytes } from "node:crypto";
import { getStreamName, getSubjectPrefix, MARKER_KEY, PREVIOUS_SEQ_HEADER } from "../log/layout.ts";
import { requestStreamEnd } from "../log/requestStreamEnd.ts";
import { canCoalesceBatchSyncs } from "../nats/version.ts";
import { MAX_BACKLOG_ENTRY_COUNT } from "./Journal.ts";
import type { JournalEntry } from "./JournalFile.ts";

/** nats-server stages an atomic batch in temporary files, which takes about ten syncs. */
const MIN_BATCH_SIZE = 12;
const PUBLISH_OPTIONS = { timeout: 5000 };

/** `maxChunkSize` is nats-server's default limit of an atomic batch. */
const BATCHED_LIMITS = { maxChunkSize: 1000, maxBacklogEntryCount: MAX_BACKLOG_ENTRY_COUNT };
/** With one sync for each message, a chunk must end within its timeout, and a flush within a commit's. */
const UNBATCHED_LIMITS = { maxChunkSize: 100, maxBacklogEntryCount: 1024 };

/** Without `entry`, the message is a marker. */
function createMessage(stream: number, entry?: JournalEntry, expectedLastSeq?: number) {
  const options = { ...PUBLISH_OPTIONS, headers: headers() };
  if (entry?.previousSeq) options.headers.append(PREVIOUS_SEQ_HEADER, String(entry.previousSeq));
  if (expectedLastSeq !== undefined)
    options.headers.append(PubHeaders.ExpectedLastSeqHdr, String(expectedLastSeq));
  const subject = getSubjectPrefix(stream) + (entry?.key ?? MARKER_KEY);
  return [subject, Buffer.from(entry?.text ?? ""), options] as const;
}

function addToBatch(message: ReturnType<typeof createMessage>, batchId: string, batchSeq: number) {
  message[2].headers.append("Nats-Batch-Id", batchId);
  message[2].headers.append("Nats-Batch-Sequence", String(batchSeq));
  return message;
}

/** Creates the journal's `storeEntries`, and enables atomic batches on `streams` if they save syncs. */
export async function createEntryPublisher(
  connection: NatsConnection,
  manager: JetStreamManager,
  streams: readonly number[],
) {
  const client = manager.jetstream();
  const usesBatches = canCoalesceBatchSyncs(connection.info?.version ?? "");
  const { maxChunkSize, maxBacklogEntryCount } = usesBatches ? BATCHED_LIMITS : UNBATCHED_LIMITS;
  for (const name of usesBatches ? streams.map(getStreamName) : []) {
    const { config } = await manager.streams.info(name);
    if (!config.allow_atomic) await manager.streams.update(name, { allow_atomic: true });
  }
  const unacknowledgedBatchIds = new Map<number, string>();

  /** Stores `entries` directly after `endSeq`, or fails. A repeated call cannot store them twice. */
  async function publishAfter(
    stream: number,
    endSeq: number,
    entries: readonly (JournalEntry | undefined)[],
  ) {
    if (!usesBatches || entries.length < MIN_BATCH_SIZE) {
      const messages = entries.map((entry, index) => createMessage(stream, entry, endSeq + index));
      await Promise.all(messages.map((message) => client.publish(...message)));
      return;
    }
    // The client's `startBatch` would not reveal the id of a batch whose first message times out.
    const batchId = randomBytes(6).toString("base64url");
    unacknowledgedBatchIds.set(stream, batchId);
    for (const [index, entry] of entries.entries()) {
      const expectedLastSeq = index === 0 ? endSeq : undefined;
      const message = addToBatch(createMessage(stream, entry, expectedLastSeq), batchId, index + 1);
      if (index + 1 < entries.length) connection.publish(...message);
      else {
        message[2].headers.append("Nats-Batch-Commit", "1");
        await client.publish(...message);
      }
    }
    unacknowledgedBatchIds.delete(stream);
  }

  /**
   * nats-server keeps an incomplete batch's text in a file for 10 s, which could outlast an erasure.
   * A gap in the batch's sequence deletes that file.
   */
  async function abortUnacknowledgedBatch(stream: number) {
    const batchId = unacknowledgedBatchIds.get(stream);
    if (batchId === undefined) return;
    await connection.request(...addToBatch(createMessage(stream), batchId, maxChunkSize + 2));
    unacknowledgedBatchIds.delete(stream);
  }

  async function storeEntries(stream: number, entries: readonly JournalEntry[]) {
    await abortUnacknowledgedBatch(stream);
    const entriesBySeq = new Map(entries.map((entry) => [entry.seq, entry]));
    const lastSeq = entries.at(-1)?.seq ?? 0;
    const initialEndSeq = await requestStreamEnd(connection, stream);
    // If the stream has lost its last messages, markers take their sequences. The entries then keep
    // theirs, and the integrity check reports the lost commits.
    for (let endSeq = initialEndSeq; endSeq < lastSeq; endSeq += maxChunkSize) {
      const length = Math.min(maxChunkSize, lastSeq - endSeq);
      const chunk = Array.from({ length }, (_, index) => entriesBySeq.get(endSeq + 1 + index));
      await publishAfter(stream, endSeq, chunk);
    }
    return initialEndSeq < lastSeq;
  }

  return { storeEntries, maxBacklogEntryCount };
}
