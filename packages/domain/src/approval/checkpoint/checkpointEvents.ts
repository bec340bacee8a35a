import { Principal } from "@holdpoint/contract/core/access";
import { RiskDescriptor } from "@holdpoint/contract/approval/ApprovalView";
import {
  ExecutionOutcome,
  ExpiryReason,
  GateKind,
  ReopenReason,
  Steer,
  Verdict,
} from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import { CallContext, LocalDenial } from "@holdpoint/contract/approval/checkpoint/CheckpointsApi";
import { requirementFields } from "@holdpoint/contract/approval/quorum/Requirement";
import { Schema } from "effect";
import type { InferEvent } from "../../core/eventDefinitions.ts";
import { BlobRef, ExactText, StoredPayload } from "../../core/payload.ts";

/** A copy of the requirement of the ask rule `ruleId`. Without `ruleId`, the machine requested it. */
export const CheckpointRequirement = Schema.Struct({
  ruleId: Schema.optional(Schema.String),
  ...requirementFields,
});
export type CheckpointRequirement = typeof CheckpointRequirement.Type;

/** The agent's immutable request, stored in the field `ask`. */
export const CheckpointRequest = Schema.Struct({
  gateKind: GateKind,
  /** Hash of the whole request, which distinguishes a retry from a reused token. */
  requestHash: Schema.String,
  toolName: Schema.optional(Schema.String),
  toolCallId: Schema.optional(Schema.String),
  boundInputHash: Schema.optional(Schema.String),
  input: Schema.optional(StoredPayload),
  taskId: Schema.optional(Schema.String),
  sourceTaskId: Schema.optional(Schema.String),
  turnId: Schema.optional(Schema.String),
  deadline: Schema.optional(Schema.Number),
  resumeState: Schema.optional(BlobRef),
  context: Schema.optional(CallContext),
  /** The unredacted `context`, stored only if redaction changed one of its paths. */
  exactContext: Schema.optional(BlobRef),
  askReason: Schema.optional(Schema.String),
  /** The rule that requires a member's decision, if any. */
  askRuleId: Schema.optional(Schema.String),
  /** All must be met. `listRequirements` also lists those added later. */
  requirements: Schema.optional(Schema.Array(CheckpointRequirement)),
  localDenial: Schema.optional(LocalDenial),
  risk: Schema.optional(RiskDescriptor),
  hasBidiControls: Schema.optional(Schema.Literal(true)),
});
export type CheckpointRequest = typeof CheckpointRequest.Type;

export const CheckpointResolution = Schema.Struct({
  verdict: Verdict,
  /** Equal for two resolutions only if their verdict, input, answer and reason are all equal. */
  hash: Schema.String,
  updatedInput: Schema.optional(StoredPayload),
  answer: Schema.optional(StoredPayload),
  reason: Schema.optional(Schema.String),
  exactReason: Schema.optional(ExactText),
  /** The reason for which policy overrode this approval. The agent receives `deny`. */
  veto: Schema.optional(Schema.String),
  /** The rules that together approved the call, if there are several. The first is the decider. */
  ruleIds: Schema.optional(Schema.Array(Schema.String)),
  /** The members whose votes approved the call, oldest first. */
  approvers: Schema.optional(Schema.Array(Principal)),
});
export type CheckpointResolution = typeof CheckpointResolution.Type;

export const QueuedSteer = Schema.Struct({ ...Steer.fields, exact: Schema.optional(ExactText) });
export type QueuedSteer = typeof QueuedSteer.Type;
export const CheckpointOutcome = Schema.Struct({
  ...ExecutionOutcome.fields,
  exact: Schema.optional(ExactText),
});
export type CheckpointOutcome = typeof CheckpointOutcome.Type;

export const checkpointEvents = {
  "checkpoint.opened": { ask: CheckpointRequest },
  "checkpoint.decided": {
    resolution: CheckpointResolution,
    /** The rule that decided, or the last voter. It replaces the commit's principal in the decision. */
    decider: Schema.optional(Principal),
  },
  /** An approval by the commit's principal, who is a member. */
  "checkpoint.voted": {
    resolution: CheckpointResolution,
    /** The passkey whose assertion the server verified for this vote. */
    passkeyId: Schema.optional(Schema.String),
  },
  /** `voter` is no longer eligible. */
  "checkpoint.vote_discarded": { voter: Principal },
  "checkpoint.requirements_added": { requirements: Schema.Array(CheckpointRequirement) },
  /** The unclaimed approval no longer meets the requirements, so the call is pending again. */
  "checkpoint.approval_invalidated": {},
  /** The escalation steps up to `afterMinutes` take effect. `groups` are those that they add. */
  "checkpoint.escalated": { afterMinutes: Schema.Number, groups: Schema.Array(Schema.String) },
  "checkpoint.timed_out": {},
  "checkpoint.expired": { reason: ExpiryReason },
  "checkpoint.steered": { steer: QueuedSteer },
  "checkpoint.secret_revealed": { placeholder: Schema.String },
  "checkpoint.claimed": { claimId: Schema.String },
  "checkpoint.outcome_recorded": { outcome: CheckpointOutcome },
  "checkpoint.reopened": { reason: ReopenReason },
  "checkpoint.state_released": {},
};
export type CheckpointOpened = InferEvent<typeof checkpointEvents, "checkpoint.opened">;
export type CheckpointEvent = Exclude<InferEvent<typeof checkpointEvents>, CheckpointOpened>;
