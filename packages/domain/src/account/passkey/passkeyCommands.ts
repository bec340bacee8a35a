import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { createApiError, createNotFoundError, isApiError } from "@holdpoint/contract/core/ApiError";
import { createEntityCommand, emitIfApplicable } from "../../core/commands.ts";
import { deriveId } from "../../core/digest.ts";
import { acceptCommand, type Aggregate, canApplyEvent, type Command } from "../../core/entity.ts";
import { createSignInIssuedEvent, type HashedSecret } from "../credential/credentialCommands.ts";
import {
  type PasskeyAdded,
  type PasskeyEntity,
  type PasskeyEvent,
  PasskeyKind,
  type PasskeyRegistration,
  type UsedChallenge,
} from "./passkeyMachine.ts";

export const MAX_PASSKEYS_PER_MEMBER = 20;
export const MAX_USED_CHALLENGES = 100;

/** An assertion whose signature the server has verified. */
export interface VerifiedAssertion {
  readonly passkeyId: string;
  readonly signCount: number;
  readonly challenge: UsedChallenge;
}

/** Includes `memberId`, so that no member can occupy the id of another's credential. */
export const derivePasskeyId = (memberId: string, credentialId: string) =>
  `pky_${deriveId("passkey", memberId, credentialId)}`;

export const listActivePasskeys = (account: Aggregate) =>
  account.listUnsettled(PasskeyKind).filter(({ state }) => state.value === "active");

const listMemberPasskeys = (account: Aggregate, memberId: string) =>
  listActivePasskeys(account).filter(({ state }) => state.context.memberId === memberId);

/** Lists the passkeys of `memberId` that were created for the host `relyingPartyId`. */
export const listUsablePasskeys = (account: Aggregate, memberId: string, relyingPartyId: string) =>
  listMemberPasskeys(account, memberId).filter(
    ({ state }) => state.context.relyingPartyId === relyingPartyId,
  );

export const canManagePasskey = ({ role, principal }: CallerIdentity, { state }: PasskeyEntity) =>
  role === "owner" || state.context.memberId === principal.id;

export const createPasskeyRefusal = (message: string) => createApiError("passkey_refused", message);

export const invalidChallengeError = createPasskeyRefusal(
  "The passkey's challenge has expired, was already used, or belongs to another request. Try again.",
);

export const unknownPasskeyError = createPasskeyRefusal(
  "This passkey was not accepted. It may have been removed, or belong to another member or server.",
);

const hasUsedChallenge = ({ state }: PasskeyEntity, challenge: UsedChallenge) =>
  state.context.usedChallenges.some(({ hash }) => hash === challenge.hash);

const isChallengeAvailable = (account: Aggregate, challenge: UsedChallenge, at: number) =>
  at < challenge.expiresAt &&
  !listActivePasskeys(account).some((passkey) => hasUsedChallenge(passkey, challenge));

/**
 * Adds a passkey and replies with its id. If its member has a usable passkey, `confirmingPasskeyId`
 * must be one, so that a stolen cookie cannot add another.
 */
export const addPasskey =
  (
    registration: PasskeyRegistration,
    challenge: UsedChallenge,
    confirmingPasskeyId?: string,
  ): Command<string> =>
  (account, { at }) => {
    const { memberId, credentialId, relyingPartyId } = registration;
    const id = derivePasskeyId(memberId, credentialId);
    if (account.get(PasskeyKind, id))
      return createApiError("already_exists", "This passkey was already added.");
    if (!isChallengeAvailable(account, challenge, at)) return invalidChallengeError;
    const usableIds = listUsablePasskeys(account, memberId, relyingPartyId).map(({ id }) => id);
    if (confirmingPasskeyId ? !usableIds.includes(confirmingPasskeyId) : usableIds.length > 0)
      return createPasskeyRefusal("Your passkeys changed while this one was created. Try again.");
    if (listMemberPasskeys(account, memberId).length >= MAX_PASSKEYS_PER_MEMBER) {
      return createApiError(
        "queue_full",
        `A member can have ${MAX_PASSKEYS_PER_MEMBER} passkeys. Remove one first.`,
      );
    }
    const event: PasskeyAdded = { type: "passkey.added", id, ...registration, challenge };
    return acceptCommand(id, event);
  };

/** Consumes the assertion's challenge, stores its counter, and replies with the passkey. */
export const recordAssertion = ({ passkeyId: id, signCount, challenge }: VerifiedAssertion) =>
  createEntityCommand(PasskeyKind, id, (passkey, metadata, account) => {
    const { value, context } = passkey.state;
    if (value !== "active") return unknownPasskeyError;
    if (!isChallengeAvailable(account, challenge, metadata.at)) return invalidChallengeError;
    const unexpired = context.usedChallenges.filter(({ expiresAt }) => metadata.at < expiresAt);
    if (unexpired.length >= MAX_USED_CHALLENGES) {
      return createApiError(
        "rate_limited",
        `This passkey was used ${MAX_USED_CHALLENGES} times within 5 minutes. Try again later.`,
      );
    }
    const event: PasskeyEvent = { type: "passkey.used", id, signCount, challenge };
    return canApplyEvent(passkey, event, metadata)
      ? acceptCommand(passkey, event)
      : createPasskeyRefusal(
          `The passkey's signature counter is ${signCount}, but must exceed ${context.signCount}. It may have been cloned: remove it, and add another.`,
        );
  });

/** Issues a browser credential to the member whose passkey made `assertion`. */
export const signInWithPasskey =
  (assertion: VerifiedAssertion, secret: HashedSecret, deviceName?: string): Command<void> =>
  (account, metadata) => {
    const result = recordAssertion(assertion)(account, metadata);
    if (isApiError(result)) return result;
    const { memberId } = result.reply.state.context;
    const issuedEvent = createSignInIssuedEvent(secret, { memberId, deviceName }, metadata.at);
    return acceptCommand(undefined, ...result.events, issuedEvent);
  };

const changePasskey =
  (caller: CallerIdentity, event: PasskeyEvent): Command<void> =>
  (account, metadata) => {
    const passkey = account.get(PasskeyKind, event.id);
    return passkey && canManagePasskey(caller, passkey)
      ? emitIfApplicable(passkey, event, metadata)
      : createNotFoundError("passkey", event.id);
  };

export const renamePasskey = (caller: CallerIdentity, id: string, name: string) =>
  changePasskey(caller, { type: "passkey.renamed", id, name });

export const removePasskey = (caller: CallerIdentity, id: string) =>
  changePasskey(caller, { type: "passkey.removed", id });

/** Claims the push alert for the passkey's current state. Only the first claim receives the passkey. */
export const announcePasskey = (id: string) =>
  createEntityCommand(PasskeyKind, id, (passkey, metadata) => {
    const event: PasskeyEvent = { type: "passkey.announced", id };
    return canApplyEvent(passkey, event, metadata)
      ? acceptCommand<PasskeyEntity | undefined>(passkey, event)
      : acceptCommand(undefined);
  });
