import type { LogPosition } from "@holdpoint/domain/core/commit";
import { type Entity, SETTLED } from "@holdpoint/domain/core/entity";
import { getKindByName } from "@holdpoint/domain/core/entityKinds";
import type { SqlParameter, Sql } from "./Sql.ts";

export const SNAPSHOT_SCHEMA = `
  CREATE TABLE snapshots (
    kind TEXT NOT NULL, id TEXT NOT NULL, key TEXT NOT NULL, account TEXT NOT NULL,
    stream INTEGER NOT NULL, seq INTEGER NOT NULL, live INTEGER NOT NULL, due_at INTEGER,
    state TEXT NOT NULL
  );
  CREATE UNIQUE INDEX snapshots_by_id ON snapshots (kind, id, key);
  CREATE INDEX snapshots_by_change ON snapshots (account, kind, stream, seq);
  CREATE INDEX live_snapshots ON snapshots (kind, key) WHERE live;
  CREATE INDEX due_snapshots ON snapshots (due_at) WHERE due_at IS NOT NULL;
  CREATE TABLE heads (key TEXT PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID;`;

export interface SnapshotRow extends LogPosition {
  readonly kind: string;
  readonly id: string;
  readonly key: string;
  readonly account: string;
  readonly state: string;
}

const SELECT_SQL = "SELECT kind, id, key, account, stream, seq, state FROM snapshots";

export const toEntity = ({ kind, id, key, account, stream, seq, state }: SnapshotRow): Entity => ({
  kind,
  id,
  key,
  account,
  stream,
  seq,
  state: getKindByName(kind).machine.resolveState(JSON.parse(state)),
});

export function saveSnapshot(sql: Sql, { kind, id, key, account, stream, seq, state }: Entity) {
  sql.run(
    `INSERT INTO snapshots VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT (kind, id, key) DO UPDATE
     SET seq = excluded.seq, live = excluded.live, due_at = excluded.due_at, state = excluded.state`,
    kind,
    id,
    key,
    account,
    stream,
    seq,
    state.hasTag(SETTLED) ? 0 : 1,
    getKindByName(kind).getDueAt?.(state) ?? null,
    JSON.stringify({ value: state.value, context: state.context }),
  );
}

const selectSnapshots = (sql: Sql, clauses: string, ...parameters: SqlParameter[]) =>
  sql.all<SnapshotRow>(`${SELECT_SQL} ${clauses}`, ...parameters);

export const findSnapshot = (sql: Sql, kind: string, id: string, key: string) =>
  sql.get<SnapshotRow>(`${SELECT_SQL} WHERE kind = ? AND id = ? AND key = ?`, kind, id, key);

export const selectSnapshotsById = (sql: Sql, kind: string, id: string) =>
  selectSnapshots(sql, "WHERE kind = ? AND id = ?", kind, id);

/**
 * Selects the unsettled snapshots of `kind` in creation order, which is log order within one
 * aggregate.
 */
export const selectUnsettledSnapshots = (sql: Sql, kind: string, key?: string) =>
  key === undefined
    ? selectSnapshots(sql, "INDEXED BY live_snapshots WHERE live AND kind = ? ORDER BY rowid", kind)
    : selectSnapshots(
        sql,
        "INDEXED BY live_snapshots WHERE live AND kind = ? AND key = ? ORDER BY rowid",
        kind,
        key,
      );

export const countUnsettledSnapshots = (sql: Sql, kind: string, key: string) =>
  sql.get<{ count: number }>(
    "SELECT count(*) AS count FROM snapshots INDEXED BY live_snapshots WHERE live AND kind = ? AND key = ?",
    kind,
    key,
  )?.count ?? 0;

export const countSnapshots = (sql: Sql, kind: string, ignoresSettled: boolean) =>
  sql.get<{ count: number }>(
    `SELECT count(*) AS count FROM snapshots
     ${ignoresSettled ? "INDEXED BY live_snapshots WHERE live AND" : "WHERE"} kind = ?`,
    kind,
  )?.count ?? 0;

interface SnapshotPageQuery {
  /** The `id` and `key` of the previous page's last row. Empty for the first page. */
  readonly after: readonly string[];
  readonly limit: number;
  readonly ignoresSettled?: boolean;
}

export const selectSnapshotPage = (
  sql: Sql,
  kind: string,
  { after: [id = "", key = ""], limit, ignoresSettled }: SnapshotPageQuery,
) =>
  selectSnapshots(
    sql,
    ignoresSettled
      ? `WHERE rowid IN (SELECT rowid FROM snapshots INDEXED BY live_snapshots
           WHERE live AND kind = ?1 AND (key, id) > (?3, ?2) ORDER BY key, id LIMIT ?4)
         ORDER BY key, id`
      : "WHERE kind = ?1 AND (id, key) > (?2, ?3) ORDER BY id, key LIMIT ?4",
    kind,
    id,
    key,
    limit,
  );

/**
 * Yields every snapshot of `kind`. It reads in pages, so that the caller may write during
 * iteration.
 */
export function* scanSnapshots(sql: Sql, kind: string): Generator<SnapshotRow> {
  for (let after: string[] = []; ;) {
    const page = selectSnapshotPage(sql, kind, { after, limit: 500 });
    const lastRow = page.at(-1);
    if (!lastRow) return;
    yield* page;
    after = [lastRow.id, lastRow.key];
  }
}

/** Selects the checkpoints of `account` that were decided from `from` to `to`. It reads all of them. */
export const selectCheckpointsDecidedBetween = (
  sql: Sql,
  account: string,
  from: number,
  to: number,
) =>
  selectSnapshots(
    sql,
    "WHERE account = ? AND kind = 'checkpoint' AND state ->> '$.context.decision.at' BETWEEN ? AND ?",
    account,
    from,
    to,
  );

export const selectDueSnapshots = (sql: Sql, now: number, limit: number) =>
  selectSnapshots(sql, "WHERE due_at <= ? ORDER BY due_at LIMIT ?", now, limit);

/**
 * Selects the snapshots that changed after `seq` in `stream`. The result may exceed `limit`,
 * because the rows of one commit are never split between pages.
 */
export const selectChangedSnapshots = (
  sql: Sql,
  account: string,
  kind: string,
  { stream, seq }: LogPosition,
  limit: number,
) =>
  selectSnapshots(
    sql,
    `WHERE account = ?1 AND kind = ?2 AND stream = ?3 AND seq > ?4 AND seq <= coalesce(
       (SELECT seq FROM snapshots WHERE account = ?1 AND kind = ?2 AND stream = ?3 AND seq > ?4
        ORDER BY seq LIMIT 1 OFFSET ?5), 1 << 62)
     ORDER BY seq, rowid`,
    account,
    kind,
    stream,
    seq,
    limit - 1,
  );

export const hasChangedSnapshots = (
  sql: Sql,
  account: string,
  kind: string,
  { stream, seq }: LogPosition,
) =>
  sql.get(
    "SELECT 1 FROM snapshots WHERE account = ? AND kind = ? AND stream = ? AND seq > ? LIMIT 1",
    account,
    kind,
    stream,
    seq,
  ) !== undefined;

export const getHeadSequence = (sql: Sql, key: string) =>
  sql.get<{ seq: number }>("SELECT seq FROM heads WHERE key = ?", key)?.seq ?? 0;

export const saveHeadSequence = (sql: Sql, key: string, seq: number) =>
  sql.run("INSERT OR REPLACE INTO heads VALUES (?, ?)", key, seq);
