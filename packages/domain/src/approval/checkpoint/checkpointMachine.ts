import type {
  ExpiryReason,
  ReopenReason,
} from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { SecretReveal } from "@holdpoint/contract/approval/SecretReveal";
import { and, assign, not, setup, stateIn } from "xstate";
import type { CommitMetadata, WithMetadata } from "../../core/commit.ts";
import { DAY_MS, HOUR_MS } from "../../core/durations.ts";
import { type Entity, SETTLED } from "../../core/entity.ts";
import { getDeadline, hasRequiredVotes, isApproval } from "../quorum/checkpointRequirements.ts";
import type {
  CheckpointRequest,
  CheckpointRequirement,
  CheckpointEvent,
  CheckpointOpened,
  CheckpointOutcome,
  QueuedSteer,
  CheckpointResolution,
} from "./checkpointEvents.ts";
import { isQuestionRequest, isToolGate } from "./gates.ts";

export const MAX_STEERS = 3;
export const MAX_STEER_BYTES = 48_000;
export const MAX_REVEALS = 200;

export const MAX_CHECKPOINT_AGE_MS = 30 * DAY_MS;

const TIMEOUT_DENIAL: CheckpointResolution = {
  verdict: "deny",
  hash: "timeout",
  reason: "Nobody answered before the deadline.",
};

export interface Vote extends CommitMetadata {
  readonly resolution: CheckpointResolution;
  readonly passkeyId?: string;
}

export interface CheckpointContext {
  readonly ask: CheckpointRequest;
  readonly createdAt: number;
  readonly rev: number;
  readonly steers: readonly QueuedSteer[];
  /** The requirements of the rules that were created while the call waited. None is ever removed. */
  readonly addedRequirements?: readonly CheckpointRequirement[];
  /** The votes since the checkpoint last became pending, oldest first. At most one per member. */
  readonly votes?: readonly Vote[];
  /** The escalation steps whose `afterMinutes` is at most this value have taken effect. */
  readonly escalatedMinutes?: number;
  readonly reveals?: readonly SecretReveal[];
  /**
   * The latest accepted decision. It survives a reopen, because `env_failed` permits only the same
   * decision.
   */
  readonly decision?: CheckpointResolution & CommitMetadata;
  readonly reopenReason?: ReopenReason;
  /** The result of `getCheckpointActivityAt` at the last reopen, because the next decision may have an earlier time. */
  readonly activityAtReopen?: number;
  readonly expiryReason?: ExpiryReason;
  readonly claimId?: string;
  readonly outcome?: CheckpointOutcome;
  /** The time at which the checkpoint expired or its outcome was recorded. */
  readonly endedAt?: number;
  readonly isStateReleased?: true;
}

/**
 * Returns the time at which a pending checkpoint expires with the reason `backstop`. It is strictly
 * after the request's deadline, so that it never pre-empts a timeout denial.
 */
export const getHardExpiry = ({ createdAt, ask: request }: CheckpointContext) =>
  Math.max(createdAt + MAX_CHECKPOINT_AGE_MS, (request.deadline ?? 0) + HOUR_MS);

export const getEffectiveDeadline = (context: CheckpointContext) =>
  getDeadline(context) ?? getHardExpiry(context);

/**
 * Returns the time of the call. A local denial may arrive long after it, but a machine's clock
 * cannot move it into the future.
 */
export const getAskedAt = ({ createdAt, ask: request }: CheckpointContext) =>
  Math.min(createdAt, request.localDenial?.deniedAt ?? createdAt);

/** Returns the latest time of the creation and of any decision. It never decreases, even if the clock does. */
export const getCheckpointActivityAt = ({
  createdAt,
  decision,
  activityAtReopen = 0,
}: CheckpointContext) => Math.max(createdAt, decision?.at ?? 0, activityAtReopen);

/** Returns the JSON size of `steers` as the agent receives them, without redaction. */
const measureSteerBytes = (steers: readonly QueuedSteer[]) =>
  steers.reduce(
    (totalBytes, { exact }) => totalBytes + (exact?.extraBytes ?? 0),
    Buffer.byteLength(JSON.stringify(steers, ["seq", "text", "inputId"])),
  );

export const canResolveAs = (context: CheckpointContext, { hash }: CheckpointResolution) =>
  context.reopenReason !== "env_failed" || context.decision?.hash === hash;

const createResolvedContext = (
  context: CheckpointContext,
  resolution: CheckpointResolution,
  { at, by }: CommitMetadata,
) => ({
  decision: { ...resolution, at, by },
  rev: context.rev + 1,
  reopenReason: undefined,
});

const createReopenedContext = (context: CheckpointContext, reopenReason?: ReopenReason) => ({
  rev: context.rev + 1,
  reopenReason,
  activityAtReopen: getCheckpointActivityAt(context),
  claimId: undefined,
  ...(context.votes && { votes: [] }),
});

export const findVote = ({ votes }: CheckpointContext, memberId: string) =>
  votes?.find(({ by }) => by.id === memberId);

export const checkpointMachine = setup({
  types: {} as {
    context: CheckpointContext;
    input: WithMetadata<CheckpointOpened>;
    events: WithMetadata<CheckpointEvent>;
  },
  guards: {
    isBeforeDeadline: ({ context, event }) => event.at < getEffectiveDeadline(context),
    isResolutionPermitted: ({ context, event }) =>
      "resolution" in event && canResolveAs(context, event.resolution),
    hasRequiredVotes: ({ context, event }) =>
      "resolution" in event && hasRequiredVotes(context, event.resolution),
    isNewVote: ({ context, event }) =>
      "resolution" in event &&
      isApproval(event.resolution) &&
      event.by.type === "member" &&
      !findVote(context, event.by.id),
    isVoter: ({ context, event }) =>
      "voter" in event && findVote(context, event.voter.id) !== undefined,
    isNewEscalation: ({ context, event }) =>
      "afterMinutes" in event && event.afterMinutes > (context.escalatedMinutes ?? 0),
    isUnclaimedApproval: ({ context: { claimId, decision } }) =>
      claimId === undefined && decision !== undefined && isApproval(decision),
    // The agent would interpret a denial of a question as an answer.
    shouldDenyOnTimeout: ({ context }) =>
      isToolGate(context.ask.gateKind) &&
      !isQuestionRequest(context.ask) &&
      canResolveAs(context, TIMEOUT_DENIAL),
    hasSteerCapacity: ({ context: { steers }, event }) =>
      "steer" in event &&
      steers.length < MAX_STEERS &&
      measureSteerBytes([...steers, event.steer]) <= MAX_STEER_BYTES,
    isRevealPermitted: ({ context: { reveals = [] }, event }) =>
      event.by.type === "member" && reveals.length < MAX_REVEALS,
    isStateRetained: ({ context }) => !context.isStateReleased,
  },
  actions: { recordEndTime: assign({ endedAt: ({ event }) => event.at }) },
}).createMachine({
  id: "checkpoint",
  context: ({ input }) => ({ ask: input.ask, createdAt: input.at, rev: 0, steers: [] }),
  initial: "pending",
  on: {
    "checkpoint.state_released": {
      guard: and([not(stateIn("pending")), "isStateRetained"]),
      actions: assign({ isStateReleased: true }),
    },
  },
  states: {
    pending: {
      on: {
        "checkpoint.decided": {
          guard: and(["isBeforeDeadline", "isResolutionPermitted", "hasRequiredVotes"]),
          target: "resolved",
          actions: assign(({ context, event }) =>
            createResolvedContext(context, event.resolution, {
              at: event.at,
              by: event.decider ?? event.by,
            }),
          ),
        },
        "checkpoint.voted": {
          guard: and(["isBeforeDeadline", "isResolutionPermitted", "isNewVote"]),
          actions: assign({
            votes: ({ context: { votes = [] }, event: { resolution, passkeyId, at, by } }) => [
              ...votes,
              { resolution, passkeyId, at, by },
            ],
          }),
        },
        "checkpoint.vote_discarded": {
          guard: "isVoter",
          actions: assign({
            votes: ({ context, event }) =>
              context.votes?.filter(({ by }) => by.id !== event.voter.id),
          }),
        },
        "checkpoint.requirements_added": {
          actions: assign({
            addedRequirements: ({ context: { addedRequirements = [] }, event }) => [
              ...addedRequirements,
              ...event.requirements,
            ],
          }),
        },
        "checkpoint.escalated": {
          guard: and(["isBeforeDeadline", "isNewEscalation"]),
          actions: assign({ escalatedMinutes: ({ event }) => event.afterMinutes }),
        },
        "checkpoint.timed_out": [
          {
            guard: "shouldDenyOnTimeout",
            target: "resolved",
            actions: assign(({ context, event }) =>
              createResolvedContext(context, TIMEOUT_DENIAL, event),
            ),
          },
          { target: "expired", actions: assign({ expiryReason: "deadline" }) },
        ],
        "checkpoint.expired": {
          target: "expired",
          actions: assign({ expiryReason: ({ event }) => event.reason }),
        },
        "checkpoint.steered": {
          guard: and(["isBeforeDeadline", "hasSteerCapacity"]),
          actions: assign({ steers: ({ context, event }) => [...context.steers, event.steer] }),
        },
        "checkpoint.secret_revealed": {
          guard: and(["isBeforeDeadline", "isRevealPermitted"]),
          actions: assign({
            reveals: ({ context: { reveals = [] }, event: { placeholder, at, by } }) => [
              ...reveals,
              { placeholder, at, by },
            ],
          }),
        },
      },
    },
    resolved: {
      tags: SETTLED,
      on: {
        "checkpoint.claimed": {
          guard: ({ context }) => context.claimId === undefined,
          actions: assign({ claimId: ({ event }) => event.claimId }),
        },
        "checkpoint.outcome_recorded": {
          target: "finished",
          actions: assign({ outcome: ({ event }) => event.outcome }),
        },
        "checkpoint.reopened": {
          guard: "isStateRetained",
          target: "pending",
          actions: assign(({ context, event }) => createReopenedContext(context, event.reason)),
        },
        "checkpoint.approval_invalidated": {
          guard: "isUnclaimedApproval",
          target: "pending",
          actions: assign(({ context }) => createReopenedContext(context)),
        },
      },
    },
    finished: { tags: SETTLED, entry: "recordEndTime" },
    expired: { tags: SETTLED, entry: "recordEndTime" },
  },
});

export type CheckpointEntity = Entity<typeof checkpointMachine>;

export const getCheckpointStatus = ({ state: { value } }: CheckpointEntity) =>
  value === "finished" ? "resolved" : value;

/** Whether the checkpoint is pending and `at` is before its deadline, even if its timer is late. */
export const isAwaitingDecision = ({ state }: CheckpointEntity, at: number) =>
  state.value === "pending" && at < getEffectiveDeadline(state.context);
