import { createApiError } from "@holdpoint/contract/core/ApiError";
import type { CommitMetadata } from "../../core/commit.ts";
import { hashCanonicalJson } from "../../core/digest.ts";
import { acceptCommand, canApplyEvent } from "../../core/entity.ts";
import { claimCheckpoint } from "../checkpoint/agentCommands.ts";
import type {
  CheckpointEvent,
  CheckpointRequirement,
  CheckpointResolution,
} from "../checkpoint/checkpointEvents.ts";
import {
  canResolveAs,
  type CheckpointContext,
  findVote,
  isAwaitingDecision,
  type Vote,
} from "../checkpoint/checkpointMachine.ts";
import { createCheckpointCommand } from "../checkpoint/createCheckpointCommand.ts";
import type { ResolutionRoute } from "../checkpoint/gates.ts";
import {
  type DecisionBinding,
  createVetoError,
  findBindingError,
  resolveCheckpoint,
  type ResolveReply,
} from "../checkpoint/resolveCheckpoint.ts";
import { combineRequirements, isApproval, listRequirements } from "./checkpointRequirements.ts";
import type { QuorumTally } from "./QuorumTally.ts";

/** Counts the votes of `context` against the account's current members and groups. */
export type TallyFactory = (context: CheckpointContext) => QuorumTally;

/** Rules with equal requirements are equivalent, whatever their ids. */
const hashRequirement = ({ ruleId, ...requirement }: CheckpointRequirement) =>
  hashCanonicalJson([ruleId === undefined, requirement]);

export const listDistinctRequirements = (requirements: readonly CheckpointRequirement[]) => [
  ...new Map(requirements.map((entry) => [hashRequirement(entry), entry])).values(),
];

/** Selects the `requirements` that the checkpoint does not have yet. */
export function selectNewRequirements(
  context: CheckpointContext,
  requirements: readonly CheckpointRequirement[],
) {
  const knownHashes = new Set(listRequirements(context).map(hashRequirement));
  return requirements.filter((requirement) => !knownHashes.has(hashRequirement(requirement)));
}

const listRequirementEvents = (
  id: string,
  requirements: readonly CheckpointRequirement[],
): CheckpointEvent[] =>
  requirements.length > 0 ? [{ type: "checkpoint.requirements_added", id, requirements }] : [];

/** Adds `requirements` to the checkpoint `id` if it is pending. Idempotent. */
export const addRequirements = (id: string, requirements: readonly CheckpointRequirement[]) =>
  createCheckpointCommand(id, ({ state: { value, context } }) =>
    acceptCommand(
      undefined,
      ...listRequirementEvents(
        id,
        value === "pending" ? selectNewRequirements(context, requirements) : [],
      ),
    ),
  );

const isUnaltered = ({ updatedInput, answer }: CheckpointResolution) => !updatedInput && !answer;

/** After `env_failed` only the earlier decision is accepted, but each voter has their own reason. */
const alignWithEarlierDecision = (
  { reopenReason, decision }: CheckpointContext,
  resolution: CheckpointResolution,
) =>
  reopenReason === "env_failed" &&
  decision?.verdict === resolution.verdict &&
  isUnaltered(decision) &&
  isUnaltered(resolution)
    ? { ...resolution, hash: decision.hash }
    : resolution;

const createEditError = (message: string) => createApiError("edit_not_allowed", message);

export interface DecisionSubmission {
  readonly route: ResolutionRoute;
  readonly binding: DecisionBinding;
  readonly resolution: CheckpointResolution;
  /** Whether a `wake` message accompanies the resolution. */
  readonly hasMessage?: boolean;
  /** The passkey whose assertion the server has verified for this submission. */
  readonly passkeyId?: string;
}

/** Returns why the member `memberId` cannot approve with `submission`, if they cannot. */
function findVoteError(
  tally: QuorumTally,
  memberId: string,
  { resolution, hasMessage, passkeyId }: DecisionSubmission,
) {
  const refusal = tally.findVoteRefusal(memberId);
  if (refusal && refusal.code !== "already_voted")
    return createApiError("not_eligible", refusal.message, { code: refusal.code });
  if ((hasMessage || !isUnaltered(resolution)) && !tally.isSufficientVoter(memberId))
    return createEditError(
      "This call needs several approvals, so none can carry updatedInput, answer or message.",
    );
  return tally.combined.requirePasskey && passkeyId === undefined && !refusal
    ? createApiError(
        "passkey_required",
        "An approval of this call must be confirmed with a passkey.",
      )
    : undefined;
}

/**
 * Applies a member's decision. An approval of a call that needs votes is recorded as a vote, and
 * decides the call only if it is sufficient alone. Otherwise `evaluateVotes` decides it.
 */
export const submitDecision = (
  id: string,
  submission: DecisionSubmission,
  createTally: TallyFactory,
) =>
  createCheckpointCommand<ResolveReply>(id, (checkpoint, metadata, session) => {
    const { route, binding, passkeyId } = submission;
    const { context } = checkpoint.state;
    const resolveAs = (resolution: CheckpointResolution) =>
      resolveCheckpoint(id, route, binding, resolution)(session, metadata);
    const requirements = listRequirements(context);
    if (requirements.length === 0 || !isApproval(submission.resolution))
      return resolveAs(submission.resolution);

    const { by: voter } = metadata;
    const earlierVote = findVote(context, voter.id);
    if (!isAwaitingDecision(checkpoint, metadata.at)) {
      // A voter's retry is a replay, although the decision has the last voter's reason.
      const { decision } = context;
      const isRetry =
        earlierVote &&
        decision?.approvers &&
        isUnaltered(decision) &&
        isUnaltered(submission.resolution);
      return resolveAs(isRetry ? decision : submission.resolution);
    }

    const bindingError = findBindingError(checkpoint, route, binding);
    if (bindingError) return bindingError;
    const { allowEdits, needsVotes } = combineRequirements(requirements);
    if (submission.resolution.updatedInput && !allowEdits)
      return createEditError("This call cannot be edited. Approve it as it is, or deny it.");
    if (!needsVotes) return resolveAs(submission.resolution);

    const tally = createTally(context);
    const voteError = findVoteError(tally, voter.id, submission);
    if (voteError) return voteError;
    if (earlierVote && tally.votes.includes(earlierVote)) return acceptCommand({ replayed: true });
    const resolution = alignWithEarlierDecision(context, submission.resolution);
    if (!canResolveAs(context, resolution)) return resolveAs(resolution);
    if (resolution.veto !== undefined) return createVetoError(resolution.veto);

    const events: CheckpointEvent[] = [
      ...listDiscardEvents(id, tally.ineligibleVotes),
      { type: "checkpoint.voted", id, resolution, passkeyId },
    ];
    if (!tally.isSufficientVoter(voter.id)) return acceptCommand({ replayed: false }, ...events);
    const approval = { ...resolution, approvers: [...tally.votes.map(({ by }) => by), voter] };
    events.push({ type: "checkpoint.decided", id, resolution: approval });
    return acceptCommand({ replayed: false, decision: { ...approval, ...metadata } }, ...events);
  });

const listDiscardEvents = (id: string, votes: readonly Vote[]) =>
  votes.map(({ by }): CheckpointEvent => ({ type: "checkpoint.vote_discarded", id, voter: by }));

const isSameVote = (a: CommitMetadata, b: CommitMetadata) => a.by.id === b.by.id && a.at === b.at;

/**
 * Discards the ineligible votes among `confirmedVotes`, and approves the call if the others meet
 * its requirements.
 *
 * Members are in another aggregate, so no commit orders a vote against a removal. The caller must
 * therefore read `confirmedVotes`, then pass the read barrier, then run this command. A removal that
 * was acknowledged before the last of those votes was stored is then visible to `createTally`.
 */
export const evaluateVotes = (
  id: string,
  confirmedVotes: readonly Vote[],
  createTally: TallyFactory,
) =>
  createCheckpointCommand(id, (checkpoint, { at }) => {
    if (!isAwaitingDecision(checkpoint, at)) return acceptCommand(undefined);
    const { context } = checkpoint.state;
    const votes = (context.votes ?? []).filter((vote) =>
      confirmedVotes.some((confirmedVote) => isSameVote(vote, confirmedVote)),
    );
    const tally = createTally({ ...context, votes });
    const events = listDiscardEvents(id, tally.ineligibleVotes);
    const lastVote = tally.votes.at(-1);
    if (lastVote && tally.isSatisfied()) {
      const resolution = { ...lastVote.resolution, approvers: tally.votes.map(({ by }) => by) };
      events.push({ type: "checkpoint.decided", id, resolution, decider: lastVote.by });
    }
    return acceptCommand(undefined, ...events);
  });

/** Whether the approval in `context` meets its requirements, as the account is now. */
function isApprovalValid(context: CheckpointContext, createTally: TallyFactory) {
  const { decision, votes = [] } = context;
  const { allowEdits, needsVotes } = combineRequirements(listRequirements(context));
  if (!decision || (decision.updatedInput && !allowEdits)) return false;
  if (!needsVotes) return true;
  // An approval that preceded the requirements counts as its decider's vote.
  const implicitVote: Vote = { resolution: decision, at: decision.at, by: decision.by };
  return createTally({
    ...context,
    votes: decision.approvers ? votes : [implicitVote],
  }).isSatisfied();
}

/**
 * Like `claimCheckpoint`, but first checks an unclaimed approval against the checkpoint's
 * requirements and `currentRequirements`. If it fails them, the call becomes pending again.
 */
export const claimWithRequirements = (
  id: string,
  claimId: string,
  currentRequirements: readonly CheckpointRequirement[],
  createTally: TallyFactory,
) =>
  createCheckpointCommand(id, (checkpoint, metadata, session) => {
    const claim = () => claimCheckpoint(id, claimId)(session, metadata);
    const { context } = checkpoint.state;
    if (listRequirements(context).length + currentRequirements.length === 0) return claim();
    const invalidatedEvent: CheckpointEvent = { type: "checkpoint.approval_invalidated", id };
    const newRequirements = selectNewRequirements(context, currentRequirements);
    const addedRequirements = [...(context.addedRequirements ?? []), ...newRequirements];
    return canApplyEvent(checkpoint, invalidatedEvent, metadata) &&
      !isApprovalValid({ ...context, addedRequirements }, createTally)
      ? acceptCommand(false, invalidatedEvent, ...listRequirementEvents(id, newRequirements))
      : claim();
  });
