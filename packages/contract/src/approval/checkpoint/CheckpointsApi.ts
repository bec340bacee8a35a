import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup, HttpApiSchema } from "effect/http-api";
import {
  AllowedRoles,
  AuthMiddleware,
  BodyLimit,
  MACHINE_ROLES,
  ReadsOneSession,
} from "../../core/access.ts";
import {
  FilePath,
  Identifier,
  EpochMillis,
  JsonInput,
  SessionId,
  createTextSchema,
  WaitSeconds,
} from "../../core/fields.ts";
import { MAX_BODY_BYTES, MAX_CONTEXT_LENGTH, MAX_INPUT_BYTES } from "../../core/limits.ts";
import { requestedRequirementFields } from "../quorum/Requirement.ts";
import { MAX_RULES } from "../rule/Rule.ts";
import {
  AgentExpiryReason,
  Checkpoint,
  checkpointIdentityFields,
  CheckpointStatus,
  ExecutionOutcome,
  GateKind,
  PlanMode,
  ReopenReason,
} from "./Checkpoint.ts";

export const MAX_REAL_PATHS = 1000;
const MAX_CONFIRMED_PATHS = 16;
export const MAX_POLICY_REASON_LENGTH = 4096;

const PolicyReason = createTextSchema(1, MAX_POLICY_REASON_LENGTH);

const createCallContextSchema = (path: Schema.String, excerpt: Schema.String) =>
  Schema.Struct({
    cwd: Schema.optionalKey(path),
    /** The root of the working tree in which the session runs. */
    projectRoot: Schema.optionalKey(path),
    /** The directory that `~` expands to on the agent's machine. */
    home: Schema.optionalKey(path),
    /** The call's paths that differ after resolving symbolic links. */
    realPaths: Schema.optionalKey(
      Schema.Array(Schema.Struct({ path, realPath: path })).check(
        Schema.isMaxLength(MAX_REAL_PATHS),
      ),
    ),
    /** The real paths of the call that git ignores, and below which it tracks no file. */
    ignoredPaths: Schema.optionalKey(
      Schema.Array(path).check(Schema.isMaxLength(MAX_CONFIRMED_PATHS)),
    ),
    /** The paths that the call names like a branch, as in `git checkout src`, and that exist. */
    existingPaths: Schema.optionalKey(
      Schema.Array(path).check(Schema.isMaxLength(MAX_CONFIRMED_PATHS)),
    ),
    /** Set if the agent has already refused the call, so an approval tells it to retry. */
    isRetryOffer: Schema.optionalKey(Schema.Literal(true)),
    /** The values of `PlanAnswer.nextMode` that the agent's machine allows. By default, all. */
    nextModes: Schema.optionalKey(
      Schema.Array(PlanMode).check(Schema.isMaxLength(PlanMode.literals.length)),
    ),
    lastPrompt: Schema.optionalKey(excerpt),
    lastMessage: Schema.optionalKey(excerpt),
    /** A hosted task's token usage so far, and its budget. */
    budget: Schema.optionalKey(
      Schema.Struct({ tokens: Schema.Natural, tokenBudget: Schema.optionalKey(Schema.Natural) }),
    ),
  });

/** Context with which a tool call is analyzed, and displayed to help a member decide. */
export const CallContext = createCallContextSchema(
  FilePath,
  createTextSchema(1, MAX_CONTEXT_LENGTH),
);
export type CallContext = typeof CallContext.Type;

/** The context in a response. Its strings have no length limit, because redaction can lengthen them. */
export const RedactedCallContext = createCallContextSchema(Schema.String, Schema.String);

/** A denial that the machine has already enforced. */
export const LocalDenial = Schema.Struct({
  ruleId: Identifier,
  reason: PolicyReason,
  /** The machine's time of the denial. History shows it instead of a later arrival time. */
  deniedAt: Schema.optionalKey(EpochMillis),
});
export type LocalDenial = typeof LocalDenial.Type;

export const OpenCheckpointRequest = Schema.Struct({
  token: Schema.String.check(
    Schema.isPattern(/^[A-Za-z0-9_-]{22,128}$/, {
      message: "Expected 22 to 128 base64url characters",
    }),
  ),
  sessionId: SessionId,
  gateKind: GateKind,
  toolName: Schema.optionalKey(Identifier),
  toolCallId: Schema.optionalKey(Identifier),
  input: Schema.optionalKey(JsonInput),
  taskId: Schema.optionalKey(Identifier),
  sourceTaskId: Schema.optionalKey(Identifier),
  turnId: Schema.optionalKey(Identifier),
  deadline: Schema.optionalKey(EpochMillis),
  state: Schema.optionalKey(JsonInput),
  context: Schema.optionalKey(CallContext),
  /** Why the machine's policy requires this approval. No allow rule can approve the checkpoint. */
  askReason: Schema.optionalKey(PolicyReason),
  /** The rules with a requirement that the machine has matched. The server adds its own matches. */
  requirementRuleIds: Schema.optionalKey(
    Schema.Array(Identifier).check(Schema.isMaxLength(MAX_RULES)),
  ),
  /**
   * Set if `input` was derived from the agent's description of the call. The server then adds an
   * `askReason` that says so.
   */
  isInputInexact: Schema.optionalKey(Schema.Boolean),
  /** Opens the checkpoint already denied by the rule, with the outcome `denied` and no alert. */
  localDenial: Schema.optionalKey(LocalDenial),
  ...requestedRequirementFields,
});
export type OpenCheckpointRequest = typeof OpenCheckpointRequest.Type;

/** Lets an agent match a tool call to its checkpoint token. It omits all token-protected fields. */
const CheckpointCandidate = Schema.Struct({
  ...checkpointIdentityFields,
  status: CheckpointStatus,
  createdAt: Schema.Number,
  sourceTaskId: Schema.optionalKey(Schema.String),
}).annotate({ identifier: "CheckpointCandidate" });

export const CallQuery = Schema.Struct({
  toolCallId: Identifier,
  /** If omitted, the query matches only checkpoints of the session's main agent. */
  sourceTaskId: Schema.optionalKey(Identifier),
  boundInputHash: Schema.optionalKey(Identifier),
  since: Schema.optionalKey(EpochMillis),
});
export type CallQuery = typeof CallQuery.Type;

const tokenRequestOptions = {
  params: { checkpointId: Schema.String },
  // Optional so that a missing token gets the same 404 as an incorrect token.
  headers: { "checkpoint-token": Schema.optionalKey(Schema.String) },
};

export class CheckpointsApi extends HttpApiGroup.make("checkpoints")
  .add(
    HttpApiEndpoint.post("open", "/v1/checkpoints", {
      payload: OpenCheckpointRequest,
      success: [Checkpoint.pipe(HttpApiSchema.status(201)), Checkpoint],
    }).annotate(BodyLimit, 2 * MAX_INPUT_BYTES + MAX_BODY_BYTES),
    HttpApiEndpoint.get("find", "/v1/sessions/:sessionId/checkpoints", {
      params: { sessionId: SessionId },
      query: CallQuery.fields,
      success: Schema.Struct({ checkpoints: Schema.Array(CheckpointCandidate) }),
    }),
    HttpApiEndpoint.get("wait", "/v1/checkpoints/:checkpointId", {
      ...tokenRequestOptions,
      query: { waitSeconds: Schema.optionalKey(WaitSeconds) },
      success: Checkpoint,
    }),
    HttpApiEndpoint.post("claim", "/v1/checkpoints/:checkpointId/claim", {
      ...tokenRequestOptions,
      payload: Schema.Struct({ claimId: Identifier }),
      success: Schema.Struct({ claimed: Schema.Boolean }),
    }),
    HttpApiEndpoint.post("outcome", "/v1/checkpoints/:checkpointId/outcome", {
      ...tokenRequestOptions,
      payload: Schema.Struct({
        ...ExecutionOutcome.fields,
        detail: Schema.optionalKey(createTextSchema(0, 65_536)),
      }),
      success: Schema.Struct({
        result: Schema.Literals(["recorded", "already_recorded", "not_resolved"]),
      }),
    }),
    HttpApiEndpoint.post("reopen", "/v1/checkpoints/:checkpointId/reopen", {
      ...tokenRequestOptions,
      payload: Schema.Struct({ reason: ReopenReason }),
      success: Schema.Struct({ reopened: Schema.Boolean }),
    }),
    HttpApiEndpoint.post("expire", "/v1/checkpoints/:checkpointId/expire", {
      ...tokenRequestOptions,
      query: { reason: Schema.optionalKey(AgentExpiryReason) },
      success: Schema.Struct({ expired: Schema.Boolean }),
    }),
  )
  .annotateEndpoints(AllowedRoles, MACHINE_ROLES)
  .annotateEndpoints(ReadsOneSession, true)
  .middleware(AuthMiddleware) {}
