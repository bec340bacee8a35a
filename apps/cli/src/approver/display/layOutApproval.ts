import { formatNames, listProgressLabels } from "@holdpoint/client/presentation/quorumLabels";
import type { ApprovalView, PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { formatRiskReason } from "@holdpoint/contract/approval/formatRiskReason";
import type { Quorum } from "@holdpoint/contract/approval/quorum/Quorum";
import { HIDDEN_CHARACTER_PATTERN } from "@holdpoint/contract/core/hiddenCharacters";
import { getSessionName } from "@holdpoint/contract/session/SessionSummary";
import { describeSettlement, getApprovalLink } from "../decisions.ts";
import { abbreviateId } from "../selectByPrefix.ts";
import { listInputFields } from "./listInputFields.ts";
import { type Field, layOutFields } from "./rows.ts";

const HIGH_SEVERITY = 4;
const MAX_SUMMARY_LENGTH = 400;

const GATE_TITLES: Partial<Record<PendingApproval["gateKind"], string>> = {
  plan_review: "Review a plan",
  resource_limit: "Paused at a limit",
  task_done: "Task finished",
};

const getTitle = ({ contentKind, gateKind, toolName }: PendingApproval) =>
  contentKind === "content_ask" ? "Question" : (GATE_TITLES[gateKind] ?? toolName ?? "Tool call");

const isHighRisk = ({ gateKind, riskDescriptor }: PendingApproval) =>
  gateKind === "irreversible_ask" || (riskDescriptor?.severity ?? 0) >= HIGH_SEVERITY;

export const getRiskStyle = (approval: PendingApproval) =>
  isHighRisk(approval) ? "red" : undefined;

const joinParts = (...parts: readonly (string | false | undefined)[]) =>
  parts.filter(Boolean).join(" · ") || undefined;

const formatTime = (at: number) => new Date(at).toLocaleString();

export const formatRisk = ({ gateKind, riskDescriptor: risk }: PendingApproval) =>
  joinParts(
    !!risk && `Severity ${risk.severity} of 5`,
    gateKind === "irreversible_ask" && "Irreversible",
    !!risk && formatRiskReason(risk),
  );

/** Returns a one-line preview, which has only a prefix of the id. */
export function formatPreview(approval: PendingApproval) {
  const { checkpointId, riskDescriptor: risk, quorum, session } = approval;
  const votes =
    quorum?.needsVotes && `${quorum.approvalCount}/${quorum.requiredApprovalCount} votes`;
  const title = getTitle(approval);
  const summary = risk?.summary.slice(0, MAX_SUMMARY_LENGTH);
  const source = joinParts(getSessionName(session)?.slice(0, 24), session.machineName.slice(0, 16));
  const call = summary?.startsWith(title) ? summary : joinParts(title, summary);
  return `${abbreviateId(checkpointId)}  risk ${risk?.severity ?? "-"}  ${joinParts(votes, source, call)}`;
}

const listQuorumFields = (quorum: Quorum): Field[] => [
  ...listProgressLabels(quorum).map((label): Field => ["Votes", label]),
  ...quorum.votes.map(({ name, at, reason }): Field => [
    "Voted",
    joinParts(name, formatTime(at), reason),
  ]),
  ["Awaiting", formatNames(quorum.awaitedMembers, Infinity) || undefined],
  ["Requires", quorum.requirePasskey ? "A passkey, in the app" : undefined],
  ["Blocked", quorum.unsatisfiableReason, "yellow"],
];

/** Lays out the whole of `approval`, whose input must not be a preview. */
export function layOutApproval(url: string, approval: ApprovalView, width: number) {
  const { context = {}, session, quorum, deadline, decision, riskDescriptor } = approval;
  const inputFields = listInputFields(approval.input);
  const hasHiddenCharacters = inputFields.some(
    ([, text = ""]) => text.search(HIDDEN_CHARACTER_PATTERN) >= 0,
  );
  const fields: Field[] = [
    ["Request", `${approval.checkpointId}  ${getTitle(approval)}`, "bold"],
    ["Settled", describeSettlement(approval), "yellow"],
    ["Risk", formatRisk(approval), getRiskStyle(approval)],
    [
      "Warning",
      hasHiddenCharacters ? "The input has hidden characters, displayed as ⟨U+…⟩." : undefined,
      "yellow",
    ],
    ["Reopened", approval.reopenReason, "yellow"],
    ["Policy", approval.askReason],
    [
      "Session",
      joinParts(...new Set([session.label, session.project, session.harness])) ?? session.sessionId,
    ],
    ["Subagent", approval.sourceTaskId],
    ["Machine", session.machineName],
    ["Directory", context.cwd],
    [
      "Asked",
      joinParts(formatTime(approval.createdAt), !!deadline && `deadline ${formatTime(deadline)}`),
    ],
    ...(quorum?.needsVotes ? listQuorumFields(quorum) : []),
    ["Link", getApprovalLink(url, approval), "dim"],
    ["Agent", context.lastMessage],
    ...approval.steers.map(({ text }): Field => ["Steer", text]),
    ["Touches", joinParts(...(riskDescriptor?.touchedPaths ?? []))],
    ...(context.realPaths ?? []).map(({ path, realPath }): Field => [
      "Symlink",
      `${path} resolves to ${realPath}`,
      "yellow",
    ]),
    ...inputFields,
  ];
  const editedInput = decision?.updatedInput;
  const editFields: Field[] =
    editedInput === undefined ? [] : [["Edited to", "", "yellow"], ...listInputFields(editedInput)];
  return layOutFields([...fields, ...editFields], width);
}
