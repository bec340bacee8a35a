import type { Principal } from "@holdpoint/contract/core/access";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import type { Aggregate, Command, Entity, EntityKind } from "@holdpoint/domain/core/entity";
import type { QueryArguments, QueryName, QueryResult } from "@holdpoint/projections/queries";
import { Context, Effect, type Scope } from "effect";
import type { AnyStateMachine } from "xstate";
import type { StateReader } from "./StateReader.ts";

export interface ReadScopeOptions {
  /**
   * Limits the scope's first barrier to the returned aggregates and their accounts. `staleReader` has
   * passed no barrier. The `reader` that `use` receives is current only for those aggregates, and
   * any other read passes the barrier that it needs. Undefined selects the whole log.
   */
  findAddresses?(staleReader: StateReader): readonly AggregateAddress[] | undefined;
  /** After `restart` is called, later reads no longer share the barriers that have begun. */
  subscribeToRestart?(restart: () => void): void;
}

/**
 * The only interface through which feature code accesses state.
 *
 * The read barrier waits until this replica has applied every commit that any replica acknowledged
 * before the barrier began. If the event log does not confirm that in time, the read fails with
 * `unavailable`, and is safe to retry. With embedded NATS there is one writer, so the barrier is a
 * no-op.
 */
export interface RuntimeService {
  /**
   * Runs `command` on the aggregate at `address`, and replies once its commit is on disk and applied on
   * this replica, so later reads include it.
   *
   * Ordering: a replica runs an aggregate's commands one at a time, in submission order. There is no
   * order between aggregates. Freshness: the reply never depends on a stale state of this aggregate.
   * Retry: `command` runs again after a conflict, so it must be pure; at most one run is committed. After
   * `outcome_unknown` the commit may exist. Interrupting the caller does not cancel the command.
   */
  executeCommand<Reply>(
    address: AggregateAddress,
    principal: Principal,
    command: Command<Reply>,
  ): Effect.Effect<Reply, ApiError>;

  /**
   * Finds the entity of `kind` with `id` that satisfies `matches`, in any aggregate.
   *
   * `undefined` is always confirmed by a barrier on the whole log. A match is as fresh as the enclosing read scope,
   * and outside a scope it may be stale. `matches` may read only the entity's aggregate and account.
   */
  findEntity<M extends AnyStateMachine>(
    kind: EntityKind<M>,
    id: string,
    matches: (entity: Entity<M>) => boolean,
  ): Effect.Effect<Entity<M> | undefined, ApiError>;

  /** Reads one aggregate. Outside a read scope, it first passes the barrier on that aggregate's stream. */
  getAggregate(address: AggregateAddress): Effect.Effect<Aggregate, ApiError>;

  /**
   * Runs the query `name` on projections that include every applied commit. Outside a read scope, it
   * first passes the barrier.
   */
  queryProjection<Name extends QueryName>(
    name: Name,
    ...queryArguments: QueryArguments<Name>
  ): Effect.Effect<QueryResult<Name>, ApiError>;

  /** For several reads, a long poll or a stream. Outside a read scope, it first passes the barrier. */
  readonly getReader: Effect.Effect<StateReader, ApiError>;

  /** As `getReader`, for reads of only the aggregate at `address` and of its account. */
  getReaderFor(address: AggregateAddress): Effect.Effect<StateReader, ApiError>;

  /**
   * Passes the barrier, then runs `use` as a read scope, whose reads share that barrier. The scope lasts
   * as long as `use` and the fibers that it forks, so a long poll passes no barrier when it resumes.
   * Every authenticated request and every chat message has one. A nested scope passes a new barrier.
   * Fails with `unavailable` while this replica cannot apply commits.
   */
  withReadScope<A, E, R>(
    use: (reader: StateReader) => Effect.Effect<A, E, R>,
    options?: ReadScopeOptions,
  ): Effect.Effect<A, E | ApiError, R>;

  /**
   * Whether this replica is applying commits and has passed a barrier within MAX_STREAM_STALENESS_MS. It
   * passes one if needed. A response stream has no deadline, so it must end when this is false.
   */
  readonly isUpToDate: Effect.Effect<boolean>;

  /** Describes the damage to the log, if any was found. A read outside a read scope must check it. */
  getLogDamageReason(): string | undefined;

  /**
   * Calls `listener` synchronously after each commit that changes an entity whose id, aggregate key or
   * kind name is `topic`. An aggregate's changes arrive in commit order. Nothing is replayed or retried,
   * and the entities that a deletion purges are not reported.
   *
   * @returns The function that unsubscribes.
   */
  subscribeToChanges(topic: string, listener: (entity: Entity) => void): () => void;

  /**
   * For workers: calls `listener` with each unsettled entity of `kind`, then as `subscribeToChanges` does,
   * until the scope closes. It passes no barrier, so it cannot fail in an outage, and the reader that it
   * returns may lag the log: a worker must decide in a command.
   */
  followEntities<M extends AnyStateMachine>(
    kind: EntityKind<M>,
    listener: (entity: Entity<M>, reader: StateReader) => void,
  ): Effect.Effect<StateReader, never, Scope.Scope>;
}

export const MAX_STREAM_STALENESS_MS = 5000;

export class Runtime extends Context.Service<Runtime, RuntimeService>()("holdpoint/Runtime") {}

/** Calls `subscribeToChanges`, and unsubscribes when the scope closes. */
export const subscribeInScope = (topic: string, listener: (entity: Entity) => void) =>
  Effect.acquireRelease(
    Runtime.useSync((runtime) => runtime.subscribeToChanges(topic, listener)),
    (unsubscribe) => Effect.sync(unsubscribe),
  );
