import type { Role, CallerIdentity } from "@holdpoint/contract/core/access";
import { createNotFoundError, createApiError } from "@holdpoint/contract/core/ApiError";
import { emitIfApplicable } from "../../core/commands.ts";
import type { CommitMetadata } from "../../core/commit.ts";
import { DAY_MS } from "../../core/durations.ts";
import { acceptCommand, type Aggregate, canApplyEvent, type Command } from "../../core/entity.ts";
import { type AccountCreated, AccountKind } from "../accountMachine.ts";
import {
  isAccountProtected,
  isUnconfirmedCredential,
  type SignInHistory,
} from "./accountProtection.ts";
import {
  type CredentialEntity,
  type CredentialEvent,
  type CredentialIssued,
  CredentialKind,
  type CredentialGrant,
} from "./credentialMachine.ts";
import type { MachineRegistered } from "../machine/machineMachine.ts";
import { isActiveMember, type MemberAdded, MemberKind } from "../member/memberMachine.ts";

const SIGN_IN_CODE_LIFETIME_MS = 10 * 60_000;
export const LINK_LIFETIME_MS = DAY_MS;
export const SIGN_IN_LIFETIME_MS = 30 * DAY_MS;

/** The stored part of a newly generated secret: its id and its hash. */
export interface HashedSecret {
  readonly id: string;
  readonly secretHash: string;
}

const ensureAccount = (account: Aggregate): AccountCreated[] =>
  account.get(AccountKind, account.key) ? [] : [{ type: "account.created", id: account.key }];

const createIssuedEvent = (
  { id, secretHash }: HashedSecret,
  grant: Omit<CredentialGrant, "secretHash">,
): CredentialIssued => ({ type: "credential.issued", id, secretHash, ...grant });

/**
 * Creates a token with its own member or machine, so that history attributes actions to each token
 * and each can be removed separately.
 */
export const createToken =
  (secret: HashedSecret, holder: { memberId: string; name: string; role: Role }): Command<void> =>
  (account) => {
    const { memberId, name, role } = holder;
    const { id, secretHash } = secret;
    const events: (MachineRegistered | MemberAdded | CredentialIssued)[] =
      role === "machine"
        ? [{ type: "machine.registered", id, secretHash, name }]
        : [
            { type: "member.added", id: memberId, name, role },
            createIssuedEvent(secret, { memberId, purpose: "token" }),
          ];
    return acceptCommand(undefined, ...ensureAccount(account), ...events);
  };

export const createLinkIssuedEvent = (link: HashedSecret, memberId: string, expiresAt: number) =>
  createIssuedEvent(link, { memberId, purpose: "link", expiresAt });

export const createSignInIssuedEvent = (
  secret: HashedSecret,
  grant: Pick<CredentialGrant, "memberId" | "deviceName" | "isTokenDerived">,
  at: number,
) =>
  createIssuedEvent(secret, { ...grant, purpose: "browser", expiresAt: at + SIGN_IN_LIFETIME_MS });

/**
 * Issues one short-lived credential with which the calling member signs in on another device, by
 * `code` or by the secret of `linkHash`. Replies with its expiry time.
 */
export const issueSignInCode =
  (code: HashedSecret, linkHash: string): Command<number> =>
  (account, { at, by }) => {
    if (!isActiveMember(account, by.id)) return createNotFoundError("member");
    const expiresAt = at + SIGN_IN_CODE_LIFETIME_MS;
    return acceptCommand(
      expiresAt,
      createIssuedEvent(code, { memberId: by.id, purpose: "link", expiresAt, linkHash }),
    );
  };

/**
 * Returns the id of the owner `ownerId`, or else of the account's first owner. If there is no
 * owner, the returned events add one with the id `newMemberId`.
 */
function ensureOwner(account: Aggregate, newMemberId: string, ownerId?: string) {
  const owner = account
    .listUnsettled(MemberKind)
    .find(({ id, state }) => state.context.role === "owner" && id === (ownerId ?? id));
  const memberEvents: MemberAdded[] = owner
    ? []
    : [{ type: "member.added", id: newMemberId, name: "Owner", role: "owner" }];
  return { id: owner?.id ?? newMemberId, events: [...ensureAccount(account), ...memberEvents] };
}

/** Issues a sign-in link for the owner that `ensureOwner` selects. */
export const issueOwnerLink =
  (link: HashedSecret, newMemberId: string, ownerId?: string): Command<void> =>
  (account, { at }) => {
    const owner = ensureOwner(account, newMemberId, ownerId);
    const issuedEvent = createLinkIssuedEvent(link, owner.id, at + LINK_LIFETIME_MS);
    return acceptCommand(undefined, ...owner.events, issuedEvent);
  };

/** Registers a machine as if the account's first owner had paired it. */
export const registerOwnerMachine =
  ({ id, secretHash }: HashedSecret, name: string, newMemberId: string): Command<void> =>
  (account) => {
    const { id: ownerId, events } = ensureOwner(account, newMemberId);
    const event: MachineRegistered = { type: "machine.registered", id, secretHash, name, ownerId };
    return acceptCommand(undefined, ...events, event);
  };

export const invalidLinkError = createApiError(
  "auth_required",
  "This sign-in link or code is invalid, already used or expired. An owner can issue a new link, and so can `holdpoint sign-in`.",
);

export const invalidCodeError = createApiError(
  "auth_required",
  "This code is invalid, already used or expired. Get a new one in Settings → Devices → Add a device.",
);

export const canRedeemLink = (
  account: Aggregate,
  link: CredentialEntity,
  history: SignInHistory,
  metadata: CommitMetadata,
) =>
  canApplyEvent(link, { type: "credential.redeemed", id: link.id }, metadata) &&
  !(isUnconfirmedCredential(account, link) && isAccountProtected(account, history));

/**
 * Exchanges the single-use link `linkId` for a browser credential of the same member. Links that an
 * operator issued without confirmation work only for the account's first sign-in, which revokes the
 * others.
 */
export const redeemLink =
  (
    linkId: string,
    browserSecret: HashedSecret,
    history: SignInHistory,
    deviceName?: string,
  ): Command<void> =>
  (account, metadata) => {
    const link = account.get(CredentialKind, linkId);
    const redeemedEvent: CredentialEvent = { type: "credential.redeemed", id: linkId };
    if (!link || !canRedeemLink(account, link, history, metadata)) return invalidLinkError;
    const revokedEvents = account
      .listUnsettled(CredentialKind)
      .filter(({ id, state }) => id !== linkId && state.context.purpose === "link")
      .filter((otherLink) => isUnconfirmedCredential(account, otherLink))
      .map(({ id }): CredentialEvent => ({ type: "credential.revoked", id }));
    const { memberId } = link.state.context;
    // The first sign-in is exempt: no other browser could confirm a credential after it.
    const isTokenDerived =
      isAccountProtected(account, history) && link.state.context.isTokenDerived;
    const grant = { memberId, deviceName, ...(isTokenDerived && { isTokenDerived }) };
    return acceptCommand(
      undefined,
      redeemedEvent,
      ...revokedEvents,
      createSignInIssuedEvent(browserSecret, grant, metadata.at),
    );
  };

/** Exchanges the sign-in code `codeId` for a terminal's token of the same member. */
export const redeemTerminalCode =
  (
    codeId: string,
    secret: HashedSecret,
    grant: Pick<CredentialGrant, "deviceName" | "expiresAt">,
  ): Command<void> =>
  (account, metadata) => {
    const code = account.get(CredentialKind, codeId);
    const redeemedEvent: CredentialEvent = { type: "credential.redeemed", id: codeId };
    if (!code || !canApplyEvent(code, redeemedEvent, metadata)) return invalidCodeError;
    const { memberId } = code.state.context;
    return acceptCommand(
      undefined,
      redeemedEvent,
      createIssuedEvent(secret, { ...grant, memberId, purpose: "token", isTerminal: true }),
    );
  };

/** Extends a browser credential to SIGN_IN_LIFETIME_MS from now, at most once a day. */
export const renewSignIn =
  (id: string): Command<void> =>
  (account, metadata) => {
    const credential = account.get(CredentialKind, id);
    const expiresAt = metadata.at + SIGN_IN_LIFETIME_MS;
    const event: CredentialEvent = { type: "credential.renewed", id, expiresAt };
    const isRenewalDue = expiresAt - (credential?.state.context.expiresAt ?? expiresAt) > DAY_MS;
    return credential && isRenewalDue
      ? emitIfApplicable(credential, event, metadata)
      : acceptCommand(undefined);
  };

export const canRevokeCredential = (
  { role, principal }: CallerIdentity,
  { state }: CredentialEntity,
) => role === "owner" || state.context.memberId === principal.id;

export const revokeCredential =
  (caller: CallerIdentity, id: string): Command<void> =>
  (account, metadata) => {
    const credential = account.get(CredentialKind, id);
    if (!credential || !canRevokeCredential(caller, credential))
      return createNotFoundError("credential", id);
    const event: CredentialEvent = { type: "credential.revoked", id };
    return emitIfApplicable(credential, event, metadata);
  };
