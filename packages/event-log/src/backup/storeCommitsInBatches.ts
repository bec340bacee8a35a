import type { JetStreamManager } from "@nats-io/jetstream";
import type { NatsConnection } from "@nats-io/transport-node";
import { Effect } from "effect";
import { createEntryPublisher } from "../journal/createEntryPublisher.ts";
import type { JournalEntry } from "../journal/JournalFile.ts";
import { getStreamIndex } from "../log/layout.ts";
import type { LogIdentity } from "../log/provisionLog.ts";
import { requestStreamEnd } from "../log/requestStreamEnd.ts";
import { retryTransientErrors } from "../nats/retryDuringStartup.ts";
import type { BackupEntry } from "./backupFile.ts";

const MAX_BUFFERED_LENGTH = 4 * 1024 * 1024;
const STORE_TIMEOUT_MS = 60_000;

/**
 * Stores the commits of `entries` in atomic batches, which share their syncs, and yields the other
 * entries. It assigns the sequences itself, so it must be the only writer of unreplicated streams.
 */
export async function* storeCommitsInBatches(
  connection: NatsConnection,
  manager: JetStreamManager,
  entries: AsyncIterable<BackupEntry>,
  { streamCount }: LogIdentity,
) {
  const streams = Array.from({ length: streamCount }, (_, stream) => stream);
  const { storeEntries } = await createEntryPublisher(connection, manager, streams);
  const endSeqs = await Promise.all(streams.map((stream) => requestStreamEnd(connection, stream)));
  const headSeqByKey = new Map<string, number>();
  const buffer: JournalEntry[] = [];
  let bufferedLength = 0;

  async function flushBuffer() {
    bufferedLength = 0;
    for (const [stream, batch] of Map.groupBy(buffer.splice(0), (entry) => entry.stream))
      await Effect.runPromise(
        retryTransientErrors(() => storeEntries(stream, batch), STORE_TIMEOUT_MS),
      );
  }

  for await (const entry of entries) {
    if (!("commit" in entry)) {
      await flushBuffer();
      yield entry;
      continue;
    }
    const { key, commit: text } = entry;
    const stream = getStreamIndex(key, streamCount);
    const seq = (endSeqs[stream] = (endSeqs[stream] ?? 0) + 1);
    buffer.push({ stream, seq, key, text, previousSeq: headSeqByKey.get(key) ?? 0 });
    headSeqByKey.set(key, seq);
    bufferedLength += text.length;
    if (bufferedLength >= MAX_BUFFERED_LENGTH) await flushBuffer();
  }
}
