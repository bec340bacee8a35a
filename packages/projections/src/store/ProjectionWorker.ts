import type { AggregateAddress, DomainEvent } from "@holdpoint/domain/core/commit";
import type { Aggregate, Entity } from "@holdpoint/domain/core/entity";
import { entityKinds } from "@holdpoint/domain/core/entityKinds";
import type { AppliedEvent } from "../EventProjection.ts";
import {
  allProjections,
  type AnyProjection,
  eventProjections,
  isEventProjection,
  listSources,
} from "../projections.ts";
import { isStorageError } from "./hasResultCode.ts";
import { type CacheOptions, markPurgedRows, openCache } from "./openCache.ts";
import { ProjectionCatalog } from "./ProjectionCatalog.ts";
import { withShadowTables } from "./shadowTables.ts";
import { getHeadSequence, saveHeadSequence, saveSnapshot } from "./snapshots.ts";
import type { Sql } from "./Sql.ts";

type AggregateLookup = (address: AggregateAddress) => Aggregate;

export interface ProjectionWorkerOptions extends CacheOptions {
  /** If set, the cache holds snapshots and no projection. */
  readonly omitsProjections?: boolean;
  /** Called after the tables of a projection that threw `cause` have been dropped. */
  readonly onProjectionFailure?: (name: string, cause: unknown) => void;
}

const KEY_CONDITION = "key IN (SELECT value FROM json_each(?))";

interface CacheRow {
  /** A JSON array with the last applied sequence of each stream. */
  readonly positions: string;
}

/** The changes that the log follower has applied since the last `writeBatch`. */
export interface ProjectionBatch {
  readonly positions: readonly number[];
  readonly purgedKeys: ReadonlySet<string>;
  readonly heads: ReadonlyMap<string, number>;
  readonly entities: readonly Entity[];
  /** The events that satisfy `isProjectedEvent`, without those that a later purge removed. */
  readonly events: readonly AppliedEvent[];
}

const projectedEventTypes = new Set(eventProjections.flatMap(({ eventTypes }) => [...eventTypes]));

export const isProjectedEvent = ({ type }: DomainEvent) => projectedEventTypes.has(type);

/** Writes snapshots and read models to the SQLite cache, in batches, together with their position. */
export class ProjectionWorker {
  readonly sql: Sql;
  readonly catalog: ProjectionCatalog;
  readonly #options: ProjectionWorkerOptions;
  readonly #getAggregate: AggregateLookup;

  constructor(options: ProjectionWorkerOptions, getAggregate: AggregateLookup) {
    this.sql = openCache(options);
    this.catalog = new ProjectionCatalog(this.sql);
    this.#options = options;
    this.#getAggregate = getAggregate;
    if (!options.omitsProjections) this.catalog.initialize();
  }

  readPositions(): number[] {
    const row = this.sql.get<CacheRow>("SELECT positions FROM cache");
    return JSON.parse(row?.positions ?? "[]");
  }

  /** A projection that throws is dropped, and the rest of the batch is written. */
  writeBatch(batch: ProjectionBatch) {
    const { sql, catalog } = this;
    const entitiesByKind = Map.groupBy(batch.entities, ({ kind }) => kind);
    const causesByName = new Map<string, unknown>();
    sql.transaction(() => {
      if (batch.purgedKeys.size > 0) this.#purgeSnapshots(batch.purgedKeys);
      for (const [key, seq] of batch.heads) saveHeadSequence(sql, key, seq);
      for (const entity of batch.entities) saveSnapshot(sql, entity);
      for (const projection of allProjections) {
        const project = () => this.#projectBatch(projection, batch, entitiesByKind);
        try {
          if (catalog.isLive(projection.name)) project();
          if (catalog.hasBackfill(projection.name)) withShadowTables(sql, projection, project);
        } catch (cause) {
          if (isStorageError(cause)) throw cause;
          causesByName.set(projection.name, cause);
        }
      }
      if (causesByName.size > 0) catalog.dropProjections(causesByName.keys());
      sql.run("UPDATE cache SET positions = ?", JSON.stringify(batch.positions));
    });
    if (causesByName.size > 0) catalog.reload();
    for (const [name, cause] of causesByName) this.#options.onProjectionFailure?.(name, cause);
    // The write-ahead log contains the purged pages until it is truncated.
    if (batch.purgedKeys.size > 0) sql.truncateWriteAheadLog();
  }

  close() {
    this.sql.close();
  }

  /**
   * A purge deletes all its keys in one scan per table. Some tables have no index on `key`, because
   * it would slow every write.
   */
  #projectBatch(
    projection: AnyProjection,
    { purgedKeys, events }: ProjectionBatch,
    entitiesByKind: ReadonlyMap<string, readonly Entity[]>,
  ) {
    const { sql } = this;
    const keysJson = purgedKeys.size > 0 && JSON.stringify([...purgedKeys]);
    if (isEventProjection(projection)) {
      if (keysJson) projection.purge(sql, keysJson);
      const projectedEvents = events.filter(({ event }) => projection.eventTypes.has(event.type));
      return projection.project(sql, projectedEvents, this.#getAggregate);
    }
    if (keysJson) sql.run(`DELETE FROM ${projection.name} WHERE ${KEY_CONDITION}`, keysJson);
    for (const entity of entitiesByKind.get(projection.kind.name) ?? [])
      projection.project(sql, entity, this.#getAggregate(entity));
    if (!projection.refresh) return;
    const sourceEntities = listSources(projection).flatMap(
      ({ kind }) => entitiesByKind.get(kind.name) ?? [],
    );
    for (const key of new Set(sourceEntities.map((entity) => entity.key)))
      projection.refresh(sql, key);
  }

  #purgeSnapshots(purgedKeys: ReadonlySet<string>) {
    if (purgedKeys.values().some((key) => getHeadSequence(this.sql, key) > 0))
      markPurgedRows(this.sql);
    const keysJson = JSON.stringify([...purgedKeys]);
    for (const { name, getIdPrefix } of entityKinds) {
      if (!getIdPrefix) {
        this.sql.run(`DELETE FROM snapshots WHERE kind = ? AND ${KEY_CONDITION}`, name, keysJson);
        continue;
      }
      for (const key of purgedKeys) {
        const condition = "kind = ?1 AND id BETWEEN ?2 AND ?2 || '~' AND key = ?3";
        this.sql.run(`DELETE FROM snapshots WHERE ${condition}`, name, getIdPrefix(key), key);
      }
    }
  }
}
