import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api";
import {
  AllowedRoles,
  AnonymousMiddleware,
  AuthMiddleware,
  OWNER_ROLES,
} from "../../core/access.ts";
import { Identifier } from "../../core/fields.ts";
import { ReleaseCounts } from "../rule/Rule.ts";
import { POLICY_SCHEMA_PATH, PolicyFile } from "./PolicyFile.ts";
import { PolicyPlan, PolicyTestResult } from "./PolicyPlan.ts";

const PolicyRequest = Schema.Struct({
  policy: PolicyFile,
  /** Makes the file replace the rules that were made in Settings or through the API. */
  prune: Schema.optionalKey(Schema.Boolean),
});
export type PolicyRequest = typeof PolicyRequest.Type;

const ApplyPolicyRequest = Schema.Struct({
  ...PolicyRequest.fields,
  planHash: Identifier,
  /** `fileName` and `fileChecksum` are only recorded, for the audit trail. */
  fileName: Schema.optionalKey(Identifier),
  fileChecksum: Schema.optionalKey(Schema.String.check(Schema.isPattern(/^[\da-f]{64}$/))),
});
export type ApplyPolicyRequest = typeof ApplyPolicyRequest.Type;

/** An invalid policy fails with `invalid_content`, whose `details` lists every `PolicyIssue`. */
export class PolicyFileApi extends HttpApiGroup.make("policyFile")
  .add(
    HttpApiEndpoint.get("export", "/v1/policy/export", {
      success: Schema.Struct({ policy: PolicyFile }),
    }).annotate(AllowedRoles, OWNER_ROLES),
    HttpApiEndpoint.post("plan", "/v1/policy/plan", {
      payload: PolicyRequest,
      success: PolicyPlan,
    }).annotate(AllowedRoles, OWNER_ROLES),
    HttpApiEndpoint.post("test", "/v1/policy/test", {
      payload: PolicyRequest,
      success: PolicyTestResult,
    }).annotate(AllowedRoles, OWNER_ROLES),
    // `applied` is false if there was no difference.
    HttpApiEndpoint.post("apply", "/v1/policy/apply", {
      payload: ApplyPolicyRequest,
      success: Schema.Struct({ applied: Schema.Boolean, released: ReleaseCounts }),
    }).annotate(AllowedRoles, OWNER_ROLES),
  )
  .middleware(AuthMiddleware) {}

export class PolicySchemaApi extends HttpApiGroup.make("policySchema")
  .add(HttpApiEndpoint.get("get", POLICY_SCHEMA_PATH, { success: Schema.Unknown }))
  .middleware(AnonymousMiddleware) {}
