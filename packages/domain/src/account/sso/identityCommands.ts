import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import { createEntityCommand } from "../../core/commands.ts";
import { deriveId } from "../../core/digest.ts";
import { acceptCommand, type Aggregate, type Command } from "../../core/entity.ts";
import { createLinkIssuedEvent, type HashedSecret } from "../credential/credentialCommands.ts";
import { CredentialKind } from "../credential/credentialMachine.ts";
import type { MemberAdded } from "../member/memberMachine.ts";
import { listUnlinkedMembers } from "./admissionCommands.ts";
import { type AdmissionEvent, listAdmissions } from "./admissionMachine.ts";
import {
  type IdentityEvent,
  IdentityKind,
  isActiveIdentity,
  listActiveIdentities,
  listSignOutEvents,
} from "./identityMachine.ts";

const LINK_REDEMPTION_TIMEOUT_MS = 5 * 60_000;

/** What the provider asserted about a person. */
export interface ProviderIdentity {
  readonly issuer: string;
  readonly subject: string;
  readonly name: string;
  /** Present only if it is verified. */
  readonly email?: string;
  /** The domain that manages the account. Present only with `email`. */
  readonly domain?: string;
  /** Why `email` is absent, as a sentence. */
  readonly emailProblem?: string;
  readonly groups: readonly string[];
}

const createRefusal = (message: string) => createApiError("forbidden", message);

const getIdentityId = ({ key }: Aggregate, { issuer, subject }: ProviderIdentity) =>
  `idn_${deriveId("identity", key, issuer, subject)}`;

/** Lists the admissions that match `person`: an invitation first, then by descending role. */
function listMatchingAdmissions(account: Aggregate, person: ProviderIdentity, at: number) {
  const values = { email: [person.email], domain: [person.domain], group: person.groups };
  const getRank = ({ kind, role }: { kind: string; role: string }) =>
    kind === "email" ? 0 : role === "approver" ? 1 : 2;
  return listAdmissions(account, person.issuer, at)
    .filter(({ kind, value }) => values[kind].includes(value))
    .toSorted((a, b) => getRank(a) - getRank(b));
}

/** Lists the events that end the invitation of `person`, which could otherwise add a second member. */
const listInvitationUses = (account: Aggregate, person: ProviderIdentity, at: number) =>
  listMatchingAdmissions(account, person, at)
    .filter(({ kind }) => kind === "email")
    .map(({ id }): AdmissionEvent => ({ type: "admission.used", id }));

/** Extends the active identity of `person` by `lifetimeMs`. */
const verifyIdentity =
  (person: ProviderIdentity, lifetimeMs: number): Command<void> =>
  (account, { at }) => {
    const id = getIdentityId(account, person);
    const group = account.get(IdentityKind, id)?.state.context.group;
    const isGroupRequired = listAdmissions(account, person.issuer, at).some(
      ({ kind, value }) => kind === "group" && value === group,
    );
    if (isGroupRequired && listMatchingAdmissions(account, person, at).length === 0)
      return createRefusal(`You are no longer in the group "${group}", which admitted you.`);
    const { email } = person;
    const event: IdentityEvent = {
      type: "identity.verified",
      id,
      email,
      expiresAt: at + lifetimeMs,
    };
    return acceptCommand(undefined, event, ...listInvitationUses(account, person, at));
  };

function createLinkedEvent(
  account: Aggregate,
  person: ProviderIdentity,
  link: { memberId: string; expiresAt: number; group?: string },
): IdentityEvent {
  const { issuer, subject, email } = person;
  const id = getIdentityId(account, person);
  return { type: "identity.linked", id, issuer, subject, email, ...link };
}

/** Links `person`, who has no active identity, to `memberId`. Replaces an identity of another issuer. */
const linkIdentity =
  (person: ProviderIdentity, lifetimeMs: number, memberId: string): Command<void> =>
  (account, { at }) => {
    const previous = listActiveIdentities(account).find((other) => other.memberId === memberId);
    if (previous?.issuer === person.issuer)
      return createRefusal(
        "You are linked to a different account at the provider. Use that account, or ask an owner to unlink it.",
      );
    return acceptCommand(
      undefined,
      ...(previous ? [{ type: "identity.unlinked", id: previous.id } as const] : []),
      createLinkedEvent(account, person, { memberId, expiresAt: at + lifetimeMs }),
      ...listInvitationUses(account, person, at),
    );
  };

/**
 * Admits `person`, who has no active identity, as the member that their invitation names, or else
 * as the new member `memberId`.
 */
const admitPerson =
  (person: ProviderIdentity, lifetimeMs: number, memberId: string): Command<void> =>
  (account, metadata) => {
    const { at } = metadata;
    const { email, name, emailProblem } = person;
    const [admission] = listMatchingAdmissions(account, person, at);
    const id = getIdentityId(account, person);
    const knownIdentities = account
      .listUnsettled(IdentityKind)
      .filter((other) => other.id === id || (email && other.state.context.email === email));
    if (knownIdentities.some((other) => isActiveIdentity(account, other)))
      return createRefusal(
        `${email} belongs to a member who signs in with a different account at the provider. Ask an owner to unlink that account.`,
      );
    if (knownIdentities.length > 0 && admission?.kind !== "email")
      return createRefusal(
        "An owner removed you, or unlinked your account. To return, you need a new invitation.",
      );
    if (!email) return createRefusal(`${emailProblem} Only a verified address can be admitted.`);
    if (!admission)
      return createRefusal(`${email} is not invited. Ask an owner to invite this address.`);
    if (admission.memberId)
      return linkIdentity(person, lifetimeMs, admission.memberId)(account, metadata);
    const { kind, value } = admission;
    // The person may be one of the unlinked members, who must not get a second vote.
    const mayBeVoter =
      kind !== "email" &&
      listUnlinkedMembers(account, person.issuer, at).some(({ role }) => role !== "viewer");
    const role = mayBeVoter ? "viewer" : admission.role;
    const addedEvent: MemberAdded = { type: "member.added", id: memberId, name, role };
    const link = {
      memberId,
      expiresAt: at + lifetimeMs,
      ...(kind === "group" && { group: value }),
    };
    return acceptCommand(
      undefined,
      addedEvent,
      createLinkedEvent(account, person, link),
      ...listInvitationUses(account, person, at),
    );
  };

function findLinkedMemberId(account: Aggregate, person: ProviderIdentity) {
  const identity = account.get(IdentityKind, getIdentityId(account, person));
  return identity && isActiveIdentity(account, identity)
    ? identity.state.context.memberId
    : undefined;
}

/**
 * Issues the sign-in link `link` for the member of `person`, who is added as `newMemberId` if they
 * are admitted now. `link.id` must be derived from the attempt, so that a replay is refused.
 */
export const signInWithIdentity =
  (
    person: ProviderIdentity,
    lifetimeMs: number,
    link: HashedSecret,
    newMemberId: string,
  ): Command<void> =>
  (account, metadata) => {
    if (account.get(CredentialKind, link.id))
      return createRefusal("This sign-in was already completed. Start again.");
    const memberId = findLinkedMemberId(account, person);
    const command = memberId
      ? verifyIdentity(person, lifetimeMs)
      : admitPerson(person, lifetimeMs, newMemberId);
    const result = command(account, metadata);
    if ("error" in result) return result;
    const expiresAt = metadata.at + LINK_REDEMPTION_TIMEOUT_MS;
    const invitedMemberId = listMatchingAdmissions(account, person, metadata.at)[0]?.memberId;
    const issuedEvent = createLinkIssuedEvent(
      link,
      memberId ?? invitedMemberId ?? newMemberId,
      expiresAt,
    );
    return acceptCommand(undefined, ...result.events, issuedEvent);
  };

/** Links `person` to the calling member, replacing an identity of another issuer, or extends the link. */
export const createIdentityLink =
  (person: ProviderIdentity, lifetimeMs: number): Command<void> =>
  (account, metadata) => {
    const { by } = metadata;
    const linkedMemberId = findLinkedMemberId(account, person);
    if (linkedMemberId === by.id) return verifyIdentity(person, lifetimeMs)(account, metadata);
    if (linkedMemberId)
      return createRefusal(
        `${person.email ?? "This account"} is linked to another member. If that member is also you, ask an owner to remove it, and link again.`,
      );
    return linkIdentity(person, lifetimeMs, by.id)(account, metadata);
  };

/** Unlinks the identity `id`, and revokes its member's credentials other than that of `caller`. */
export const removeIdentityLink = (caller: CallerIdentity, id: string) =>
  createEntityCommand(IdentityKind, id, ({ state }, _, account) =>
    state.matches("unlinked")
      ? acceptCommand(undefined)
      : acceptCommand(
          undefined,
          { type: "identity.unlinked", id },
          ...listSignOutEvents(account, state.context.memberId).filter(
            (event) => event.id !== caller.credentialId,
          ),
        ),
  );

/**
 * Wraps `command` so that it is refused while the member's identity at `issuer` is expired. With
 * `issuer` undefined, because no provider is configured, it is never refused.
 */
export const requireUnexpiredIdentity =
  <Reply>(memberId: string, issuer: string | undefined, command: Command<Reply>): Command<Reply> =>
  (account, metadata) => {
    const identity = listActiveIdentities(account).find((other) => other.memberId === memberId);
    return identity && identity.issuer === issuer && identity.expiresAt <= metadata.at
      ? createRefusal("Your single sign-on has expired. Sign in through the provider again.")
      : command(account, metadata);
  };
