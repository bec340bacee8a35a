import type { ProjectionStatus } from "@holdpoint/actors/ProjectionStatus";
import { RuntimeOperations } from "@holdpoint/actors/RuntimeOperations";
import { serveOperatorJob } from "@holdpoint/event-log/operator/operatorJobs";
import { Effect, Layer } from "effect";
import { hostname } from "node:os";
import { ServerUrls } from "../http/ServerUrls.ts";

function formatStatus({ name, version, status, position, lag, progress, cause }: ProjectionStatus) {
  const backfill = progress < 1 ? `, lag ${lag}, ${Math.floor(100 * progress)}% backfilled` : "";
  const summary = `version ${version}, position ${position}${backfill}`;
  return `\n  ${name.padEnd(20)} ${status.padEnd(11)} ${summary}${cause ? `: ${cause}` : ""}`;
}

/** Registers this replica's handlers for the `backup`, `projections`, `rebuild` and `verify` operator commands. */
export const cacheJobsLayer = Layer.effectDiscard(
  Effect.gen(function* () {
    const operations = yield* RuntimeOperations;
    const replicaName = `${hostname()}:${new URL((yield* ServerUrls).localUrl).port}`;
    yield* serveOperatorJob("check", replicaName, async () => {
      await operations.requireIntactLog();
      return { ok: true, message: "The log is intact." };
    });

    /** Appends the projections that are not live to `message`. The job fails if one has failed. */
    function reportUnavailable(message: string) {
      const statuses = operations
        .listProjectionStatuses()
        .filter(({ status }) => status !== "live");
      return {
        ok: statuses.every(({ status }) => status !== "failed"),
        message:
          statuses.length === 0
            ? message
            : `${message} Except:${statuses.map(formatStatus).join("")}`,
      };
    }

    yield* serveOperatorJob("projections", replicaName, async () => {
      const projections = operations.listProjectionStatuses();
      const liveCount = projections.filter(({ status }) => status === "live").length;
      return {
        ok: projections.every(({ status }) => status !== "failed"),
        message: `${liveCount} of ${projections.length} projections are live.${projections.map(formatStatus).join("")}`,
        projections,
      };
    });
    yield* serveOperatorJob("rebuild", replicaName, async (onProgress, name) => {
      if (!name) {
        await operations.rebuildCache(onProgress);
        const isComplete = operations
          .listProjectionStatuses()
          .every(({ status }) => status === "live");
        return { ...reportUnavailable("Rebuilt from the log."), ok: isComplete };
      }
      await operations.rebuildProjection(name, onProgress);
      return { ok: true, message: `Rebuilt ${name}.` };
    });
    yield* serveOperatorJob("verify", replicaName, async (onProgress) => {
      const mismatchedTables = await operations.verifyCache(onProgress);
      return mismatchedTables.length === 0
        ? reportUnavailable("Every table matches the log.")
        : {
            ok: false,
            message: `Differs from the log: ${mismatchedTables.join(", ")}. Run holdpoint rebuild.`,
          };
    });
  }),
);
