import { type JetStreamManager, PubHeaders } from "@nats-io/jetstream";
import { BLOB_STREAM, LEDGER_PREFIX } from "../log/layout.ts";
import { retryOnConflict } from "../log/retryOnConflict.ts";
import { scanStream } from "../log/scanStream.ts";
import type { ExpectedCommit } from "./LogDamage.ts";

const MAX_SEGMENT_LENGTH = 256 * 1024;

type ListEntries = (afterSeq: number) => Iterable<ExpectedCommit>;

interface MirrorEnd {
  /** The sequence of the last segment in the blob stream. */
  readonly segmentSeq: number;
  /** The sequence of that segment's last entry. */
  readonly lastSeq: number;
}

/**
 * A copy of the ledger inside NATS, which all replicas share. It is the evidence for a replica whose
 * own ledger is missing or behind. It is best effort: a lost segment only removes evidence.
 */
export interface LedgerMirror {
  /** Yields the entries of `stream` in order. It may start at or before `afterSeq`. */
  readEntries(stream: number, afterSeq: number): AsyncIterable<ExpectedCommit>;
  /**
   * Appends one segment of `listEntries(lastSeq)`, and resolves with the mirror's new last sequence.
   * If another writer appends first, it continues after that writer's segment.
   */
  appendSegment(stream: number, listEntries: ListEntries): Promise<number>;
  /** Deletes each segment that has only obsolete entries, except the last one. */
  deleteSegments(stream: number, isObsolete: (entry: ExpectedCommit) => boolean): Promise<void>;
}

export function createLedgerMirror(manager: JetStreamManager, logId: string): LedgerMirror {
  const getSubject = (stream: number) => `${LEDGER_PREFIX}${logId}.${stream}`;
  /** Saves decoding the last segment again. The compare-and-set detects an outdated value. */
  const cachedEnds = new Map<number, MirrorEnd>();
  const findLastSegment = (stream: number) =>
    manager.streams.getMessage(BLOB_STREAM, { last_by_subj: getSubject(stream) });

  /** Follows the segments' chain backwards, to the newest one that has no entry after `afterSeq`. */
  async function findReadPosition(stream: number, afterSeq: number) {
    let segment = afterSeq > 0 ? await findLastSegment(stream) : null;
    while (segment?.json<ExpectedCommit[]>().some(({ seq }) => seq > afterSeq)) {
      const seq = Number(segment.header.get(PubHeaders.ExpectedLastSubjectSequenceHdr));
      segment = seq > 0 ? await manager.streams.getMessage(BLOB_STREAM, { seq }) : null;
      if (segment?.subject !== getSubject(stream)) return 0;
    }
    return segment?.seq ?? 0;
  }

  async function readMirrorEnd(stream: number): Promise<MirrorEnd> {
    const segment = await findLastSegment(stream);
    return {
      segmentSeq: segment?.seq ?? 0,
      lastSeq: segment?.json<ExpectedCommit[]>().at(-1)?.seq ?? 0,
    };
  }

  async function appendSegmentOnce(stream: number, listEntries: ListEntries) {
    let { segmentSeq, lastSeq } = cachedEnds.get(stream) ?? (await readMirrorEnd(stream));
    cachedEnds.delete(stream);
    let entriesJson = "";
    for (const entry of listEntries(lastSeq)) {
      const json = JSON.stringify(entry);
      if (entriesJson && entriesJson.length + json.length > MAX_SEGMENT_LENGTH) break;
      entriesJson += entriesJson ? `,${json}` : json;
      lastSeq = entry.seq;
    }
    const expect = { lastSubjectSequence: segmentSeq };
    if (entriesJson)
      ({ seq: segmentSeq } = await manager
        .jetstream()
        .publish(getSubject(stream), `[${entriesJson}]`, { expect }));
    cachedEnds.set(stream, { segmentSeq, lastSeq });
    return lastSeq;
  }

  return {
    async *readEntries(stream, afterSeq) {
      const range = {
        subject: getSubject(stream),
        after: await findReadPosition(stream, afterSeq),
      };
      for await (const message of scanStream(manager, BLOB_STREAM, range))
        yield* message.json<ExpectedCommit[]>();
    },

    appendSegment: (stream, listEntries) =>
      retryOnConflict(() => appendSegmentOnce(stream, listEntries)),

    async deleteSegments(stream, isObsolete) {
      const range = { subject: getSubject(stream) };
      let obsoleteSeq: number | undefined;
      for await (const message of scanStream(manager, BLOB_STREAM, range)) {
        // Another replica may have deleted the segment already.
        if (obsoleteSeq)
          await manager.streams.deleteMessage(BLOB_STREAM, obsoleteSeq, false).catch(() => false);
        obsoleteSeq = message.json<ExpectedCommit[]>().every(isObsolete) ? message.seq : undefined;
      }
    },
  };
}
