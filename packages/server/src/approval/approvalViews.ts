import type { ExecutionStatus, PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import type { Quorum } from "@holdpoint/contract/approval/quorum/Quorum";
import type { RuleOffer } from "@holdpoint/contract/approval/rule/Rule";
import type { SessionSummary } from "@holdpoint/contract/session/SessionSummary";
import {
  type CheckpointEntity,
  getCheckpointStatus,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { isQuestionRequest } from "@holdpoint/domain/approval/checkpoint/gates";
import { getDeadline } from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import { Struct } from "effect";
import { getCheckpointIdentity } from "./checkpoint/checkpointViews.ts";
import { omitUndefined } from "../core/omitUndefined.ts";

const STEER_STATE_BY_STATUS = {
  pending: "queued",
  resolved: "sent",
  expired: "not_delivered",
} as const;

export function toPendingApprovalView(
  checkpoint: CheckpointEntity,
  session: SessionSummary,
  ruleOffers: readonly RuleOffer[],
  quorum?: Quorum,
): PendingApproval {
  const { ask, createdAt, reopenReason, steers, reveals } = checkpoint.state.context;
  return omitUndefined<PendingApproval>({
    scope: checkpoint.account,
    toolName: ask.toolName ?? null,
    toolCallId: ask.toolCallId ?? null,
    taskId: ask.taskId ?? null,
    sourceTaskId: ask.sourceTaskId,
    turnId: ask.turnId,
    input: ask.input?.preview ?? null,
    inputTruncated: ask.input?.truncated,
    createdAt,
    deadline: getDeadline(checkpoint.state.context) ?? null,
    riskDescriptor: ask.risk ?? null,
    ruleOffers: ruleOffers.length > 0 ? ruleOffers : undefined,
    askReason: ask.askReason,
    quorum,
    hasBidiControls: ask.hasBidiControls,
    contentKind: isQuestionRequest(ask) ? "content_ask" : undefined,
    reopenReason,
    context: ask.context,
    reveals,
    session,
    steers: steers.map(({ seq, text, inputId }) => ({
      seq,
      text,
      inputId,
      state: STEER_STATE_BY_STATUS[getCheckpointStatus(checkpoint)],
    })),
    // The spread is last because adding properties after a spread is slow in V8.
    ...getCheckpointIdentity(checkpoint, session.sessionId),
  });
}

/** Reduces `row` to the call itself, for a member who cannot access its session. */
export const omitSessionContent = ({
  session,
  context,
  ...row
}: PendingApproval): PendingApproval => ({
  ...row,
  ...(context && { context: Struct.omit(context, ["lastPrompt", "lastMessage"]) }),
  session: Struct.pick(session, [
    "sessionId",
    "harness",
    "project",
    "capabilities",
    "machineId",
    "machineName",
  ]),
  steers: [],
});

/**
 * Returns the reported disposition of a resolved checkpoint. Without a report, returns
 * "unconfirmed" if the checkpoint was claimed, and "unknown" otherwise.
 */
export function getExecutionStatus(checkpoint: CheckpointEntity): ExecutionStatus | undefined {
  if (getCheckpointStatus(checkpoint) !== "resolved") return undefined;
  const { outcome, claimId } = checkpoint.state.context;
  return outcome?.disposition ?? (claimId === undefined ? "unknown" : "unconfirmed");
}
