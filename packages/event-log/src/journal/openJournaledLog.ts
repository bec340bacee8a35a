import { getErrorMessage, UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import type { JetStreamManager } from "@nats-io/jetstream";
import { Effect } from "effect";
import type { EventLogService } from "../log/EventLogService.ts";
import { getCommitSubject, getStreamName } from "../log/layout.ts";
import { Nats } from "../nats/Nats.ts";
import { retryDuringStartup } from "../nats/retryDuringStartup.ts";
import { createEntryPublisher } from "./createEntryPublisher.ts";
import { createJournaledLog, type StreamOperations } from "./createJournaledLog.ts";
import { Journal } from "./Journal.ts";

const FINAL_FLUSH_TIMEOUT_MS = 5000;

/** Returns `log` behind the journal in `directory`, which is flushed and closed with the scope. */
export const openJournaledLog = Effect.fnUntraced(function* (
  log: EventLogService,
  directory: string,
  manager: JetStreamManager,
  toAppendFailure: StreamOperations["toAppendFailure"],
) {
  const { connection } = yield* Nats;
  const { id: logId, streams } = log;
  const [publisher, ...streamEnds] = yield* retryDuringStartup("open the event log", () =>
    Promise.all([
      createEntryPublisher(connection, manager, streams),
      ...streams.map(log.getStreamEnd),
    ]),
  );
  const streamEndSeqs = streamEnds.map(({ seq }) => seq);
  const journal = yield* Effect.acquireRelease(
    Effect.tryPromise({
      try: () => Journal.open({ directory, logId, streamEndSeqs, ...publisher }),
      catch: (cause) =>
        new UserFacingError({
          message: `Cannot open the journal in ${directory}: ${getErrorMessage(cause)}.`,
        }),
    }),
    (openJournal) => Effect.promise(() => openJournal.close()),
  );
  const flush = Effect.interruptible(Effect.tryPromise(() => journal.flush()));
  yield* Effect.addFinalizer(() => Effect.ignore(Effect.timeout(flush, FINAL_FLUSH_TIMEOUT_MS)));

  async function readHeadSeq(key: string) {
    const query = { last_by_subj: getCommitSubject(key, streams.length) };
    const streamName = getStreamName(log.getStreamIndex(key));
    return (await manager.streams.getMessage(streamName, query))?.seq ?? 0;
  }

  return createJournaledLog(log, journal, { readHeadSeq, toAppendFailure });
});
