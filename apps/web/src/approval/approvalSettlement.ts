import type { CallerProfile } from "@holdpoint/contract/account/credential/SignInApi";
import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import type { Decision } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import { callApi, queryClient, toUndefinedIfNotFound } from "../api/api.ts";
import { formatExcerpt } from "../api/submission.ts";
import { listStrings } from "../call/leafValues.ts";
import { isRecord } from "@holdpoint/client/presentation/splitToolInput";
import { toDisplayPath } from "../call/toDisplayPath.ts";
import { getApprovalPresentation } from "./getApprovalPresentation.ts";
import {
  DECISION_LABELS,
  EXPIRY_REASON_LABELS,
} from "@holdpoint/client/presentation/decisionLabels";
import { findNextModeLabel } from "./planModes.tsx";

const MAX_NAME_LENGTH = 60;
const MAX_DETAIL_LENGTH = 300;

const summarizeInput = (input: unknown) =>
  listStrings(isRecord(input) ? (input.command ?? input.plan ?? input) : input).join(", ");

/** Returns a one-line name that distinguishes the card of `approval` from the others. */
export function formatApprovalName(approval: PendingApproval) {
  const { input, session, context } = approval;
  const { title } = getApprovalPresentation(approval);
  const { command, file_path, filePath } = isRecord(input) ? input : {};
  const path = file_path ?? filePath;
  const displayPath =
    typeof path === "string" &&
    toDisplayPath(path, { projectRoot: session.projectRoot, ...context }).text;
  const [detail] = listStrings(command || displayPath || input);
  const name = command ? detail : detail && `${title}: ${detail}`;
  const source = session.project ?? session.label ?? session.machineName;
  return `${formatExcerpt(name ?? title, MAX_NAME_LENGTH)} (${formatExcerpt(source, MAX_NAME_LENGTH)})`;
}

const isCurrentMember = ({ id }: Decision["decider"]) =>
  id === queryClient.getQueryData<CallerProfile>(["me"])?.id;

/** True if the current member made `decision`, or cast one of its votes. */
export const isOwnDecision = ({ decider, approvers = [decider] }: Decision) =>
  approvers.some(isCurrentMember);

export function formatVerdict({ contentKind }: PendingApproval, decision: Decision) {
  if (contentKind === "content_ask") return decision.decision === "deny" ? "Dismissed" : "Answered";
  const isEdit = decision.decision === "approve" && decision.updatedInput !== undefined;
  return DECISION_LABELS[isEdit ? "edit" : decision.decision];
}

/** Describes who made `decision`, and its reason, edit or answer. */
export function describeDecision(approval: PendingApproval, decision: Decision) {
  const { decider, reason, updatedInput, answer } = decision;
  const deciderName = (decision.approvers ?? [decider])
    .map((member) =>
      isCurrentMember(member) ? "you" : formatExcerpt(member.name, MAX_NAME_LENGTH),
    )
    .join(" and ");
  const detail = summarizeInput(updatedInput ?? findNextModeLabel(answer) ?? answer ?? reason);
  const summary = `Already ${formatVerdict(approval, decision).toLowerCase()} by ${decider.type === "rule" ? "a rule" : deciderName}`;
  return detail ? `${summary}: “${formatExcerpt(detail, MAX_DETAIL_LENGTH)}”` : `${summary}.`;
}

/** Reads how `approval` was settled. Returns undefined if it is still pending at the same `rev`. */
export async function fetchSettlement(
  approval: PendingApproval,
): Promise<{ description: string; decision?: Decision } | undefined> {
  const current = await callApi("GET /v1/approvals/:id", {
    params: { id: approval.checkpointId },
  }).catch(toUndefinedIfNotFound);
  if (!current)
    return { description: "This request was deleted, or is no longer shared with you." };
  const { status, rev, decision, expiryReason } = current;
  if (status === "pending") {
    if (rev === approval.rev) return undefined;
    return { description: "This request was decided and then reopened. Review it again." };
  }
  if (decision) return { description: describeDecision(approval, decision), decision };
  return { description: `${EXPIRY_REASON_LABELS[expiryReason ?? "deadline"]}.` };
}
