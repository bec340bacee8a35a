import { ChannelService, TeamScope } from "@holdpoint/contract/channel/Channel";
import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../core/commit.ts";
import { type Entity, type EntityKind, SETTLED } from "../core/entity.ts";
import type { InferEvent } from "../core/eventDefinitions.ts";

export const CHANNEL_PAIRING_LIFETIME_MS = 15 * 60_000;

/** In a team channel, `userId` sent the pairing code, and `userName` is the name of the chat. */
export const ChatBinding = Schema.Struct({
  userId: Schema.String,
  userName: Schema.String,
  chatId: Schema.String,
});
export type ChatBinding = typeof ChatBinding.Type;

/** A channel's stored configuration. `sealedCredentials` is encrypted. */
export const ChannelConfig = Schema.Struct({
  service: ChannelService,
  name: Schema.String,
  botId: Schema.optional(Schema.String),
  /**
   * The member whose alerts the channel delivers, and on whose behalf chat commands run. In a team
   * channel it only records who added the channel.
   */
  memberId: Schema.String,
  team: Schema.optional(TeamScope),
  sealedCredentials: Schema.String,
  pairingHash: Schema.optional(Schema.String),
});
export type ChannelConfig = typeof ChannelConfig.Type;

const channelEvents = {
  "channel.added": { ...ChannelConfig.fields, needsPairing: Schema.Boolean },
  "channel.bound": {
    generation: Schema.Number,
    binding: ChatBinding,
    sealedCredentials: Schema.optional(Schema.String),
  },
  "channel.unbound": { pairingHash: Schema.optional(Schema.String) },
  "channel.scope_changed": { team: TeamScope },
  /** The service has replaced the bound chat's id `previousChatId` with `chatId`. */
  "channel.migrated": { previousChatId: Schema.String, chatId: Schema.String },
  "channel.removed": {},
};
export type ChannelAdded = InferEvent<typeof channelEvents, "channel.added">;
export type ChannelEvent = Exclude<InferEvent<typeof channelEvents>, ChannelAdded>;

interface ChannelContext extends ChannelConfig {
  readonly needsPairing: boolean;
  readonly createdAt: number;
  /**
   * Incremented by each new pairing. Messages sent in an earlier generation are invalid in later
   * ones.
   */
  readonly generation: number;
  readonly pairingEndsAt: number;
  readonly binding?: ChatBinding;
}

const channelMachine = setup({
  types: {} as {
    context: ChannelContext;
    input: WithMetadata<ChannelAdded>;
    events: WithMetadata<ChannelEvent>;
  },
}).createMachine({
  id: "channel",
  context: ({ input: { type: _type, id: _id, by: _by, at, ...config } }) => ({
    ...config,
    createdAt: at,
    generation: 0,
    pairingEndsAt: at + CHANNEL_PAIRING_LIFETIME_MS,
  }),
  initial: "active",
  states: {
    active: {
      initial: "pairing",
      on: {
        "channel.removed": "removed",
        "channel.scope_changed": {
          guard: ({ context }) => context.team !== undefined,
          actions: assign({ team: ({ event }) => event.team }),
        },
        "channel.unbound": {
          guard: ({ context }) => context.needsPairing,
          target: ".pairing",
          actions: assign(({ context, event }) => ({
            binding: undefined,
            generation: context.generation + 1,
            pairingHash: event.pairingHash,
            pairingEndsAt: event.at + CHANNEL_PAIRING_LIFETIME_MS,
          })),
        },
      },
      states: {
        pairing: {
          always: { guard: ({ context }) => !context.needsPairing, target: "ready" },
          on: {
            "channel.bound": {
              guard: ({ context, event }) =>
                event.generation === context.generation && event.at < context.pairingEndsAt,
              target: "ready",
              actions: assign(({ context, event }) => ({
                binding: event.binding,
                sealedCredentials: event.sealedCredentials ?? context.sealedCredentials,
              })),
            },
          },
        },
        ready: {
          on: {
            // Message ids are not valid in the new chat, so a new generation starts.
            "channel.migrated": {
              guard: ({ context, event }) => context.binding?.chatId === event.previousChatId,
              actions: assign(({ context: { binding, generation }, event }) => ({
                binding: binding && { ...binding, chatId: event.chatId },
                generation: generation + 1,
                pairingEndsAt: event.at + CHANNEL_PAIRING_LIFETIME_MS,
              })),
            },
          },
        },
      },
    },
    removed: { tags: SETTLED },
  },
});

export type ChannelEntity = Entity<typeof channelMachine>;

/** A destination for a member's or a team's alerts, stored in the account's aggregate. */
export const ChannelKind: EntityKind<typeof channelMachine> = {
  name: "channel",
  machine: channelMachine,
  events: channelEvents,
  createdBy: "channel.added",
  onMemberRemoved: ({ id, state }, memberId): ChannelEvent[] =>
    state.context.memberId === memberId && !state.context.team && state.matches("active")
      ? [{ type: "channel.removed", id }]
      : [],
};

export const isChannelReady = ({ state }: ChannelEntity) => state.matches({ active: "ready" });
