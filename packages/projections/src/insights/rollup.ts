import { DAY_MS, HOUR_MS } from "@holdpoint/domain/core/durations";
import type { Sql } from "../store/Sql.ts";

/** Every time zone's days start at a multiple of this. */
export const MIN_SPAN_MS = HOUR_MS / 4;

/** Each count is stored once for each span, so that a long period is a sum of few rows. */
const SPANS_MS = [DAY_MS, 3 * HOUR_MS, MIN_SPAN_MS];

export const ROLLUP_SCHEMA = `
  CREATE TABLE insights_rollup (
    account TEXT, series TEXT, span INTEGER, start INTEGER, machine_id TEXT, item TEXT,
    count INTEGER, PRIMARY KEY (account, series, span, start, machine_id, item)
  ) WITHOUT ROWID`;

/** The items of a series are outcomes, upper bounds in seconds, or fingerprints. */
type Series = "outcome" | "duration" | "repeat";

interface CountedCall {
  readonly account: string;
  readonly machineId: string;
  readonly at: number;
}

export const getSpanStart = (at: number, spanMs: number) => Math.floor(at / spanMs) * spanMs;

/** Sums changes in memory, so that a batch writes each row once for each quarter-hour. */
export class RollupBatch {
  readonly #changes = new Map<
    string,
    { call: CountedCall; series: Series; item: string; count: number }
  >();

  addCount(call: CountedCall, series: Series, item: string, delta: number) {
    const key = `${series} ${getSpanStart(call.at, MIN_SPAN_MS)} ${item} ${call.machineId} ${call.account}`;
    this.#changes.getOrInsert(key, { call, series, item, count: 0 }).count += delta;
  }

  write(sql: Sql) {
    for (const { call, series, item, count } of this.#changes.values()) {
      for (const spanMs of SPANS_MS) {
        const start = getSpanStart(call.at, spanMs);
        const primaryKey = [call.account, series, spanMs, start, call.machineId, item];
        sql.run(
          `INSERT INTO insights_rollup VALUES (?, ?, ?, ?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET count = count + excluded.count`,
          ...primaryKey,
          count,
        );
        if (count > 0) continue;
        sql.run(
          `DELETE FROM insights_rollup
           WHERE (account, series, span, start, machine_id, item) = (?, ?, ?, ?, ?, ?) AND count = 0`,
          ...primaryKey,
        );
      }
    }
  }
}

/** Covers the period with the longest possible spans. Returns `[span, from, to]` for each part. */
function splitPeriod(from: number, to: number, [spanMs, ...shorterSpans] = SPANS_MS): number[][] {
  if (spanMs === undefined || from >= to) return [];
  const [start, end] = [Math.ceil(from / spanMs) * spanMs, getSpanStart(to, spanMs)];
  if (start >= end) return splitPeriod(from, to, shorterSpans);
  return [
    ...splitPeriod(from, start, shorterSpans),
    [spanMs, start, end],
    ...splitPeriod(end, to, shorterSpans),
  ];
}

export interface RollupQuery {
  readonly accounts: readonly string[];
  /** If set, counts only the calls of these machines. */
  readonly machineIds?: readonly string[];
  /** Multiples of MIN_SPAN_MS. `from` is inclusive and `to` is exclusive. */
  readonly from: number;
  readonly to: number;
}

/** Sums each item of `series`, largest sum first. A negative `limit` selects every item. */
export const selectRollupSums = (
  sql: Sql,
  series: Series,
  { accounts, machineIds, from, to }: RollupQuery,
  limit = -1,
) =>
  sql.all<{ item: string; count: number }>(
    `SELECT item, sum(count) AS count
     FROM json_each(?1) AS accounts CROSS JOIN json_each(?2) AS parts CROSS JOIN insights_rollup
     WHERE account = accounts.value AND series = ?3 AND span = parts.value ->> 0
       AND start >= parts.value ->> 1 AND start < parts.value ->> 2
       AND (?4 IS NULL OR machine_id IN (SELECT value FROM json_each(?4)))
     GROUP BY item ORDER BY 2 DESC, item LIMIT ?5`,
    JSON.stringify(accounts),
    JSON.stringify(splitPeriod(from, to)),
    series,
    machineIds ? JSON.stringify(machineIds) : null,
    limit,
  );
