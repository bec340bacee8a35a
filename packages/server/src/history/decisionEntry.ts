import type { HistoryEntry } from "@holdpoint/contract/history/HistoryApi";
import {
  type CheckpointEntity,
  getAskedAt,
  getCheckpointStatus,
} from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { getExecutionStatus } from "../approval/approvalViews.ts";
import { omitUndefined } from "../core/omitUndefined.ts";

/** Converts `checkpoint` to a history entry, or returns undefined while it is pending. */
export function toDecisionEntry(checkpoint: CheckpointEntity): HistoryEntry | undefined {
  const status = getCheckpointStatus(checkpoint);
  if (status === "pending") return undefined;
  const { ask, expiryReason, ...context } = checkpoint.state.context;
  const decision = status === "resolved" ? context.decision : undefined;
  const isApproved = decision?.verdict === "approve" || decision?.verdict === "edit";
  const askedAt = getAskedAt(checkpoint.state.context);
  return omitUndefined<HistoryEntry>({
    id: checkpoint.id,
    kind: ask.gateKind,
    toolName: ask.toolName,
    toolCallId: ask.toolCallId,
    summary: ask.risk?.summary ?? ask.context?.lastMessage ?? ask.toolName ?? "",
    severity: ask.risk?.severity,
    askedAt,
    result: decision?.verdict ?? "expired",
    decidedBy: decision?.by,
    decidedAt: ask.localDenial ? askedAt : (decision?.at ?? context.endedAt),
    approvers:
      decision?.approvers ??
      (context.votes?.length ? context.votes.map(({ by }) => by) : undefined),
    reason: decision?.reason,
    edited: isApproved ? decision.updatedInput && true : undefined,
    veto: decision?.veto,
    expiryReason,
    execution: getExecutionStatus(checkpoint),
    askReason: ask.askReason,
    reveals: context.reveals,
    deniedLocally: ask.localDenial && true,
  });
}
