import { setup } from "xstate";
import { deriveAddress, type WithMetadata } from "../core/commit.ts";
import type { EntityKind } from "../core/entity.ts";
import type { InferEvent } from "../core/eventDefinitions.ts";

let lastAddress = deriveAddress("", "account", "");

/** A request derives its account's address many times, so the last hash is reused. */
export function getAccountAddress(account: string) {
  if (lastAddress.account !== account) lastAddress = deriveAddress(account, "account", account);
  return lastAddress;
}

const accountEvents = { "account.created": {} };
export type AccountCreated = InferEvent<typeof accountEvents>;

const accountMachine = setup({
  types: {} as { context: { readonly createdAt: number }; input: WithMetadata<AccountCreated> },
}).createMachine({
  id: "account",
  context: ({ input }) => ({ createdAt: input.at }),
  initial: "open",
  states: { open: {} },
});

/** The root entity of an account's aggregate. Its id is the aggregate key. */
export const AccountKind: EntityKind<typeof accountMachine> = {
  name: "account",
  machine: accountMachine,
  events: accountEvents,
  createdBy: "account.created",
};
