import { type AnyProjection, allProjections, listSources, listTables } from "../projections.ts";
import { isStorageError } from "./hasResultCode.ts";
import {
  createShadowTables,
  dropTablesExcept,
  getShadowName,
  promoteShadowTables,
} from "./shadowTables.ts";
import type { Sql } from "./Sql.ts";

/**
 * A row of `projections` means that a projection's tables are complete at the cache's position. A
 * row of `backfills` means that its shadow tables receive every change after `target`, and have
 * received the earlier data up to `cursor`.
 */
const BACKFILLS_SCHEMA = `CREATE TABLE IF NOT EXISTS backfills (
  name TEXT PRIMARY KEY, version INTEGER NOT NULL, target TEXT NOT NULL,
  cursor TEXT NOT NULL DEFAULT '[]', position INTEGER NOT NULL DEFAULT 0, total INTEGER
)`;

const CORE_TABLES = ["cache", "projections", "backfills", "snapshots", "heads"];

interface BackfillRow {
  /** A JSON array with a sequence for each stream. */
  readonly target: string;
  /** A JSON array: a sequence for each stream, or the sort key of a snapshot. */
  readonly cursor: string;
  /** `position` and `total` count log messages or snapshots. `total` is set by the first step. */
  readonly position: number;
  readonly total: number | null;
}

export const findBackfill = (sql: Sql, name: string) =>
  sql.get<BackfillRow>("SELECT * FROM backfills WHERE name = ?", name);

/** Lists the projections of this release whose current version has a row in `table`. */
export function listRegisteredProjections(sql: Sql, table: "projections" | "backfills") {
  const rows = sql.all<{ name: string; version: number }>(`SELECT name, version FROM ${table}`);
  return allProjections.filter(({ name, version }) =>
    rows.some((row) => row.name === name && row.version === version),
  );
}

/** Records which projections are live and which are being backfilled, and owns their tables. */
export class ProjectionCatalog {
  readonly #sql: Sql;
  #liveNames = new Set<string>();
  #backfillNames = new Set<string>();

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  /** Drops what another release left. In a cache without commits, every projection starts live. */
  initialize() {
    const sql = this.#sql;
    this.#update(() => {
      sql.exec(BACKFILLS_SCHEMA);
      // A trigger would let one projection's failure affect another.
      const triggersSql = "SELECT name FROM sqlite_schema WHERE type = 'trigger'";
      for (const { name } of sql.all<{ name: string }>(triggersSql))
        sql.exec(`DROP TRIGGER ${name}`);
      if (sql.get("SELECT 1 FROM heads UNION ALL SELECT 1 FROM projections")) return;
      for (const { name, version, schema } of allProjections) {
        try {
          sql.exec(schema);
          sql.run("INSERT INTO projections VALUES (?, ?)", name, version);
        } catch (cause) {
          // The projection's backfill reports any other error.
          if (isStorageError(cause)) throw cause;
        }
      }
    });
  }

  isLive(name: string) {
    return this.#liveNames.has(name);
  }

  hasBackfill(name: string) {
    return this.#backfillNames.has(name);
  }

  /** Live tables, if any, are read and written until `finishBackfill` replaces them. */
  startBackfill(projection: AnyProjection) {
    this.#update(() => {
      createShadowTables(this.#sql, projection);
      this.#sql.run(
        "INSERT INTO backfills (name, version, target) SELECT ?, ?, positions FROM cache",
        projection.name,
        projection.version,
      );
    });
  }

  finishBackfill(projection: AnyProjection) {
    const { name, version } = projection;
    this.#update(() => {
      promoteShadowTables(this.#sql, projection);
      this.#sql.run("DELETE FROM backfills WHERE name = ?", name);
      this.#sql.run("INSERT OR REPLACE INTO projections VALUES (?, ?)", name, version);
    });
  }

  /** Drops the live and the shadow tables of `names`. Call it in a transaction, and `reload` afterwards. */
  dropProjections(names: Iterable<string>) {
    for (const name of names) {
      this.#sql.run("DELETE FROM projections WHERE name = ?", name);
      this.#sql.run("DELETE FROM backfills WHERE name = ?", name);
    }
    this.#dropInvalidEntries();
  }

  reload() {
    const readNames = (table: "projections" | "backfills") =>
      new Set(listRegisteredProjections(this.#sql, table).map(({ name }) => name));
    this.#liveNames = readNames("projections");
    this.#backfillNames = readNames("backfills");
  }

  #update(change: () => void) {
    this.#sql.transaction(() => {
      change();
      this.#dropInvalidEntries();
    });
    this.reload();
  }

  /** An entry is valid if it has the current version and its sources are live. */
  #dropInvalidEntries() {
    const sql = this.#sql;
    const liveProjections = listRegisteredProjections(sql, "projections");
    const retainValidEntries = (table: "projections" | "backfills") => {
      const validProjections = listRegisteredProjections(sql, table).filter((projection) =>
        listSources(projection).every((source) => liveProjections.includes(source)),
      );
      sql.run(
        `DELETE FROM ${table} WHERE name NOT IN (SELECT value FROM json_each(?))`,
        JSON.stringify(validProjections.map(({ name }) => name)),
      );
      return validProjections.flatMap(listTables);
    };
    dropTablesExcept(sql, [
      ...CORE_TABLES,
      ...retainValidEntries("projections"),
      ...retainValidEntries("backfills").map(getShadowName),
    ]);
  }
}
