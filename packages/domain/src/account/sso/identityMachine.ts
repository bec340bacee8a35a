import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import type { Aggregate, Entity, EntityKind } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";
import {
  canAuthenticate,
  type CredentialEvent,
  CredentialKind,
} from "../credential/credentialMachine.ts";
import { isActiveMember } from "../member/memberMachine.ts";

const verificationFields = { email: Schema.optional(Schema.String), expiresAt: Schema.Number };

const IdentityLink = Schema.Struct({
  memberId: Schema.String,
  issuer: Schema.String,
  subject: Schema.String,
  /** The provider's group that admitted the member, if a group did. */
  group: Schema.optional(Schema.String),
  ...verificationFields,
});
type IdentityLink = typeof IdentityLink.Type;

const identityEvents = {
  "identity.linked": IdentityLink.fields,
  "identity.verified": verificationFields,
  "identity.expired": {},
  "identity.unlinked": {},
};
type IdentityLinked = InferEvent<typeof identityEvents, "identity.linked">;
export type IdentityEvent = InferEvent<typeof identityEvents>;

const toContext = ({ memberId, issuer, subject, group, email, expiresAt }: IdentityLink) => ({
  memberId,
  issuer,
  subject,
  group,
  email,
  expiresAt,
});

const identityMachine = setup({
  types: {} as {
    context: IdentityLink;
    input: WithMetadata<IdentityLinked>;
    events: WithMetadata<IdentityEvent>;
  },
}).createMachine({
  id: "identity",
  context: ({ input }) => toContext(input),
  initial: "linked",
  on: {
    "identity.linked": { target: ".linked", actions: assign(({ event }) => toContext(event)) },
  },
  // No state is settled, because a former member's identity must stay listed to be refused.
  states: {
    linked: {
      initial: "verified",
      on: {
        "identity.verified": {
          target: ".verified",
          actions: assign(({ context, event: { email = context.email, expiresAt } }) => ({
            email,
            expiresAt,
          })),
        },
        "identity.unlinked": "unlinked",
      },
      states: { verified: { on: { "identity.expired": "expired" } }, expired: {} },
    },
    unlinked: {},
  },
});

/** Lists the events that revoke every sign-in, token and link of the member `memberId`. */
export const listSignOutEvents = (account: Aggregate, memberId: string) =>
  account
    .listUnsettled(CredentialKind)
    .filter(({ state }) => state.context.memberId === memberId)
    .map(({ id }): CredentialEvent => ({ type: "credential.revoked", id }));

/**
 * Maps an OpenID provider's subject to a member. Its expiry revokes all of the member's credentials,
 * so that one derived from a sign-in, such as by a code, cannot outlive it.
 */
export const IdentityKind: EntityKind<typeof identityMachine> = {
  name: "identity",
  machine: identityMachine,
  events: identityEvents,
  createdBy: "identity.linked",
  getDueAt: (state) =>
    state.matches({ linked: "verified" }) ? state.context.expiresAt : undefined,
  onDue: ({ id, state }, _, account) => [
    { type: "identity.expired", id },
    ...listSignOutEvents(account, state.context.memberId).map((event) => ({
      ...event,
      cause: "identity_expired",
    })),
  ],
};

export const isActiveIdentity = (account: Aggregate, { state }: Entity<typeof identityMachine>) =>
  state.matches("linked") && isActiveMember(account, state.context.memberId);

export const listActiveIdentities = (account: Aggregate) =>
  account
    .listUnsettled(IdentityKind)
    .filter((identity) => isActiveIdentity(account, identity))
    .map(({ id, state }) => ({ id, ...state.context }));

/**
 * Whether the single sign-on of `memberId` has expired at `at`, and the member has not signed in
 * since. A sign-in by an owner's link counts, because the provider may be down or unconfigured.
 */
export function isMemberExpired(account: Aggregate, memberId: string, at: number) {
  const identity = listActiveIdentities(account).find((other) => other.memberId === memberId);
  if (!identity || at < identity.expiresAt) return false;
  return !account.listUnsettled(CredentialKind).some((credential) => {
    const { context } = credential.state;
    const isNewer = context.memberId === memberId && context.createdAt >= identity.expiresAt;
    return isNewer && canAuthenticate(credential, at);
  });
}
