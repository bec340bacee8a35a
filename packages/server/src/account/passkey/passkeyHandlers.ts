import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller } from "@holdpoint/contract/core/access";
import { requireBrowserSignIn } from "@holdpoint/domain/account/credential/accountProtection";
import {
  canManagePasskey,
  listActivePasskeys,
  removePasskey,
  renamePasskey,
} from "@holdpoint/domain/account/passkey/passkeyCommands";
import { acceptCommand } from "@holdpoint/domain/core/entity";
import { Effect } from "effect";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { createRateLimiter } from "../../http/rateLimit.ts";
import { bindCallerAccount } from "../callerAccount.ts";
import { Passkeys } from "./Passkeys.ts";
import { toPasskeyView } from "./passkeyViews.ts";

const MAX_REGISTRATIONS_PER_MINUTE = 10;

export const passkeyHandlers = defineHandlers(
  "passkeys",
  Effect.fnUntraced(function* (handlers) {
    const account = bindCallerAccount(yield* Runtime);
    const passkeys = yield* Passkeys;
    // Each registration sends a push alert.
    const registrationLimiter = createRateLimiter("new passkeys", MAX_REGISTRATIONS_PER_MINUTE);

    return handlers.handleAll({
      list: () =>
        Effect.zipWith(account.getAggregate, Caller, (aggregate, caller) => ({
          origin: passkeys.origin,
          passkeys: listActivePasskeys(aggregate)
            .filter((passkey) => canManagePasskey(caller, passkey))
            .map((passkey) => toPasskeyView(aggregate, passkey)),
        })),

      createChallenge: Effect.fnUntraced(function* ({ payload }) {
        yield* account.executeCommand((caller) =>
          requireBrowserSignIn(caller, () => acceptCommand(undefined)),
        );
        return yield* passkeys.createRegistrationChallenge(yield* Caller, payload.assertion);
      }),

      add: Effect.fnUntraced(function* ({ payload: { name, attestation } }) {
        const caller = yield* Caller;
        yield* registrationLimiter.consume(caller.principal.id);
        return { passkeyId: yield* passkeys.register(caller, name, attestation) };
      }),

      rename: ({ params, payload }) =>
        account.executeCommand((caller) => renamePasskey(caller, params.passkeyId, payload.name)),

      // An owner needs no confirmation, because that is how a lost passkey is replaced.
      remove: Effect.fnUntraced(function* ({ params: { passkeyId }, payload }) {
        const caller = yield* Caller;
        if (caller.role !== "owner")
          yield* passkeys.requireConfirmation(caller, ["remove", passkeyId], payload.assertion);
        yield* account.executeCommand(() => removePasskey(caller, passkeyId));
      }),
    });
  }),
);
