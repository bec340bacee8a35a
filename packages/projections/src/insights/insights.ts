import { SETTLING_EVENT_TYPES, toSettledCall } from "@holdpoint/domain/audit/toSettledCall";
import { findSession } from "@holdpoint/domain/session/sessionMachine";
import type { EventProjection } from "../EventProjection.ts";
import type { Sql } from "../store/Sql.ts";
import { ROLLUP_SCHEMA, RollupBatch, type RollupQuery } from "./rollup.ts";

interface CallRow {
  readonly fingerprint: string;
  readonly at: number;
  readonly key: string;
  readonly id: string;
  readonly rev: number;
  readonly account: string;
  readonly machineId: string;
  readonly outcome: string;
  readonly maxSeconds: number | null;
}

const getPrimaryKey = ({ fingerprint, at, key, id, rev }: CallRow) =>
  [fingerprint, at, key, id, rev] as const;

/**
 * Adds `row` to the rollup, or with a `delta` of -1 subtracts it. `row` must not be in the table.
 * The series `repeat` holds only fingerprints that occur at least twice, so distinct commands do
 * not lengthen it.
 */
function countCall(sql: Sql, batch: RollupBatch, row: CallRow, delta: 1 | -1) {
  batch.addCount(row, "outcome", row.outcome, delta);
  if (row.maxSeconds !== null) batch.addCount(row, "duration", String(row.maxSeconds), delta);
  if (!row.fingerprint) return;
  const [first, second] = sql.all<Pick<CallRow, "account" | "machineId" | "at">>(
    "SELECT account, machineId, at FROM insights WHERE fingerprint = ? LIMIT 2",
    row.fingerprint,
  );
  if (first) batch.addCount(row, "repeat", row.fingerprint, delta);
  if (first && !second) batch.addCount(first, "repeat", row.fingerprint, delta);
}

/**
 * One row for each time that a tool call was settled, and their rollup. The rows detect a repeated
 * prompt, and record what a purge must subtract.
 */
export const insights: EventProjection = {
  name: "insights",
  tables: ["insights", "insights_rollup"],
  version: 1,
  schema: `
    CREATE TABLE insights (
      fingerprint TEXT, at INTEGER, key TEXT, id TEXT, rev INTEGER, account TEXT, machineId TEXT,
      outcome TEXT, maxSeconds INTEGER, PRIMARY KEY (fingerprint, at, key, id, rev)
    ) WITHOUT ROWID; ${ROLLUP_SCHEMA}`,
  eventTypes: SETTLING_EVENT_TYPES,
  project(sql, events, getAggregate) {
    const batch = new RollupBatch();
    for (const { event, commit, entity } of events) {
      const call = toSettledCall(event, entity);
      if (!call) continue;
      const { account, key, id } = entity;
      const machineId = findSession(getAggregate(entity))?.state.context.machineId ?? "";
      const row = { at: commit.at, key, id, account, machineId, ...call };
      countCall(sql, batch, row, 1);
      sql.run(
        "INSERT INTO insights VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        ...getPrimaryKey(row),
        account,
        machineId,
        row.outcome,
        row.maxSeconds,
      );
    }
    batch.write(sql);
  },
  purge(sql, keysJson) {
    const batch = new RollupBatch();
    const selectSql = "SELECT * FROM insights WHERE key IN (SELECT value FROM json_each(?))";
    for (const row of sql.all<CallRow>(selectSql, keysJson)) {
      sql.run(
        "DELETE FROM insights WHERE (fingerprint, at, key, id, rev) = (?, ?, ?, ?, ?)",
        ...getPrimaryKey(row),
      );
      countCall(sql, batch, row, -1);
    }
    batch.write(sql);
  },
};

/** Finds the latest prompt with `fingerprint` that `query` counts. */
export const findLatestPrompt = (sql: Sql, fingerprint: string, { machineIds, to }: RollupQuery) =>
  sql.get<Pick<CallRow, "account" | "key" | "id">>(
    `SELECT account, key, id FROM insights WHERE fingerprint = ?1 AND at < ?2
       AND (?3 IS NULL OR machineId IN (SELECT value FROM json_each(?3)))
     ORDER BY at DESC, key DESC, id DESC LIMIT 1`,
    fingerprint,
    to,
    machineIds ? JSON.stringify(machineIds) : null,
  );
