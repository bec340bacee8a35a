import type { ProjectionStatus } from "@holdpoint/actors/ProjectionStatus";
import { RuntimeOperations } from "@holdpoint/actors/RuntimeOperations";
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer";
import { UserFacingError, getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { EventLog } from "@holdpoint/event-log/log/EventLog";
import { Effect, Layer, Metric } from "effect";
import { HttpServerResponse } from "effect/http";
import { PrometheusMetrics } from "effect/observability";
import { createServer } from "node:http";
import { updateInsightsMetrics } from "../history/insights/updateInsightsMetrics.ts";
import { LongPolls } from "../http/LongPolls.ts";
import { Settings } from "../core/Settings.ts";

const setGauge = (
  name: string,
  description: string,
  value: number,
  attributes?: Record<string, string>,
) => Metric.update(Metric.gauge(`holdpoint_${name}`, { description, attributes }), value);

const updateProjectionGauges = Effect.fnUntraced(function* (projection: ProjectionStatus) {
  const labels = { projection: projection.name };
  for (const status of ["live", "backfilling", "failed"]) {
    const value = Number(status === projection.status);
    yield* setGauge("projection_status", "1 for the current status", value, { ...labels, status });
  }
  const { lag, progress } = projection;
  yield* setGauge("backfill_lag", "Log messages or snapshots not yet backfilled", lag, labels);
  yield* setGauge("backfill_progress", "Share of the backfill that is done", progress, labels);
});

/**
 * Serves Prometheus metrics on `metricsPort`. The metrics cover all accounts, so they are not
 * exposed on the API port to any account's credential.
 */
export const metricsServerLayer = Layer.effectDiscard(
  Effect.gen(function* () {
    const { host, metricsPort: port } = yield* Settings;
    if (port === undefined) return;
    const [operations, log, longPolls] = [
      yield* RuntimeOperations,
      yield* EventLog,
      yield* LongPolls,
    ];
    const reader = operations.localReader;
    yield* operations.registerMetrics;

    const updateLagGauge = Effect.tryPromise(() =>
      Promise.all(log.streams.map(log.getStreamEnd)),
    ).pipe(
      Effect.timeout("2 seconds"),
      Effect.map((streamEnds) =>
        streamEnds.reduce(
          (sum, { seq }, streamIndex) =>
            sum + Math.max(0, seq - (reader.getPositions()[streamIndex] ?? 0)),
          0,
        ),
      ),
      Effect.flatMap((lag) => setGauge("projection_lag", "Log messages not yet applied", lag)),
      Effect.isSuccess,
    );

    const handleScrape = Effect.gen(function* () {
      const isReady = (yield* updateLagGauge) && !operations.getUnavailableReason();
      yield* setGauge("ready", "1 while the log is reachable and can be applied", Number(isReady));
      yield* setGauge(
        "held_polls",
        "Long-polls and streams that are waiting",
        longPolls.getActiveCount(),
      );
      if (isReady)
        yield* setGauge(
          "queue_depth",
          "Pending checkpoints",
          reader.queryProjection("getQueueDepth"),
        );
      if (isReady && reader.canQuery("selectRollupSums")) yield* updateInsightsMetrics(reader);
      if (isReady)
        yield* Effect.forEach(operations.listProjectionStatuses(), updateProjectionGauges);
      return HttpServerResponse.text(yield* PrometheusMetrics.format(), {
        contentType: "text/plain; version=0.0.4",
      });
    });

    const server = yield* Effect.mapError(
      NodeHttpServer.make(createServer, { host, port }),
      ({ cause }) =>
        new UserFacingError({
          message: `Cannot listen on --metrics-port ${port}: ${getErrorMessage(cause)}.`,
        }),
    );
    yield* server.serve(handleScrape);
  }),
);
