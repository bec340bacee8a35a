import {
  type CheckpointContext,
  getAskedAt,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { ROUTE_BY_GATE } from "@holdpoint/domain/approval/checkpoint/gates";
import { formatGroupNames } from "../approval/approvalQueue.ts";
import { hashToolCallId } from "../approval/checkpointCalls.ts";
import type { Sql, SqlParameter } from "./Sql.ts";

/** SQL functions of a checkpoint's `state` column. */
const CHECKPOINT_FUNCTIONS: Record<string, (context: CheckpointContext) => SqlParameter> = {
  get_group_names: formatGroupNames,
  get_asked_at: getAskedAt,
  hash_call_id: ({ ask }) => hashToolCallId(ask.toolCallId),
};

const getField = (path: string) => `state ->> '$.context.${path}'`;

const selectFromSession = (expression: string) => `(
  SELECT ${expression} FROM snapshots INDEXED BY snapshots_by_id
  WHERE kind = 'session' AND id = entity.key AND key = entity.key)`;

const SESSION_MACHINE_ID = selectFromSession(getField("machineId"));

const fromAll = (kind: string) =>
  `FROM snapshots AS entity INDEXED BY snapshots_by_id WHERE kind = '${kind}'`;

const fromUnsettled = (kind: string) =>
  `FROM snapshots AS entity INDEXED BY live_snapshots WHERE live AND kind = '${kind}'`;

/**
 * For each projection on the path of an approval or a stop, a slower SELECT on the snapshots. It has
 * the rows and columns that the queries in `FALLBACK_QUERIES` read.
 */
const VIEWS_BY_PROJECTION: Record<string, string> = {
  approval_queue: `
    SELECT account, -coalesce(${getField("ask.risk.severity")}, 0) AS rank,
      ${getField("createdAt")} AS created_at, id, key, ${SESSION_MACHINE_ID} AS machine_id,
      '${JSON.stringify(ROUTE_BY_GATE)}' ->> (${getField("ask.gateKind")}) AS route,
      get_group_names(state) AS group_names
    ${fromUnsettled("checkpoint")}`,
  checkpoint_calls: `
    SELECT key, hash_call_id(state) AS call, get_asked_at(state) AS created_at, id
    ${fromAll("checkpoint")}`,
  inbox: `
    SELECT account, id, key, coalesce(${SESSION_MACHINE_ID}, ${getField("machineId")}) AS machine_id,
      ${getField("acceptedAt")} AS at
    ${fromAll("notification")} AND ${getField("draft.lifecycle.tier")} IS NOT 'done'`,
  open_questions: `
    SELECT account, id, key ${fromUnsettled("question")} AND ${getField("retiredAt")} IS NULL`,
  stop_requests: `
    SELECT ${getField("machineId")} AS machine_id, id, json_object(
      'sessionId', json(${selectFromSession("state -> '$.context.sessionId'")}),
      'turnId', state -> '$.context.turnId') AS request
    ${fromUnsettled("turn")} AND state ->> '$.value.progress' = 'stopping'`,
  tasks: `
    SELECT key, ${getField("createdAt")} AS created_at, ${getField("machineId")} AS machine_id,
      0 AS is_idle
    ${fromUnsettled("task")}`,
};

/** Redirects the SELECT statements of `callback` from the projections `names` to their views. */
export function withFallbackViews<A>(sql: Sql, names: readonly string[], callback: () => A) {
  for (const [name, getValue] of Object.entries(CHECKPOINT_FUNCTIONS))
    sql.defineFunction(name, (state) => getValue(JSON.parse(state).context));
  const views = names.map((name) => `${name} AS NOT MATERIALIZED (${VIEWS_BY_PROJECTION[name]})`);
  return sql.withRewrittenStatements((source) => `WITH ${views.join()} ${source}`, callback);
}
