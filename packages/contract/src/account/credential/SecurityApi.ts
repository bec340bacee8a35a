import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api";
import { AllowedRoles, AuthMiddleware, OWNER_ROLES } from "../../core/access.ts";
import { Identifier } from "../../core/fields.ts";
import { CredentialView } from "../member/MembersApi.ts";
import { PasskeyView } from "../passkey/Passkey.ts";
import { MintAuthorization, MintSubject } from "./Mint.ts";

export const MintView = Schema.Struct({
  mintId: Schema.String,
  subject: MintSubject,
  /** Also printed by the requesting command, so that an owner can compare the two. */
  code: Schema.String,
  requestedAt: Schema.Number,
  expiresAt: Schema.Number,
  issued: Schema.optionalKey(
    Schema.Struct({ at: Schema.Number, authorization: MintAuthorization }),
  ),
}).annotate({ identifier: "Mint" });
export type MintView = typeof MintView.Type;

export const SecurityView = Schema.Struct({
  /** Pending and issued mints, newest first. */
  mints: Schema.Array(MintView),
  /** Valid tokens and links that were issued before confirmation was required. */
  unconfirmedCredentials: Schema.Array(CredentialView),
  /** The passkeys that were added or removed in the last 30 days. */
  changedPasskeys: Schema.Array(PasskeyView),
  recoveryCodes: Schema.Array(
    Schema.Struct({
      memberId: Schema.String,
      memberName: Schema.String,
      createdAt: Schema.Number,
      failedAttemptCount: Schema.Number,
    }),
  ),
}).annotate({ identifier: "Security" });
export type SecurityView = typeof SecurityView.Type;

const params = { mintId: Identifier };

export class SecurityApi extends HttpApiGroup.make("security")
  .add(
    HttpApiEndpoint.get("get", "/v1/security", { success: SecurityView }),
    HttpApiEndpoint.post("confirmMint", "/v1/mints/:mintId/confirm", { params }),
    HttpApiEndpoint.post("denyMint", "/v1/mints/:mintId/deny", { params }),
    HttpApiEndpoint.post("createRecoveryCode", "/v1/recovery-code", {
      success: Schema.Struct({ recoveryCode: Schema.String }),
    }),
  )
  .annotateEndpoints(AllowedRoles, OWNER_ROLES)
  .middleware(AuthMiddleware) {}
