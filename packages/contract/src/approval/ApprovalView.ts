import { Schema } from "effect";
import {
  checkpointIdentityFields,
  checkpointStatusFields,
  Steer,
} from "./checkpoint/Checkpoint.ts";
import { RedactedCallContext } from "./checkpoint/CheckpointsApi.ts";
import { createIntegerSchema } from "../core/fields.ts";
import { Quorum } from "./quorum/Quorum.ts";
import { RuleOffer } from "./rule/Rule.ts";
import { SecretReveal } from "./SecretReveal.ts";
import { SessionSummary } from "../session/SessionSummary.ts";
import { createFrameSchema } from "../core/createFrameSchema.ts";

export const RiskDescriptor = Schema.Struct({
  severity: createIntegerSchema(1, 5),
  axes: Schema.Array(Schema.String),
  toolName: Schema.String,
  summary: Schema.String,
  touchedPaths: Schema.Array(Schema.String),
  /** One redacted line that explains `severity`, such as "deletes the branch main". */
  reason: Schema.optionalKey(Schema.String),
  /** Set if the call runs a program or subcommand whose effect is not known. */
  isUnrecognized: Schema.optionalKey(Schema.Literal(true)),
}).annotate({ identifier: "RiskDescriptor" });
export type RiskDescriptor = typeof RiskDescriptor.Type;

const pendingApprovalFields = {
  ...checkpointIdentityFields,
  scope: Schema.String,
  toolName: Schema.NullOr(Schema.String),
  toolCallId: Schema.NullOr(Schema.String),
  taskId: Schema.NullOr(Schema.String),
  sourceTaskId: Schema.optionalKey(Schema.String),
  turnId: Schema.optionalKey(Schema.String),
  input: Schema.Unknown,
  /** Set if `input` is a preview. `GET /v1/approvals/:id` returns the full input. */
  inputTruncated: Schema.optionalKey(Schema.Literal(true)),
  createdAt: Schema.Number,
  deadline: Schema.NullOr(Schema.Number),
  riskDescriptor: Schema.NullOr(RiskDescriptor),
  ruleOffers: Schema.optionalKey(Schema.Array(RuleOffer)),
  /** Why policy requires this approval. No allow rule can approve such a call. */
  askReason: Schema.optionalKey(Schema.String),
  /** Set if a rule or the request gave the call a requirement. */
  quorum: Schema.optionalKey(Quorum),
  hasBidiControls: Schema.optionalKey(Schema.Literal(true)),
  contentKind: Schema.optionalKey(Schema.Literal("content_ask")),
  reopenReason: checkpointStatusFields.reopenReason,
  context: Schema.optionalKey(RedactedCallContext),
  reveals: Schema.optionalKey(Schema.Array(SecretReveal)),
  session: SessionSummary,
  steers: Schema.Array(
    Schema.Struct({
      ...Steer.fields,
      state: Schema.Literals(["queued", "sent", "not_delivered"]),
    }),
  ),
};

export const PendingApproval = Schema.Struct(pendingApprovalFields).annotate({
  identifier: "PendingApproval",
});
export type PendingApproval = typeof PendingApproval.Type;

/**
 * The execution status of a decided call. `unknown` means that neither a claim nor an outcome is
 * recorded; `unconfirmed` means a claim without an outcome.
 */
export const ExecutionStatus = Schema.Literals([
  "unknown",
  "unconfirmed",
  "executed",
  "failed",
  "denied",
]);
export type ExecutionStatus = typeof ExecutionStatus.Type;

export const ApprovalView = Schema.Struct({
  ...pendingApprovalFields,
  ...checkpointStatusFields,
  execution: Schema.optionalKey(ExecutionStatus),
  /** Set if the machine enforced a deny rule itself. */
  deniedLocally: Schema.optionalKey(Schema.Literal(true)),
}).annotate({ identifier: "Approval" });
export type ApprovalView = typeof ApprovalView.Type;

/**
 * A server-sent event of the approval queue. `reset` clears the client's copy of the queue, and
 * `pending` frames refill it. `synced` marks the copy as current, carries the `id` to resume from,
 * and repeats as a heartbeat.
 */
export const QueueFrame = Schema.Union([
  createFrameSchema("reset", Schema.Struct({})),
  createFrameSchema("pending", PendingApproval),
  createFrameSchema(
    "settled",
    Schema.Struct({ checkpointId: Schema.String, status: checkpointStatusFields.status }),
  ),
  createFrameSchema("synced", Schema.Struct({})),
]);
export type QueueFrame = typeof QueueFrame.Type;
