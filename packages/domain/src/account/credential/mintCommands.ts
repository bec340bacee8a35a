import type { MintAuthorization, MintSubject } from "@holdpoint/contract/account/credential/Mint";
import { createApiError, isApiError } from "@holdpoint/contract/core/ApiError";
import { createEntityCommand, emitIfApplicable } from "../../core/commands.ts";
import type { DomainEvent } from "../../core/commit.ts";
import { acceptCommand, canApplyEvent, type Command } from "../../core/entity.ts";
import { isAccountProtected, type SignInHistory } from "./accountProtection.ts";
import { createToken, type HashedSecret, issueOwnerLink } from "./credentialCommands.ts";
import { CredentialKind } from "./credentialMachine.ts";
import { type MintEntity, type MintEvent, MintKind, type MintRequested } from "./mintMachine.ts";

const MAX_PENDING_MINTS = 5;

/** `id` identifies both the mint and its credential. */
export interface MintParameters extends HashedSecret {
  readonly subject: MintSubject;
  readonly code: string;
  readonly timeoutMs: number;
  /** The id of the member to add, if the credential needs one. */
  readonly newMemberId: string;
}

/** Prepends `events` to those of `command`, unless it is refused. */
export const prependEvents =
  <Reply>(events: readonly DomainEvent[], command: Command<Reply>): Command<Reply> =>
  (account, metadata) => {
    const result = command(account, metadata);
    return isApiError(result) ? result : acceptCommand(result.reply, ...events, ...result.events);
  };

/** A link signs in as the owner `ownerId` or, without it, as the account's first owner. */
const issueCredential = (
  { subject, newMemberId, ...secret }: Omit<MintParameters, "code" | "timeoutMs">,
  ownerId?: string,
) =>
  subject.kind === "link"
    ? issueOwnerLink(secret, newMemberId, ownerId)
    : createToken(secret, { memberId: newMemberId, name: subject.name, role: subject.role });

const createRequestedEvent = (
  { id, subject, secretHash, code, timeoutMs }: MintParameters,
  at: number,
): MintRequested => ({
  type: "mint.requested",
  id,
  subject,
  secretHash,
  code,
  expiresAt: at + timeoutMs,
});

/** Records a mint that is already authorized, and issues its credential in the same commit. */
export const issueAuthorizedMint =
  (parameters: MintParameters, authorization: MintAuthorization, ownerId?: string): Command<void> =>
  (account, metadata) => {
    const issuedEvent: MintEvent = { type: "mint.issued", id: parameters.id, authorization };
    const events = [createRequestedEvent(parameters, metadata.at), issuedEvent];
    return prependEvents(events, issueCredential(parameters, ownerId))(account, metadata);
  };

/** Wraps `command` so that it is refused if a mint or a credential already has the id `id`. */
export const requireUnusedId =
  <Reply>(id: string, command: Command<Reply>): Command<Reply> =>
  (account, metadata) =>
    (account.get(MintKind, id) ?? account.get(CredentialKind, id))
      ? createApiError("already_exists", "This secretHash was already used in this account.")
      : command(account, metadata);

/** Issues the credential if the account is unprotected, and otherwise awaits an owner's decision. */
export const requestMint = (parameters: MintParameters, history: SignInHistory): Command<void> =>
  requireUnusedId(parameters.id, (account, metadata) => {
    if (!isAccountProtected(account, history))
      return issueCredential(parameters)(account, metadata);
    const pendingMints = account
      .listUnsettled(MintKind)
      .filter(({ state }) => state.value === "pending");
    return pendingMints.length < MAX_PENDING_MINTS
      ? acceptCommand(undefined, createRequestedEvent(parameters, metadata.at))
      : createApiError(
          "queue_full",
          `${MAX_PENDING_MINTS} requests already await confirmation. Deny them in Settings → Security, or use --use-recovery-code.`,
        );
  });

/** The calling owner confirms mint `id`. A link signs in as that owner. */
export const confirmMint = (id: string, newMemberId: string) =>
  createEntityCommand(MintKind, id, (mint, metadata, account) => {
    const authorization = { method: "device", ownerName: metadata.by.name } as const;
    const event: MintEvent = { type: "mint.issued", id, authorization };
    if (mint.state.value === "issued") return acceptCommand(undefined);
    if (!canApplyEvent(mint, event, metadata))
      return createApiError("not_pending", "This request was denied, cancelled or timed out.");
    const { subject, secretHash } = mint.state.context;
    const command = issueCredential({ id, secretHash, subject, newMemberId }, metadata.by.id);
    return prependEvents([event], command)(account, metadata);
  });

export const denyMint = (id: string) =>
  createEntityCommand(MintKind, id, (mint, metadata) =>
    mint.state.value === "issued"
      ? createApiError(
          "already_resolved",
          "This request was already confirmed. Revoke its credential in Settings → Devices.",
        )
      : emitIfApplicable(mint, { type: "mint.denied", id }, metadata),
  );

export const cancelMint = (id: string) =>
  createEntityCommand(MintKind, id, (mint, metadata) =>
    emitIfApplicable(mint, { type: "mint.cancelled", id }, metadata),
  );

/** Claims the push alert for the mint's current state. Only the first claim receives the mint. */
export const announceMint = (id: string) =>
  createEntityCommand(MintKind, id, (mint, metadata) => {
    const event: MintEvent = { type: "mint.announced", id };
    return canApplyEvent(mint, event, metadata)
      ? acceptCommand<MintEntity | undefined>(mint, event)
      : acceptCommand(undefined);
  });

/**
 * Issues an owner's sign-in link that nobody confirmed. Only a process that has verified that no
 * server is running may execute it.
 */
export const recoverAccount = (link: HashedSecret, newMemberId: string) =>
  issueAuthorizedMint(
    { ...link, subject: { kind: "link" }, code: "", timeoutMs: 1, newMemberId },
    { method: "offline" },
  );
