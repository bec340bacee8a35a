import { retryUntilProjectionsAreLive } from "@holdpoint/actors/ProjectionStatus";
import { Runtime } from "@holdpoint/actors/Runtime";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { DAY_MS, HOUR_MS } from "@holdpoint/domain/core/durations";
import { deleteIfIdle } from "@holdpoint/domain/session/erasure/erasureCommands";
import { Effect, Layer, Schedule } from "effect";
import { Settings } from "../../core/Settings.ts";

/** Periodically deletes the aggregates that were idle for `retentionDays`, if that is set. */
export const retentionSweepLayer = Layer.effectDiscard(
  Effect.gen(function* () {
    const { retentionDays } = yield* Settings;
    if (retentionDays === undefined) return;
    const runtime = yield* Runtime;
    const retentionMs = retentionDays * DAY_MS;

    yield* Effect.gen(function* () {
      const cutoffTime = Date.now() - retentionMs;
      const reader = yield* runtime.getReader;
      for (const { seq, ...address } of reader.queryProjection("selectPastRetention", cutoffTime)) {
        const isIdle = () =>
          reader.queryProjection("getHeadSequence", address.key) === seq &&
          // A transcript's commits are in another aggregate.
          reader.queryProjection("getLastActivityAt", address.key) < cutoffTime;
        yield* runtime.executeCommand(address, SYSTEM_PRINCIPAL, deleteIfIdle(isIdle));
      }
    }).pipe(
      retryUntilProjectionsAreLive,
      Effect.catchCause((cause) => Effect.logWarning("The retention sweep failed.", cause)),
      Effect.repeat(Schedule.spaced(Math.min(HOUR_MS, Math.max(1000, retentionMs)))),
      Effect.forkScoped,
    );
  }),
);
