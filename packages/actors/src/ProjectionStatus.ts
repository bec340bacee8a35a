import { Effect } from "effect";

export interface ProjectionStatus {
  readonly name: string;
  readonly version: number;
  /** A live projection stays live while `holdpoint rebuild` backfills its replacement. */
  readonly status: "live" | "backfilling" | "failed";
  /**
   * The sum of the streams' sequences that it includes. During a backfill from snapshots, the number
   * of snapshots.
   */
  readonly position: number;
  /** The log messages or snapshots that its backfill has not read. */
  readonly lag: number;
  /** Of its backfill, from 0 to 1. */
  readonly progress: number;
  /** Why it failed. It can contain any account's data, so only an operator may see it. */
  readonly cause?: string;
}

export const formatProjectionStatus = ({ name, status, progress }: ProjectionStatus) =>
  status === "failed"
    ? `The projection ${name} has failed, and is retried automatically. An operator can see the cause with \`holdpoint projections\`, and retry now with \`holdpoint rebuild ${name}\`.`
    : `The projection ${name} is being backfilled (${Math.floor(100 * progress)}%). Retry shortly.`;

/** Thrown by a query that reads a projection that is not live. The HTTP server responds with 503. */
export class ProjectionUnavailableError extends Error {
  readonly details: { projection: string; status: string; progress: number };

  constructor(projectionStatus: ProjectionStatus) {
    super(formatProjectionStatus(projectionStatus));
    const { name, status, progress } = projectionStatus;
    this.details = { projection: name, status, progress };
  }
}

export const catchProjectionUnavailable = <A, E, R, B, E2, R2>(
  effect: Effect.Effect<A, E, R>,
  recover: (error: ProjectionUnavailableError) => Effect.Effect<B, E2, R2>,
) =>
  Effect.catchDefect(effect, (defect) =>
    defect instanceof ProjectionUnavailableError ? recover(defect) : Effect.die(defect),
  );

/** For workers: runs `effect` again every second while it reads a projection that is not live. */
export const retryUntilProjectionsAreLive = <A, E, R>(
  effect: Effect.Effect<A, E, R>,
): Effect.Effect<A, E, R> =>
  catchProjectionUnavailable(effect, () =>
    Effect.delay(retryUntilProjectionsAreLive(effect), "1 second"),
  );
