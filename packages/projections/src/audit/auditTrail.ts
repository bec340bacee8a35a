import { AUDITED_EVENTS } from "@holdpoint/domain/audit/auditedEvents";
import {
  type AuditRecord,
  findAuditMachineId,
  toAuditRecord,
} from "@holdpoint/domain/audit/toAuditRecord";
import { computeSha256Hex } from "@holdpoint/domain/core/digest";
import type { AppliedEvent, EventProjection } from "../EventProjection.ts";
import type { PageKey } from "../selectNewestFirst.ts";
import type { Sql } from "../store/Sql.ts";

const SCHEMA_VERSION = 1;

const storedFields = Object.entries(AUDITED_EVENTS).map(([type, [kind, , ...fields]]) => [
  type,
  kind,
  fields,
]);

const padNumber = (value: number, width: number) => value.toString(36).padStart(width, "0");

/** Ids sort in log order within a stream. */
const formatEntryId = ({ entity: { stream, seq }, index }: AppliedEvent) =>
  `${stream}-${padNumber(seq, 8)}-${padNumber(index, 3)}`;

/**
 * One row for each audited event. `facet` is the JSON array `[kind, actor type, member id, machine
 * id]`. An account has few distinct facets, so one index serves every combination of filters.
 */
export const auditTrail: EventProjection = {
  name: "audit_trail",
  tables: ["audit_trail"],
  version: Number.parseInt(
    computeSha256Hex(JSON.stringify([SCHEMA_VERSION, storedFields])).slice(0, 8),
    16,
  ),
  schema: `
    CREATE TABLE audit_trail (
      key TEXT, at INTEGER, id TEXT, account TEXT, facet TEXT, record TEXT,
      PRIMARY KEY (key, at, id)
    ) WITHOUT ROWID;
    CREATE INDEX audit_trail_by_facet ON audit_trail (account, facet, at, id)`,
  eventTypes: new Set(Object.keys(AUDITED_EVENTS)),
  project(sql, events, getAggregate) {
    for (const appliedEvent of events) {
      const { event, commit, entity } = appliedEvent;
      const record = toAuditRecord(event, commit, entity);
      if (!record) continue;
      const { type, id } = record.by;
      const machineId = findAuditMachineId(entity, getAggregate(entity)) ?? null;
      const kind = AUDITED_EVENTS[event.type]?.[0];
      sql.run(
        "INSERT INTO audit_trail VALUES (?, ?, ?, ?, ?, ?)",
        entity.key,
        commit.at,
        formatEntryId(appliedEvent),
        entity.account,
        JSON.stringify([kind, type, type === "member" ? id : null, machineId]),
        JSON.stringify(record),
      );
    }
  },
  purge: (sql, keysJson) =>
    sql.run("DELETE FROM audit_trail WHERE key IN (SELECT value FROM json_each(?))", keysJson),
};

interface AuditQuery {
  readonly account: string;
  /** If set, selects only the rows of the aggregate with this key. */
  readonly key?: string;
  readonly kind?: string;
  /** A principal type or a member id. */
  readonly actor?: string;
  readonly machineId?: string;
  readonly from: number;
  readonly before: PageKey;
  readonly limit: number;
}

export interface AuditRow {
  readonly key: string;
  readonly at: number;
  readonly id: string;
  readonly machineId: string | null;
  readonly record: AuditRecord;
}

const FACET_CONDITION = `(?2 IS NULL OR facet ->> 0 = ?2)
  AND (?3 IS NULL OR ?3 IN (facet ->> 1, facet ->> 2)) AND (?4 IS NULL OR facet ->> 3 = ?4)`;
const PAGE_CLAUSES = "at >= ?5 AND (at, id) < (?6, ?7) ORDER BY at DESC, id DESC LIMIT ?8";
const COLUMNS = "key, at, id, facet ->> 3 AS machineId, record";

const AGGREGATE_PAGE_SQL = `
  SELECT ${COLUMNS} FROM audit_trail WHERE key = ?1 AND ${FACET_CONDITION} AND ${PAGE_CLAUSES}`;

// `facets` seeks from one distinct value to the next. SQLite then reads each facet's rows in order,
// and leaves the facet at its first row that is too old for the page.
const ACCOUNT_PAGE_SQL = `
  WITH RECURSIVE facets (facet) AS (
    SELECT '' UNION ALL
    SELECT (SELECT min(facet) FROM audit_trail WHERE account = ?1 AND facet > facets.facet)
    FROM facets WHERE facet IS NOT NULL
  )
  SELECT ${COLUMNS} FROM (
    SELECT key, at, id FROM audit_trail
    WHERE account = ?1 AND facet IN (SELECT facet FROM facets WHERE facet > '' AND ${FACET_CONDITION})
      AND ${PAGE_CLAUSES}
  ) CROSS JOIN audit_trail USING (key, at, id) ORDER BY at DESC, id DESC`;

/** Selects up to `limit` rows, newest first, from the time `from` (inclusive) to `before` (exclusive). */
export const selectAuditRows = (
  sql: Sql,
  { account, key, kind, actor, machineId, from, before, limit }: AuditQuery,
) =>
  sql
    .all<Omit<AuditRow, "record"> & { record: string }>(
      key ? AGGREGATE_PAGE_SQL : ACCOUNT_PAGE_SQL,
      key ?? account,
      kind ?? null,
      actor ?? null,
      machineId ?? null,
      from,
      ...before,
      limit,
    )
    .map((row): AuditRow => ({ ...row, record: JSON.parse(row.record) }));
