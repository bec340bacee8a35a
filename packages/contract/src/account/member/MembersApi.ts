import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api";
import {
  AllowedRoles,
  AuthMiddleware,
  MemberRole,
  OWNER_ROLES,
  MEMBER_ROLES,
} from "../../core/access.ts";
import { createTextSchema } from "../../core/fields.ts";

export const MemberView = Schema.Struct({
  memberId: Schema.String,
  name: Schema.String,
  role: MemberRole,
  createdAt: Schema.Number,
  /** Whether the member has a browser or token credential. An unused invitation does not count. */
  signedIn: Schema.Boolean,
}).annotate({ identifier: "Member" });
export type MemberView = typeof MemberView.Type;

const Invitation = Schema.Struct({
  member: MemberView,
  signInUrl: Schema.String,
  expiresAt: Schema.Number,
}).annotate({ identifier: "Invitation" });

export const CredentialView = Schema.Struct({
  credentialId: Schema.String,
  memberId: Schema.String,
  memberName: Schema.String,
  kind: Schema.Literals(["browser", "token", "link", "terminal"]),
  deviceName: Schema.optionalKey(Schema.String),
  createdAt: Schema.Number,
  expiresAt: Schema.optionalKey(Schema.Number),
  /** The time of its last request, accurate to a minute. */
  lastSeenAt: Schema.optionalKey(Schema.Number),
  /** Whether this credential authenticated the current request. */
  current: Schema.Boolean,
}).annotate({ identifier: "Credential" });
export type CredentialView = typeof CredentialView.Type;

const params = { memberId: Schema.String };
const MemberName = createTextSchema(1, 128);

export class MembersApi extends HttpApiGroup.make("members")
  .add(
    HttpApiEndpoint.get("list", "/v1/members", {
      success: Schema.Struct({ members: Schema.Array(MemberView) }),
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.post("invite", "/v1/members", {
      payload: Schema.Struct({ name: MemberName, role: MemberRole }),
      success: Invitation,
    }).annotate(AllowedRoles, OWNER_ROLES),
    // Any member may change their own `name`. Every other change requires the owner role.
    HttpApiEndpoint.patch("change", "/v1/members/:memberId", {
      params,
      payload: Schema.Struct({
        name: Schema.optionalKey(MemberName),
        role: Schema.optionalKey(MemberRole),
      }),
      success: MemberView,
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.post("reissueLink", "/v1/members/:memberId/link", {
      params,
      success: Invitation,
    }).annotate(AllowedRoles, OWNER_ROLES),
    HttpApiEndpoint.delete("remove", "/v1/members/:memberId", { params }).annotate(
      AllowedRoles,
      OWNER_ROLES,
    ),
    // An owner can list and revoke all credentials; other members only their own.
    HttpApiEndpoint.get("listCredentials", "/v1/credentials", {
      success: Schema.Struct({ credentials: Schema.Array(CredentialView) }),
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.delete("revokeCredential", "/v1/credentials/:credentialId", {
      params: { credentialId: Schema.String },
    }).annotate(AllowedRoles, MEMBER_ROLES),
  )
  .middleware(AuthMiddleware) {}
