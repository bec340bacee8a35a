import type { PasskeyAssertion } from "@holdpoint/contract/account/passkey/Passkey";
import { signInWithPasskey } from "@holdpoint/domain/account/passkey/passkeyCommands";
import { requireUnexpiredIdentity } from "@holdpoint/domain/account/sso/identityCommands";
import { Effect } from "effect";
import { Settings } from "../../core/Settings.ts";
import { Credentials } from "../credential/Credentials.ts";
import { Passkeys } from "./Passkeys.ts";

/** Creates the function that exchanges an assertion for a new browser token and its caller. */
export const makePasskeySignIn = Effect.gen(function* () {
  const credentials = yield* Credentials;
  const passkeys = yield* Passkeys;
  const { oidc } = yield* Settings;

  return Effect.fnUntraced(function* (assertion: PasskeyAssertion, deviceName?: string) {
    const { passkey, verifiedAssertion } = yield* passkeys.verifySignIn(assertion);
    return yield* credentials.issueMemberToken(passkey, (secret) =>
      requireUnexpiredIdentity(
        passkey.state.context.memberId,
        passkey.account === oidc?.account ? oidc.issuer : undefined,
        signInWithPasskey(verifiedAssertion, secret, deviceName),
      ),
    );
  });
});
