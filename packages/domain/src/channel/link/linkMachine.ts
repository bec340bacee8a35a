import { Schema } from "effect";
import { and, assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { type EntityKind, SETTLED } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";
import { CHANNEL_PAIRING_LIFETIME_MS } from "../channelMachine.ts";

const linkEvents = {
  "channel_link.requested": {
    channelId: Schema.String,
    memberId: Schema.String,
    codeHash: Schema.String,
  },
  /** The chat user `userId` sent the code, and receives the digits that `digitsHash` covers. */
  "channel_link.claimed": {
    userId: Schema.String,
    userName: Schema.String,
    digitsHash: Schema.String,
  },
  "channel_link.confirmed": {},
  "channel_link.removed": {},
};
export type LinkRequested = InferEvent<typeof linkEvents, "channel_link.requested">;
export type LinkClaimed = InferEvent<typeof linkEvents, "channel_link.claimed">;
export type LinkEvent = Exclude<InferEvent<typeof linkEvents>, LinkRequested>;

interface LinkContext extends Omit<LinkRequested, "type" | "id"> {
  /** The time by which the link must be confirmed. */
  readonly expiresAt: number;
  readonly claim?: Omit<LinkClaimed, "type" | "id">;
}

const linkMachine = setup({
  types: {} as {
    context: LinkContext;
    input: WithMetadata<LinkRequested>;
    events: WithMetadata<LinkEvent>;
  },
  guards: {
    isBeforeExpiry: ({ context, event }) => event.at < context.expiresAt,
    isOwnLink: ({ context, event }) => event.by.id === context.memberId,
  },
}).createMachine({
  id: "channel_link",
  context: ({ input: { channelId, memberId, codeHash, at } }) => ({
    channelId,
    memberId,
    codeHash,
    expiresAt: at + CHANNEL_PAIRING_LIFETIME_MS,
  }),
  initial: "requested",
  states: {
    requested: {
      on: {
        "channel_link.claimed": {
          guard: "isBeforeExpiry",
          target: "claimed",
          actions: assign(({ event: { userId, userName, digitsHash } }) => ({
            claim: { userId, userName, digitsHash },
          })),
        },
        "channel_link.removed": "removed",
      },
    },
    claimed: {
      on: {
        "channel_link.confirmed": { guard: and(["isBeforeExpiry", "isOwnLink"]), target: "linked" },
        // The claim may be a bystander's, so only a confirmed one is retained.
        "channel_link.removed": { target: "removed", actions: assign({ claim: undefined }) },
      },
    },
    linked: { on: { "channel_link.removed": "removed" } },
    removed: { tags: SETTLED },
  },
});

export const createLinkRemovedEvent = ({ id }: { id: string }): LinkEvent => ({
  type: "channel_link.removed",
  id,
});

/**
 * Lets one chat user act as one member in a team channel, and is stored in the account's aggregate.
 * The code travels from the app to the chat and the digits travel back, so a leaked code alone
 * links nobody.
 */
export const LinkKind: EntityKind<typeof linkMachine> = {
  name: "channel_link",
  machine: linkMachine,
  events: linkEvents,
  createdBy: "channel_link.requested",
  getDueAt: ({ value, context }) =>
    value === "requested" || value === "claimed" ? context.expiresAt : undefined,
  onDue: (link) => [createLinkRemovedEvent(link)],
  // The code may have been used after the backup.
  onRestore: (link) =>
    link.state.value === "requested" || link.state.value === "claimed"
      ? [createLinkRemovedEvent(link)]
      : [],
  onMemberRemoved: (link, memberId) =>
    link.state.context.memberId === memberId ? [createLinkRemovedEvent(link)] : [],
};
