import { ReadBarrier } from "@holdpoint/actors/command/ReadBarrier";
import { CommandExecutor } from "@holdpoint/actors/command/CommandExecutor";
import { createRuntimeLayer } from "@holdpoint/actors/createRuntimeLayer";
import { type BackfillStep, BackfillWriter } from "@holdpoint/actors/rebuild/BackfillWriter";
import type { startBackfillThread } from "@holdpoint/actors/rebuild/startBackfillThread";
import { CacheJobs } from "@holdpoint/actors/rebuild/CacheJobs";
import { Runtime } from "@holdpoint/actors/Runtime";
import type { RuntimeOperations } from "@holdpoint/actors/RuntimeOperations";
import { LogFollower } from "@holdpoint/actors/state/LogFollower";
import { isApiError } from "@holdpoint/contract/core/ApiError";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import type { Command } from "@holdpoint/domain/core/entity";
import { EventLog } from "@holdpoint/event-log/log/EventLog";
import { Sql } from "@holdpoint/projections/store/Sql";
import { computeTableDigests } from "@holdpoint/projections/store/computeTableDigests";
import { Effect, Layer, Logger, ManagedRuntime, type Scope } from "effect";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { type ConnectionOptions, InMemoryConnection } from "../log/InMemoryConnection.ts";
import { InMemoryLog } from "../log/InMemoryLog.ts";
import { createTempDirectory } from "../system/cli.ts";
import { MACHINE, SESSION } from "./testCommands.ts";

interface ReplicaOptions extends ConnectionOptions {
  readonly cachePath?: string;
  /** Each step of a backfill waits for it. */
  readonly beforeBackfillStep?: (step: BackfillStep) => unknown;
}

/** Runs the steps on the test's thread, so that the test controls their order. */
const createInlineBackfillThread =
  ({ beforeBackfillStep }: ReplicaOptions): typeof startBackfillThread =>
  (writerOptions) => {
    const writer = new BackfillWriter(writerOptions);
    return {
      async runStep(step) {
        await beforeBackfillStep?.(step);
        return writer.runStep(step);
      },
      close: async () => writer.close(),
    };
  };

export const createCachePath = () => join(createTempDirectory(), "cache.db");

/** The actor runtime of one replica, on an in-memory log and a real SQLite cache. */
export class TestReplica {
  readonly log: InMemoryLog;
  readonly connection: InMemoryConnection;
  readonly cachePath: string;
  readonly follower: LogFollower;
  readonly barrier: ReadBarrier;
  readonly cacheJobs: CacheJobs;
  readonly warnings: string[] = [];
  readonly #executor: CommandExecutor;
  #isStopped = false;

  constructor(log: InMemoryLog, options: ReplicaOptions) {
    this.log = log;
    this.connection = new InMemoryConnection(log, options);
    this.cachePath = options.cachePath ?? createCachePath();
    this.follower = new LogFollower(
      this.connection,
      this.cachePath,
      (text) => this.warnings.push(text),
      createInlineBackfillThread(options),
    );
    this.barrier = new ReadBarrier(this.connection, this.follower);
    this.#executor = new CommandExecutor(this.connection, this.follower, this.barrier);
    this.cacheJobs = new CacheJobs(this.connection, this.follower);
  }

  get entities() {
    return this.follower.entities;
  }

  /** The read models, after a flush. */
  get sql() {
    return this.entities.sql;
  }

  /** Resolves with the command's reply or its API error. */
  async execute<Reply>(
    command: Command<Reply>,
    address: AggregateAddress = SESSION,
    principal = MACHINE,
  ) {
    const result = await this.#executor.execute(address, principal, command);
    return isApiError(result) ? result : result.reply;
  }

  /** Executes `commands` in order, and throws if a command is rejected. */
  async commit(
    commands: Command<unknown>[],
    address: AggregateAddress = SESSION,
    principal = MACHINE,
  ) {
    for (const command of commands) {
      const result = await this.#executor.execute(address, principal, command);
      if (isApiError(result)) throw new Error(`${result.error.code}: ${result.error.message}`);
    }
  }

  /** As `commit`, but advances the clock by 1 s before each command and flushes after it. */
  async commitEachSecond(
    commands: Command<unknown>[],
    address: AggregateAddress = SESSION,
    principal = MACHINE,
  ) {
    for (const command of commands) {
      await advanceTime(1000);
      await this.commit([command], address, principal);
      this.entities.flush();
    }
  }

  findCheckpoint(id: string, address: AggregateAddress = SESSION) {
    return this.entities.getAggregate(address).get(CheckpointKind, id);
  }

  /** The entity ids in the cache file, sorted. It does not flush. */
  listSavedIds() {
    const sql = new Sql(this.cachePath, () => undefined);
    const rows = sql.all<{ id: string }>("SELECT id FROM snapshots ORDER BY id");
    sql.close();
    return rows.map(({ id }) => id);
  }

  listUnavailableProjections() {
    return this.follower.backfiller.listStatuses().filter(({ status }) => status !== "live");
  }

  /** Runs the backfills that wait for no timer, and throws if a projection is then not live. */
  async finishBackfills() {
    await advanceTime();
    const statuses = this.listUnavailableProjections();
    if (statuses.length > 0) throw new Error(`Not live: ${JSON.stringify(statuses)}`);
  }

  computeDigests() {
    this.entities.flush();
    return computeTableDigests(this.cachePath);
  }

  stop() {
    if (!this.#isStopped) this.follower.stop();
    this.#isStopped = true;
  }

  /** Stops this replica, and starts another on its cache file. */
  restart(log = this.log) {
    this.stop();
    return startReplica(log, {
      cachePath: this.cachePath,
      isSoleWriter: this.connection.isSoleWriter,
    });
  }
}

/** Creates an empty log, and fakes the clock and the timers until the test ends. */
export function createTestLog(id?: string) {
  if (!vi.isFakeTimers()) {
    vi.useFakeTimers({ now: 1_800_000_000_000 });
    onTestFinished(() => void vi.useRealTimers());
  }
  return new InMemoryLog(id);
}

/**
 * Resolves once the replica has applied every record of `log`. The replica stops when the test
 * ends.
 */
export async function startReplica(log = createTestLog(), options: ReplicaOptions = {}) {
  const replica = new TestReplica(log, options);
  await replica.follower.start();
  onTestFinished(() => replica.stop());
  replica.connection.markedStreams.length = 0;
  return replica;
}

/**
 * Advances the fake clock by `durationMs`. With 0, runs all pending work that waits for no timer.
 */
export const advanceTime = (durationMs = 0) => vi.advanceTimersByTimeAsync(durationMs);

/** Exposes the resolution state and value of `promise` to synchronous assertions. */
export function trackPromise<Value>(promise: Promise<Value>) {
  const state: { isResolved: boolean; value?: Value } = { isResolved: false };
  void promise.then((value) => Object.assign(state, { isResolved: true, value }));
  return state;
}

/** Starts a replica behind the `Runtime` interface. It runs `worker` until `stop` is called or the test ends. */
export async function startRuntime(
  log: InMemoryLog,
  worker: Effect.Effect<unknown, unknown, Runtime | RuntimeOperations | Scope.Scope> = Effect.void,
) {
  const connection = new InMemoryConnection(log);
  const managedRuntime = ManagedRuntime.make(
    Layer.effectDiscard(Effect.forkScoped(worker)).pipe(
      Layer.provideMerge(createRuntimeLayer(createCachePath())),
      Layer.provide([Layer.succeed(EventLog, connection), Logger.layer([])]),
    ),
  );
  const stop = () => Promise.all([managedRuntime.dispose(), advanceTime()]);
  onTestFinished(async () => void (await stop()));
  const [runtime] = await Promise.all([managedRuntime.runPromise(Runtime), advanceTime()]);
  connection.markedStreams.length = 0;
  return { runtime, connection, stop };
}

export const getRowIds = ({ rows }: { rows: { id: string }[] }) => rows.map(({ id }) => id);
