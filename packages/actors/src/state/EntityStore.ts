import { applyEvent } from "@holdpoint/domain/core/applyEvent";
import type { AggregateAddress, LogPosition, RecordedCommit } from "@holdpoint/domain/core/commit";
import {
  type Aggregate,
  type Entity,
  type EntityKind,
  SETTLED,
} from "@holdpoint/domain/core/entity";
import { getEventKind } from "@holdpoint/domain/core/entityKinds";
import { parseCommit } from "@holdpoint/domain/core/parseCommit";
import type { LogRecord } from "@holdpoint/event-log/log/EventLogService";
import type { AppliedEvent } from "@holdpoint/projections/EventProjection";
import {
  isProjectedEvent,
  ProjectionWorker,
  type ProjectionWorkerOptions,
} from "@holdpoint/projections/store/ProjectionWorker";
import * as snapshots from "@holdpoint/projections/store/snapshots";
import { LRUCache } from "lru-cache";
import type { AnyStateMachine } from "xstate";
import { createEntityCacheKey, type EntityCacheEntry, EntityCache } from "./EntityCache.ts";

const MAX_CACHED_HEADS = 4096;
const MAX_MISSING_KEYS = 1024;
const MAX_UNSAVED_ENTITIES = 2000;

/**
 * Stores the state of every entity: XState actors for recently used entities, and SQLite snapshots
 * for the rest. Changes stay in memory until `flush`; list queries on SQLite flush first.
 */
export class EntityStore {
  /** The last applied sequence number of each stream. */
  readonly positions: number[];
  purgeCount = 0;
  readonly #worker: ProjectionWorker;
  readonly #cache = new EntityCache();
  readonly #heads = new LRUCache<string, number>({ max: MAX_CACHED_HEADS });
  readonly #unsavedEntries = new Map<string, EntityCacheEntry>();
  readonly #unsavedHeads = new Map<string, number>();
  readonly #unsavedPurges = new Set<string>();
  /**
   * A negative cache of SQLite lookups. A new entity is looked up three times: when its command
   * runs, when its commit is validated, and when the commit is applied.
   */
  readonly #missingKeys = new Set<string>();
  #unsavedEvents: AppliedEvent[] = [];
  #unsavedDueAt = Infinity;
  #settledEntries: EntityCacheEntry[] = [];
  #isFrozen = false;

  constructor(cacheOptions: ProjectionWorkerOptions, streams: readonly number[]) {
    this.#worker = new ProjectionWorker(cacheOptions, (address) => this.getAggregate(address));
    const savedPositions = this.#worker.readPositions();
    this.positions = streams.map((stream) => savedPositions[stream] ?? 0);
  }

  get catalog() {
    return this.#worker.catalog;
  }

  /** The database without the unsaved changes. */
  get savedSql() {
    return this.#worker.sql;
  }

  get isBatchFull() {
    return Math.max(this.#unsavedEntries.size, this.#unsavedEvents.length) >= MAX_UNSAVED_ENTITIES;
  }

  /**
   * Applies one log record and advances its stream's position. Throws if this release cannot apply
   * the record, so that no commit is skipped.
   */
  applyRecord({ stream, seq, key, text }: LogRecord) {
    const recordedCommit =
      key === undefined ? undefined : { stream, seq, key, commit: parseCommit(text) };
    const changedEntities = recordedCommit ? this.#applyCommit(recordedCommit) : [];
    this.positions[stream] = seq;
    return { recordedCommit, changedEntities };
  }

  close() {
    this.#worker.close();
  }

  /** Sends a commit's events to their actors, and returns the entities that changed. */
  #applyCommit({ key, stream, seq, commit }: RecordedCommit): Entity[] {
    const changedEntries = new Set<EntityCacheEntry>();
    for (const [index, event] of commit.events.entries()) {
      const kind = getEventKind(event);
      const existingEntry = this.#findEntry(kind.name, event.id, key);
      if (!existingEntry && kind.purgesAggregate) this.purgeAggregate(key);
      const previous = existingEntry && {
        state: existingEntry.entity.state,
        actor: existingEntry.actor,
      };
      const { state, actor } = applyEvent(kind, previous, event, commit);

      const { account } = commit;
      const entity = { kind: kind.name, id: event.id, account, key, stream, seq, state };
      const entry = existingEntry ?? this.#cache.add(entity);
      entry.entity = entity;
      entry.actor = actor;
      this.#unsavedEntries.set(entry.cacheKey, entry);
      this.#unsavedDueAt = Math.min(this.#unsavedDueAt, kind.getDueAt?.(state) ?? Infinity);
      changedEntries.add(entry);
      if (isProjectedEvent(event)) this.#unsavedEvents.push({ event, commit, index, entity });
    }
    this.#heads.set(key, seq);
    this.#unsavedHeads.set(key, seq);
    return Array.from(changedEntries, ({ entity }) => entity);
  }

  /** Disables `flush` permanently, so that a partially applied commit is never saved. */
  freeze() {
    this.#isFrozen = true;
  }

  flush() {
    if (this.#unsavedHeads.size === 0 || this.#isFrozen) return;
    this.#worker.writeBatch({
      positions: this.positions,
      purgedKeys: this.#unsavedPurges,
      heads: this.#unsavedHeads,
      entities: Array.from(this.#unsavedEntries.values(), ({ entity }) => entity),
      events: this.#unsavedEvents,
    });
    this.#evictSettledEntries();
    this.#missingKeys.clear();
    this.#unsavedEntries.clear();
    this.#unsavedHeads.clear();
    this.#unsavedPurges.clear();
    this.#unsavedEvents = [];
    this.#unsavedDueAt = Infinity;
  }

  /** Returns the sequence number of the last commit of the aggregate `key`, or 0 if it has none. */
  getHeadSeq(key: string) {
    return (
      this.#unsavedHeads.get(key) ??
      this.#heads.get(key) ??
      snapshots.getHeadSequence(this.#worker.sql, key)
    );
  }

  getAggregate({ account, key }: AggregateAddress): Aggregate {
    return {
      account,
      key,
      get: (kind, id) => this.#findEntry(kind.name, id, key)?.entity,
      listUnsettled: (kind) => {
        if (this.#unsavedHeads.has(key)) this.flush();
        return this.#toCurrentEntities(
          snapshots.selectUnsettledSnapshots(this.#worker.sql, kind.name, key),
        );
      },
      countUnsettled: (kind) => {
        if (this.#unsavedHeads.has(key)) this.flush();
        return snapshots.countUnsettledSnapshots(this.#worker.sql, kind.name, key);
      },
    };
  }

  /**
   * Finds the entity of `kind` with `id` in any aggregate. `matches` selects among duplicate ids.
   */
  findById<M extends AnyStateMachine>(
    kind: EntityKind<M>,
    id: string,
    matches: (entity: Entity<M>) => boolean,
  ): Entity<M> | undefined {
    const recentEntry = this.#cache.findLatestById(kind.name, id);
    if (recentEntry && matches(recentEntry.entity)) return recentEntry.entity;
    const matchingEntity = this.#toCurrentEntities(
      snapshots.selectSnapshotsById(this.sql, kind.name, id),
    ).find(matches);
    if (!matchingEntity) return undefined;
    const entry = this.#cache.get(kind.name, id, matchingEntity.key);
    if (entry) this.#cache.promote(entry);
    else this.#cache.add(matchingEntity);
    return matchingEntity;
  }

  /** Lists the unsettled entities of `kind`, in every account. */
  listUnsettled<M extends AnyStateMachine>(kind: EntityKind<M>): Entity<M>[] {
    return this.#toCurrentEntities(snapshots.selectUnsettledSnapshots(this.sql, kind.name));
  }

  /** Yields every entity of `kind`, in every account. */
  *iterateAll(kind: EntityKind) {
    for (const row of snapshots.scanSnapshots(this.sql, kind.name))
      yield* this.#toCurrentEntities([row]);
  }

  /**
   * Returns a page of the entities of `kind` in `account` that changed after the positions `since`,
   * ordered by last change within each stream.
   */
  listChangedSince<M extends AnyStateMachine>(
    kind: EntityKind<M>,
    account: string,
    since: readonly number[],
    limit: number,
  ): { entities: Entity<M>[]; positions: number[]; hasMore: boolean } {
    const entities: Entity[] = [];
    let hasMore = false;
    const positions = this.positions.map((appliedSeq, stream) => {
      const startPosition: LogPosition = { stream, seq: since[stream] ?? 0 };
      if (startPosition.seq >= appliedSeq) return startPosition.seq;
      const remainingCount = limit - entities.length;
      const rows =
        remainingCount > 0
          ? snapshots.selectChangedSnapshots(
              this.sql,
              account,
              kind.name,
              startPosition,
              remainingCount,
            )
          : [];
      entities.push(...this.#toCurrentEntities(rows));
      const seq = rows.at(-1)?.seq ?? startPosition.seq;
      const isTruncated =
        rows.length >= remainingCount &&
        snapshots.hasChangedSnapshots(this.sql, account, kind.name, { stream, seq });
      hasMore ||= isTruncated;
      return isTruncated ? seq : appliedSeq;
    });
    return { entities, positions, hasMore };
  }

  listDue(now: number, limit: number) {
    // Most polls find no due entity, so the batch is flushed early only if an entity is due.
    const isAnyDue =
      this.#unsavedDueAt <= now ||
      snapshots.selectDueSnapshots(this.#worker.sql, now, 1).length > 0;
    return isAnyDue
      ? this.#toCurrentEntities(snapshots.selectDueSnapshots(this.sql, now, limit))
      : [];
  }

  /** The database of the read models. Accessing it flushes the unsaved changes. */
  get sql() {
    this.flush();
    return this.#worker.sql;
  }

  #toCurrentEntities(rows: snapshots.SnapshotRow[]) {
    return rows.map(
      (row) => this.#cache.get(row.kind, row.id, row.key)?.entity ?? snapshots.toEntity(row),
    );
  }

  #findEntry(kind: string, id: string, key: string): EntityCacheEntry | undefined {
    const entry = this.#cache.get(kind, id, key);
    if (entry) return entry;
    const cacheKey = createEntityCacheKey(kind, id, key);
    const unsavedEntry = this.#unsavedEntries.get(cacheKey);
    if (unsavedEntry || this.#unsavedPurges.has(key) || this.#missingKeys.has(cacheKey))
      return unsavedEntry;
    const row = snapshots.findSnapshot(this.#worker.sql, kind, id, key);
    if (row) return this.#cache.add(snapshots.toEntity(row));
    if (this.#missingKeys.size >= MAX_MISSING_KEYS) this.#missingKeys.clear();
    this.#missingKeys.add(cacheKey);
    return undefined;
  }

  /** Evicts the entities that settled in the previous batch and did not change in this batch. */
  #evictSettledEntries() {
    for (const entry of this.#settledEntries)
      if (!this.#unsavedEntries.has(entry.cacheKey)) this.#cache.evict(entry);
    this.#settledEntries = [...this.#unsavedEntries.values()].filter(({ entity }) =>
      entity.state.hasTag(SETTLED),
    );
  }

  /** Removes the events of the unsaved batch, and returns them. */
  takeUnsavedEvents() {
    return this.#unsavedEvents.splice(0);
  }

  purgeAggregate(key: string) {
    for (const entry of [...this.#cache.values(), ...this.#unsavedEntries.values()]) {
      if (entry.entity.key !== key) continue;
      this.#cache.evict(entry);
      this.#unsavedEntries.delete(entry.cacheKey);
    }
    this.#unsavedEvents = this.#unsavedEvents.filter(({ entity }) => entity.key !== key);
    this.#unsavedPurges.add(key);
    // The aggregate has no commits until its tombstone is applied.
    this.#unsavedHeads.set(key, 0);
    this.#heads.delete(key);
    this.purgeCount++;
  }
}
