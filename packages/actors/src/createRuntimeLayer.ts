import { UserFacingError, getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { isApiError, type ApiError, createApiError } from "@holdpoint/contract/core/ApiError";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import { EventLog } from "@holdpoint/event-log/log/EventLog";
import { Context, Effect, identity, Layer, Metric, Tracer } from "effect";
import { ReadBarrier } from "./command/ReadBarrier.ts";
import { commitConflictCounter, commitFailureCounter } from "./command/commitMetrics.ts";
import { CommandExecutor, LOG_UNREACHABLE_ERROR } from "./command/CommandExecutor.ts";
import { createReadScopes } from "./command/createReadScopes.ts";
import { CacheJobs } from "./rebuild/CacheJobs.ts";
import { reconcileRestoredEntities } from "./rebuild/reconcileRestoredEntities.ts";
import { scheduleCacheRewrites } from "./rebuild/scheduleCacheRewrites.ts";
import { MAX_STREAM_STALENESS_MS, Runtime, type RuntimeService } from "./Runtime.ts";
import { RuntimeOperations, type RuntimeOperationsService } from "./RuntimeOperations.ts";
import { runTimers } from "./scheduling/runTimers.ts";
import { createStateReader } from "./state/createStateReader.ts";
import { LogFollower } from "./state/LogFollower.ts";

const MAX_READINESS_STALENESS_MS = 1000;

const LEDGER_MIRROR_INTERVAL_MS = 5000;
const MIRROR_SHUTDOWN_TIMEOUT_MS = 5000;

const startLogFollower = Effect.fnUntraced(function* (log: EventLog["Service"], cachePath: string) {
  const fork = Effect.runForkWith(yield* Effect.context());
  const follower = new LogFollower(log, cachePath, (message) => fork(Effect.logError(message)));
  yield* Effect.addFinalizer(() => Effect.ignore(Effect.try(() => follower.stop())));
  yield* Effect.tryPromise({
    try: () => follower.start(),
    catch: (cause) =>
      new UserFacingError({ message: `Cannot read the event log: ${getErrorMessage(cause)}.` }),
  });
  // A failure only delays the mirror, and the next update repeats the work.
  const updateMirror = Effect.ignore(Effect.tryPromise(() => follower.updateLedgerMirror()));
  yield* Effect.addFinalizer(() =>
    Effect.timeoutOption(Effect.interruptible(updateMirror), MIRROR_SHUTDOWN_TIMEOUT_MS),
  );
  yield* Effect.forkScoped(Effect.forever(Effect.delay(updateMirror, LEDGER_MIRROR_INTERVAL_MS)));
  return follower;
});

const createServices = Effect.fnUntraced(function* (cachePath: string) {
  const log = yield* EventLog;
  const follower = yield* startLogFollower(log, cachePath);
  const barrier = new ReadBarrier(log, follower);
  const executor = new CommandExecutor(log, follower, barrier);
  const cacheJobs = new CacheJobs(log, follower);
  yield* Effect.forkScoped(scheduleCacheRewrites(follower, cacheJobs));
  const reader = createStateReader(follower);

  const isTracing = (yield* Effect.tracer) !== Tracer.nativeTracer;
  const withCommandSpan: <A, E>(effect: Effect.Effect<A, E>) => Effect.Effect<A, E> = isTracing
    ? Effect.withSpan("Actors.execute")
    : identity;

  const scopes = createReadScopes(log, barrier);

  /** Skips each stream whose last barrier began less than `maxAgeMs` ago. */
  const passRecentBarrier = (maxAgeMs: number) =>
    Effect.suspend(() =>
      scopes.passBarrier(log.streams.filter((stream) => !barrier.isRecent(stream, maxAgeMs))),
    );

  const listStreams = (addresses: readonly AggregateAddress[]) =>
    addresses.flatMap(({ account, key }) => [
      log.getStreamIndex(getAccountAddress(account).key),
      log.getStreamIndex(key),
    ]);

  const requireAvailable = <A, E, R>(use: () => Effect.Effect<A, E, R>) =>
    Effect.suspend((): Effect.Effect<A, E | ApiError, R> => {
      const reason = follower.unavailableReason;
      return reason ? Effect.fail(createApiError("unavailable", reason)) : use();
    });

  // Only the reader may be produced eagerly. State must be read when an Effect runs, not when it is built.
  const getReader = Effect.mapEager(scopes.passScopeBarrier(log.streams), () => reader);

  const runtime: RuntimeService = {
    executeCommand: (address, principal, command) =>
      withCommandSpan(
        Effect.withFiber(({ context }) =>
          Effect.callback((resume) => {
            executor.execute(address, principal, command, scopes.findSharedSince(context)).then(
              (result) =>
                resume(isApiError(result) ? Effect.fail(result) : Effect.succeed(result.reply)),
              (defect: unknown) => resume(Effect.die(defect)),
            );
          }),
        ),
      ),

    findEntity: (kind, id, matches) =>
      Effect.suspend(() => {
        const findMatch = () => reader.findEntity(kind, id, matches);
        const entity = findMatch();
        if (log.isSoleWriter) return Effect.succeed(entity);
        const confirmAbsence = Effect.withFiber(({ context }) =>
          Effect.map(scopes.passBarrier(log.streams, scopes.findSharedSince(context)), findMatch),
        );
        if (!entity) return confirmAbsence;
        return Effect.flatMap(scopes.extendScope(listStreams([entity])), () => {
          const currentEntity = findMatch();
          return currentEntity?.key === entity.key ? Effect.succeed(currentEntity) : confirmAbsence;
        });
      }),

    getAggregate: (address) =>
      Effect.map(scopes.passScopeBarrier([log.getStreamIndex(address.key)]), () =>
        reader.getAggregate(address),
      ),

    queryProjection: (name, ...queryArguments) =>
      Effect.map(getReader, () => reader.queryProjection(name, ...queryArguments)),

    getReader,

    getReaderFor: (address) =>
      log.isSoleWriter
        ? getReader
        : Effect.as(scopes.passScopeBarrier(listStreams([address])), reader),

    withReadScope: (use, options) =>
      requireAvailable(() => {
        if (log.isSoleWriter) return use(reader);
        const addresses = options?.findAddresses?.(reader);
        const streams = addresses ? listStreams(addresses) : log.streams;
        return scopes.runInScope(streams, () => use(reader), options?.subscribeToRestart);
      }),

    isUpToDate: Effect.map(
      Effect.isSuccess(passRecentBarrier(MAX_STREAM_STALENESS_MS)),
      (hasPassed) => hasPassed && !follower.unavailableReason,
    ),

    getLogDamageReason: () => follower.logDamageReason,

    subscribeToChanges: (topic, listener) => follower.changes.on(topic, listener),

    followEntities: (kind, listener) =>
      Effect.acquireRelease(
        Effect.sync(() => follower.changes.on(kind.name, (entity) => listener(entity, reader))),
        (unsubscribe) => Effect.sync(unsubscribe),
      ).pipe(
        Effect.map(() => {
          for (const entity of reader.listUnsettledEntities(kind)) listener(entity, reader);
          return reader;
        }),
      ),
  };

  const operations: RuntimeOperationsService = {
    checkReadiness: requireAvailable(() =>
      log.isConnected()
        ? passRecentBarrier(MAX_READINESS_STALENESS_MS)
        : Effect.fail(LOG_UNREACHABLE_ERROR),
    ),
    getUnavailableReason: () => follower.unavailableReason,
    localReader: reader,
    registerMetrics: Effect.andThen(
      Metric.update(commitConflictCounter, 0),
      Metric.update(commitFailureCounter, 0),
    ),
    requireIntactLog: () => follower.requireIntactLog(),
    rebuildCache: (onProgress) => cacheJobs.rebuild(onProgress),
    verifyCache: (onProgress) => cacheJobs.verify(onProgress),
    rebuildProjection: (name, onProgress) => follower.backfiller.rebuild(name, onProgress),
    listProjectionStatuses: () => follower.backfiller.listStatuses(),
    erasePurgedData: Effect.promise(() => follower.backfiller.erasePurgedData()),
    runTimers: runTimers(runtime, follower),
    reconcileRestoredEntities: (mayBeStale) =>
      reconcileRestoredEntities(runtime, follower, mayBeStale),
  };

  return Context.add(Context.make(Runtime, runtime), RuntimeOperations, operations);
});

/** Provides `Runtime` and `RuntimeOperations` once the cache at `cachePath` has caught up with the log. */
export const createRuntimeLayer = (cachePath: string) =>
  Layer.effectContext(createServices(cachePath));
