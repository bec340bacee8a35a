import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { type Entity, type EntityKind, SETTLED } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";

export const PushTarget = Schema.Struct({
  memberId: Schema.String,
  /**
   * The credential that created the subscription. Pushes stop when it expires or is revoked. If it
   * ended with a single sign-on, they continue without content.
   */
  credentialId: Schema.String,
  deviceName: Schema.String,
  deviceId: Schema.optional(Schema.String),
  /** The server's public key when the browser subscribed. The push service accepts no other key. */
  serverKey: Schema.String,
  endpoint: Schema.String,
  keys: Schema.Struct({ p256dh: Schema.String, auth: Schema.String }),
});
export type PushTarget = typeof PushTarget.Type;

const subscriptionEvents = {
  "subscription.saved": { target: PushTarget },
  "subscription.tested": { confirmationHash: Schema.String },
  "subscription.confirmed": {},
  "subscription.used": { problem: Schema.optional(Schema.String) },
  "subscription.ended": {},
};
type SubscriptionSaved = InferEvent<typeof subscriptionEvents, "subscription.saved">;
export type SubscriptionEvent = InferEvent<typeof subscriptionEvents>;

interface SubscriptionContext {
  readonly target: PushTarget;
  readonly createdAt: number;
  readonly confirmationHash?: string;
  readonly confirmedAt?: number;
  readonly problem?: string;
}

const subscriptionMachine = setup({
  types: {} as {
    context: SubscriptionContext;
    input: WithMetadata<SubscriptionSaved>;
    events: WithMetadata<SubscriptionEvent>;
  },
}).createMachine({
  id: "subscription",
  context: ({ input: { target, at } }) => ({ target, createdAt: at }),
  initial: "active",
  states: {
    active: {
      on: {
        "subscription.saved": { actions: assign({ target: ({ event }) => event.target }) },
        "subscription.tested": {
          actions: assign({ confirmationHash: ({ event }) => event.confirmationHash }),
        },
        "subscription.confirmed": { actions: assign({ confirmedAt: ({ event }) => event.at }) },
        "subscription.used": { actions: assign({ problem: ({ event }) => event.problem }) },
        "subscription.ended": {
          target: "ended",
          actions: assign({ confirmedAt: undefined, problem: undefined }),
        },
      },
    },
    ended: {
      tags: SETTLED,
      on: {
        "subscription.saved": {
          target: "active",
          actions: assign(({ event: { target, at } }) => ({ target, createdAt: at })),
        },
      },
    },
  },
});

/** A browser's Web Push subscription. */
export const SubscriptionKind: EntityKind<typeof subscriptionMachine> = {
  name: "subscription",
  machine: subscriptionMachine,
  events: subscriptionEvents,
  createdBy: "subscription.saved",
  onMemberRemoved: ({ id, state }, memberId): SubscriptionEvent[] =>
    state.context.target.memberId === memberId ? [{ type: "subscription.ended", id }] : [],
};

export type SubscriptionEntity = Entity<typeof subscriptionMachine>;
