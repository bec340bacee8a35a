import type { StateReader } from "@holdpoint/actors/StateReader";
import type { Quorum, QuorumProgress } from "@holdpoint/contract/approval/quorum/Quorum";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { hasRequirements } from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import { listEscalations } from "@holdpoint/domain/approval/quorum/escalation";
import type { QuorumTally } from "@holdpoint/domain/approval/quorum/QuorumTally";
import { Array } from "effect";
import { isDeepStrictEqual } from "node:util";
import { getAccountAggregate } from "../../account/callerAccount.ts";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { createTallyFactory } from "./createTallyFactory.ts";

const createTally = (reader: StateReader, checkpoint: CheckpointEntity) =>
  createTallyFactory(reader, checkpoint)(checkpoint.state.context);

/** A call that is no longer pending keeps its votes, whatever happens to the voters. */
function toProgress({ state: { value, context } }: CheckpointEntity, tally: QuorumTally) {
  const isPending = value === "pending";
  const votes = isPending ? tally.votes : (context.votes ?? []);
  const isApproved = !isPending && value !== "expired" && context.decision?.approvers !== undefined;
  const conditions = tally.conditions.map((condition) => {
    const { group, requiredApprovalCount } = condition;
    const approvalCount = Math.max(
      tally.countVotes(condition),
      isApproved ? requiredApprovalCount : 0,
    );
    return { ...(group !== undefined && { group }), requiredApprovalCount, approvalCount };
  });
  const escalations = listEscalations(context).map(({ group, at }) => ({ group, at }));
  return omitUndefined<QuorumProgress>({
    ...tally.combined,
    approvalCount: votes.length,
    conditions: Array.dedupeWith(conditions, isDeepStrictEqual),
    votes: votes.map(({ by, at, resolution: { reason } }) => ({
      memberId: by.id,
      name: by.name,
      at,
      ...(reason && { reason }),
    })),
    escalations: escalations.length > 0 ? escalations : undefined,
    unsatisfiableReason:
      isPending && tally.combined.needsVotes ? tally.findUnsatisfiableReason() : undefined,
  });
}

/** Returns the agent's view of the requirements of `checkpoint`, if it has any. */
export const findQuorumProgress = (reader: StateReader, checkpoint: CheckpointEntity) =>
  hasRequirements(checkpoint.state.context)
    ? toProgress(checkpoint, createTally(reader, checkpoint))
    : undefined;

/** Returns the view for the member `memberId`. Without a member, `canVote` is false. */
export function getQuorumView(
  reader: StateReader,
  checkpoint: CheckpointEntity,
  memberId: string | undefined,
  isSessionHidden: boolean,
) {
  const tally = createTally(reader, checkpoint);
  const account = getAccountAggregate(reader, checkpoint.account);
  const isPending = checkpoint.state.value === "pending";
  const hasVoter = isPending && memberId !== undefined;
  const voteRefusal = hasVoter ? tally.findVoteRefusal(memberId) : undefined;
  return omitUndefined<Quorum>({
    ...toProgress(checkpoint, tally),
    allowEdits: tally.combined.allowEdits && !isSessionHidden,
    awaitedMembers: (isPending && tally.combined.needsVotes ? tally.listAwaitedIds() : []).map(
      (id) => ({
        memberId: id,
        name: account.get(MemberKind, id)?.state.context.name ?? "",
      }),
    ),
    canVote: hasVoter && !voteRefusal,
    voteRefusal,
    isSessionHidden: isSessionHidden || undefined,
  });
}
