import { formatNames, listProgressLabels } from "@holdpoint/client/presentation/quorumLabels";
import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { Users } from "lucide-react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { Notice } from "../ui/status.tsx";

/** Shows who has approved a pending call, who is awaited, and why the current member cannot vote. */
export function QuorumStatus({ approval: { quorum } }: { approval: PendingApproval }) {
  const { id } = useCurrentMember();
  if (!quorum?.needsVotes) return null;
  const { votes, awaitedMembers, voteRefusal, unsatisfiableReason } = quorum;
  const formatMembers = (members: typeof awaitedMembers) =>
    formatNames([
      ...members.filter(({ memberId }) => memberId === id).map(() => ({ name: "you" })),
      ...members.filter(({ memberId }) => memberId !== id),
    ]);
  const escalatedGroups = [...new Set(quorum.escalations?.map(({ group }) => group))];
  const hasVoted = voteRefusal?.code === "already_voted";
  return (
    <>
      <Notice tone={hasVoted ? "success" : "neutral"} icon={hasVoted ? undefined : Users}>
        {listProgressLabels(quorum).map((label, index) => (
          <p key={index}>
            <strong>{label}</strong>
          </p>
        ))}
        {escalatedGroups.length > 0 && (
          <p>Escalated to {formatNames(escalatedGroups.map((name) => ({ name })))}</p>
        )}
        {votes.length > 0 && <p>Approved by {formatMembers(votes)}</p>}
        {awaitedMembers.length > 0 && <p>Waiting for {formatMembers(awaitedMembers)}</p>}
        {voteRefusal && !hasVoted && <p>{escapeHiddenCharacters(voteRefusal.message)}</p>}
        {quorum.requirePasskey && quorum.canVote && <p>Approving needs your passkey.</p>}
      </Notice>
      {unsatisfiableReason && (
        <Notice tone="warn">{escapeHiddenCharacters(unsatisfiableReason)}</Notice>
      )}
    </>
  );
}
