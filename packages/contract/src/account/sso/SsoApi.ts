import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api";
import {
  AllowedRoles,
  AnonymousMiddleware,
  AuthMiddleware,
  MEMBER_ROLES,
  MemberRole,
  OWNER_ROLES,
} from "../../core/access.ts";
import { createTextSchema } from "../../core/fields.ts";

/** An `email` admission is a single-use invitation. The other kinds apply until they are deleted. */
export const AdmissionTerms = Schema.Struct({
  kind: Schema.Literals(["email", "domain", "group"]),
  value: createTextSchema(1, 256),
  role: MemberRole,
  /** The existing member whom an invitation links. That member keeps their role. */
  memberId: Schema.optionalKey(Schema.String),
});
export type AdmissionTerms = typeof AdmissionTerms.Type;

const AdmissionView = Schema.Struct({
  admissionId: Schema.String,
  ...AdmissionTerms.fields,
  expiresAt: Schema.optionalKey(Schema.Number),
}).annotate({ identifier: "Admission" });
export type AdmissionView = typeof AdmissionView.Type;

const IdentityView = Schema.Struct({
  identityId: Schema.String,
  memberId: Schema.String,
  memberName: Schema.String,
  subject: Schema.String,
  /** The latest verified email address. */
  email: Schema.optionalKey(Schema.String),
  /** When the member's sign-ins end, unless the provider authenticates the member again. */
  expiresAt: Schema.Number,
}).annotate({ identifier: "Identity" });
export type IdentityView = typeof IdentityView.Type;

const UnlinkedMemberView = Schema.Struct({
  memberId: Schema.String,
  name: Schema.String,
  role: MemberRole,
}).annotate({ identifier: "UnlinkedMember" });
export type UnlinkedMemberView = typeof UnlinkedMemberView.Type;

/** `label` is the provider's display name. It is absent if single sign-on is not configured. */
const providerFields = { label: Schema.optionalKey(Schema.String) };

const startOptions = {
  payload: Schema.Struct({ returnPath: Schema.String }),
  success: Schema.Struct({ authorizationUrl: Schema.String }),
};

export class SsoApi extends HttpApiGroup.make("sso").add(
  HttpApiEndpoint.get("getProvider", "/v1/sso/provider", {
    success: Schema.Struct(providerFields),
  }).middleware(AnonymousMiddleware),
  HttpApiEndpoint.post("startSignIn", "/v1/sso/sign-in", startOptions).middleware(
    AnonymousMiddleware,
  ),
  HttpApiEndpoint.post("startLink", "/v1/sso/link", startOptions)
    .annotate(AllowedRoles, MEMBER_ROLES)
    .middleware(AuthMiddleware),
  // `query` is that of the provider's redirect. `secret` is for `POST /v1/sign-in`, and is absent
  // after `startLink`. An error's `details` has `returnUrl` if the attempt is known.
  HttpApiEndpoint.post("complete", "/v1/sso/callback", {
    payload: Schema.Struct({ query: Schema.String }),
    success: Schema.Struct({ returnUrl: Schema.String, secret: Schema.optionalKey(Schema.String) }),
  }).middleware(AnonymousMiddleware),
  // A member other than an owner receives only their own identity, and no admissions.
  HttpApiEndpoint.get("get", "/v1/sso", {
    success: Schema.Struct({
      ...providerFields,
      identities: Schema.Array(IdentityView),
      admissions: Schema.Array(AdmissionView),
      unlinkedMembers: Schema.optionalKey(Schema.Array(UnlinkedMemberView)),
    }),
  })
    .annotate(AllowedRoles, MEMBER_ROLES)
    .middleware(AuthMiddleware),
  // Replaces an admission that has the same `kind` and `value`.
  HttpApiEndpoint.put("putAdmission", "/v1/sso/admissions", { payload: AdmissionTerms })
    .annotate(AllowedRoles, OWNER_ROLES)
    .middleware(AuthMiddleware),
  HttpApiEndpoint.delete("revokeAdmission", "/v1/sso/admissions/:admissionId", {
    params: { admissionId: Schema.String },
  })
    .annotate(AllowedRoles, OWNER_ROLES)
    .middleware(AuthMiddleware),
  HttpApiEndpoint.delete("removeIdentityLink", "/v1/sso/identities/:identityId", {
    params: { identityId: Schema.String },
  })
    .annotate(AllowedRoles, OWNER_ROLES)
    .middleware(AuthMiddleware),
) {}
