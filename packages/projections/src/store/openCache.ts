import { SNAPSHOT_VERSION } from "@holdpoint/domain/core/entityKinds";
import { randomInt } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { SNAPSHOT_SCHEMA } from "./snapshots.ts";
import { Sql } from "./Sql.ts";

export interface CacheOptions {
  readonly path: string;
  readonly logId: string;
  /** Called when SQLite reports that the file is corrupt. */
  readonly onCorruption: () => void;
  /**
   * Disables durability, for a file that is not read until it is complete and that a crash may
   * corrupt.
   */
  readonly isTemporary?: boolean;
}

// The integrity check is linear in the file size. In a larger file, corruption is detected on read.
const MAX_CHECKED_BYTES = 32 * 1024 * 1024;

const buildPragmaSql = ({ isTemporary }: Pick<CacheOptions, "isTemporary">) => `
  PRAGMA journal_mode = ${isTemporary ? "MEMORY" : "WAL"};
  PRAGMA synchronous = ${isTemporary ? "OFF" : "NORMAL"};
  PRAGMA secure_delete = ON;
  PRAGMA wal_autocheckpoint = 8000;
  PRAGMA cache_size = -8000;`;

const formatLayout = (logId: string) => `${logId} ${SNAPSHOT_VERSION}`;

export function deleteCache(path: string) {
  for (const suffix of ["", "-wal", "-shm"]) rmSync(path + suffix, { force: true });
}

const passesIntegrityCheck = (sql: Sql, path: string) =>
  statSync(path).size > MAX_CHECKED_BYTES ||
  sql.get<{ quick_check: string }>("PRAGMA quick_check(1)")?.quick_check === "ok";

function openExistingCache(options: CacheOptions) {
  let isUsable = false;
  const sql = new Sql(options.path, () => isUsable && options.onCorruption());
  try {
    sql.exec(buildPragmaSql(options));
    const row = sql.get<{ layout: string }>("SELECT layout FROM cache");
    isUsable =
      row?.layout === formatLayout(options.logId) && passesIntegrityCheck(sql, options.path);
  } catch {
    // A missing, unrecognized or corrupt file leaves `isUsable` false.
  }
  if (isUsable) return sql;
  sql.close();
  return undefined;
}

function createCache(options: CacheOptions) {
  deleteCache(options.path);
  const sql = new Sql(options.path, options.onCorruption);
  sql.exec(buildPragmaSql(options));
  sql.transaction(() => {
    sql.exec(`
      PRAGMA user_version = ${randomInt(1, 2 ** 31)};
      CREATE TABLE cache (layout TEXT NOT NULL, positions TEXT NOT NULL);
      CREATE TABLE projections (name TEXT PRIMARY KEY, version INTEGER NOT NULL);
      ${SNAPSHOT_SCHEMA}`);
    sql.run("INSERT INTO cache VALUES (?, '[]')", formatLayout(options.logId));
  });
  return sql;
}

/**
 * Opens the cache at `path` if it is intact and matches `logId` and `SNAPSHOT_VERSION`. Otherwise
 * replaces it with an empty cache.
 */
export const openCache = (options: CacheOptions) =>
  openExistingCache(options) ?? createCache(options);

/** Opens a second connection to the open cache at `path`. It never checkpoints by itself. */
export function connectToCache(path: string) {
  const sql = new Sql(path, () => undefined);
  sql.exec(`${buildPragmaSql({})} PRAGMA wal_autocheckpoint = 0`);
  return sql;
}

/** Returns a random number that changes whenever the cache file is created anew. */
export const getCacheId = (sql: Sql) =>
  sql.get<{ user_version: number }>("PRAGMA user_version")?.user_version;

/** Records in the file's header that rows were purged from this file. */
export const markPurgedRows = (sql: Sql) => sql.exec("PRAGMA application_id = 1");

export const hasPurgedRows = (sql: Sql) =>
  sql.get<{ application_id: number }>("PRAGMA application_id")?.application_id === 1;
