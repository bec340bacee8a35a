import { runCli } from "@holdpoint/testkit/system/cli";
import type { TestServerOptions } from "@holdpoint/testkit/server/TestServer";
import { setTimeout as delay } from "node:timers/promises";
import { createDecisionLog } from "../createDecisionLog.ts";
import { copyCliBundle, createProjectionPatch } from "../faults/copyCliBundle.ts";
import { EVENT_COUNT, EVENTS_PER_ROUND_TRIP, measureRestartMs } from "../largeLog.ts";
import { computeQuantile, measureDurationMs } from "../measure.ts";
import { createToolCallFields, runRoundTrip } from "../runRoundTrip.ts";
import type { Scenario } from "../Scenario.ts";

const SAMPLE_INTERVAL_MS = 20;
const BASELINE_DURATION_MS = 5000;
const CALLS_PER_COMMIT = 20;

/** Returns the command of a release in which the version of every projection has changed. */
const createRelease = (versionOffset: number) =>
  copyCliBundle([createProjectionPatch(`projection.version += ${versionOffset};`)]);

/** Calls `isDone` until it resolves with true. */
async function pollUntil(isDone: () => Promise<boolean>, intervalMs: number) {
  while (!(await isDone())) await delay(intervalMs);
}

export const runScenario: Scenario = async () => {
  const options: { command?: TestServerOptions["command"] } = {};
  const { startServer } = await createDecisionLog(CALLS_PER_COMMIT);
  const server = await startServer(Math.ceil(EVENT_COUNT / EVENTS_PER_ROUND_TRIP), options);
  await using disposables = new AsyncDisposableStack();
  disposables.defer(() => server.dispose());
  const machine = await server.createRoleClient("machine");
  const approver = await server.createRoleClient("approver");
  let callCount = 0;
  const approveCall = () =>
    runRoundTrip(machine, approver, { ...createToolCallFields(callCount++), sessionId: "probe" });
  const startAndApprove = () => server.start().then(approveCall);

  /** Returns the durations of the round trips that run one at a time until `task` ends. */
  async function sampleRoundTrips(task: Promise<unknown>) {
    const durationsMs: number[] = [];
    const hasEnded = task.then(() => true);
    do durationsMs.push(await measureDurationMs(approveCall));
    while (!(await Promise.race([hasEnded, delay(SAMPLE_INTERVAL_MS, false)])));
    return durationsMs;
  }

  async function isEveryProjectionLive() {
    const { status, stdout } = await runCli(["projections", "--json", ...server.operatorFlags]);
    if (status !== 0) throw new Error(stdout);
    return !stdout.includes('"backfilling"');
  }

  const restartMs = await measureRestartMs(server, startAndApprove);
  const baselineMs = await sampleRoundTrips(delay(BASELINE_DURATION_MS));
  const releases = [1, 2, 3].map(createRelease);
  const upgradeMs = await measureRestartMs(server, (index) => {
    options.command = releases[index];
    return startAndApprove();
  });
  const readyAt = performance.now();
  const isQueueServed = () => approver.call("GET /v1/approvals").then(Boolean, () => false);
  const queueMs = await measureDurationMs(() => pollUntil(isQueueServed, SAMPLE_INTERVAL_MS));
  const backfillTripsMs = await sampleRoundTrips(pollUntil(isEveryProjectionLive, 3000));
  const backfillMs = performance.now() - readyAt;
  const { status, stdout } = await runCli(["verify", ...server.operatorFlags]);
  if (status !== 0) throw new Error(stdout);

  return [
    { name: "events in the log", value: EVENT_COUNT, unit: "" },
    { name: "ordinary restart, to the first approval", value: restartMs, unit: "ms" },
    { name: "with every projection changed", value: upgradeMs, unit: "ms" },
    {
      name: "that against an ordinary restart",
      value: upgradeMs / restartMs,
      unit: "x",
      atMost: 3,
    },
    { name: "then until the approval queue is served", value: queueMs, unit: "ms" },
    { name: "then until every projection is live", value: backfillMs / 1000, unit: "s" },
    ...[50, 99].flatMap((percentile) =>
      Object.entries({ before: baselineMs, during: backfillTripsMs }).map(([period, samples]) => ({
        name: `round trip p${percentile} ${period} the backfill`,
        value: computeQuantile(samples, percentile / 100),
        unit: "ms",
      })),
    ),
  ];
};
