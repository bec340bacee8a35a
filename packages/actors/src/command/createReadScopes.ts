import type { ApiError } from "@holdpoint/contract/core/ApiError";
import type { EventLog } from "@holdpoint/event-log/log/EventLog";
import { Context, Effect } from "effect";
import { LOG_UNREACHABLE_ERROR } from "./CommandExecutor.ts";
import type { ReadBarrier } from "./ReadBarrier.ts";

/** A worker's scope can last for days, so a negative result shares only a recent scope's barrier. */
const MAX_SHARED_SCOPE_AGE_MS = 1000;

interface ReadScope {
  /** The barrier's `roundCount` when the scope started. */
  since: number;
  readonly startedAt: number;
}

const CurrentReadScope = Context.Reference<ReadScope | undefined>("holdpoint/CurrentReadScope", {
  defaultValue: () => undefined,
});

type Streams = readonly number[];

/** Creates the operations that pass `barrier` at most once per stream in each read scope. */
export function createReadScopes(log: EventLog["Service"], barrier: ReadBarrier) {
  /** Passes a barrier on each of `streams` that has passed none since `since`. */
  const passBarrier = (streams: Streams, since?: number): Effect.Effect<void, ApiError> =>
    log.isSoleWriter
      ? Effect.void
      : Effect.suspend(() => {
          const roundCount = since ?? barrier.roundCount;
          const results = streams
            .filter((stream) => !barrier.hasPassed(stream, roundCount))
            .map((stream) => barrier.waitForStream(stream, roundCount));
          if (results.length === 0) return Effect.void;
          return Effect.callback<void, ApiError>((resume) => {
            void Promise.all(results).then((passes) =>
              resume(passes.every(Boolean) ? Effect.void : Effect.fail(LOG_UNREACHABLE_ERROR)),
            );
          });
        });

  return {
    passBarrier,

    /** Shares the barriers of the current scope. Outside a scope, passes a new one. */
    passScopeBarrier: (streams: Streams) =>
      log.isSoleWriter
        ? Effect.void
        : Effect.flatMap(CurrentReadScope, (scope) => passBarrier(streams, scope?.since)),

    /** As `passScopeBarrier`, but passes no barrier outside a scope. */
    extendScope: (streams: Streams) =>
      Effect.flatMap(CurrentReadScope, (scope) =>
        scope ? passBarrier(streams, scope.since) : Effect.void,
      ),

    /** Returns the `since` of the barriers that may confirm a negative result in `context`. */
    findSharedSince(context: Context.Context<never>) {
      const scope = Context.get(context, CurrentReadScope);
      return scope && performance.now() - scope.startedAt < MAX_SHARED_SCOPE_AGE_MS
        ? scope.since
        : undefined;
    },

    runInScope<A, E, R>(
      streams: Streams,
      use: () => Effect.Effect<A, E, R>,
      subscribeToRestart?: (restart: () => void) => void,
    ) {
      const scope: ReadScope = { since: barrier.roundCount, startedAt: performance.now() };
      subscribeToRestart?.(() => (scope.since = barrier.roundCount));
      return Effect.flatMap(passBarrier(streams, scope.since), () =>
        Effect.provideService(use(), CurrentReadScope, scope),
      );
    },
  };
}
