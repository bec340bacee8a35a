import {
  expectError,
  expectEvents,
  expectNoEvents,
  expectReply,
  given,
} from "@holdpoint/testkit/given";
import { expect, it } from "vitest";
import {
  issueSignInCode,
  redeemLink,
  redeemTerminalCode,
  renewSignIn,
  invalidLinkError,
} from "./credentialCommands.ts";
import { canAuthenticate, CredentialKind } from "./credentialMachine.ts";

const DAY_MS = 86_400_000;
const createAccountWithCode = () =>
  given(
    { type: "member.added", id: "member", name: "A member", role: "approver" },
    issueSignInCode({ id: "code", secretHash: "hash" }, "link hash"),
  );
const redeemCode = redeemLink("code", { id: "browser", secretHash: "hash" }, {});

const expectRedeemed = expectEvents(
  { type: "credential.redeemed", id: "code" },
  { type: "credential.issued", id: "browser", memberId: "member", purpose: "browser" },
);

it("accepts a sign-in code for ten minutes", () => {
  createAccountWithCode()
    .advanceClock(599_999)
    .when(redeemCode, expectRedeemed, expectReply(undefined));
  expect(
    createAccountWithCode().advanceClock(600_000).when(redeemCode, expectError("auth_required")),
  ).toBe(invalidLinkError);
});

it("renews a browser credential on use, unless it has expired", () => {
  const account = createAccountWithCode();
  account.when(redeemCode, expectRedeemed);
  const isValidAfterRenewal = (days, assertion) => {
    account.advanceClock(days * DAY_MS).when(renewSignIn("browser"), assertion);
    return canAuthenticate(account.get(CredentialKind, "browser"), account.now);
  };
  expect(isValidAfterRenewal(29, expectEvents("credential.renewed"))).toBe(true);
  expect(isValidAfterRenewal(29, expectEvents("credential.renewed"))).toBe(true);
  expect(isValidAfterRenewal(30, expectNoEvents())).toBe(false);
});

it("never renews a terminal's credential", () => {
  const account = createAccountWithCode();
  const grant = { expiresAt: account.now + 7 * DAY_MS };
  account.when(
    redeemTerminalCode("code", { id: "terminal", secretHash: "hash" }, grant),
    expectEvents(
      { type: "credential.redeemed", id: "code" },
      { type: "credential.issued", memberId: "member", purpose: "token", isTerminal: true },
    ),
  );
  const isValid = () => canAuthenticate(account.get(CredentialKind, "terminal"), account.now);
  account.advanceClock(6 * DAY_MS).when(renewSignIn("terminal"), expectNoEvents());
  expect(isValid()).toBe(true);
  account.advanceClock(DAY_MS);
  expect(isValid()).toBe(false);
});
