import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { deriveId } from "../../core/digest.ts";
import { type Aggregate, type EntityKind, SETTLED } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";
import { isApprover, MemberKind } from "../member/memberMachine.ts";

const memberIds = Schema.Array(Schema.String);

const groupEvents = {
  "group.created": { name: Schema.String, memberIds },
  "group.changed": { memberIds },
  "group.deleted": {},
  "group.recreated": { memberIds },
};
export type GroupCreated = InferEvent<typeof groupEvents, "group.created">;
export type GroupEvent = Exclude<InferEvent<typeof groupEvents>, GroupCreated>;

const groupMachine = setup({
  types: {} as {
    context: { readonly name: string; readonly memberIds: readonly string[] };
    input: WithMetadata<GroupCreated>;
    events: WithMetadata<GroupEvent>;
  },
  actions: {
    replaceMembers: assign({
      memberIds: ({ event }) => ("memberIds" in event ? event.memberIds : []),
    }),
  },
}).createMachine({
  id: "group",
  context: ({ input }) => ({ name: input.name, memberIds: input.memberIds }),
  initial: "active",
  states: {
    active: {
      on: {
        "group.changed": { actions: "replaceMembers" },
        "group.deleted": { target: "deleted", actions: "replaceMembers" },
      },
    },
    deleted: {
      tags: SETTLED,
      on: { "group.recreated": { target: "active", actions: "replaceMembers" } },
    },
  },
});

/** A named set of members, in the account's aggregate. Its id is derived from its name. */
export const GroupKind: EntityKind<typeof groupMachine> = {
  name: "group",
  machine: groupMachine,
  events: groupEvents,
  createdBy: "group.created",
  onMemberRemoved: ({ id, state: { context } }, memberId): GroupEvent[] =>
    context.memberIds.includes(memberId)
      ? [
          {
            type: "group.changed",
            id,
            memberIds: context.memberIds.filter((otherId) => otherId !== memberId),
          },
        ]
      : [],
};

export const deriveGroupId = (account: Aggregate, name: string) =>
  `grp_${deriveId("group", account.key, name)}`;

export function findGroup(account: Aggregate, name: string) {
  const group = account.get(GroupKind, deriveGroupId(account, name));
  return group?.state.value === "active" ? group : undefined;
}

/** Counts the members of the group `name` who may approve. Returns undefined if there is no such group. */
export const countGroupApprovers = (account: Aggregate, name: string) =>
  findGroup(account, name)?.state.context.memberIds.filter((id) =>
    isApprover(account.get(MemberKind, id)),
  ).length;

export const listMemberGroupNames = (account: Aggregate, memberId: string) =>
  account
    .listUnsettled(GroupKind)
    .flatMap(({ state: { context } }) =>
      context.memberIds.includes(memberId) ? context.name : [],
    );
