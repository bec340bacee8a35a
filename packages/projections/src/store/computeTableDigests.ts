import { hashCanonicalJson } from "@holdpoint/domain/core/digest";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { listTables } from "../projections.ts";
import { listRegisteredProjections } from "./ProjectionCatalog.ts";
import { Sql } from "./Sql.ts";

const ROWS_PER_YIELD = 500;

async function computeTableDigest(sql: Sql, table: string) {
  let [rowCount, hashSum] = [0, 0n];
  for (const row of sql.iterate<Record<string, unknown>>(`SELECT * FROM ${table}`)) {
    // `state` is parsed, because the key order of a context depends on when its actor was last
    // evicted.
    const normalizedRow =
      table === "snapshots" ? { ...row, state: JSON.parse(String(row.state)) } : row;
    hashSum += Buffer.from(hashCanonicalJson(normalizedRow), "base64url").readBigUInt64BE();
    if (++rowCount % ROWS_PER_YIELD === 0) await yieldToEventLoop();
  }
  return `${rowCount}:${hashSum}`;
}

/**
 * Computes a digest of the snapshots and each live table in the cache at `path`, as of the call,
 * independent of row order.
 */
export async function computeTableDigests(path: string) {
  using sql = new Sql(path, () => undefined);
  const digests = new Map<string, string>();
  const readModels = listRegisteredProjections(sql, "projections").flatMap(listTables);
  for (const table of ["heads", "snapshots", ...readModels]) {
    digests.set(table, await computeTableDigest(sql, table));
  }
  return digests;
}
