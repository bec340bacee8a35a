import type { RecordedCommit } from "@holdpoint/domain/core/commit";
import { parseCommit } from "@holdpoint/domain/core/parseCommit";
import { PassThrough } from "node:stream";
import type { EventLog } from "./EventLog.ts";
import type { LogRecord } from "./EventLogService.ts";

const MAX_BUFFERED_RECORDS = 256;

async function* parseCommits(records: AsyncIterable<LogRecord>): AsyncGenerator<RecordedCommit> {
  for await (const { stream, seq, key, text } of records) {
    if (key !== undefined) yield { stream, seq, key, commit: parseCommit(text) };
  }
}

/**
 * Yields every commit up to `endSequences[stream]`, merged by timestamp. Each stream's order is
 * preserved.
 */
export async function* readMergedCommits(
  log: EventLog["Service"],
  endSequences: readonly number[],
) {
  const sources = log.streams.map((stream) =>
    parseCommits(log.scanRecords(stream, 0, endSequences[stream])),
  );
  const readNextCommit = async (stream: number): Promise<RecordedCommit | undefined> =>
    (await sources[stream]?.next())?.value;
  try {
    const heads = await Promise.all(log.streams.map(readNextCommit));
    for (;;) {
      const [oldest] = heads.filter((head) => !!head).sort((a, b) => a.commit.at - b.commit.at);
      if (!oldest) return;
      yield oldest;
      heads[oldest.stream] = await readNextCommit(oldest.stream);
    }
  } finally {
    await Promise.all(sources.map((source) => source.return(undefined)));
  }
}

/**
 * Yields the commits after `startPositions` as they arrive. When `MAX_BUFFERED_RECORDS` records are
 * unread, the subscription stops until the reader has drained them.
 */
export async function* followCommits(
  log: EventLog["Service"],
  startPositions: readonly number[],
  signal: AbortSignal,
) {
  const positions = [...startPositions];
  while (!signal.aborted) {
    const buffer = new PassThrough({
      objectMode: true,
      highWaterMark: MAX_BUFFERED_RECORDS,
      signal,
    });
    const followController = new AbortController();
    const onRecord = (record: LogRecord) => {
      positions[record.stream] = record.seq;
      if (buffer.write(record)) return;
      followController.abort();
      buffer.end();
    };
    log.follow(positions, onRecord, AbortSignal.any([signal, followController.signal]));
    try {
      yield* parseCommits(buffer);
    } finally {
      followController.abort();
    }
  }
}
