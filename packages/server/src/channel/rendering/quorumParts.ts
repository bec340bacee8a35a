import type { MessagePart } from "@holdpoint/channels/message/ChannelMessage";
import type { Quorum } from "@holdpoint/contract/approval/quorum/Quorum";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";

// These parts are added after pagination, so they must fit in the margin of every driver's page.
const MAX_NAMES_LENGTH = 70;

const listFormat = new Intl.ListFormat("en-GB");

/** Joins `names` in about MAX_NAMES_LENGTH characters, and counts those that do not fit. */
export function formatNames(names: readonly string[]) {
  const shownNames: string[] = [];
  for (const name of names.map(escapeHiddenCharacters)) {
    if (shownNames.length > 0 && [...shownNames, name].join(", ").length > MAX_NAMES_LENGTH) break;
    shownNames.push(name.slice(0, MAX_NAMES_LENGTH).toWellFormed());
  }
  const omittedCount = names.length - shownNames.length;
  return listFormat.format(omittedCount > 0 ? [...shownNames, `${omittedCount} more`] : shownNames);
}

export const listEscalatedGroups = (quorum: Quorum | undefined) => [
  ...new Set(quorum?.escalations?.map(({ group }) => group)),
];

export function createEscalationParts(quorum: Quorum | undefined): MessagePart[] {
  const groups = listEscalatedGroups(quorum);
  return groups.length > 0 ? [{ text: "Escalated to:", quote: formatNames(groups) }] : [];
}

/** Renders who has approved a pending call, and who is awaited. */
export function createVoteParts(quorum: Quorum | undefined): MessagePart[] {
  if (!quorum?.needsVotes) return [];
  const { votes, awaitedMembers, conditions, unsatisfiableReason } = quorum;
  // With several conditions, the one that lacks the most approvals is shown.
  const [{ approvalCount, requiredApprovalCount } = quorum] = conditions.toSorted(
    (a, b) =>
      b.requiredApprovalCount - b.approvalCount - (a.requiredApprovalCount - a.approvalCount),
  );
  const count = `${approvalCount} of ${requiredApprovalCount}`;
  const toNames = (members: readonly { name: string }[]) =>
    formatNames(members.map(({ name }) => name));
  return [
    ...(votes.length > 0 ? [{ text: "Approved by:", quote: toNames(votes) }] : []),
    awaitedMembers.length > 0
      ? { text: `${count}, waiting for`, quote: toNames(awaitedMembers) }
      : { text: unsatisfiableReason ? `${count}, and no other member may approve it.` : count },
  ];
}
