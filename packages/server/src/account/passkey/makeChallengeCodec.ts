import { invalidChallengeError } from "@holdpoint/domain/account/passkey/passkeyCommands";
import { deriveId } from "@holdpoint/domain/core/digest";
import { Effect } from "effect";
import { SecretCipher } from "../../core/SecretCipher.ts";

const CHALLENGE_LIFETIME_MS = 5 * 60_000;

/** Identifies the one request that a challenge can authorize. */
export type ChallengeScope = readonly [purpose: string, ...parts: string[]];

interface ChallengeClaims {
  readonly nonce: string;
  readonly expiresAt: number;
  readonly confirmingPasskeyId?: string;
}

const toCipherPurpose = (scope: ChallengeScope) => `passkey-challenge:${JSON.stringify(scope)}`;

/**
 * A challenge is its claims, encrypted with the secret key and authenticated
 * together with its scope. Issuing one therefore stores nothing, and every replica can verify it.
 */
export const makeChallengeCodec = Effect.map(SecretCipher, (cipher) => ({
  issue(scope: ChallengeScope, confirmingPasskeyId?: string) {
    const expiresAt = Date.now() + CHALLENGE_LIFETIME_MS;
    const claims: ChallengeClaims = { nonce: crypto.randomUUID(), expiresAt, confirmingPasskeyId };
    return cipher.encrypt(toCipherPurpose(scope), JSON.stringify(claims));
  },

  /** Hashes the plaintext, because several encodings of a challenge can decrypt to it. */
  verify: (scope: ChallengeScope, challenge: string) =>
    cipher.decrypt(toCipherPurpose(scope), challenge).pipe(
      Effect.mapError(() => invalidChallengeError),
      Effect.flatMap((plaintext) => {
        const { expiresAt, confirmingPasskeyId } = JSON.parse(plaintext) as ChallengeClaims;
        const usedChallenge = { hash: deriveId("challenge", plaintext), expiresAt };
        return Date.now() < expiresAt
          ? Effect.succeed({ challenge: usedChallenge, confirmingPasskeyId })
          : Effect.fail(invalidChallengeError);
      }),
    ),
}));
