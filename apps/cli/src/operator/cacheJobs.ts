import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import type { OperatorJob, JobReport } from "@holdpoint/event-log/operator/operatorJobs";
import { Console, Effect, Option } from "effect";
import { Argument, Command } from "effect/cli";
import { jsonFlag } from "../flags.ts";
import { printResult } from "../printResult.ts";
import { runAsOperator, operatorFlags, type OperatorTarget } from "./operatorTarget.ts";

const runJob = Effect.fnUntraced(function* (
  job: OperatorJob,
  flags: OperatorTarget & { json: boolean },
  argument?: string,
) {
  const { runOperatorJob } = yield* Effect.promise(
    () => import("@holdpoint/event-log/operator/operatorJobs"),
  );
  const lastPercentByReplica = new Map<string, number>();
  function printProgress({ replica, progress, result }: JobReport) {
    const percent = 5 * Math.floor(progress * 20);
    if (result || job === "projections" || percent === lastPercentByReplica.get(replica))
      return Effect.void;
    lastPercentByReplica.set(replica, percent);
    return Console.error(`${replica}: ${percent}%`);
  }
  const reports = yield* runAsOperator(flags, runOperatorJob(job, printProgress, argument));
  if (reports.length === 0)
    return yield* new UserFacingError({
      message: `No Holdpoint server is running to ${job === "projections" ? "report on" : job} its cache.`,
    });
  const replicas = reports.map(({ replica, result }) => ({ replica, ...result }));
  const ok = replicas.every((replicaResult) => replicaResult.ok);
  if (!ok) process.exitCode = 1;
  const message = replicas.map(({ replica, message }) => `${replica}: ${message}`).join("\n");
  yield* printResult(flags.json, { ok, replicas }, message);
});

const requireProjection = Effect.fnUntraced(function* (name: string) {
  const { allProjections } = yield* Effect.promise(
    () => import("@holdpoint/projections/projections"),
  );
  const names = allProjections.map((projection) => projection.name);
  if (names.includes(name)) return;
  return yield* new UserFacingError({
    message: `Unknown projection "${name}". The projections are: ${names.join(", ")}.`,
  });
});

export const rebuildCommand = Command.make(
  "rebuild",
  {
    projection: Argument.String("projection").pipe(
      Argument.withDescription(
        "The name of one projection. By default, the whole cache is rebuilt",
      ),
      Argument.optional,
    ),
    json: jsonFlag,
    ...operatorFlags,
  },
  Effect.fnUntraced(function* (flags) {
    if (Option.isSome(flags.projection)) yield* requireProjection(flags.projection.value);
    yield* runJob("rebuild", flags, Option.getOrUndefined(flags.projection));
  }),
).pipe(Command.withDescription("Rebuild every replica's read models from the log, while serving"));

export const projectionsCommand = Command.make(
  "projections",
  { json: jsonFlag, ...operatorFlags },
  (flags) => runJob("projections", flags),
).pipe(Command.withDescription("Show the status, lag and progress of every replica's projections"));

export const verifyCommand = Command.make("verify", { json: jsonFlag, ...operatorFlags }, (flags) =>
  runJob("verify", flags),
).pipe(
  Command.withDescription(
    "Check the log for damage, and compare every replica's read models with it",
  ),
);
