import type { Client } from "@holdpoint/client/http/createClient";
import type { HoldpointError } from "@holdpoint/client/http/HoldpointError";
import type { PasskeyChallenge } from "@holdpoint/contract/account/passkey/Passkey";
import { generateKeyPairSync, hash, randomBytes, sign } from "node:crypto";

const FLAGS = { userPresent: 0x01, userVerified: 0x04, hasCredential: 0x40 };
// The CBOR of a COSE Ed25519 key, up to its 32 bytes.
const COSE_KEY_PREFIX = Buffer.from("a4010103272006215820", "hex");
// The CBOR of { fmt: "none", attStmt: {}, authData }, up to the one-byte length of authData.
const ATTESTATION_PREFIX = Buffer.from("\xa3cfmtdnonegattStmt\xa0hauthDataX", "latin1");

interface CeremonyOverrides {
  readonly origin?: string;
  readonly isUserVerified?: boolean;
  readonly signCount?: number;
}

/** Returns the challenge of the `passkey_required` error with which `request` fails. */
export const getRequiredChallenge = (request: Promise<unknown>) =>
  request.then(
    () => Promise.reject(new Error("The request succeeded without a passkey.")),
    (error: HoldpointError) =>
      error.code === "passkey_required" && error.details
        ? (error.details as PasskeyChallenge)
        : Promise.reject(error),
  );

/** One credential of a software authenticator that keeps no counter, as a synced passkey does. */
export class TestPasskey {
  passkeyId = "";
  userHandle: string | undefined;
  readonly credentialId = randomBytes(16).toString("base64url");
  readonly #keyPair = generateKeyPairSync("ed25519");

  /** Adds a passkey for `member`. `confirmingPasskey` is required if they already have one. */
  static async register(member: Client, confirmingPasskey?: TestPasskey) {
    const route = "POST /v1/passkeys/challenge";
    const assertion = confirmingPasskey?.createAssertion(
      await getRequiredChallenge(member.call(route, { body: {} })),
    );
    const passkey = new TestPasskey();
    const attestation = passkey.createAttestation(
      await member.call(route, { body: { assertion } }),
    );
    const body = { name: "Test key", attestation };
    return Object.assign(passkey, await member.call("POST /v1/passkeys", { body }));
  }

  createAttestation(challenge: PasskeyChallenge, overrides: CeremonyOverrides = {}) {
    this.userHandle = (challenge.options as { user: { id: string } }).user.id;
    const credentialId = Buffer.from(this.credentialId, "base64url");
    const authenticatorData = Buffer.concat([
      createAuthenticatorData(challenge, overrides, FLAGS.hasCredential),
      Buffer.alloc(16),
      Buffer.of(0, credentialId.length),
      credentialId,
      COSE_KEY_PREFIX,
      this.#keyPair.publicKey.export({ type: "spki", format: "der" }).subarray(-32),
    ]);
    const parts = [ATTESTATION_PREFIX, Buffer.of(authenticatorData.length), authenticatorData];
    return {
      credentialId: this.credentialId,
      clientDataJSON: createClientData("create", challenge, overrides).toString("base64url"),
      attestationObject: Buffer.concat(parts).toString("base64url"),
      transports: ["internal"],
    };
  }

  createAssertion(challenge: PasskeyChallenge, overrides: CeremonyOverrides = {}) {
    const clientData = createClientData("get", challenge, overrides);
    const authenticatorData = createAuthenticatorData(challenge, overrides);
    const signedData = Buffer.concat([authenticatorData, hash("sha256", clientData, "buffer")]);
    return {
      credentialId: this.credentialId,
      clientDataJSON: clientData.toString("base64url"),
      authenticatorData: authenticatorData.toString("base64url"),
      signature: sign(null, signedData, this.#keyPair.privateKey).toString("base64url"),
      userHandle: this.userHandle,
    };
  }
}

function createClientData(
  ceremony: "create" | "get",
  { origin, options }: PasskeyChallenge,
  overrides: CeremonyOverrides,
) {
  const { challenge } = options as { challenge: string };
  const clientData = {
    type: `webauthn.${ceremony}`,
    challenge,
    origin: overrides.origin ?? origin,
  };
  return Buffer.from(JSON.stringify(clientData));
}

function createAuthenticatorData(
  { origin }: PasskeyChallenge,
  { isUserVerified = true, signCount = 0 }: CeremonyOverrides,
  extraFlags = 0,
) {
  const data = Buffer.alloc(37);
  hash("sha256", new URL(origin).hostname, "buffer").copy(data);
  data.writeUInt8(FLAGS.userPresent | (isUserVerified ? FLAGS.userVerified : 0) | extraFlags, 32);
  data.writeUInt32BE(signCount, 33);
  return data;
}
