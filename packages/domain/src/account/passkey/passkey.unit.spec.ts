import { expectError, expectEvents, given } from "@holdpoint/testkit/given";
import { expect, it } from "vitest";
import { listRevocationEvents } from "../listRevocationEvents.ts";
import {
  addPasskey,
  derivePasskeyId,
  MAX_PASSKEYS_PER_MEMBER,
  MAX_USED_CHALLENGES,
  recordAssertion,
} from "./passkeyCommands.ts";
import { PasskeyKind } from "./passkeyMachine.ts";

const LIFETIME_MS = 300_000;
const passkeyId = derivePasskeyId("member", "first");
const createChallenge = (hash, issuedAt = 1_000_000) => ({
  hash,
  expiresAt: issuedAt + LIFETIME_MS,
});
const createAddCommand = (credentialId, confirmingPasskeyId, hash = credentialId) =>
  addPasskey(
    {
      memberId: "member",
      name: "Key",
      relyingPartyId: "localhost",
      credentialId,
      publicKey: "key",
      transports: [],
      signCount: 0,
    },
    createChallenge(hash),
    confirmingPasskeyId,
  );
const createUseCommand = (challenge) => recordAssertion({ passkeyId, signCount: 0, challenge });

it("accepts a challenge once, and never after it expires", () => {
  const account = given(createAddCommand("first"));
  const challenge = createChallenge("a");
  account.when(createUseCommand(challenge), expectEvents("passkey.used"));
  account.when(createUseCommand(challenge), expectError("passkey_refused"));
  account.advanceClock(LIFETIME_MS);
  account.when(createUseCommand(createChallenge("b")), expectError("passkey_refused"));
});

it("adds one passkey per registration challenge", () => {
  const account = given(createAddCommand("first"), createAddCommand("second", passkeyId));
  account.when(createAddCommand("third", passkeyId, "second"), expectError("passkey_refused"));
});

it("refuses a confirmation by a passkey that has since been removed", () => {
  const account = given(createAddCommand("first"), { type: "passkey.removed", id: passkeyId });
  account.when(createAddCommand("second", passkeyId), expectError("passkey_refused"));
});

it("limits a member's passkeys, and the challenges that one passkey stores", () => {
  const account = given(createAddCommand("first"));
  for (let index = 1; index < MAX_PASSKEYS_PER_MEMBER; index++)
    account.when(createAddCommand(`key ${index}`, passkeyId), expectEvents("passkey.added"));
  account.when(createAddCommand("extra", passkeyId), expectError("queue_full"));
  for (let index = 1; index < MAX_USED_CHALLENGES; index++)
    account.when(createUseCommand(createChallenge(`use ${index}`)), expectEvents("passkey.used"));
  account.when(createUseCommand(createChallenge("extra")), expectError("rate_limited"));
  const challenge = createChallenge("later", account.advanceClock(LIFETIME_MS).now);
  account.when(createUseCommand(challenge), expectEvents("passkey.used"));
  expect(account.get(PasskeyKind, passkeyId).state.context.usedChallenges).toEqual([challenge]);
});

it.each([
  ["restore", (account) => PasskeyKind.onRestore(account.get(PasskeyKind, passkeyId))],
  ["repair", listRevocationEvents],
])("refuses every passkey after a %s", (_, listEvents) => {
  const account = given(createAddCommand("first"));
  account.recordEvents(listEvents(account));
  account.when(createUseCommand(createChallenge("a")), expectError("passkey_refused"));
});
