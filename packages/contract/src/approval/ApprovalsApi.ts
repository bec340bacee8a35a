import { Schema } from "effect";
import { HttpApi, HttpApiEndpoint, HttpApiGroup, HttpApiSchema } from "effect/http-api";
import {
  AllowedRoles,
  APPROVER_ROLES,
  AuthMiddleware,
  BodyLimit,
  MEMBER_ROLES,
  ReadsOneSession,
} from "../core/access.ts";
import { PasskeyAssertion } from "../account/passkey/Passkey.ts";
import { Decision, ExecutionOutcome } from "./checkpoint/Checkpoint.ts";
import {
  Identifier,
  JsonInput,
  nextPageFields,
  pageQuery,
  createTextSchema,
} from "../core/fields.ts";
import { MAX_BODY_BYTES, MAX_INPUT_BYTES } from "../core/limits.ts";
import { Quorum } from "./quorum/Quorum.ts";
import { ReleaseCounts, RuleOfferSelection } from "./rule/Rule.ts";
import { Placeholder } from "./SecretReveal.ts";
import { ApprovalView, PendingApproval, QueueFrame } from "./ApprovalView.ts";

const params = { id: Schema.String };

const resolutionFields = {
  rev: Schema.optionalKey(Schema.Natural),
  updatedInput: Schema.optionalKey(JsonInput),
  answer: Schema.optionalKey(JsonInput),
  reason: Schema.optionalKey(createTextSchema(0, 16_384)),
  /** Signs the challenge of the `passkey_required` error that the same request received. */
  assertion: Schema.optionalKey(PasskeyAssertion),
};

const ResolutionResponse = Schema.Struct({
  replayed: Schema.Boolean,
  /** Absent if the approval was recorded as a vote, and the call is still pending. */
  decision: Schema.optionalKey(Decision),
  quorum: Schema.optionalKey(Quorum),
  executionOutcome: Schema.optionalKey(ExecutionOutcome),
  /** With `remember`, the other pending calls that the new rules decided. */
  released: Schema.optionalKey(ReleaseCounts),
}).annotate({ identifier: "Resolved" });

const createResolveEndpoint = <
  const Name extends string,
  Payload extends Schema.Top | readonly Schema.Top[],
>(
  name: Name,
  payload: Payload,
) =>
  HttpApiEndpoint.post(name, `/v1/approvals/:id/${name}`, {
    params,
    payload,
    success: ResolutionResponse,
  })
    .annotate(AllowedRoles, APPROVER_ROLES)
    .annotate(ReadsOneSession, true)
    .annotate(BodyLimit, MAX_INPUT_BYTES + MAX_BODY_BYTES);

const resumeFields = {
  ...resolutionFields,
  decision: Schema.optionalKey(
    Schema.Literals(["approve", "continue", "resume", "wake"]).annotate({
      message:
        "Expected approve, continue, resume or wake. To deny, stop the turn or let the checkpoint expire",
    }),
  ),
};

// A checkpoint that is resolved by `resume` or `wake` has no tool call, so inapplicable fields are
// ignored, but a negative `decision` is rejected. `Schema.Null` accepts a request without a body.
const createResumeEndpoint = <const Name extends string, Fields extends Schema.Struct.Fields>(
  name: Name,
  fields: Fields,
) =>
  createResolveEndpoint(name, [Schema.Struct(fields), Schema.Null] as const).annotate(
    HttpApi.PayloadParseOptions,
    {},
  );

export class ApprovalsApi extends HttpApiGroup.make("approvals")
  .add(
    HttpApiEndpoint.get("list", "/v1/approvals", {
      query: pageQuery,
      success: Schema.Struct({
        approvals: Schema.Array(PendingApproval),
        ...nextPageFields,
      }),
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.get("stream", "/v1/approvals/stream", {
      // `once` ends the response at the first `synced` frame, for clients behind a buffering proxy.
      query: { once: Schema.optionalKey(Schema.Boolean) },
      headers: { "last-event-id": Schema.optionalKey(Schema.String) },
      success: HttpApiSchema.StreamSse({ events: QueueFrame }),
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.get("get", "/v1/approvals/:id", { params, success: ApprovalView }).annotate(
      AllowedRoles,
      MEMBER_ROLES,
    ),
    createResolveEndpoint(
      "decide",
      Schema.Struct({
        decision: Schema.Literals(["approve", "deny"]),
        boundCallId: Schema.String,
        boundInputHash: Schema.String,
        /** Also creates the rules of one of the `ruleOffers`. Requires an unedited approval. */
        remember: Schema.optionalKey(RuleOfferSelection),
        ...resolutionFields,
      }),
    ),
    createResolveEndpoint(
      "plan_review",
      Schema.Struct({
        decision: Schema.Literals(["approve", "reject", "edit"]),
        boundCallId: Schema.optionalKey(Schema.String),
        boundInputHash: Schema.String,
        ...resolutionFields,
      }),
    ),
    createResumeEndpoint("resume", resumeFields),
    // `message` is delivered to the agent as the checkpoint's last steer.
    createResumeEndpoint("wake", { ...resumeFields, message: Schema.optionalKey(Schema.String) }),
    // Returns one redacted value of a pending approval's input, after recording who requested it.
    HttpApiEndpoint.post("reveal", "/v1/approvals/:id/reveal", {
      params,
      payload: Schema.Struct({ placeholder: Placeholder }),
      success: Schema.Struct({ value: Schema.String }),
    }).annotate(AllowedRoles, APPROVER_ROLES),
    // Counts the other pending calls that accepting a rule offer would approve. Creates nothing.
    HttpApiEndpoint.post("previewOffer", "/v1/approvals/:id/offer-preview", {
      params,
      payload: RuleOfferSelection,
      success: Schema.Struct({ approvedCount: Schema.Natural }),
    }).annotate(AllowedRoles, APPROVER_ROLES),
    HttpApiEndpoint.post("steer", "/v1/approvals/:id/steer", {
      params,
      payload: Schema.Struct({ text: Schema.String, inputId: Schema.optionalKey(Identifier) }),
      success: Schema.Struct({ seq: Schema.Number, replayed: Schema.Boolean }),
    }).annotate(AllowedRoles, APPROVER_ROLES),
  )
  .middleware(AuthMiddleware) {}
