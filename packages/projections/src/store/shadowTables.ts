import { randomBytes } from "node:crypto";
import { type AnyProjection, listTables } from "../projections.ts";
import type { Sql } from "./Sql.ts";

const DROPPED_PREFIX = "dropped_";
const DELETED_ROWS_PER_STEP = 250;

export const getShadowName = (table: string) => `shadow_${table}`;

const createUniqueSuffix = () => randomBytes(6).toString("hex");

function createTableRenamer(projection: AnyProjection) {
  const pattern = new RegExp(`\\b(?:${listTables(projection).join("|")})\\b`, "g");
  return (source: string) => source.replace(pattern, getShadowName);
}

/** Redirects the statements of `callback` from the tables of `projection` to its shadow tables. */
export const withShadowTables = (sql: Sql, projection: AnyProjection, callback: () => void) =>
  sql.withRewrittenStatements(createTableRenamer(projection), callback);

/** SQLite cannot rename an index, so each gets a name that no other table's index has. */
export const createShadowTables = (sql: Sql, projection: AnyProjection) =>
  sql.exec(
    createTableRenamer(projection)(projection.schema).replaceAll(
      /\bINDEX \w+/g,
      `$&_${createUniqueSuffix()}`,
    ),
  );

const listStoredTables = (sql: Sql) =>
  sql
    .all<{ name: string }>(
      "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'",
    )
    .map(({ name }) => name);

/** `DROP TABLE` overwrites every page at once, so the table is renamed and then deleted in steps. */
const markAsDropped = (sql: Sql, table: string) =>
  sql.exec(`ALTER TABLE ${table} RENAME TO ${DROPPED_PREFIX}${createUniqueSuffix()}`);

export function dropTablesExcept(sql: Sql, retainedTables: readonly string[]) {
  for (const table of listStoredTables(sql))
    if (!retainedTables.includes(table) && !table.startsWith(DROPPED_PREFIX))
      markAsDropped(sql, table);
}

export function promoteShadowTables(sql: Sql, projection: AnyProjection) {
  for (const table of listTables(projection)) {
    if (listStoredTables(sql).includes(table)) markAsDropped(sql, table);
    sql.exec(`ALTER TABLE ${getShadowName(table)} RENAME TO ${table}`);
  }
}

export const findDroppedTable = (sql: Sql) =>
  listStoredTables(sql).find((table) => table.startsWith(DROPPED_PREFIX));

/** Deletes up to DELETED_ROWS_PER_STEP rows of a dropped table, and the table once it is empty. */
export function deleteDroppedRows(sql: Sql) {
  const table = findDroppedTable(sql);
  if (!table) return;
  const primaryKey =
    sql.get<{ columns: string | null }>(
      "SELECT group_concat(name) AS columns FROM pragma_table_info(?) WHERE pk",
      table,
    )?.columns ?? "rowid";
  sql.exec(`DELETE FROM ${table} WHERE (${primaryKey}) IN
    (SELECT ${primaryKey} FROM ${table} LIMIT ${DELETED_ROWS_PER_STEP})`);
  if (!sql.get(`SELECT 1 FROM ${table}`)) sql.exec(`DROP TABLE ${table}`);
}
