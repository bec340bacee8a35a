import { postDecision } from "@holdpoint/client/approval/postDecision";
import { HoldpointError } from "@holdpoint/client/http/HoldpointError";
import {
  DECISION_LABELS,
  EXPIRY_REASON_LABELS,
} from "@holdpoint/client/presentation/decisionLabels";
import { formatNames, listProgressLabels } from "@holdpoint/client/presentation/quorumLabels";
import type { ApprovalView, PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import type { Decision } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { Quorum } from "@holdpoint/contract/approval/quorum/Quorum";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { hash } from "node:crypto";
import { fetchApproval } from "./approvalQueue.ts";
import type { MemberConnection } from "./connectAsMember.ts";

export interface DecisionRequest {
  readonly isApproved: boolean;
  readonly reason?: string;
}

export interface DecisionResult {
  /** `voted`: the call waits for more approvals. `not_applied`: it was already settled or reopened. */
  readonly result: "decided" | "voted" | "not_applied";
  readonly message: string;
  readonly decision?: Decision;
  readonly quorum?: Quorum;
}

/** Returns a digest of the call id, input hash and revision that a decision is bound to. */
export const getBinding = ({ checkpointId, boundCallId, boundInputHash, rev }: PendingApproval) =>
  hash("sha256", JSON.stringify([checkpointId, boundCallId, boundInputHash, rev])).slice(0, 16);

export const getApprovalLink = (url: string, { checkpointId }: PendingApproval) =>
  `${url}/approvals/${checkpointId}`;

function formatDecision({ decision, decider, approvers, updatedInput, reason }: Decision) {
  const verdict =
    DECISION_LABELS[updatedInput !== undefined && decision === "approve" ? "edit" : decision];
  const names = decider.type === "rule" ? "a rule" : formatNames(approvers ?? [decider]);
  return `${verdict} by ${names}${reason ? `: ${JSON.stringify(reason)}` : "."}`;
}

/** Says who settled `approval`, or why it expired. Returns undefined if it is pending. */
export function describeSettlement({ status, decision, expiryReason }: ApprovalView) {
  if (status === "pending") return undefined;
  return decision
    ? formatDecision(decision)
    : `${EXPIRY_REASON_LABELS[expiryReason ?? "deadline"]}.`;
}

/** Returns why `current` can no longer be decided at `displayedRev`, if that is so. */
export function findConflict(
  current: ApprovalView,
  displayedRev: number,
): DecisionResult | undefined {
  const settlement = describeSettlement(current);
  if (!settlement && current.rev === displayedRev) return undefined;
  const message = settlement
    ? `No longer waiting. ${settlement}`
    : "This request was decided and then reopened. Review it again.";
  return { result: "not_applied", message, decision: current.decision };
}

/** Returns why this member cannot give this verdict from a terminal, if that is so. */
export function findRefusal(
  { url, profile }: Pick<MemberConnection, "url" | "profile">,
  approval: PendingApproval,
  isApproved: boolean,
) {
  const { gateKind, contentKind, quorum } = approval;
  const pointer = `in the app: ${getApprovalLink(url, approval)}`;
  if (profile.role === "viewer") return "Your role is viewer, which cannot decide.";
  if (gateKind === "task_done") return `This task has finished. Send its next message ${pointer}`;
  if (!isApproved)
    return gateKind === "resource_limit"
      ? `A paused task cannot be denied. Stop it ${pointer}`
      : undefined;
  if (contentKind === "content_ask") return `This is a question. Answer it ${pointer}`;
  if (quorum?.voteRefusal) return quorum.voteRefusal.message;
  return quorum?.requirePasskey ? `This call requires a passkey. Approve it ${pointer}` : undefined;
}

export function toVoteResult(quorum: Quorum): DecisionResult {
  const { awaitedMembers } = quorum;
  const awaited = awaitedMembers.length > 0 ? ` Awaiting ${formatNames(awaitedMembers)}.` : "";
  const message = `Your vote is recorded (${listProgressLabels(quorum).join(", ")}). The call is not approved yet.${awaited}`;
  return { result: "voted", message, quorum };
}

/** Submits a decision that is bound to the displayed `approval`. Throws if that is still pending. */
export async function submitDecision(
  connection: MemberConnection,
  approval: PendingApproval,
  { isApproved, reason }: DecisionRequest,
): Promise<DecisionResult> {
  const details = { reason: reason?.trim() || undefined };
  try {
    const { decision, quorum } = await postDecision(connection.call, approval, isApproved, details);
    if (!decision)
      return quorum ? toVoteResult(quorum) : { result: "voted", message: "Your vote is recorded." };
    // The server also accepts a repetition of another member's decision.
    const deciders = decision.approvers ?? [decision.decider];
    return deciders.some(({ id }) => id === connection.profile.id)
      ? { result: "decided", message: formatDecision(decision), decision }
      : {
          result: "not_applied",
          message: `No longer waiting. ${formatDecision(decision)}`,
          decision,
        };
  } catch (error) {
    if (!(error instanceof HoldpointError) || error.status >= 500)
      throw new Error(
        `${getErrorMessage(error)} \`holdpoint inbox ${approval.checkpointId}\` shows whether the decision was recorded.`,
      );
    const conflict =
      error.status === 409 &&
      findConflict(await fetchApproval(connection, approval.checkpointId), approval.rev);
    if (conflict) return conflict;
    throw error;
  }
}
