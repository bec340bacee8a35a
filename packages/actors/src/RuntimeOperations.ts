import type { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import type { Entity } from "@holdpoint/domain/core/entity";
import { Context, type Effect } from "effect";
import type { ProjectionStatus } from "./ProjectionStatus.ts";
import type { StateReader } from "./StateReader.ts";

/** Monitoring and maintenance of this replica. Feature code uses `Runtime` instead. */
export interface RuntimeOperationsService {
  /** Fails with `unavailable` unless the replica applies commits and has passed a barrier within 1 s. */
  readonly checkReadiness: Effect.Effect<void, ApiError>;

  /** Why this replica cannot apply commits, or undefined if it can. */
  getUnavailableReason(): string | undefined;

  /** Passes no barrier, so that metrics are served during an outage. */
  readonly localReader: StateReader;

  /** Registers the commit counters, so that they are exported as 0 before their first increment. */
  readonly registerMetrics: Effect.Effect<void>;

  /** Checks every commit and blob. If one is lost, makes the replica unavailable and rejects. */
  requireIntactLog(): Promise<void>;

  /** Rebuilds the SQLite cache from the log while the replica keeps serving. */
  rebuildCache(onProgress: (progress: number) => void): Promise<void>;

  /** Backfills only the projection `name`. If it is live, it keeps serving meanwhile. */
  rebuildProjection(name: string, onProgress: (progress: number) => void): Promise<void>;

  listProjectionStatuses(): ProjectionStatus[];

  /** Resolves with the names of the live cache tables that differ from a replay of the log. */
  verifyCache(onProgress: (progress: number) => void): Promise<string[]>;

  /** Removes the purged aggregates from dropped tables, a backfill's files and the write-ahead log. */
  readonly erasePurgedData: Effect.Effect<void>;

  /** Fires stored deadlines as they become due, until interrupted. */
  readonly runTimers: Effect.Effect<void>;

  /** After a restore, settles the work that was in progress at backup time so that it is not repeated. */
  reconcileRestoredEntities(
    mayBeStale: (entity: Entity) => boolean,
  ): Effect.Effect<void, UserFacingError>;
}

export class RuntimeOperations extends Context.Service<
  RuntimeOperations,
  RuntimeOperationsService
>()("holdpoint/RuntimeOperations") {}
