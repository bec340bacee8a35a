import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { createApiError, isApiError } from "@holdpoint/contract/core/ApiError";
import { acceptCommand, type Aggregate, type Command } from "../../core/entity.ts";
import { type CredentialEntity, CredentialKind } from "./credentialMachine.ts";
import { MintKind } from "./mintMachine.ts";

/**
 * What a command cannot read from its aggregate, which lists no revoked or expired credential.
 * `firstSignInAt` is the creation time of the account's first browser credential.
 */
export interface SignInHistory {
  readonly firstSignInAt: number | undefined;
}

/**
 * Whether an operator needs authorization to mint a member's credential. Checking `account` covers
 * a sign-in after `history` was read, and a repaired log that lost its sign-ins.
 */
export const isAccountProtected = (account: Aggregate, history: SignInHistory) =>
  history.firstSignInAt !== undefined ||
  account.countUnsettled(MintKind) > 0 ||
  account.listUnsettled(CredentialKind).some(({ state }) => state.context.purpose === "browser");

/** Whether an operator issued `credential` without a mint, so before the account was protected. */
export const isUnconfirmedCredential = (account: Aggregate, { id, state }: CredentialEntity) =>
  state.context.isOperatorIssued && !account.get(MintKind, id);

const confirmationRequiredError = createApiError(
  "forbidden",
  "A browser has signed in to this account, so a member's credential requires an owner's confirmation. Use `holdpoint token create` or `holdpoint sign-in`.",
);

/** Wraps `command` so that it is refused in a protected account. */
export const requireUnprotectedAccount =
  <Reply>(history: SignInHistory, command: Command<Reply>): Command<Reply> =>
  (account, metadata) =>
    isAccountProtected(account, history) ? confirmationRequiredError : command(account, metadata);

/** Returns why `caller` does not count as a person's browser, if that is so. */
function findBrowserSignInError(account: Aggregate, caller: CallerIdentity) {
  const credential = account.get(CredentialKind, caller.credentialId)?.state;
  if (credential?.value !== "valid" || credential.context.purpose !== "browser")
    return createApiError("forbidden", "This route requires a signed-in browser, not a token.");
  return credential.context.isTokenDerived
    ? createApiError(
        "forbidden",
        "This browser's sign-in came from an API token, so it has only a token's permissions. Sign in again with a link that an owner creates in the app, or with `holdpoint sign-in`.",
      )
    : undefined;
}

/** Wraps `command` so that it is refused unless `caller` authenticated with a browser sign-in. */
export const requireBrowserSignIn =
  <Reply>(caller: CallerIdentity, command: Command<Reply>): Command<Reply> =>
  (account, metadata) =>
    findBrowserSignInError(account, caller) ?? command(account, metadata);

/**
 * Wraps `command` so that the links that it issues are marked, unless `caller` passes
 * `requireBrowserSignIn`. A token could otherwise redeem one, and then pass that check itself.
 */
export const markTokenDerivedLinks =
  <Reply>(caller: CallerIdentity, command: Command<Reply>): Command<Reply> =>
  (account, metadata) => {
    const result = command(account, metadata);
    if (isApiError(result) || !findBrowserSignInError(account, caller)) return result;
    const events = result.events.map((event) =>
      event.type === "credential.issued" ? { ...event, isTokenDerived: true } : event,
    );
    return acceptCommand(result.reply, ...events);
  };
