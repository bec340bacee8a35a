import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller, type CallerIdentity } from "@holdpoint/contract/core/access";
import type { CallerProfile } from "@holdpoint/contract/account/credential/SignInApi";
import { markTokenDerivedLinks } from "@holdpoint/domain/account/credential/accountProtection";
import {
  issueSignInCode,
  renewSignIn,
  revokeCredential,
} from "@holdpoint/domain/account/credential/credentialCommands";
import { Duration, Effect } from "effect";
import type { HttpServerRequest } from "effect/http";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { bindCallerAccount } from "../callerAccount.ts";
import { makePasskeySignIn } from "../passkey/makePasskeySignIn.ts";
import { Passkeys } from "../passkey/Passkeys.ts";
import { Credentials } from "./Credentials.ts";
import { getRemoteAddress, createRateLimiter } from "../../http/rateLimit.ts";
import { generateToken, generateCode, parseCode, parseToken } from "../secrets.ts";
import { SignInCookie } from "./SignInCookie.ts";

/** About 59 bits, so that a process that reads the log cannot invert the hash before the code expires. */
const CODE_LENGTH = 12;

const toIdentityView = ({
  account,
  role,
  principal: { id, name },
}: CallerIdentity): CallerProfile => ({
  account,
  id,
  name,
  role,
});

export const signInHandlers = defineHandlers(
  "signIn",
  Effect.fnUntraced(function* (handlers) {
    const account = bindCallerAccount(yield* Runtime);
    const credentials = yield* Credentials;
    const cookie = yield* SignInCookie;
    const { createSignInChallenge } = yield* Passkeys;
    const redeemAssertion = yield* makePasskeySignIn;
    const failedCodeLimiter = createRateLimiter("wrong codes", 10);

    const completeSignIn = Effect.fnUntraced(function* (
      request: HttpServerRequest.HttpServerRequest,
      redemption: ReturnType<typeof credentials.redeemSignInSecret>,
    ) {
      yield* cookie.requireSameOrigin(request);
      const { token, caller } = yield* redemption;
      // The new cookie overwrites the previous one, whose sign-in would otherwise stay listed.
      yield* Effect.ignore(Effect.flatMap(cookie.readToken(request), credentials.revokeToken));
      yield* cookie.set(token);
      return toIdentityView(caller);
    });

    return handlers.handleAll({
      signIn: ({ payload: { secret, deviceName }, request }) =>
        completeSignIn(request, credentials.redeemSignInSecret(parseToken(secret), deviceName)),

      previewLink: ({ payload }) => credentials.previewLink(parseToken(payload.secret)),

      signInByCode: ({ payload: { code, deviceName }, request }) =>
        completeSignIn(
          request,
          failedCodeLimiter.limitFailedAttempts(
            getRemoteAddress(request),
            credentials.redeemSignInSecret(parseCode(code), deviceName),
          ),
        ),

      createPasskeyChallenge: createSignInChallenge,

      signInByPasskey: ({ payload: { assertion, deviceName }, request }) =>
        completeSignIn(request, redeemAssertion(assertion, deviceName)),

      signInTerminal: Effect.fnUntraced(function* ({ payload, request }) {
        const { code, deviceName, lifetimeHours } = payload;
        const expiresAt = Date.now() + Duration.toMillis(Duration.hours(lifetimeHours));
        const { token, caller } = yield* failedCodeLimiter.limitFailedAttempts(
          getRemoteAddress(request),
          credentials.redeemTerminalCode(parseCode(code), { deviceName, expiresAt }),
        );
        return { ...toIdentityView(caller), token, expiresAt };
      }),

      createCode: Effect.fnUntraced(function* () {
        const code = generateCode(CODE_LENGTH);
        const hashedCode = parseCode(code);
        const link = generateToken("member", hashedCode.id);
        const expiresAt = yield* account.executeCommand((caller) =>
          markTokenDerivedLinks(caller, issueSignInCode(hashedCode, link.secretHash)),
        );
        return { code, signInUrl: credentials.formatSignInUrl(link), expiresAt };
      }),

      signOut: () =>
        Effect.andThen(
          account.executeCommand((caller) => revokeCredential(caller, caller.credentialId)),
          cookie.clear,
        ),

      // The web app calls this endpoint on every load, which extends the lifetime of a cookie
      // sign-in.
      me: Effect.fnUntraced(function* ({ request }) {
        if (request.headers.authorization === undefined) {
          yield* account.executeCommand(({ credentialId }) => renewSignIn(credentialId));
          yield* cookie.set(yield* cookie.readToken(request));
        }
        return toIdentityView(yield* Caller);
      }),
    });
  }),
);
