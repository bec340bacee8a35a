import { MemberRole } from "@holdpoint/contract/core/access";
import { Schema } from "effect";
import { assign, setup } from "xstate";
import type { WithMetadata } from "../../core/commit.ts";
import { type Aggregate, type Entity, type EntityKind, SETTLED } from "../../core/entity.ts";
import type { InferEvent } from "../../core/eventDefinitions.ts";

const MemberProfile = Schema.Struct({ name: Schema.String, role: MemberRole });
type MemberProfile = typeof MemberProfile.Type;

const memberEvents = {
  "member.added": MemberProfile.fields,
  "member.changed": MemberProfile.fields,
  "member.removed": {},
};
export type MemberAdded = InferEvent<typeof memberEvents, "member.added">;
export type MemberEvent = Exclude<InferEvent<typeof memberEvents>, MemberAdded>;

const memberMachine = setup({
  types: {} as {
    context: MemberProfile & { readonly createdAt: number };
    input: WithMetadata<MemberAdded>;
    events: WithMetadata<MemberEvent>;
  },
}).createMachine({
  id: "member",
  context: ({ input: { name, role, at } }) => ({ name, role, createdAt: at }),
  initial: "active",
  states: {
    active: {
      on: {
        "member.changed": { actions: assign(({ event: { name, role } }) => ({ name, role })) },
        "member.removed": "removed",
      },
    },
    removed: { tags: SETTLED },
  },
});

export const MemberKind: EntityKind<typeof memberMachine> = {
  name: "member",
  machine: memberMachine,
  events: memberEvents,
  createdBy: "member.added",
};

export type MemberEntity = Entity<typeof memberMachine>;

export const isActiveMember = (account: Aggregate, id: string) =>
  account.get(MemberKind, id)?.state.value === "active";

/** Whether `member` is active, and has a role that may decide. */
export const isApprover = (member: MemberEntity | undefined) =>
  member?.state.value === "active" && member.state.context.role !== "viewer";
