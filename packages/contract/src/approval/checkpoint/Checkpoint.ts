import { Schema } from "effect";
import { Principal } from "../../core/access.ts";
import { QuorumProgress } from "../quorum/Quorum.ts";

export const GateKind = Schema.Literals([
  "human",
  "irreversible_ask",
  "plan_review",
  "resource_limit",
  "task_done",
]);
export type GateKind = typeof GateKind.Type;

export const CheckpointStatus = Schema.Literals(["pending", "resolved", "expired"]);
export type CheckpointStatus = typeof CheckpointStatus.Type;

export const Verdict = Schema.Literals(["approve", "deny", "reject", "edit", "resume", "wake"]);
export type Verdict = typeof Verdict.Type;

export const ReopenReason = Schema.Literals(["env_failed", "tool_unavailable"]);
export type ReopenReason = typeof ReopenReason.Type;

export const AgentExpiryReason = Schema.Literals(["withdrawn", "answered_locally", "agent_gone"]);

export const ExpiryReason = Schema.Literals([
  ...AgentExpiryReason.literals,
  "deadline",
  "backstop",
  "superseded",
  "turn_stopped",
  "restored",
  "machine_revoked",
  "member_removed",
]);
export type ExpiryReason = typeof ExpiryReason.Type;

/** `detail` has no length limit in a response, because redaction can lengthen it. */
export const ExecutionOutcome = Schema.Struct({
  disposition: Schema.Literals(["executed", "failed", "denied"]),
  detail: Schema.optionalKey(Schema.String),
}).annotate({ identifier: "ExecutionOutcome" });
export type ExecutionOutcome = typeof ExecutionOutcome.Type;

export const Decision = Schema.Struct({
  decision: Verdict,
  updatedInput: Schema.optionalKey(Schema.Unknown),
  answer: Schema.optionalKey(Schema.Unknown),
  reason: Schema.optionalKey(Schema.String),
  decidedBy: Schema.String,
  decidedAt: Schema.Number,
  decider: Principal,
  /** The members whose votes approved the call, oldest first. The last one is `decider`. */
  approvers: Schema.optionalKey(Schema.Array(Principal)),
  /**
   * Why policy overrode this edited approval. If set, members receive the decision `approve` and
   * the agent receives `deny`. Only stored decisions have it: a new edit fails with `edit_vetoed`.
   */
  veto: Schema.optionalKey(Schema.String),
}).annotate({ identifier: "Decision" });
export type Decision = typeof Decision.Type;

export const PlanMode = Schema.Literals(["default", "acceptEdits", "auto"]);
export type PlanMode = typeof PlanMode.Type;

/**
 * The `answer` of a `plan_review` decision that selects the permission mode in which the plan is
 * executed. A session supports it if it has the capability `plan_modes`.
 */
export const PlanAnswer = Schema.Struct({ nextMode: PlanMode });
export type PlanAnswer = typeof PlanAnswer.Type;

export const Steer = Schema.Struct({
  seq: Schema.Number,
  text: Schema.String,
  inputId: Schema.String,
});
export type Steer = typeof Steer.Type;

/** The status fields shared by the agent's view and the members' view of a checkpoint. */
export const checkpointStatusFields = {
  status: CheckpointStatus,
  decision: Schema.optionalKey(Decision),
  /** The decision from before the checkpoint was reopened. An agent must not act on it. */
  previousDecision: Schema.optionalKey(Decision),
  reopenReason: Schema.optionalKey(ReopenReason),
  expiryReason: Schema.optionalKey(ExpiryReason),
  executionOutcome: Schema.optionalKey(ExecutionOutcome),
};

export const checkpointIdentityFields = {
  checkpointId: Schema.String,
  sessionId: Schema.String,
  gateKind: GateKind,
  rev: Schema.Number,
  boundCallId: Schema.optionalKey(Schema.String),
  boundInputHash: Schema.optionalKey(Schema.String),
};

export const Checkpoint = Schema.Struct({
  ...checkpointIdentityFields,
  ...checkpointStatusFields,
  steers: Schema.Array(Steer),
  state: Schema.optionalKey(Schema.Unknown),
  /** Set if a rule or the request gave the checkpoint a requirement. */
  quorum: Schema.optionalKey(QuorumProgress),
}).annotate({ identifier: "Checkpoint" });
export type Checkpoint = typeof Checkpoint.Type;
