import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import type { Aggregate } from "@holdpoint/domain/core/entity";
import { TombstoneKind } from "@holdpoint/domain/session/erasure/tombstoneMachine";
import type { AppliedEvent, EventProjection } from "../EventProjection.ts";
import type { Projection } from "../Projection.ts";
import { findBackfill } from "./ProjectionCatalog.ts";
import { withShadowTables } from "./shadowTables.ts";
import * as snapshots from "./snapshots.ts";
import type { Sql } from "./Sql.ts";

/** A step holds the write lock, so this bounds how long the main thread's batch can wait for it. */
const SNAPSHOTS_PER_STEP = 64;

export const sumPositions = (positions: readonly number[]) =>
  positions.reduce((sum, seq) => sum + seq, 0);

export const isAggregateDeleted = (sql: Sql, key: string) =>
  sql.get(
    "SELECT 1 FROM snapshots WHERE kind = ?1 AND id = ?2 AND key = ?2",
    TombstoneKind.name,
    key,
  ) !== undefined;

/** The result is valid for one transaction, because it caches the entities that it reads. */
function createAggregateLookup(sql: Sql) {
  const entities = new Map<string, ReturnType<Aggregate["get"]>>();
  return ({ account, key }: AggregateAddress): Aggregate => ({
    account,
    key,
    get: (kind, id) =>
      entities.getOrInsertComputed(`${kind.name}/${id}/${key}`, () => {
        const row = snapshots.findSnapshot(sql, kind.name, id, key);
        return row && snapshots.toEntity(row);
      }),
    listUnsettled: (kind) =>
      snapshots.selectUnsettledSnapshots(sql, kind.name, key).map(snapshots.toEntity),
    countUnsettled: (kind) => snapshots.countUnsettledSnapshots(sql, kind.name, key),
  });
}

const saveProgress = (sql: Sql, name: string, cursor: unknown, position: number, total: number) =>
  sql.run(
    "UPDATE backfills SET cursor = ?, position = ?, total = ? WHERE name = ?",
    JSON.stringify(cursor),
    position,
    total,
    name,
  );

/**
 * Projects the next page of snapshots into the shadow table, and returns whether more may follow.
 * The page is read under the write lock, so it holds no outdated and no purged entity.
 */
export function backfillSnapshots(sql: Sql, projection: Projection) {
  const { name, kind, ignoresSettled = false } = projection;
  const total =
    findBackfill(sql, name)?.total ?? snapshots.countSnapshots(sql, kind.name, ignoresSettled);
  let hasMore = false;
  sql.transaction(() => {
    const backfill = findBackfill(sql, name);
    if (!backfill) return;
    const rows = snapshots.selectSnapshotPage(sql, kind.name, {
      after: JSON.parse(backfill.cursor),
      limit: SNAPSHOTS_PER_STEP,
      ignoresSettled,
    });
    const lastRow = rows.at(-1);
    if (!lastRow) return;
    const getAggregate = createAggregateLookup(sql);
    withShadowTables(sql, projection, () => {
      for (const row of rows) projection.project(sql, snapshots.toEntity(row), getAggregate(row));
    });
    const position = Math.min(total, backfill.position + rows.length);
    saveProgress(sql, name, [lastRow.id, lastRow.key], position, total);
    hasMore = rows.length === SNAPSHOTS_PER_STEP;
  });
  return hasMore;
}

interface ReplayStep {
  readonly events: readonly AppliedEvent[];
  readonly startPositions: readonly number[];
  readonly endPositions: readonly number[];
}

export const isBeyondCursor = (positions: readonly number[], cursor: readonly number[]) =>
  positions.some((seq, stream) => seq > (cursor[stream] ?? 0));

/**
 * Projects the events of a replay step into the shadow tables, unless the step starts beyond the
 * cursor and would leave a gap. Skips the events that an earlier step or a batch projected, and those
 * that a deletion has purged.
 */
export const backfillEvents = (
  sql: Sql,
  projection: EventProjection,
  { events, startPositions, endPositions }: ReplayStep,
) =>
  sql.transaction(() => {
    const backfill = findBackfill(sql, projection.name);
    if (!backfill) return;
    const cursor: number[] = JSON.parse(backfill.cursor);
    if (isBeyondCursor(startPositions, cursor)) return;
    const target: number[] = JSON.parse(backfill.target);
    const newEvents = events.filter(
      ({ event, entity: { stream, seq, kind, key } }) =>
        projection.eventTypes.has(event.type) &&
        seq > (cursor[stream] ?? 0) &&
        seq <= (target[stream] ?? 0) &&
        (kind === TombstoneKind.name || !isAggregateDeleted(sql, key)),
    );
    withShadowTables(sql, projection, () =>
      projection.project(sql, newEvents, createAggregateLookup(sql)),
    );
    const nextCursor = endPositions.map((seq, stream) => Math.max(seq, cursor[stream] ?? 0));
    const total = sumPositions(target);
    saveProgress(
      sql,
      projection.name,
      nextCursor,
      Math.min(total, sumPositions(nextCursor)),
      total,
    );
  });
