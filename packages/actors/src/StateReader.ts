import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import type { Aggregate, Entity, EntityKind } from "@holdpoint/domain/core/entity";
import type { QueryArguments, QueryName, QueryResult } from "@holdpoint/projections/queries";
import type { AnyStateMachine } from "xstate";

/**
 * Synchronous, read-only access to this replica's state, obtained from `Runtime`.
 *
 * It is not a snapshot: each call includes the commits applied since the reader was obtained. Calls in
 * one synchronous block see the same state. A reader stays valid across a cache rebuild; an `Aggregate`
 * does not, so call `getAggregate` again after a wait.
 */
export interface StateReader {
  getAggregate(address: AggregateAddress): Aggregate;

  /** Finds the entity of `kind` with `id` that satisfies `matches`, in any aggregate. */
  findEntity<M extends AnyStateMachine>(
    kind: EntityKind<M>,
    id: string,
    matches: (entity: Entity<M>) => boolean,
  ): Entity<M> | undefined;

  /** Lists the unsettled entities of `kind`, in every account. */
  listUnsettledEntities<M extends AnyStateMachine>(kind: EntityKind<M>): Entity<M>[];

  /**
   * Lists up to `limit` entities of `kind` in `account` that changed after the positions `since`, in commit
   * order within each stream. The returned `positions` are the `since` of the next page.
   */
  listChangedEntities<M extends AnyStateMachine>(
    kind: EntityKind<M>,
    account: string,
    since: readonly number[],
    limit: number,
  ): { entities: Entity<M>[]; positions: number[]; hasMore: boolean };

  /** Returns a copy of the last applied sequence number of each stream. */
  getPositions(): readonly number[];

  /** Whether any commit of the aggregate `key` has been applied. */
  hasCommits(key: string): boolean;

  /** Whether every projection that the query `name` reads is live, or the query can read the snapshots instead. */
  canQuery(name: QueryName): boolean;

  /** Throws `ProjectionUnavailableError` unless `canQuery(name)`. */
  requireProjections(name: QueryName): void;

  /**
   * Throws `ProjectionUnavailableError` unless `canQuery(name)`, so a result is never partial.
   * A write must not query after its commit, unless it checks `canQuery` in the same synchronous block.
   */
  queryProjection<Name extends QueryName>(
    name: Name,
    ...queryArguments: QueryArguments<Name>
  ): QueryResult<Name>;
}
