import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import {
  type CheckpointContext,
  type checkpointMachine,
  getCheckpointStatus,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { type ResolutionRoute, ROUTE_BY_GATE } from "@holdpoint/domain/approval/checkpoint/gates";
import { listCallGroupNames } from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import { findSession } from "@holdpoint/domain/session/sessionMachine";
import type { Projection } from "../Projection.ts";
import type { Sql } from "../store/Sql.ts";

export function formatGroupNames(context: CheckpointContext) {
  const groupNames = listCallGroupNames(context);
  return groupNames.length > 0 ? JSON.stringify(groupNames) : null;
}

export const approvalQueue: Projection<typeof checkpointMachine> = {
  name: "approval_queue",
  version: 3,
  kind: CheckpointKind,
  ignoresSettled: true,
  // `rank` is the negated severity, so that the ascending primary key is the queue order.
  schema: `
    CREATE TABLE approval_queue (
      account TEXT, rank INTEGER, created_at INTEGER, id TEXT, key TEXT, machine_id TEXT,
      route TEXT, group_names TEXT,
      PRIMARY KEY (account, rank, created_at, id)
    ) WITHOUT ROWID;
    CREATE INDEX approval_queue_by_session ON approval_queue (key, route, created_at, id)`,
  project(sql, checkpoint, session) {
    const { ask, createdAt } = checkpoint.state.context;
    const primaryKey = [checkpoint.account, -(ask.risk?.severity ?? 0), createdAt, checkpoint.id];
    if (getCheckpointStatus(checkpoint) === "pending") {
      const machineId = findSession(session)?.state.context.machineId ?? null;
      sql.run(
        `INSERT INTO approval_queue VALUES (?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET group_names = excluded.group_names`,
        ...primaryKey,
        checkpoint.key,
        machineId,
        ROUTE_BY_GATE[ask.gateKind],
        formatGroupNames(checkpoint.state.context),
      );
    } else {
      sql.run(
        "DELETE FROM approval_queue WHERE account = ? AND rank = ? AND created_at = ? AND id = ?",
        ...primaryKey,
      );
    }
  },
};

export type QueuePageKey = readonly [rank: number, createdAt: number, id: string];

interface QueueQuery {
  readonly account: string;
  /** If set, selects only the rows of these machines. */
  readonly machineIds: readonly string[] | undefined;
  /** Also selects the rows that name one of these groups. */
  readonly groupNames?: readonly string[];
  readonly after: QueuePageKey | undefined;
  readonly limit: number;
}

const FIRST_PAGE_KEY: QueuePageKey = [Number.MIN_SAFE_INTEGER, 0, ""];

export const selectQueuePage = (
  sql: Sql,
  { account, machineIds, groupNames = [], after, limit }: QueueQuery,
) =>
  sql
    .all<{ rank: number; created_at: number; id: string; key: string }>(
      `SELECT rank, created_at, id, key FROM approval_queue
       WHERE account = ?1 AND (rank, created_at, id) > (?2, ?3, ?4)
         AND (?5 IS NULL OR machine_id IN (SELECT value FROM json_each(?5))
           OR (group_names IS NOT NULL AND EXISTS (
             SELECT 1 FROM json_each(group_names) WHERE value IN (SELECT value FROM json_each(?7)))))
       ORDER BY rank, created_at, id LIMIT ?6`,
      account,
      ...(after ?? FIRST_PAGE_KEY),
      machineIds ? JSON.stringify(machineIds) : null,
      limit,
      JSON.stringify(groupNames),
    )
    .map(({ rank, created_at, id, key }) => ({
      id,
      key,
      pageKey: [rank, created_at, id] satisfies QueuePageKey,
    }));

/**
 * Finds the pending checkpoint of session `key` on `route`: the oldest for `wake`, and otherwise
 * the newest.
 */
export function findPendingByRoute(sql: Sql, key: string, route: ResolutionRoute) {
  const order = route === "wake" ? "ASC" : "DESC";
  return sql.get<{ id: string; created_at: number }>(
    `SELECT id, created_at FROM approval_queue WHERE key = ? AND route = ?
     ORDER BY created_at ${order}, id ${order} LIMIT 1`,
    key,
    route,
  );
}

/** Selects the pending tool gates of `account`, optionally of one session `key` or one machine. */
export const selectPendingToolGates = (
  sql: Sql,
  { account, key, machineId }: { account: string; key?: string; machineId?: string },
) =>
  sql.all<{ account: string; key: string; id: string }>(
    `SELECT account, key, id FROM approval_queue
     WHERE ${key === undefined ? "account" : "key"} = ?1 AND route = 'decide'
       AND (?2 IS NULL OR machine_id = ?2)`,
    key ?? account,
    machineId ?? null,
  );
