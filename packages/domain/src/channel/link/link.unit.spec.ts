import { given } from "@holdpoint/testkit/given";
import { expect, it } from "vitest";
import { CHANNEL_PAIRING_LIFETIME_MS } from "../channelMachine.ts";
import { LinkKind } from "./linkMachine.ts";

const id = "lnk";
const requestedEvent = {
  type: "channel_link.requested",
  id,
  channelId: "chn",
  memberId: "mem",
  codeHash: "hash",
};
const claimedEvent = {
  type: "channel_link.claimed",
  id,
  userId: "7",
  userName: "User",
  digitsHash: "hash",
};

it.each([
  ["requested", [requestedEvent]],
  ["claimed", [requestedEvent, claimedEvent]],
])("removes a %s link at its expiry, and after a restore", (status, events) => {
  const account = given(...events);
  const getLink = () => account.get(LinkKind, id);
  expect(LinkKind.onRestore(getLink())).toEqual([{ type: "channel_link.removed", id }]);
  account.advanceClock(CHANNEL_PAIRING_LIFETIME_MS - 1);
  expect(getLink().state.value).toBe(status);
  account.advanceClock(1);
  expect(getLink().state.value).toBe("removed");
});

it("accepts one claim, and a confirmation only from the link's member", () => {
  const account = given(requestedEvent, claimedEvent);
  const canApply = (event, principalId) =>
    account.get(LinkKind, id).state.can({ ...event, at: account.now, by: { id: principalId } });
  const confirmedEvent = { type: "channel_link.confirmed", id };
  expect([
    canApply(claimedEvent, "system"),
    canApply(confirmedEvent, "other"),
    canApply(confirmedEvent, "mem"),
  ]).toEqual([false, false, true]);
});
