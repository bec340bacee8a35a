import { approvalQueue } from "./approval/approvalQueue.ts";
import { undeliveredMessages } from "./channel/undeliveredMessages.ts";
import { checkpointCalls } from "./approval/checkpointCalls.ts";
import { ruleUses } from "./approval/ruleUses.ts";
import { decisionHistory, questionHistory } from "./history/historyTables.ts";
import { sessionMessages } from "./session/sessionMessages.ts";
import { inbox, openQuestions } from "./notification/inbox.ts";
import { auditTrail } from "./audit/auditTrail.ts";
import type { EventProjection } from "./EventProjection.ts";
import { insights } from "./insights/insights.ts";
import type { Projection } from "./Projection.ts";
import { alertHistory } from "./notification/alertHistory.ts";
import {
  checkpointActivity,
  presenceChanges,
  sessionList,
  transcriptActivity,
} from "./session/sessionList.ts";
import { sessionDetails } from "./session/sessionDetails.ts";
import { taskList } from "./task/taskList.ts";
import { stopRequests } from "./session/stopRequests.ts";
import { activeTurns, leasedSessions } from "./session/sessionLiveness.ts";
import { sessionSearch } from "./session/sessionSearch.ts";
import { transcriptEntries } from "./session/transcriptEntries.ts";

export const projections: readonly Projection[] = [
  // Backfills run in this order. A projection must follow its sources.
  approvalQueue,
  checkpointCalls,
  stopRequests,
  taskList,
  activeTurns,
  alertHistory,
  undeliveredMessages,
  checkpointActivity,
  decisionHistory,
  questionHistory,
  inbox,
  leasedSessions,
  openQuestions,
  presenceChanges,
  ruleUses,
  sessionMessages,
  sessionDetails,
  transcriptActivity,
  transcriptEntries,
  sessionList,
  sessionSearch,
];

export const eventProjections: readonly EventProjection[] = [auditTrail, insights];

export type AnyProjection = Projection | EventProjection;

export const allProjections: readonly AnyProjection[] = [...projections, ...eventProjections];

export const isEventProjection = (projection: AnyProjection) => "eventTypes" in projection;

export const listTables = (projection: AnyProjection) =>
  isEventProjection(projection) ? projection.tables : [projection.name];

export const listSources = (projection: AnyProjection) =>
  isEventProjection(projection) ? [] : (projection.sources ?? []);
