import type { QuorumProgress } from "@holdpoint/contract/approval/quorum/Quorum";
import type { Requirement } from "@holdpoint/contract/approval/quorum/Requirement";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { formatCount } from "./ruleLabels.ts";

const MAX_LISTED_NAMES = 5;

/** Joins the escaped names of `members`, such as "Ana, Ben and 3 more". */
export function formatNames(members: readonly { name: string }[], maxCount = MAX_LISTED_NAMES) {
  const names = members.slice(0, maxCount).map(({ name }) => escapeHiddenCharacters(name));
  const lastName = members.length > maxCount ? `${members.length - maxCount} more` : names.pop();
  return [names.join(", "), lastName].filter(Boolean).join(" and ");
}

/** Returns a text such as "2 approvals from sre". */
const formatCondition = ({ group, requiredApprovalCount = 1 }: Requirement) =>
  formatCount(requiredApprovalCount, "approval") +
  (group === undefined ? "" : ` from ${escapeHiddenCharacters(group)}`);

/** Describes who must approve a call to which all of `requirements` apply. */
export function formatApprovers(requirements: readonly Requirement[]) {
  const countByGroup = new Map<string | undefined, number>();
  for (const { group, requiredApprovalCount = 1 } of requirements)
    countByGroup.set(group, Math.max(requiredApprovalCount, countByGroup.get(group) ?? 1));
  const conditions = Array.from(countByGroup, ([group, requiredApprovalCount]) => ({
    group,
    requiredApprovalCount,
  }));
  // A group's approvals also count toward a condition without a group.
  const isImplied = ({ group, requiredApprovalCount }: (typeof conditions)[number]) =>
    !group &&
    conditions.some((other) => other.group && other.requiredApprovalCount >= requiredApprovalCount);
  return [
    conditions
      .filter((condition) => !isImplied(condition))
      .map(formatCondition)
      .join(" and "),
    requirements.some((entry) => entry.allowSelfApproval === false) &&
      "not from the machine's own member",
    requirements.some((entry) => entry.requirePasskey) && "with a passkey",
  ]
    .filter(Boolean)
    .join(", ");
}

/** Like `formatApprovers`. Returns undefined if any one approver can decide the checkpoint. */
export const formatQuorumApprovers = (quorum?: QuorumProgress) =>
  quorum?.needsVotes
    ? formatApprovers(quorum.conditions.map((condition) => ({ ...quorum, ...condition })))
    : undefined;

/** Returns a text such as "1 of 2 approvals from sre" for each condition of `quorum`. */
export const listProgressLabels = ({ conditions }: QuorumProgress) =>
  conditions.map(
    (condition) =>
      `${Math.min(condition.approvalCount, condition.requiredApprovalCount)} of ${formatCondition(condition)}`,
  );

const formatSeconds = (seconds: number) =>
  seconds % 60 === 0 ? formatCount(seconds / 60, "minute") : formatCount(seconds, "second");

/** Returns one label for each requirement field that `rule` sets. */
export const listRequirementLabels = (rule: Requirement) =>
  [
    (rule.group !== undefined || (rule.requiredApprovalCount ?? 1) > 1) && formatCondition(rule),
    rule.allowSelfApproval === false && "No self-approval",
    rule.allowEdits === false && "No edits",
    rule.requirePasskey && "Needs a passkey",
    rule.timeoutSeconds && `Denied after ${formatSeconds(rule.timeoutSeconds)}`,
    ...(rule.escalation ?? []).map(
      ({ group, afterMinutes }) =>
        `Escalates to ${escapeHiddenCharacters(group)} after ${formatCount(afterMinutes, "minute")}`,
    ),
  ].filter((label) => typeof label === "string");
