import type { Commit, DomainEvent } from "@holdpoint/domain/core/commit";
import type { Aggregate, Entity } from "@holdpoint/domain/core/entity";
import type { Sql } from "./store/Sql.ts";

export interface AppliedEvent {
  readonly event: DomainEvent;
  readonly commit: Commit;
  /** The event's index in `commit.events`. */
  readonly index: number;
  /** The entity immediately after the event, with the commit's position. */
  readonly entity: Entity;
}

/**
 * A read model that is derived from events, because it needs facts that a later event overwrites in
 * a snapshot.
 */
export interface EventProjection {
  /** The name of its first table. */
  readonly name: string;
  readonly tables: readonly string[];
  /** Change it when `schema` or the output of `project` changes. It is then backfilled from the log. */
  readonly version: number;
  readonly schema: string;
  readonly eventTypes: ReadonlySet<string>;
  /**
   * Receives each event of `eventTypes` exactly once. The result must not depend on how events are
   * batched or ordered, because a backfill delivers old events after new ones. `getAggregate` returns
   * a later state than the event's, so only immutable fields of the event's own aggregate may be read from it.
   */
  project(
    sql: Sql,
    events: readonly AppliedEvent[],
    getAggregate: (entity: Entity) => Aggregate,
  ): void;
  /** Undoes every event of the aggregates in `keysJson`, a JSON array of keys. */
  purge(sql: Sql, keysJson: string): void;
}
