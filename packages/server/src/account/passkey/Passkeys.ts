import { Runtime } from "@holdpoint/actors/Runtime";
import type {
  PasskeyAssertion,
  PasskeyAttestation,
  PasskeyChallenge,
} from "@holdpoint/contract/account/passkey/Passkey";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { requireBrowserSignIn } from "@holdpoint/domain/account/credential/accountProtection";
import {
  addPasskey,
  createPasskeyRefusal,
  derivePasskeyId,
  invalidChallengeError,
  listUsablePasskeys,
  recordAssertion,
  unknownPasskeyError,
} from "@holdpoint/domain/account/passkey/passkeyCommands";
import { type PasskeyEntity, PasskeyKind } from "@holdpoint/domain/account/passkey/passkeyMachine";
import { Context, Effect, Layer } from "effect";
import { ServerUrls } from "../../http/ServerUrls.ts";
import { getRelyingParty } from "./getRelyingParty.ts";
import { type ChallengeScope, makeChallengeCodec } from "./makeChallengeCodec.ts";
import type * as WebAuthn from "./webAuthn.ts";

const SIGN_IN_SCOPE = ["sign-in"] as const;

const callWebAuthn = <Result>(call: (webAuthn: typeof WebAuthn) => Result | Promise<Result>) =>
  Effect.flatMap(
    Effect.promise(() => import("./webAuthn.ts")),
    (webAuthn) =>
      Effect.tryPromise({
        try: async () => call(webAuthn),
        catch: (cause) =>
          createPasskeyRefusal(`The passkey was refused: ${getErrorMessage(cause)}.`),
      }),
  );

/** Binds `scope` to the caller's member and sign-in. */
const bindScope = (
  { account, principal, credentialId }: CallerIdentity,
  ...scope: ChallengeScope
): ChallengeScope => [...scope, account, principal.id, credentialId];

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const challenges = yield* makeChallengeCodec;
  const relyingParty = getRelyingParty(yield* ServerUrls);

  const toChallenge = (options: unknown): PasskeyChallenge => ({
    origin: relyingParty.origin,
    // The library's options have undefined properties, which the response's schema rejects.
    options: JSON.parse(JSON.stringify(options)),
  });

  const listCallerPasskeys = ({ account, principal }: CallerIdentity) =>
    Effect.map(runtime.getAggregate(getAccountAddress(account)), (aggregate) =>
      listUsablePasskeys(aggregate, principal.id, relyingParty.id),
    );

  const createAssertionChallenge = Effect.fnUntraced(function* (
    scope: ChallengeScope,
    allowedPasskeys: readonly PasskeyEntity[],
  ) {
    const challenge = yield* challenges.issue(scope);
    return toChallenge(
      yield* callWebAuthn((webAuthn) =>
        webAuthn.createAssertionOptions(relyingParty, challenge, allowedPasskeys),
      ),
    );
  });

  const verifyChallenge = (scope: ChallengeScope, clientDataJson: string) =>
    callWebAuthn((webAuthn) => webAuthn.readChallenge(clientDataJson)).pipe(
      Effect.mapError(() => invalidChallengeError),
      Effect.flatMap((challenge) => challenges.verify(scope, challenge)),
    );

  const verifySignature = ({ state }: PasskeyEntity, assertion: PasskeyAssertion) =>
    callWebAuthn((webAuthn) =>
      webAuthn.verifyAssertion(relyingParty, assertion, state.context.publicKey),
    );

  /**
   * Verifies and records an `assertion` by one of `allowedPasskeys`, and returns that passkey's id.
   * Without `assertion`, fails with `passkey_required` and a challenge for `scope`.
   */
  const requireAssertion = Effect.fnUntraced(function* (
    caller: CallerIdentity,
    scope: ChallengeScope,
    allowedPasskeys: readonly PasskeyEntity[],
    assertion: PasskeyAssertion | undefined,
  ) {
    const boundScope = bindScope(caller, ...scope);
    if (!assertion) {
      const details = yield* createAssertionChallenge(boundScope, allowedPasskeys);
      return yield* Effect.fail(
        createApiError(
          "passkey_required",
          "This request needs a passkey. Open it on its own in the web app.",
          details,
        ),
      );
    }
    const passkeyId = derivePasskeyId(caller.principal.id, assertion.credentialId);
    const passkey = allowedPasskeys.find(({ id }) => id === passkeyId);
    if (!passkey) return yield* Effect.fail(unknownPasskeyError);
    const { challenge } = yield* verifyChallenge(boundScope, assertion.clientDataJSON);
    const signCount = yield* verifySignature(passkey, assertion);
    const command = recordAssertion({ passkeyId, signCount, challenge });
    yield* runtime.executeCommand(passkey, caller.principal, command);
    return passkeyId;
  });

  /** Like `requireAssertion`, but succeeds with undefined if the caller has no usable passkey. */
  const requireConfirmation = Effect.fnUntraced(function* (
    caller: CallerIdentity,
    scope: ChallengeScope,
    assertion: PasskeyAssertion | undefined,
  ) {
    const passkeys = yield* listCallerPasskeys(caller);
    if (passkeys.length === 0) return undefined;
    return yield* requireAssertion(caller, scope, passkeys, assertion);
  });

  return {
    origin: relyingParty.origin,
    listCallerPasskeys,
    requireAssertion,
    requireConfirmation,

    createRegistrationChallenge: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      assertion: PasskeyAssertion | undefined,
    ) {
      const confirmingPasskeyId = yield* requireConfirmation(caller, ["add"], assertion);
      const challenge = yield* challenges.issue(bindScope(caller, "register"), confirmingPasskeyId);
      const passkeys = yield* listCallerPasskeys(caller);
      return toChallenge(
        yield* callWebAuthn((webAuthn) =>
          webAuthn.createRegistrationOptions(relyingParty, challenge, caller.principal, passkeys),
        ),
      );
    }),

    /** Returns the new passkey's id. */
    register: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      name: string,
      attestation: PasskeyAttestation,
    ) {
      const { account, principal } = caller;
      const { challenge, confirmingPasskeyId } = yield* verifyChallenge(
        bindScope(caller, "register"),
        attestation.clientDataJSON,
      );
      const credential = yield* callWebAuthn((webAuthn) =>
        webAuthn.verifyAttestation(relyingParty, attestation),
      );
      const command = addPasskey(
        { ...credential, name, memberId: principal.id, relyingPartyId: relyingParty.id },
        challenge,
        confirmingPasskeyId,
      );
      return yield* runtime.executeCommand(
        getAccountAddress(account),
        principal,
        requireBrowserSignIn(caller, command),
      );
    }),

    createSignInChallenge: () => createAssertionChallenge(SIGN_IN_SCOPE, []),

    /** An unknown passkey and an invalid signature fail alike, so neither reveals a member. */
    verifySignIn: Effect.fnUntraced(function* (assertion: PasskeyAssertion) {
      const { challenge } = yield* verifyChallenge(SIGN_IN_SCOPE, assertion.clientDataJSON);
      const memberId = Buffer.from(assertion.userHandle ?? "", "base64url").toString();
      const passkey = yield* runtime.findEntity(
        PasskeyKind,
        derivePasskeyId(memberId, assertion.credentialId),
        ({ state }) => state.context.relyingPartyId === relyingParty.id,
      );
      if (!passkey) return yield* Effect.fail(unknownPasskeyError);
      const signCount = yield* Effect.mapError(
        verifySignature(passkey, assertion),
        () => unknownPasskeyError,
      );
      return { passkey, verifiedAssertion: { passkeyId: passkey.id, signCount, challenge } };
    }),
  };
});

/** Issues WebAuthn challenges, and verifies the responses to them. */
export class Passkeys extends Context.Service<Passkeys, Effect.Success<typeof make>>()(
  "holdpoint/Passkeys",
) {
  static readonly layer = Layer.effect(Passkeys, make);
}
