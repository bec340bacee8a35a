import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api";
import { AllowedRoles, AuthMiddleware, MEMBER_ROLES } from "../../core/access.ts";
import { createTextSchema, Identifier } from "../../core/fields.ts";
import { PasskeyAssertion, PasskeyAttestation, PasskeyChallenge, PasskeyView } from "./Passkey.ts";

const params = { passkeyId: Identifier };
const name = createTextSchema(1, 128);

/** If an existing passkey must confirm the request, it fails with `passkey_required` without one. */
const Confirmation = Schema.Struct({ assertion: Schema.optionalKey(PasskeyAssertion) });

export class PasskeysApi extends HttpApiGroup.make("passkeys")
  .add(
    HttpApiEndpoint.get("list", "/v1/passkeys", {
      success: Schema.Struct({
        /** The only origin at which passkeys work. */
        origin: Schema.String,
        /** The caller's passkeys or, for an owner, every member's. */
        passkeys: Schema.Array(PasskeyView),
      }),
    }),
    HttpApiEndpoint.post("createChallenge", "/v1/passkeys/challenge", {
      payload: Confirmation,
      success: PasskeyChallenge,
    }),
    HttpApiEndpoint.post("add", "/v1/passkeys", {
      payload: Schema.Struct({ name, attestation: PasskeyAttestation }),
      success: Schema.Struct({ passkeyId: Schema.String }),
    }),
    HttpApiEndpoint.patch("rename", "/v1/passkeys/:passkeyId", {
      params,
      payload: Schema.Struct({ name }),
    }),
    HttpApiEndpoint.post("remove", "/v1/passkeys/:passkeyId/remove", {
      params,
      payload: Confirmation,
    }),
  )
  .annotateEndpoints(AllowedRoles, MEMBER_ROLES)
  .middleware(AuthMiddleware) {}
