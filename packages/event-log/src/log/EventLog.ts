import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import type { RecordedCommit } from "@holdpoint/domain/core/commit";
import type { BlobRef } from "@holdpoint/domain/core/payload";
import { JetStreamApiError, jetstreamManager, type JsMsg, PubHeaders } from "@nats-io/jetstream";
import { headers } from "@nats-io/transport-node";
import { Context, Effect, Layer } from "effect";
import { hasLossRecord, readBlob } from "../blob/readBlob.ts";
import { createLedgerMirror } from "../integrity/createLedgerMirror.ts";
import { openJournaledLog } from "../journal/openJournaledLog.ts";
import { Nats } from "../nats/Nats.ts";
import { retryDuringStartup } from "../nats/retryDuringStartup.ts";
import { createBarrierOperations, prepareBarrier } from "./createBarrierOperations.ts";
import type { AppendResult, EventLogService, LogRecord } from "./EventLogService.ts";
import { followStream } from "./followStream.ts";
import { isConflict } from "./isConflict.ts";
import {
  MARKER_KEY,
  PREVIOUS_SEQ_HEADER,
  PUBLISH_TIMEOUT_MS,
  getStreamName,
  getStreamIndex,
  getCommitSubject,
  getSubjectPrefix,
} from "./layout.ts";
import { findDeletedStreams, findIdentity, provisionLog } from "./provisionLog.ts";
import { scanStream } from "./scanStream.ts";

/** Reserves space for headers within NATS's default message size limit of 1 MiB. */
const MAX_COMMIT_BYTES = 1_000_000;

function toLogRecord(stream: number, message: JsMsg): LogRecord {
  const key = message.subject.slice(getSubjectPrefix(stream).length);
  return {
    stream,
    seq: message.seq,
    key: key === MARKER_KEY ? undefined : key,
    text: message.string(),
  };
}

const createService = Effect.fnUntraced(function* (purpose: "serve" | "restore" | "operate") {
  const nats = yield* Nats;
  const { connection, isEmbedded, streamReplicaCount, findWriteFailure, damageHints } = nats;
  const manager = yield* Effect.promise(() => jetstreamManager(connection, { checkAPI: false }));
  const client = manager.jetstream();
  const isReplicated = streamReplicaCount > 1 || !!connection.info?.cluster;
  if (purpose === "serve" && !isReplicated) {
    for (const name of yield* retryDuringStartup("open the event log", () =>
      findDeletedStreams(manager),
    ))
      damageHints.add({
        message: `The stream ${name} was missing or incomplete.`,
        impliesLoss: true,
      });
  }
  const identity = yield* retryDuringStartup("open the event log", () =>
    purpose === "serve" ? provisionLog(manager, streamReplicaCount) : findIdentity(manager),
  );
  if (!identity)
    return yield* new UserFacingError({ message: "This NATS server contains no Holdpoint log." });
  const { id, streamCount, restoring } = identity;
  if (restoring && purpose !== "restore") {
    return yield* new UserFacingError({
      message: "A restore of this log has not finished. Run `holdpoint restore` again.",
    });
  }
  const streams = Array.from({ length: streamCount }, (_, stream) => stream);
  const barrierSupport =
    purpose === "serve" && !isEmbedded
      ? yield* retryDuringStartup("open the event log", () =>
          Promise.all(streams.map((stream) => prepareBarrier(manager, stream))),
        )
      : [];

  const resubscribeRequests = new EventTarget();
  const resubscribe = (stream: number) =>
    void resubscribeRequests.dispatchEvent(new Event(getStreamName(stream)));
  let isConnected = true;
  void (async () => {
    for await (const { type } of connection.status()) {
      if (type === "disconnect" || type === "reconnect") isConnected = type === "reconnect";
      // A restarted server has lost its consumers, which would take several heartbeats to detect.
      if (type !== "reconnect") continue;
      streams.forEach(resubscribe);
      // A restarted server silently discards the parts of its files that it cannot read.
      damageHints.requestCheck();
    }
  })();

  const queuedAppends: { key: string; commit: string; expected: number }[] = [];

  function flushQueuedAppends() {
    for (const { key, commit, expected } of queuedAppends.splice(0)) {
      const messageHeaders = headers();
      messageHeaders.set(PubHeaders.ExpectedLastSubjectSequenceHdr, String(expected));
      if (!connection.isClosed())
        connection.publish(getCommitSubject(key, streamCount), commit, { headers: messageHeaders });
    }
  }

  function toAppendFailure(error: unknown): AppendResult {
    const isRejection = error instanceof JetStreamApiError && !isConflict(error);
    const cause = findWriteFailure() ?? (isRejection ? error.message : undefined);
    return cause === undefined ? { outcome: "unknown" } : { outcome: "rejected", cause };
  }

  const log: EventLogService = {
    id,
    streams,
    isSoleWriter: isEmbedded,
    isReplicated,
    isRestored: identity.restored === true,
    damageHints,
    ledgerMirror: createLedgerMirror(manager, id),
    maxCommitBytes: Math.min(MAX_COMMIT_BYTES, (connection.info?.max_payload ?? Infinity) - 1024),
    isConnected: () => isConnected,
    getStreamIndex: (key: string) => getStreamIndex(key, streamCount),

    appendWithoutAck(key: string, commit: string, expected: number) {
      // Commits made in one turn of the event loop share one write to the socket.
      if (queuedAppends.push({ key, commit, expected }) === 1) setImmediate(flushQueuedAppends);
    },

    append: (key: string, commit: string, expected: number): Promise<AppendResult> =>
      client
        .publish(getCommitSubject(key, streamCount), commit, {
          expect: { lastSubjectSequence: expected },
          timeout: PUBLISH_TIMEOUT_MS,
        })
        .then(
          () => ({ outcome: "appended" }),
          (error: unknown) =>
            isConflict(error) ? { outcome: "conflict" } : toAppendFailure(error),
        ),

    flush: () => Promise.resolve(),

    follow(
      positions: readonly number[],
      onRecord: (record: LogRecord) => void,
      signal: AbortSignal,
    ) {
      for (let stream = 0; stream < streamCount; stream++) {
        void followStream(
          connection,
          getStreamName(stream),
          positions[stream] ?? 0,
          (message) => onRecord(toLogRecord(stream, message)),
          { signal, resubscribeRequests },
        );
      }
    },

    resubscribe,

    async *scanRecords(stream: number, after?: number, upTo?: number): AsyncGenerator<LogRecord> {
      for await (const message of scanStream(manager, getStreamName(stream), { after, upTo })) {
        const previousSeq = Number(
          message.headers?.get(PREVIOUS_SEQ_HEADER) ||
            message.headers?.get(PubHeaders.ExpectedLastSubjectSequenceHdr) ||
            0,
        );
        yield Object.assign(toLogRecord(stream, message), { previousSeq });
      }
    },

    getStreamEnd: async (stream: number) => {
      const { state } = await manager.streams.info(getStreamName(stream));
      return { seq: state.last_seq, at: Date.parse(state.last_ts) };
    },

    isBlobLost: async (key: string, blob: BlobRef) =>
      !(await readBlob(manager, key, blob)) && !(await hasLossRecord(manager, key, blob)),

    ...createBarrierOperations(connection, manager, barrierSupport),

    async *readCommits(key: string, after = 0, upTo?: number): AsyncGenerator<RecordedCommit> {
      const stream = getStreamIndex(key, streamCount);
      const range = { after, upTo, subject: getCommitSubject(key, streamCount) };
      for await (const message of scanStream(manager, getStreamName(stream), range)) {
        yield { stream, seq: message.seq, key, commit: message.json() };
      }
    },
  };
  return purpose === "serve" && nats.journalDirectory
    ? yield* openJournaledLog(log, nats.journalDirectory, manager, toAppendFailure)
    : log;
});

export class EventLog extends Context.Service<EventLog, EventLogService>()("holdpoint/EventLog") {
  static readonly layer = Layer.effect(EventLog, createService("serve"));
  /**
   * Opens an existing log and creates nothing, so that a mistyped address is an error and not an
   * empty log.
   */
  static readonly operatorLayer = Layer.effect(EventLog, createService("operate"));
  static readonly restoreLayer = Layer.effect(EventLog, createService("restore"));
}
