import { UserFacingError, getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { Effect, Queue } from "effect";
import { Nats } from "../nats/Nats.ts";
import { OPERATOR_PREFIX } from "./operatorSubjects.ts";
import { subscribeToOperatorRequests } from "./subscribeToOperatorRequests.ts";

export type OperatorJob = "check" | "projections" | "rebuild" | "verify";

export interface JobReport {
  readonly replica: string;
  /** From 0 to 1. */
  readonly progress: number;
  readonly result?: JobResult;
}

export interface JobResult {
  readonly ok: boolean;
  readonly message: string;
  /** Set by the `projections` job. */
  readonly projections?: readonly object[];
}

const REPORT_INTERVAL_MS = 500;
/**
 * Time for every replica to send its first report, so that a fast replica's result is not treated
 * as the only result.
 */
const REPLICA_DISCOVERY_MS = 2000;

const getJobSubject = (job: OperatorJob) => `${OPERATOR_PREFIX}job.${job}`;

/**
 * Runs `job` on this replica for each request, and reports progress every `REPORT_INTERVAL_MS`
 * until it ends.
 */
export const serveOperatorJob = Effect.fnUntraced(function* (
  job: OperatorJob,
  replica: string,
  runJob: (onProgress: (progress: number) => void, argument: string) => Promise<JobResult>,
) {
  const { connection } = yield* Nats;
  yield* subscribeToOperatorRequests(getJobSubject(job), (message) => {
    let progress = 0;
    const sendReport = (result?: JobResult) =>
      connection.isClosed() ||
      message.respond(JSON.stringify({ replica, progress, result } satisfies JobReport));
    const reportTimer = setInterval(sendReport, REPORT_INTERVAL_MS);
    sendReport();
    void runJob((currentProgress) => (progress = currentProgress), message.string())
      .catch((cause: unknown) => ({ ok: false, message: getErrorMessage(cause) }))
      .then(sendReport)
      .finally(() => clearInterval(reportTimer));
  });
});

/** Requests `job` from every running replica, and returns the final report of each, if any. */
export const runOperatorJob = Effect.fnUntraced(function* (
  job: OperatorJob,
  onReport: (report: JobReport) => Effect.Effect<void>,
  argument = "",
) {
  const { connection, isEmbedded } = yield* Nats;
  const reports = yield* Queue.unbounded<JobReport | undefined>();
  const replySubject = `_INBOX.${crypto.randomUUID()}`;
  connection.subscribe(replySubject, {
    callback: (error, message) => {
      // NATS replies with an empty message if the job has no subscriber.
      if (!error) Queue.offerUnsafe(reports, message.data.length > 0 ? message.json() : undefined);
    },
  });
  connection.publish(getJobSubject(job), argument, { reply: replySubject });
  if (!isEmbedded) yield* Effect.sleep(REPLICA_DISCOVERY_MS);

  const latestReports = new Map<string, JobReport>();
  const isDone = () =>
    Queue.sizeUnsafe(reports) === 0 &&
    latestReports.size > 0 &&
    latestReports.values().every((report) => report.result);
  while (!isDone()) {
    const report = yield* Effect.timeoutOrElse(Queue.take(reports), {
      duration: "15 seconds",
      orElse: () =>
        new UserFacingError({
          message: `No Holdpoint server reported on the ${job} job within 15 seconds.`,
        }),
    });
    if (!report) break;
    latestReports.set(report.replica, report);
    yield* onReport(report);
  }
  return [...latestReports.values()];
});
