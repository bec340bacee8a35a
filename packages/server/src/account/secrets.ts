import type { HashedSecret } from "@holdpoint/domain/account/credential/credentialCommands";
import { deriveId, computeSha256Hex } from "@holdpoint/domain/core/digest";
import { randomBytes, randomInt } from "node:crypto";

/** The machine prefix is the one that Notifai's clients use when they build a token. */
export const TOKEN_PREFIX = { machine: "nfm", member: "hpu" } as const;

const TOKEN_PATTERN = /^(nfm|hpu)_([\w-]{1,64})\.([\w-]{43})$/;

export const generateId = (prefix: string) => `${prefix}_${randomBytes(16).toString("base64url")}`;

export const formatToken = (principalType: keyof typeof TOKEN_PREFIX, id: string, secret: string) =>
  `${TOKEN_PREFIX[principalType]}_${id}.${secret}`;

export function generateToken(
  principalType: keyof typeof TOKEN_PREFIX,
  id = generateId(principalType === "machine" ? "mac" : "key"),
): HashedSecret & { readonly token: string } {
  const secret = randomBytes(32).toString("base64url");
  return {
    id,
    secretHash: computeSha256Hex(secret),
    token: formatToken(principalType, id, secret),
  };
}

/**
 * Returns the prefix, id and secret hash of `token`, or undefined if it is malformed. Callers
 * compare only hashes, so comparison time does not leak the secret.
 */
export function parseToken(token: string) {
  const [, prefix, id, secret] = TOKEN_PATTERN.exec(token) ?? [];
  return id && secret ? { prefix, id, secretHash: computeSha256Hex(secret) } : undefined;
}

export const matchesSecretHash =
  ({ secretHash }: HashedSecret) =>
  ({ state }: { state: { context: { secretHash: string } } }) =>
    state.context.secretHash === secretHash;

// Excludes the visually ambiguous characters 0, O, 1, I and L.
const CODE_ALPHABET = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";

/** Converts `enteredCode` to upper case, with one dash in the middle and no other separators. */
export function normalizeCode(enteredCode: string) {
  const code = enteredCode.toUpperCase().replace(/[^0-9A-Z]/g, "");
  return `${code.slice(0, code.length / 2)}-${code.slice(code.length / 2)}`;
}

/** Generates a random code of `length` characters for manual entry. */
export const generateCode = (length: number) =>
  normalizeCode(
    Array.from({ length }, () => CODE_ALPHABET[randomInt(CODE_ALPHABET.length)]).join(""),
  );

/** Generates 24 characters, about 118 bits, so that the stored hash cannot be inverted. */
export const generateRecoveryCode = () =>
  Array.from({ length: 3 }, () => generateCode(8)).join("-");

/**
 * Derives both the credential id and the secret hash from the code, which is all that the user
 * enters.
 */
export function parseCode(enteredCode: string): HashedSecret {
  const code = normalizeCode(enteredCode);
  return { id: `code_${deriveId("code", code)}`, secretHash: computeSha256Hex(code) };
}
