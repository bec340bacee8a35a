import { DeliveryFailureOutcome } from "@holdpoint/contract/channel/Channel";
import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { type Entity, type EntityKind, SETTLED } from "../../core/entity.ts";
import type { InferEvent, WithoutId } from "../../core/eventDefinitions.ts";

const requestFields = { id: Schema.String, inFull: Schema.optional(Schema.Literal(true)) };

/**
 * An approval or question that awaits a member. `inFull` is set if the member requested the full
 * text.
 */
export const RequestTopic = Schema.Union([
  Schema.Struct({
    type: Schema.Literal("approval"),
    ...requestFields,
    key: Schema.String,
    rev: Schema.Number,
  }),
  Schema.Struct({ type: Schema.Literal("question"), ...requestFields }),
]);
export type RequestTopic = typeof RequestTopic.Type;

/**
 * The subject of a channel message. It holds no session text, which is read at send time. A
 * `settlement` reports how the request `of` ended, or its votes if it is still pending.
 */
export const DeliveryTopic = Schema.Union([
  ...RequestTopic.members,
  Schema.Struct({ type: Schema.Literal("settlement"), name: Schema.String, of: RequestTopic }),
  Schema.Struct({ type: Schema.Literal("notification"), notificationId: Schema.String }),
  Schema.Struct({
    type: Schema.Literal("notice"),
    text: Schema.String,
    sessionKey: Schema.optional(Schema.String),
    /** In a team channel, the member whose command the notice answers. */
    memberId: Schema.optional(Schema.String),
  }),
  Schema.Struct({ type: Schema.Literals(["status", "history", "help"]) }),
]);
export type DeliveryTopic = typeof DeliveryTopic.Type;

export const isRequestTopic = (topic: DeliveryTopic): topic is RequestTopic => "id" in topic;

/** Identifies one revision of a request, because a reopened checkpoint is sent again. */
export const getRequestRevisionKey = (topic: RequestTopic) =>
  `${topic.id}/${"rev" in topic ? topic.rev : 0}`;

const deliveryEvents = {
  /** For a request, the event's `id` is the reference that a chat reply uses. */
  "channel_delivery.queued": {
    lineId: Schema.String,
    /** The deduplication key: each cause is sent once. */
    cause: Schema.String,
    topic: DeliveryTopic,
  },
  "channel_delivery.started": { isWhole: Schema.Boolean },
  "channel_delivery.chunk_sent": {},
  "channel_delivery.sent": { messageId: Schema.String },
  "channel_delivery.deferred": { waitMs: Schema.Number },
  "channel_delivery.parked": { detail: Schema.String },
  "channel_delivery.gave_up": { outcome: DeliveryFailureOutcome, detail: Schema.String },
  "channel_delivery.closed": {},
};
export type DeliveryQueued = InferEvent<typeof deliveryEvents, "channel_delivery.queued">;
type DeliveryEvent = Exclude<InferEvent<typeof deliveryEvents>, DeliveryQueued>;
export type DeliveryEventData = WithoutId<DeliveryEvent>;

interface DeliveryContext extends Omit<DeliveryQueued, "type" | "id"> {
  readonly createdAt: number;
  readonly attempts: number;
  readonly chunksSent: number;
  readonly notBefore: number;
  /** Whether the message contained the complete request. Only then can the chat approve it. */
  readonly isWhole: boolean;
  readonly parking?: { readonly since: number; readonly detail: string };
  readonly giveUp?: {
    readonly outcome: DeliveryFailureOutcome;
    readonly detail: string;
    readonly at: number;
  };
  readonly sent?: { readonly messageId: string; readonly at: number };
}

const startTransition = { target: "sending", actions: "startAttempt" } as const;
const createAbandonTransition = <const Target extends string>(target: Target) =>
  ({ target, actions: "recordAbandonment" }) as const;
const suspendTransition = { target: "parked", actions: "recordSuspension" } as const;

export const deliveryMachine = setup({
  types: {} as {
    context: DeliveryContext;
    input: WithMetadata<DeliveryQueued>;
    events: WithMetadata<DeliveryEvent>;
  },
  guards: { needsNoResponse: ({ context }) => !isRequestTopic(context.topic) },
  actions: {
    startAttempt: assign(({ context, event }) => ({
      attempts: context.attempts + 1,
      isWhole: "isWhole" in event && event.isWhole,
    })),
    recordSuspension: assign(({ context, event }) =>
      "detail" in event
        ? {
            attempts: 0,
            parking: { since: context.parking?.since ?? event.at, detail: event.detail },
          }
        : {},
    ),
    recordAbandonment: assign(({ event }) =>
      "outcome" in event
        ? { giveUp: { outcome: event.outcome, detail: event.detail, at: event.at } }
        : {},
    ),
  },
}).createMachine({
  id: "channel_delivery",
  context: ({ input: { lineId, cause, topic, at } }) => ({
    lineId,
    cause,
    topic,
    createdAt: at,
    attempts: 0,
    chunksSent: 0,
    notBefore: 0,
    isWhole: false,
  }),
  initial: "queued",
  states: {
    queued: {
      on: {
        "channel_delivery.started": startTransition,
        "channel_delivery.parked": suspendTransition,
        "channel_delivery.gave_up": createAbandonTransition("over"),
        "channel_delivery.closed": "closed",
      },
    },
    parked: {
      on: {
        "channel_delivery.started": startTransition,
        "channel_delivery.gave_up": [
          {
            guard: ({ event }) => event.outcome === "exhausted",
            ...createAbandonTransition("stranded"),
          },
          createAbandonTransition("over"),
        ],
        "channel_delivery.closed": "closed",
      },
    },
    // The delivery timed out while parked. No part was sent, so a pending request is sent on
    // recovery.
    stranded: {
      always: { guard: "needsNoResponse", target: "closed" },
      on: { "channel_delivery.started": startTransition, "channel_delivery.closed": "closed" },
    },
    sending: {
      on: {
        "channel_delivery.chunk_sent": {
          actions: assign({ chunksSent: ({ context }) => context.chunksSent + 1 }),
        },
        "channel_delivery.sent": {
          target: "over",
          actions: assign(({ event: { messageId, at } }) => ({ sent: { messageId, at } })),
        },
        "channel_delivery.deferred": {
          guard: ({ context }) => context.chunksSent === 0,
          target: "queued",
          actions: assign({ notBefore: ({ event }) => event.at + event.waitMs }),
        },
        "channel_delivery.parked": {
          guard: ({ context }) => context.chunksSent === 0,
          ...suspendTransition,
        },
        "channel_delivery.gave_up": createAbandonTransition("over"),
      },
    },
    // The message is never resent. A request stays in this state until its result is sent to the
    // chat.
    over: {
      always: { guard: "needsNoResponse", target: "closed" },
      on: { "channel_delivery.closed": "closed" },
    },
    closed: { tags: SETTLED },
  },
});

export type DeliveryEntity = Entity<typeof deliveryMachine>;

/**
 * The sending of one channel message. `lineId` is the connection's id. The state `parked` means
 * suspended during an outage, and `gave_up` records that sending was abandoned.
 */
export const DeliveryKind: EntityKind<typeof deliveryMachine> = {
  name: "channel_delivery",
  machine: deliveryMachine,
  events: deliveryEvents,
  createdBy: "channel_delivery.queued",
  onRestore({ id, state: { value } }): DeliveryEvent[] {
    if (value === "over" || value === "closed") return [];
    if (value === "stranded") return [{ type: "channel_delivery.closed", id }];
    const detail = "The server was restored from a backup made before this was sent.";
    return [{ type: "channel_delivery.gave_up", id, outcome: "unknown", detail }];
  },
};
