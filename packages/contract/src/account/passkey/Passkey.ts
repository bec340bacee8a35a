import { Schema } from "effect";
import { createTextSchema } from "../../core/fields.ts";

const createBase64UrlSchema = (maxLength: number) =>
  createTextSchema(1, maxLength).check(Schema.isPattern(/^[\w-]+$/));

const credentialFields = {
  /** WebAuthn limits a credential id to 1,023 bytes. */
  credentialId: createBase64UrlSchema(1364),
  clientDataJSON: createBase64UrlSchema(4096),
};

/** The result of `navigator.credentials.get`. */
export const PasskeyAssertion = Schema.Struct({
  ...credentialFields,
  authenticatorData: createBase64UrlSchema(2048),
  signature: createBase64UrlSchema(2048),
  userHandle: Schema.optionalKey(createBase64UrlSchema(86)),
}).annotate({ identifier: "PasskeyAssertion" });
export type PasskeyAssertion = typeof PasskeyAssertion.Type;

/** The result of `navigator.credentials.create`. */
export const PasskeyAttestation = Schema.Struct({
  ...credentialFields,
  attestationObject: createBase64UrlSchema(8192),
  transports: Schema.Array(createTextSchema(1, 32)).check(Schema.isMaxLength(8)),
}).annotate({ identifier: "PasskeyAttestation" });
export type PasskeyAttestation = typeof PasskeyAttestation.Type;

/** Also the `details` of a `passkey_required` error, if the caller has a passkey that counts. */
export const PasskeyChallenge = Schema.Struct({
  /** The only origin at which passkeys work. */
  origin: Schema.String,
  /** WebAuthn's JSON options for the ceremony. */
  options: Schema.Unknown,
}).annotate({ identifier: "PasskeyChallenge" });
export type PasskeyChallenge = typeof PasskeyChallenge.Type;

export const PasskeyView = Schema.Struct({
  passkeyId: Schema.String,
  name: Schema.String,
  memberId: Schema.String,
  memberName: Schema.String,
  /** The host name for which the passkey was created. */
  relyingPartyId: Schema.String,
  createdAt: Schema.Number,
  lastUsedAt: Schema.optionalKey(Schema.Number),
  removal: Schema.optionalKey(Schema.Struct({ at: Schema.Number, memberName: Schema.String })),
}).annotate({ identifier: "Passkey" });
export type PasskeyView = typeof PasskeyView.Type;
