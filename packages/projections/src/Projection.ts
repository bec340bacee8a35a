import type { Aggregate, Entity, EntityKind } from "@holdpoint/domain/core/entity";
import type { AnyStateMachine } from "xstate";
import type { Sql } from "./store/Sql.ts";

/** A read model: one table whose rows are derived from the state of one entity kind. */
export interface Projection<Machine extends AnyStateMachine = AnyStateMachine> {
  /**
   * The table name. The table's `key` column must contain the aggregate key, by which rows are
   * purged.
   */
  readonly name: string;
  /** Increment it when `schema` or the output of `project` changes. The table is then backfilled. */
  readonly version: number;
  readonly schema: string;
  readonly kind: EntityKind<Machine>;
  /** Set it if a settled entity never has a row. A backfill then reads only the unsettled ones. */
  readonly ignoresSettled?: boolean;
  /** The projections that `project` reads. This one is dropped and backfilled with each of them. */
  readonly sources?: readonly Projection[];
  /** Updates the rows that depend on the rows of `sources` for the aggregate `key`. */
  refresh?(sql: Sql, key: string): void;
  /**
   * Receives only the latest state of `entity`, possibly more than once, so it must be idempotent.
   */
  project(sql: Sql, entity: Entity<Machine>, aggregate: Aggregate): void;
}
