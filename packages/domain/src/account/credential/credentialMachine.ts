import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { type Entity, type EntityKind, SETTLED } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";

export const CredentialGrant = Schema.Struct({
  memberId: Schema.String,
  /** A `link` cannot authenticate. It can only be exchanged, once, for another credential. */
  purpose: Schema.Literals(["token", "browser", "link"]),
  secretHash: Schema.String,
  /** If the secret is a typed code, the hash of a second secret that redeems it from a URL. */
  linkHash: Schema.optional(Schema.String),
  expiresAt: Schema.optional(Schema.Number),
  deviceName: Schema.optional(Schema.String),
  /** Set on a `token` that `holdpoint login` obtained. */
  isTerminal: Schema.optional(Schema.Literal(true)),
  /** Set on a link that an API token issued, directly or not, and on that link's browser sign-in. */
  isTokenDerived: Schema.optional(Schema.Literal(true)),
});
export type CredentialGrant = typeof CredentialGrant.Type;

const credentialEvents = {
  "credential.issued": CredentialGrant.fields,
  "credential.renewed": { expiresAt: Schema.Number },
  "credential.redeemed": {},
  "credential.revoked": { cause: Schema.optional(Schema.Literal("identity_expired")) },
  "credential.lapsed": {},
};
export type CredentialIssued = InferEvent<typeof credentialEvents, "credential.issued">;
export type CredentialEvent = Exclude<InferEvent<typeof credentialEvents>, CredentialIssued>;

const isUnexpired = ({ expiresAt }: CredentialGrant, at: number) =>
  expiresAt === undefined || at < expiresAt;

const credentialMachine = setup({
  types: {} as {
    context: CredentialGrant & {
      readonly createdAt: number;
      readonly isOperatorIssued: boolean;
      readonly revocationCause?: "identity_expired";
    };
    input: WithMetadata<CredentialIssued>;
    events: WithMetadata<CredentialEvent>;
  },
  guards: {
    isUnexpiredLink: ({ context, event }) =>
      context.purpose === "link" && isUnexpired(context, event.at),
    isUnexpiredSignIn: ({ context, event }) =>
      context.purpose === "browser" && isUnexpired(context, event.at),
  },
}).createMachine({
  id: "credential",
  context: ({
    input: { memberId, purpose, secretHash, linkHash, expiresAt, deviceName, at, by, ...flags },
  }) => ({
    memberId,
    purpose,
    secretHash,
    ...(linkHash && { linkHash }),
    expiresAt,
    deviceName,
    ...(flags.isTerminal && { isTerminal: true }),
    ...(flags.isTokenDerived && { isTokenDerived: true }),
    createdAt: at,
    isOperatorIssued: by.type === "operator",
  }),
  initial: "valid",
  states: {
    valid: {
      on: {
        "credential.renewed": {
          guard: "isUnexpiredSignIn",
          actions: assign({ expiresAt: ({ event }) => event.expiresAt }),
        },
        "credential.redeemed": { guard: "isUnexpiredLink", target: "spent" },
        "credential.revoked": {
          target: "revoked",
          actions: assign(({ event: { cause } }) => (cause ? { revocationCause: cause } : {})),
        },
        "credential.lapsed": "lapsed",
      },
    },
    spent: { tags: SETTLED },
    revoked: { tags: SETTLED },
    lapsed: { tags: SETTLED },
  },
});

/**
 * A member's secret. A machine's secret is stored in its registration instead. The state `spent`
 * means redeemed, and `lapsed` means expired.
 */
export const CredentialKind: EntityKind<typeof credentialMachine> = {
  name: "credential",
  machine: credentialMachine,
  events: credentialEvents,
  createdBy: "credential.issued",
  getDueAt: ({ value, context }) => (value === "valid" ? context.expiresAt : undefined),
  onDue: ({ id }): CredentialEvent[] => [{ type: "credential.lapsed", id }],
  // A link may have been redeemed after the backup, and must not be redeemed twice.
  onRestore: ({ id, state: { value, context } }): CredentialEvent[] =>
    value === "valid" && context.purpose === "link" ? [{ type: "credential.revoked", id }] : [],
  onMemberRemoved: ({ id, state }, memberId): CredentialEvent[] =>
    state.context.memberId === memberId ? [{ type: "credential.revoked", id }] : [],
};

export type CredentialEntity = Entity<typeof credentialMachine>;

export const canAuthenticate = ({ state }: CredentialEntity, at: number) =>
  state.value === "valid" && state.context.purpose !== "link" && isUnexpired(state.context, at);

/** Whether `credential` ended with its member's single sign-on. Its device is still alerted. */
export const isRevokedByExpiry = (credential: CredentialEntity | undefined) =>
  credential?.state.context.revocationCause === "identity_expired";
