import type { VoteRefusal } from "@holdpoint/contract/approval/quorum/Quorum";
import { findGroup } from "../../account/group/groupMachine.ts";
import { MachineKind } from "../../account/machine/machineMachine.ts";
import { isApprover, MemberKind } from "../../account/member/memberMachine.ts";
import { PasskeyKind } from "../../account/passkey/passkeyMachine.ts";
import type { Aggregate } from "../../core/entity.ts";
import type { CheckpointRequirement } from "../checkpoint/checkpointEvents.ts";
import type { CheckpointContext, Vote } from "../checkpoint/checkpointMachine.ts";
import { canAuthorAccessMachine } from "../rule/ruleScopes.ts";
import {
  combineRequirements,
  listActiveGroupNames,
  listRequirements,
} from "./checkpointRequirements.ts";

/** `requiredApprovalCount` distinct members of `eligibleIds` must approve. */
interface Condition {
  readonly group?: string;
  readonly requiredApprovalCount: number;
  readonly eligibleIds: ReadonlySet<string>;
}

export const isInGroups = (account: Aggregate, names: readonly string[], memberId: string) =>
  names.some((name) => findGroup(account, name)?.state.context.memberIds.includes(memberId));

const isActivePasskey = (account: Aggregate, passkeyId?: string) =>
  passkeyId !== undefined && account.get(PasskeyKind, passkeyId)?.state.value === "active";

/**
 * Counts a checkpoint's votes against the members and groups of `account` at the time of
 * construction. `machineId` is the machine of the checkpoint's session.
 */
export class QuorumTally {
  readonly combined: ReturnType<typeof combineRequirements>;
  readonly conditions: readonly Condition[];
  /** The votes that count toward at least one condition, oldest first. */
  readonly votes: readonly Vote[];
  readonly ineligibleVotes: readonly Vote[];
  readonly #approverIds: readonly string[];
  /** The machine's own member, if the requirements exclude them. */
  readonly #excludedId: string | undefined;

  constructor(account: Aggregate, machineId: string, context: CheckpointContext) {
    const requirements = listRequirements(context);
    this.combined = combineRequirements(requirements);
    this.#approverIds = account
      .listUnsettled(MemberKind)
      .filter(isApprover)
      .map(({ id }) => id);
    this.#excludedId = this.combined.allowSelfApproval
      ? undefined
      : account.get(MachineKind, machineId)?.state.context.ownerId;

    const listGroups = (requirement: CheckpointRequirement) =>
      listActiveGroupNames(requirement, context.escalatedMinutes);
    // A group that only the machine named is excluded, or the machine could widen a rule's voters.
    const ruleGroups = requirements.filter(({ ruleId }) => ruleId).flatMap(listGroups);
    const isEligible = (requirement: CheckpointRequirement, memberId: string) =>
      requirement.group === undefined
        ? canAuthorAccessMachine(account, memberId, machineId) ||
          isInGroups(account, ruleGroups, memberId)
        : isInGroups(account, listGroups(requirement), memberId);

    // A requirement without a group or a count adds nothing to one that has either.
    const countedRequirements = requirements.filter(
      ({ group, requiredApprovalCount }) => group !== undefined || requiredApprovalCount,
    );
    this.conditions = (countedRequirements.length > 0 ? countedRequirements : [{}]).map(
      (requirement: CheckpointRequirement) => ({
        group: requirement.group,
        requiredApprovalCount: requirement.requiredApprovalCount ?? 1,
        eligibleIds: new Set(
          this.#approverIds.filter((id) => id !== this.#excludedId && isEligible(requirement, id)),
        ),
      }),
    );
    this.votes = (context.votes ?? []).filter(
      ({ by, passkeyId }) =>
        this.conditions.some(({ eligibleIds }) => eligibleIds.has(by.id)) &&
        (!this.combined.requirePasskey || isActivePasskey(account, passkeyId)),
    );
    this.ineligibleVotes = (context.votes ?? []).filter((vote) => !this.votes.includes(vote));
  }

  countVotes({ eligibleIds }: Condition) {
    return this.votes.filter(({ by }) => eligibleIds.has(by.id)).length;
  }

  isSatisfied() {
    return this.#listUnmetConditions().length === 0;
  }

  /** Whether the vote of `memberId` meets every condition without any other vote. */
  isSufficientVoter(memberId: string) {
    return this.conditions.every(
      ({ requiredApprovalCount, eligibleIds }) =>
        requiredApprovalCount === 1 && eligibleIds.has(memberId),
    );
  }

  /** Lists the members whose vote would count toward a condition that is not yet met. */
  listAwaitedIds() {
    const eligibleIds = this.#listUnmetConditions().flatMap((condition) => [
      ...condition.eligibleIds,
    ]);
    return [...new Set(eligibleIds)].filter((id) => !this.#hasVoted(id));
  }

  findVoteRefusal(memberId: string): VoteRefusal | undefined {
    if (!this.#approverIds.includes(memberId))
      return { code: "not_approver", message: "Only an approver or an owner can approve a call." };
    if (this.#hasVoted(memberId))
      return { code: "already_voted", message: "You have already approved this call." };
    if (memberId === this.#excludedId)
      return {
        code: "self_approval",
        message: "You cannot approve this call, because it comes from your own machine.",
      };
    if (this.conditions.some(({ eligibleIds }) => eligibleIds.has(memberId))) return undefined;
    const names = new Set(this.conditions.map(describeVoters));
    return {
      code: "not_in_group",
      message: `Only ${[...names].join(" or ")} can approve this call.`,
    };
  }

  findUnsatisfiableReason() {
    const condition = this.conditions.find(
      ({ eligibleIds, requiredApprovalCount }) => eligibleIds.size < requiredApprovalCount,
    );
    return (
      condition &&
      `This call needs ${condition.requiredApprovalCount} of ${describeVoters(condition)}, and ${condition.eligibleIds.size} may approve it.`
    );
  }

  #hasVoted(memberId: string) {
    return this.votes.some(({ by }) => by.id === memberId);
  }

  #listUnmetConditions() {
    return this.conditions.filter(
      (condition) => this.countVotes(condition) < condition.requiredApprovalCount,
    );
  }
}

const describeVoters = ({ group }: Condition) =>
  group === undefined
    ? "the approvers who can access the session"
    : `the members of the group ${JSON.stringify(group)}`;
