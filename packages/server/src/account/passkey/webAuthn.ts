// The only module that imports the WebAuthn library. It is loaded on the first passkey request.
import type {
  PasskeyAssertion,
  PasskeyAttestation,
} from "@holdpoint/contract/account/passkey/Passkey";
import type { Principal } from "@holdpoint/contract/core/access";
import type { PasskeyEntity } from "@holdpoint/domain/account/passkey/passkeyMachine";
import {
  generateAuthenticationOptions,
  generateRegistrationOptions,
  verifyAuthenticationResponse,
  verifyRegistrationResponse,
} from "@simplewebauthn/server";
import {
  COSEALG,
  decodeAttestationObject,
  decodeClientDataJSON,
  isoBase64URL,
} from "@simplewebauthn/server/helpers";
import type { RelyingParty } from "./getRelyingParty.ts";

const ALGORITHM_IDS = [COSEALG.EdDSA, COSEALG.ES256, COSEALG.RS256];
const PROMPT_TIMEOUT_MS = 120_000;

const toDescriptor = ({ state: { context } }: PasskeyEntity) => ({
  id: context.credentialId,
  transports: [...context.transports],
});

const toCredentialJson = <Response>(id: string, response: Response) =>
  ({ id, rawId: id, type: "public-key", clientExtensionResults: {}, response }) as const;

/** The caller verifies the challenge, which it obtains from `readChallenge`. */
const getExpectations = ({ id, origin }: RelyingParty) => ({
  expectedRPID: id,
  expectedOrigin: origin,
  expectedChallenge: () => true,
  requireUserVerification: true,
});

export const readChallenge = (clientDataJson: string) =>
  isoBase64URL.toUTF8String(decodeClientDataJSON(clientDataJson).challenge);

export const createRegistrationOptions = (
  relyingParty: RelyingParty,
  challenge: string,
  member: Principal,
  existingPasskeys: readonly PasskeyEntity[],
) =>
  generateRegistrationOptions({
    rpName: "Holdpoint",
    rpID: relyingParty.id,
    userID: new TextEncoder().encode(member.id),
    userName: member.name,
    userDisplayName: member.name,
    challenge,
    timeout: PROMPT_TIMEOUT_MS,
    excludeCredentials: existingPasskeys.map(toDescriptor),
    authenticatorSelection: { residentKey: "required", userVerification: "required" },
    supportedAlgorithmIDs: ALGORITHM_IDS,
  });

/** With no `allowedPasskeys`, the browser offers every discoverable passkey of the relying party. */
export const createAssertionOptions = (
  relyingParty: RelyingParty,
  challenge: string,
  allowedPasskeys: readonly PasskeyEntity[],
) =>
  generateAuthenticationOptions({
    rpID: relyingParty.id,
    challenge,
    timeout: PROMPT_TIMEOUT_MS,
    allowCredentials: allowedPasskeys.map(toDescriptor),
    userVerification: "required",
  });

export async function verifyAttestation(
  relyingParty: RelyingParty,
  { credentialId, transports, ...response }: PasskeyAttestation,
) {
  // No attestation is requested. Validating a certificate chain would make the library fetch the
  // revocation list URLs in the caller's certificates.
  const attestation = decodeAttestationObject(isoBase64URL.toBuffer(response.attestationObject));
  if (!["none", "packed"].includes(attestation.get("fmt")) || attestation.get("attStmt").get("x5c"))
    throw new Error("Only the attestation types none and self are accepted");
  const { registrationInfo } = await verifyRegistrationResponse({
    ...getExpectations(relyingParty),
    response: toCredentialJson(credentialId, response),
    supportedAlgorithmIDs: ALGORITHM_IDS,
  });
  if (registrationInfo?.credential.id !== credentialId)
    throw new Error("The attestation's signature or credential id is invalid");
  const { publicKey, counter: signCount } = registrationInfo.credential;
  return { credentialId, publicKey: isoBase64URL.fromBuffer(publicKey), transports, signCount };
}

/** Returns the assertion's signature counter, which the passkey's machine checks on commit. */
export async function verifyAssertion(
  relyingParty: RelyingParty,
  { credentialId, ...response }: PasskeyAssertion,
  publicKey: string,
) {
  const { verified, authenticationInfo } = await verifyAuthenticationResponse({
    ...getExpectations(relyingParty),
    response: toCredentialJson(credentialId, response),
    credential: { id: credentialId, publicKey: isoBase64URL.toBuffer(publicKey), counter: 0 },
  });
  if (!verified) throw new Error("The assertion's signature is invalid");
  return authenticationInfo.newCounter;
}
