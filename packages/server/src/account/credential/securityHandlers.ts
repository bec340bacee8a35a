import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { MintView, SecurityView } from "@holdpoint/contract/account/credential/SecurityApi";
import { Caller, type CallerIdentity } from "@holdpoint/contract/core/access";
import {
  isUnconfirmedCredential,
  requireBrowserSignIn,
} from "@holdpoint/domain/account/credential/accountProtection";
import { CredentialKind } from "@holdpoint/domain/account/credential/credentialMachine";
import { confirmMint, denyMint } from "@holdpoint/domain/account/credential/mintCommands";
import { type MintEntity, MintKind } from "@holdpoint/domain/account/credential/mintMachine";
import {
  listRecoveryCodes,
  replaceRecoveryCode,
} from "@holdpoint/domain/account/credential/recoveryCodeCommands";
import { Effect } from "effect";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { bindCallerAccount, getAccountAggregate } from "../callerAccount.ts";
import { listChangedPasskeys } from "../passkey/passkeyViews.ts";
import { generateId, generateRecoveryCode, parseCode } from "../secrets.ts";
import { readSignInHistory } from "./readSignInHistory.ts";
import { toCredentialView } from "./toCredentialView.ts";

function toMintView({ id: mintId, state }: MintEntity) {
  const { subject, code, requestedAt, expiresAt, issued } = state.context;
  return omitUndefined<MintView>({ mintId, subject, code, requestedAt, expiresAt, issued });
}

function readSecurityView(reader: StateReader, caller: CallerIdentity): SecurityView {
  const account = getAccountAggregate(reader, caller.account);
  const { firstSignInAt = Infinity } = readSignInHistory(reader, caller.account);
  return {
    mints: account.listUnsettled(MintKind).map(toMintView).toReversed(),
    // Before the first sign-in, an unconfirmed token could also issue links and invitations.
    unconfirmedCredentials: account
      .listUnsettled(CredentialKind)
      .filter(
        (credential) =>
          isUnconfirmedCredential(account, credential) ||
          credential.state.context.createdAt < firstSignInAt,
      )
      .map((credential) => toCredentialView(account, caller, credential)),
    changedPasskeys: listChangedPasskeys(reader, caller.account),
    recoveryCodes: listRecoveryCodes(account).map(({ state, ownerName: memberName }) => {
      const { memberId, createdAt, failedAttemptCount } = state.context;
      return { memberId, memberName, createdAt, failedAttemptCount };
    }),
  };
}

export const securityHandlers = defineHandlers(
  "security",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const account = bindCallerAccount(runtime);

    return handlers.handleAll({
      get: () => Effect.zipWith(runtime.getReader, Caller, readSecurityView),

      confirmMint: ({ params: { mintId } }) =>
        account.executeCommand((caller) =>
          requireBrowserSignIn(caller, confirmMint(mintId, generateId("mem"))),
        ),

      denyMint: ({ params: { mintId } }) => account.executeCommand(() => denyMint(mintId)),

      createRecoveryCode: Effect.fnUntraced(function* () {
        const recoveryCode = generateRecoveryCode();
        const secret = { id: generateId("rec"), secretHash: parseCode(recoveryCode).secretHash };
        yield* account.executeCommand((caller) =>
          requireBrowserSignIn(caller, replaceRecoveryCode(secret)),
        );
        return { recoveryCode };
      }),
    });
  }),
);
