import { MintAuthorization, MintSubject } from "@holdpoint/contract/account/credential/Mint";
import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { type Entity, type EntityKind, SETTLED } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";

const MintRequest = Schema.Struct({
  subject: MintSubject,
  secretHash: Schema.String,
  code: Schema.String,
  expiresAt: Schema.Number,
});
type MintRequest = typeof MintRequest.Type;

const mintEvents = {
  "mint.requested": MintRequest.fields,
  "mint.issued": { authorization: MintAuthorization },
  "mint.denied": {},
  "mint.cancelled": {},
  "mint.expired": {},
  "mint.announced": {},
};
export type MintRequested = InferEvent<typeof mintEvents, "mint.requested">;
export type MintEvent = Exclude<InferEvent<typeof mintEvents>, MintRequested>;

const announcement = {
  "mint.announced": { guard: "needsAnnouncement", actions: "markAnnounced" },
} as const;

const mintMachine = setup({
  types: {} as {
    context: MintRequest & {
      readonly requestedAt: number;
      /** Whether a replica has claimed the push alert for the current state. */
      readonly isAnnounced: boolean;
      readonly issued?: { readonly at: number; readonly authorization: MintAuthorization };
    };
    input: WithMetadata<MintRequested>;
    events: WithMetadata<MintEvent>;
  },
  guards: {
    isUnexpired: ({ context, event }) => event.at < context.expiresAt,
    needsAnnouncement: ({ context }) => !context.isAnnounced,
  },
  actions: { markAnnounced: assign({ isAnnounced: true }) },
}).createMachine({
  id: "mint",
  context: ({ input: { subject, secretHash, code, expiresAt, at } }) => ({
    subject,
    secretHash,
    code,
    expiresAt,
    requestedAt: at,
    isAnnounced: false,
  }),
  initial: "pending",
  states: {
    pending: {
      on: {
        "mint.issued": {
          guard: "isUnexpired",
          target: "issued",
          actions: assign(({ event: { at, authorization } }) => ({
            issued: { at, authorization },
            isAnnounced: false,
          })),
        },
        "mint.denied": "denied",
        "mint.cancelled": "cancelled",
        "mint.expired": "expired",
        ...announcement,
      },
    },
    // Never settled, because the account's unsettled mints are its audit trail.
    issued: { on: announcement },
    denied: { tags: SETTLED },
    cancelled: { tags: SETTLED },
    expired: { tags: SETTLED },
  },
});

/**
 * An operator's request for a member's credential in a protected account. The credential that it
 * issues has the same id.
 */
export const MintKind: EntityKind<typeof mintMachine> = {
  name: "mint",
  machine: mintMachine,
  events: mintEvents,
  createdBy: "mint.requested",
  getDueAt: ({ value, context }) => (value === "pending" ? context.expiresAt : undefined),
  onDue: ({ id }): MintEvent[] => [{ type: "mint.expired", id }],
  // The request may have been denied after the backup.
  onRestore: ({ id, state }): MintEvent[] =>
    state.value === "pending" ? [{ type: "mint.expired", id }] : [],
};

export type MintEntity = Entity<typeof mintMachine>;
