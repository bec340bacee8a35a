import {
  findPendingByRoute,
  selectPendingToolGates,
  selectQueuePage,
} from "./approval/approvalQueue.ts";
import { selectCheckpointIdsByCall } from "./approval/checkpointCalls.ts";
import { getQueueDepth } from "./approval/getQueueDepth.ts";
import { selectRuleUsage } from "./approval/ruleUses.ts";
import { selectAuditRows } from "./audit/auditTrail.ts";
import { findLatestPrompt } from "./insights/insights.ts";
import { selectRollupSums } from "./insights/rollup.ts";
import { countUndelivered, selectUndeliveredPage } from "./channel/undeliveredMessages.ts";
import { selectHistoryRows, selectHistoryWindow } from "./history/selectHistoryWindow.ts";
import { selectAlertPage } from "./notification/alertHistory.ts";
import {
  selectInboxPage,
  findLatestByCollapseKey,
  selectOpenQuestionPage,
  selectUnreadPage,
} from "./notification/inbox.ts";
import { selectPastRetention } from "./session/selectPastRetention.ts";
import { getLastActivityAt, selectSessionPage } from "./session/sessionList.ts";
import { findLatestEnforcement, selectProjects } from "./session/sessionDetails.ts";
import { selectMessagePage } from "./session/sessionMessages.ts";
import { selectStopRequests } from "./session/stopRequests.ts";
import { withFallbackViews } from "./store/fallbackViews.ts";
import { getCacheId } from "./store/openCache.ts";
import {
  countSnapshots,
  getHeadSequence,
  selectCheckpointsDecidedBetween,
} from "./store/snapshots.ts";
import type { Sql } from "./store/Sql.ts";
import { selectBusyTaskKeys, selectTaskPage } from "./task/taskList.ts";
import { selectOpenRequests, selectWaitingMachines } from "./approval/selectOpenRequests.ts";
import { selectPossiblyCurrentKeys } from "./session/sessionLiveness.ts";
import { selectTranscriptEntries } from "./session/transcriptEntries.ts";

/** The queries that `queryProjection` accepts. Callers pass a name, so they never hold the connection. */
const QUERIES = {
  selectAlertPage,
  selectAuditRows,
  findLatestPrompt,
  selectRollupSums,
  selectBusyTaskKeys,
  selectCheckpointIdsByCall,
  getCacheId,
  selectHistoryRows,
  selectHistoryWindow,
  selectInboxPage,
  getLastActivityAt,
  findLatestByCollapseKey,
  selectMessagePage,
  getHeadSequence,
  selectPastRetention,
  findPendingByRoute,
  getQueueDepth,
  findLatestEnforcement,
  selectProjects,
  selectPendingToolGates,
  selectOpenQuestionPage,
  selectOpenRequests,
  selectPossiblyCurrentKeys,
  selectWaitingMachines,
  selectQueuePage,
  selectRuleUsage,
  selectSessionPage,
  selectStopRequests,
  selectTaskPage,
  selectTranscriptEntries,
  countUndelivered,
  selectUndeliveredPage,
  selectUnreadPage,
  selectCheckpointsDecidedBetween,
};

type Queries = typeof QUERIES;

export type QueryName = keyof Queries;
export type QueryResult<Name extends QueryName> = ReturnType<Queries[Name]>;
export type QueryArguments<Name extends QueryName> =
  Parameters<Queries[Name]> extends [Sql, ...infer Rest] ? Rest : never;

/** The projections that each query reads. */
export const PROJECTIONS_BY_QUERY: Record<QueryName, readonly string[]> = {
  countUndelivered: ["undelivered"],
  findLatestByCollapseKey: ["inbox"],
  findLatestEnforcement: ["session_details"],
  findLatestPrompt: ["insights"],
  findPendingByRoute: ["approval_queue"],
  getCacheId: [],
  getHeadSequence: [],
  getLastActivityAt: ["session_list"],
  getQueueDepth: ["approval_queue"],
  selectAlertPage: ["alert_history"],
  selectAuditRows: ["audit_trail"],
  selectBusyTaskKeys: ["tasks"],
  selectCheckpointIdsByCall: ["checkpoint_calls"],
  selectCheckpointsDecidedBetween: [],
  selectHistoryRows: [],
  selectHistoryWindow: ["decision_history", "question_history", "checkpoint_calls"],
  selectInboxPage: ["inbox"],
  selectMessagePage: ["session_messages"],
  selectOpenQuestionPage: ["open_questions", "inbox"],
  selectOpenRequests: ["approval_queue", "open_questions", "inbox"],
  selectPastRetention: ["session_list"],
  selectPendingToolGates: ["approval_queue"],
  selectPossiblyCurrentKeys: [
    "leased_sessions",
    "active_turns",
    "approval_queue",
    "open_questions",
  ],
  selectProjects: ["session_details"],
  selectQueuePage: ["approval_queue"],
  selectRollupSums: ["insights"],
  selectRuleUsage: ["rule_uses"],
  selectSessionPage: ["session_list", "session_search"],
  selectStopRequests: ["stop_requests"],
  selectTaskPage: ["tasks"],
  selectTranscriptEntries: ["transcript_entries"],
  selectUndeliveredPage: ["undelivered"],
  selectUnreadPage: ["inbox"],
  selectWaitingMachines: ["approval_queue", "open_questions", "inbox"],
};

/** The queries that read the snapshots instead of a projection that is not live. */
export const FALLBACK_QUERIES: ReadonlySet<QueryName> = new Set([
  "findPendingByRoute",
  "getQueueDepth",
  "selectBusyTaskKeys",
  "selectCheckpointIdsByCall",
  "selectOpenQuestionPage",
  "selectOpenRequests",
  "selectPendingToolGates",
  "selectQueuePage",
  "selectStopRequests",
  "selectWaitingMachines",
] as const);

/** Each page of the fallback reads every pending checkpoint, so listing them all is quadratic. */
const MAX_FALLBACK_QUEUE_DEPTH = 5000;

export const hasFallback = (sql: Sql, name: QueryName) =>
  FALLBACK_QUERIES.has(name) &&
  (name !== "selectQueuePage" ||
    countSnapshots(sql, "checkpoint", true) <= MAX_FALLBACK_QUEUE_DEPTH);

/** `missingProjections` must be empty unless `hasFallback(sql, name)`. */
export function runQuery<Name extends QueryName>(
  sql: Sql,
  name: Name,
  queryArguments: QueryArguments<Name>,
  missingProjections: readonly string[],
) {
  const query = QUERIES[name] as (sql: Sql, ...queryArguments: unknown[]) => QueryResult<Name>;
  return missingProjections.length === 0
    ? query(sql, ...queryArguments)
    : withFallbackViews(sql, missingProjections, () => query(sql, ...queryArguments));
}
