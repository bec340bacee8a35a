import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { type Entity, type EntityKind, SETTLED } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";

/** A challenge is stored only once it has been used, and only until it expires. */
const UsedChallenge = Schema.Struct({ hash: Schema.String, expiresAt: Schema.Number });
export type UsedChallenge = typeof UsedChallenge.Type;

const PasskeyRegistration = Schema.Struct({
  memberId: Schema.String,
  name: Schema.String,
  relyingPartyId: Schema.String,
  credentialId: Schema.String,
  /** A COSE key, in base64url. */
  publicKey: Schema.String,
  transports: Schema.Array(Schema.String),
  signCount: Schema.Number,
});
export type PasskeyRegistration = typeof PasskeyRegistration.Type;

const passkeyEvents = {
  "passkey.added": { ...PasskeyRegistration.fields, challenge: UsedChallenge },
  "passkey.used": { signCount: Schema.Number, challenge: UsedChallenge },
  "passkey.renamed": { name: Schema.String },
  "passkey.removed": {},
  "passkey.revoked": {},
  "passkey.announced": {},
};
export type PasskeyAdded = InferEvent<typeof passkeyEvents, "passkey.added">;
export type PasskeyEvent = Exclude<InferEvent<typeof passkeyEvents>, PasskeyAdded>;

const passkeyMachine = setup({
  types: {} as {
    context: PasskeyRegistration & {
      readonly createdAt: number;
      readonly usedChallenges: readonly UsedChallenge[];
      /** Whether a replica has claimed the push alert for the current state. */
      readonly isAnnounced: boolean;
      readonly lastUsedAt?: number;
      readonly removal?: { readonly at: number; readonly memberName: string };
    };
    input: WithMetadata<PasskeyAdded>;
    events: WithMetadata<PasskeyEvent>;
  },
  guards: {
    // An authenticator that keeps no counter always reports 0.
    hasValidSignCount: ({ context, event }) =>
      "signCount" in event && (context.signCount === 0 || event.signCount > context.signCount),
    needsAnnouncement: ({ context }) => !context.isAnnounced,
  },
}).createMachine({
  id: "passkey",
  context: ({ input }) => ({
    memberId: input.memberId,
    name: input.name,
    relyingPartyId: input.relyingPartyId,
    credentialId: input.credentialId,
    publicKey: input.publicKey,
    transports: input.transports,
    signCount: input.signCount,
    createdAt: input.at,
    usedChallenges: [input.challenge],
    isAnnounced: false,
  }),
  initial: "active",
  states: {
    active: {
      on: {
        "passkey.used": {
          guard: "hasValidSignCount",
          actions: assign(({ context, event: { signCount, challenge, at } }) => ({
            signCount,
            lastUsedAt: at,
            usedChallenges: [
              ...context.usedChallenges.filter(({ expiresAt }) => at < expiresAt),
              challenge,
            ],
          })),
        },
        "passkey.renamed": { actions: assign({ name: ({ event }) => event.name }) },
        "passkey.announced": { guard: "needsAnnouncement", actions: assign({ isAnnounced: true }) },
        "passkey.removed": {
          target: "removed",
          actions: assign(({ event: { at, by } }) => ({
            removal: { at, memberName: by.name },
            isAnnounced: false,
          })),
        },
        "passkey.revoked": "revoked",
      },
    },
    removed: { on: { "passkey.announced": "revoked", "passkey.revoked": "revoked" } },
    revoked: { tags: SETTLED },
  },
});

/** A member's WebAuthn credential. It is `removed` from its removal until the alert about that. */
export const PasskeyKind: EntityKind<typeof passkeyMachine> = {
  name: "passkey",
  machine: passkeyMachine,
  events: passkeyEvents,
  createdBy: "passkey.added",
  // The passkey may have been removed after the backup, and its stored counter may be stale.
  onRestore: ({ id, state }): PasskeyEvent[] =>
    state.hasTag(SETTLED) ? [] : [{ type: "passkey.revoked", id }],
  onMemberRemoved: ({ id, state }, memberId): PasskeyEvent[] =>
    state.context.memberId === memberId ? [{ type: "passkey.revoked", id }] : [],
};

export type PasskeyEntity = Entity<typeof passkeyMachine>;
