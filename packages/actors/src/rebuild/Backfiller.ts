import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import type { EventLog } from "@holdpoint/event-log/log/EventLog";
import type { LogRecord } from "@holdpoint/event-log/log/EventLogService";
import {
  allProjections,
  type AnyProjection,
  eventProjections,
  isEventProjection,
  listSources,
} from "@holdpoint/projections/projections";
import { sumPositions } from "@holdpoint/projections/store/backfillSteps";
import { hasResultCode } from "@holdpoint/projections/store/hasResultCode";
import { findBackfill } from "@holdpoint/projections/store/ProjectionCatalog";
import { findDroppedTable } from "@holdpoint/projections/store/shadowTables";
import { KeyedEmitter } from "../KeyedEmitter.ts";
import type { ProjectionStatus } from "../ProjectionStatus.ts";
import type { EntityStore } from "../state/EntityStore.ts";
import { BackfillQueue } from "./BackfillQueue.ts";
import type { BackfillStep } from "./BackfillWriter.ts";
import type { startBackfillThread } from "./startBackfillThread.ts";

const RECORDS_PER_STEP = 200;
/** A commit can hold hundreds of events, and a step holds the write lock while it projects them. */
const TEXT_LENGTH_PER_STEP = 128 * 1024;
const FIRST_RETRY_DELAY_MS = 5000;
const MAX_RETRY_DELAY_MS = 600_000;
const IDLE_POLL_INTERVAL_MS = 1000;
const WAKE_KEY = "";

interface Failure {
  /** Undefined once the projection has recovered. `count` remains, so that relapses back off too. */
  cause: string | undefined;
  readonly count: number;
  readonly retryAt: number;
}

/** The members of `LogFollower` that a backfill uses. A rebuild replaces `entities`. */
interface Follower {
  readonly cachePath: string;
  readonly entities: EntityStore;
  requireIntactLog(signal: AbortSignal): Promise<void>;
}

interface BackfillerOptions {
  readonly startThread: typeof startBackfillThread;
  readonly warn: (message: string) => void;
  readonly onCorruption: () => void;
}

function getProjection(name: string) {
  const projection = allProjections.find((candidate) => candidate.name === name);
  if (!projection) throw new Error(`Unknown projection "${name}".`);
  return projection;
}

/** Backfills each projection that is new, changed or failed, one at a time, and reports their status. */
export class Backfiller {
  readonly queue: BackfillQueue;
  readonly #log: EventLog["Service"];
  readonly #follower: Follower;
  readonly #options: BackfillerOptions;
  readonly #failures = new Map<string, Failure>();
  readonly #rebuilds = new Map<string, PromiseWithResolvers<void>>();
  /** Emits under the name of a projection after each step of its backfill. */
  readonly #steps = new KeyedEmitter<void>();
  readonly #wakeUps = new KeyedEmitter<void>();
  #signal = AbortSignal.abort(new Error("The replica is not following the event log."));
  #erasedPurgeCount = 0;
  /** Whether a replay file, a dropped table or an idle thread may exist. */
  #needsCleanup = false;

  constructor(log: EventLog["Service"], follower: Follower, options: BackfillerOptions) {
    this.#log = log;
    this.#follower = follower;
    this.#options = options;
    const { cachePath } = follower;
    this.queue = new BackfillQueue(
      cachePath,
      () => follower.entities,
      () => options.startThread({ cachePath, logId: log.id, streams: log.streams }),
    );
  }

  get #catalog() {
    return this.#follower.entities.catalog;
  }

  /** Runs until `signal` aborts. */
  start(signal: AbortSignal) {
    if (signal.aborted) return;
    this.#signal = signal;
    signal.addEventListener("abort", () => {
      for (const { reject } of this.#rebuilds.values())
        reject(new Error("The replica stopped following the event log."));
      this.#rebuilds.clear();
      void this.queue.withThreadClosed();
      this.#wake();
    });
    void this.#runBackfills(signal);
  }

  #wake() {
    this.#wakeUps.emit(WAKE_KEY);
  }

  listStatuses() {
    return allProjections.map(({ name }) => this.getStatus(name));
  }

  getStatus(name: string): ProjectionStatus {
    const { entities } = this.#follower;
    const projection = getProjection(name);
    const { version } = projection;
    const endPosition = sumPositions(entities.positions);
    const backfill = this.#catalog.hasBackfill(name) && findBackfill(entities.savedSql, name);
    const { position = 0, total = null } = backfill || {};
    const progress = total ? position / total : 0;
    if (this.#catalog.isLive(name)) {
      const status = { name, version, status: "live", position: endPosition, lag: 0 } as const;
      return { ...status, progress: backfill ? progress : 1 };
    }
    const failedSource = listSources(projection).find(
      (source) => this.getStatus(source.name).status === "failed",
    );
    const cause = failedSource
      ? `It reads ${failedSource.name}, which has failed.`
      : this.#failures.get(name)?.cause;
    const status = cause === undefined ? "backfilling" : "failed";
    const lag = (total ?? endPosition) - position;
    return { name, version, status, position, lag, progress, cause };
  }

  /** Logs the first failure since the projection was last live, and schedules a retry. */
  recordFailure(name: string, cause: unknown) {
    const previous = this.#failures.get(name);
    const count = previous?.count ?? 0;
    const retryAt = Date.now() + Math.min(MAX_RETRY_DELAY_MS, FIRST_RETRY_DELAY_MS * 2 ** count);
    this.#failures.set(name, { cause: getErrorMessage(cause), count: count + 1, retryAt });
    if (previous?.cause === undefined) {
      const trace = (cause instanceof Error && cause.stack) || String(cause);
      this.#options.warn(`The projection ${name} has failed, and will be retried. ${trace}`);
    }
    this.#rebuilds.get(name)?.reject(cause);
    this.#rebuilds.delete(name);
    this.#needsCleanup = true;
    this.#wake();
  }

  /** Backfills `name` now. If it is live, it serves reads until its replacement is complete. */
  async rebuild(name: string, onProgress?: (progress: number) => void) {
    this.#requireSources(getProjection(name));
    this.#signal.throwIfAborted();
    const { promise } = this.#rebuilds.getOrInsertComputed(name, () => Promise.withResolvers());
    const unsubscribe = this.#steps.on(name, () => onProgress?.(this.getStatus(name).progress));
    this.#wake();
    return promise.finally(unsubscribe);
  }

  erasePurgedData() {
    this.#follower.entities.flush();
    return this.queue.erasePurgedData(this.#signal);
  }

  /** A rebuild of the whole cache can also end a failure. */
  #clearRecoveredFailures() {
    for (const [name, failure] of this.#failures)
      if (this.#catalog.isLive(name) && !this.#catalog.hasBackfill(name)) failure.cause = undefined;
  }

  #findNextProjection() {
    const catalog = this.#catalog;
    return allProjections.find((projection) => {
      const { name } = projection;
      const isIncomplete = !catalog.isLive(name) || catalog.hasBackfill(name);
      return (
        this.#rebuilds.has(name) ||
        (isIncomplete &&
          (this.#failures.get(name)?.retryAt ?? 0) <= Date.now() &&
          !this.#findMissingSource(projection))
      );
    });
  }

  #findMissingSource(projection: AnyProjection) {
    return listSources(projection).find(({ name }) => !this.#catalog.isLive(name));
  }

  #requireSources(projection: AnyProjection) {
    const source = this.#findMissingSource(projection);
    if (source) throw new Error(`${projection.name} reads ${source.name}, which is not live.`);
  }

  async #runBackfills(signal: AbortSignal) {
    this.#needsCleanup = true;
    // A deletion may have been applied just before the last stop.
    await this.queue.purgeReplay(signal).catch(() => this.queue.deleteReplay(signal));
    while (!signal.aborted) {
      this.#clearRecoveredFailures();
      const projection = this.#findNextProjection();
      try {
        if (projection) {
          this.#needsCleanup = true;
          await this.#backfill(projection, signal);
        } else if (this.#needsCleanup) {
          await this.queue.deleteReplay(signal);
          await this.queue.erasePurgedData(signal);
          await this.queue.withThreadClosed();
          this.#needsCleanup = findDroppedTable(this.#follower.entities.savedSql) !== undefined;
        } else {
          await this.#waitForWakeUp(IDLE_POLL_INTERVAL_MS);
        }
      } catch (cause) {
        if (signal.aborted) return;
        if (hasResultCode(cause, "CORRUPT")) return this.#options.onCorruption();
        // The shadow tables remain, so a retry resumes at the step that failed.
        if (projection) this.recordFailure(projection.name, cause);
        else await this.#waitForWakeUp(FIRST_RETRY_DELAY_MS);
      }
    }
  }

  #waitForWakeUp(timeoutMs: number) {
    return this.#wakeUps.waitForMessage(WAKE_KEY, timeoutMs);
  }

  /** Starts the backfills of the waiting event projections, so that one replay fills them all. */
  #startSharedBackfills() {
    for (const projection of eventProjections) {
      const { name } = projection;
      if (this.#catalog.isLive(name) || this.#catalog.hasBackfill(name)) continue;
      try {
        this.#catalog.startBackfill(projection);
      } catch {
        // Its own backfill throws again, and reports the error.
      }
    }
  }

  /** Returns early if a projection of higher priority needs a backfill, or if this one is dropped. */
  async #backfill(projection: AnyProjection, signal: AbortSignal) {
    const { name } = projection;
    const { entities } = this.#follower;
    this.#requireSources(projection);
    if (!entities.catalog.hasBackfill(name)) entities.catalog.startBackfill(projection);
    if (isEventProjection(projection)) this.#startSharedBackfills();
    const { closeCount } = this.queue;
    const isCurrent = () =>
      this.#follower.entities === entities &&
      this.queue.closeCount === closeCount &&
      entities.catalog.hasBackfill(name) &&
      this.#findNextProjection() === projection;

    for await (const step of this.#generateSteps(projection, signal)) {
      if (entities.purgeCount !== this.#erasedPurgeCount) {
        this.#erasedPurgeCount = entities.purgeCount;
        await this.erasePurgedData();
      }
      if (!isCurrent()) return;
      const { hasMore } = await this.queue.runStep(step, signal);
      this.#steps.emit(name);
      if (hasMore === false) break;
    }
    // A scan skips damaged commits without an error.
    if (isEventProjection(projection)) await this.#follower.requireIntactLog(signal);
    signal.throwIfAborted();
    if (!isCurrent()) return;
    entities.catalog.finishBackfill(projection);
    this.#rebuilds.get(name)?.resolve();
    this.#rebuilds.delete(name);
  }

  async *#generateSteps(
    projection: AnyProjection,
    signal: AbortSignal,
  ): AsyncGenerator<BackfillStep> {
    const { name } = projection;
    while (!isEventProjection(projection)) yield { type: "projectSnapshots", name };
    const backfill = findBackfill(this.#follower.entities.savedSql, name);
    const target: number[] = JSON.parse(backfill?.target ?? "[]");
    const { positions = [] } = await this.queue.runStep({ type: "openReplay", name }, signal);
    const records: LogRecord[] = [];
    let textLength = 0;
    for (const [stream, targetSeq] of target.entries()) {
      for await (const record of this.#log.scanRecords(stream, positions[stream], targetSeq)) {
        textLength += record.text.length;
        if (records.push(record) < RECORDS_PER_STEP && textLength < TEXT_LENGTH_PER_STEP) continue;
        textLength = 0;
        yield { type: "replayRecords", name, records: records.splice(0) };
      }
    }
    yield { type: "replayRecords", name, records };
  }
}
