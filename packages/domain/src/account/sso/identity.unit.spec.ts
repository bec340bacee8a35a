import { expectError, expectEvents, given } from "@holdpoint/testkit/given";
import { describe, expect, it } from "vitest";
import { DAY_MS } from "../../core/durations.ts";
import { createToken, redeemLink } from "../credential/credentialCommands.ts";
import { CredentialKind } from "../credential/credentialMachine.ts";
import { listRevocationEvents } from "../listRevocationEvents.ts";
import { removeMember, replaceSignInLink } from "../member/memberCommands.ts";
import { putAdmission } from "./admissionCommands.ts";
import { createIdentityLink, signInWithIdentity } from "./identityCommands.ts";
import { isMemberExpired } from "./identityMachine.ts";

const issuer = "https://id.example.com/";
const person = {
  issuer,
  subject: "1",
  name: "Reviewer",
  email: "dev@example.com",
  domain: "example.com",
  groups: [],
};
const admitDomain = (id = "rule") =>
  putAdmission(id, issuer, { kind: "domain", value: "@Example.com", role: "viewer" });
const invite = putAdmission("invitation", issuer, {
  kind: "email",
  value: person.email,
  role: "owner",
});
const signIn = (linkId, changes) =>
  signInWithIdentity(
    { ...person, ...changes },
    DAY_MS,
    { id: linkId, secretHash: "hash" },
    `member of ${linkId}`,
  );
const callerAdded = { type: "member.added", id: "member", name: "A member", role: "approver" };
const listCredentialIds = (account) => account.listUnsettled(CredentialKind).map(({ id }) => id);

it("prefers an invitation to a rule", () => {
  given(admitDomain(), invite).when(
    signIn("link"),
    expectEvents(
      { type: "member.added", role: "owner" },
      "identity.linked",
      "admission.used",
      "credential.issued",
    ),
  );
});

it("refuses an invitation after 14 days, or after its creator's removal", () => {
  given(invite)
    .advanceClock(14 * DAY_MS)
    .when(signIn("link"), expectError("forbidden"));
  given(callerAdded, invite, removeMember("member")).when(signIn("link"), expectError("forbidden"));
});

it("applies neither an admission nor an identity to another issuer", () => {
  const otherIssuer = { issuer: "https://other.example.com/", email: "other@example.com" };
  given(admitDomain(), signIn("link")).when(signIn("other", otherIssuer), expectError("forbidden"));
});

it("refuses a replay, even if the provider accepts the code again", () => {
  given(admitDomain(), signIn("link")).when(signIn("link"), expectError("forbidden"));
});

it("revokes every credential of the member one lifetime after the latest authentication", () => {
  const account = given(
    admitDomain(),
    signIn("link"),
    redeemLink("link", { id: "phone", secretHash: "hash" }, {}),
  );
  account
    .advanceClock(DAY_MS - 1)
    .when(signIn("second"), expectEvents("identity.verified", "credential.issued"));
  account.when(redeemLink("second", { id: "laptop", secretHash: "hash" }, {}));
  expect(listCredentialIds(account.advanceClock(DAY_MS - 1))).toEqual(["phone", "laptop"]);
  expect(listCredentialIds(account.advanceClock(1))).toEqual([]);
  account.when(signIn("third"), expectEvents("identity.verified", { memberId: "member of link" }));
});

it("links one identity to a member, and replaces only one of another issuer", () => {
  const account = given(callerAdded, createIdentityLink(person, DAY_MS));
  account.when(createIdentityLink({ ...person, subject: "2" }, DAY_MS), expectError("forbidden"));
  account.when(
    createIdentityLink({ ...person, issuer: "https://other.example.com/" }, DAY_MS),
    expectEvents("identity.unlinked", "identity.linked"),
  );
});

it("admits nobody after a repair, and no former member by a new rule", () => {
  const account = given(admitDomain(), signIn("link"));
  account.recordEvents(listRevocationEvents(account));
  account.when(signIn("new", { subject: "2", email: "new@example.com" }), expectError("forbidden"));
  account.when(admitDomain("new rule"));
  account.when(signIn("former"), expectError("forbidden"));
});

describe("a member who has not linked", () => {
  const admitApprovers = putAdmission("rule", issuer, {
    kind: "domain",
    value: "example.com",
    role: "approver",
  });
  const inviteAsMember = (value) =>
    putAdmission("invitation", issuer, {
      kind: "email",
      value,
      role: "viewer",
      memberId: "member",
    });
  const expectNewMember = (role) =>
    expectEvents({ type: "member.added", role }, "identity.linked", "credential.issued");

  it("limits a rule to admitting viewers, unless that member cannot be a second voter", () => {
    given(callerAdded, admitApprovers).when(signIn("link"), expectNewMember("viewer"));
    const otherPerson = { ...person, subject: "2", email: "other@example.com" };
    const token = { id: "token", secretHash: "hash" };
    for (const history of [
      [{ ...callerAdded, role: "viewer" }],
      [callerAdded, createIdentityLink(otherPerson, DAY_MS)],
      [callerAdded, inviteAsMember(otherPerson.email)],
      [createToken(token, { memberId: "script", name: "CI", role: "approver" })],
    ])
      given(...history, admitApprovers).when(signIn("link"), expectNewMember("approver"));
  });

  it("is linked by an invitation that names them, and only by one", () => {
    const account = given(callerAdded, admitApprovers, inviteAsMember(person.email));
    account.when(inviteAsMember("other@example.com"), expectError("invalid_request"));
    account.when(
      signIn("link"),
      expectEvents({ type: "identity.linked", memberId: "member" }, "admission.used", {
        type: "credential.issued",
        memberId: "member",
      }),
    );
  });
});

it("revokes a member's API token at the expiry, which a redeemed link from an owner ends", () => {
  const account = given(
    createToken(
      { id: "token", secretHash: "hash" },
      { memberId: "member", name: "A member", role: "approver" },
    ),
    createIdentityLink(person, DAY_MS),
  );
  const isExpired = () => isMemberExpired(account, "member", account.now);
  expect(isExpired()).toBe(false);
  expect(listCredentialIds(account.advanceClock(DAY_MS))).toEqual([]);
  account.when(replaceSignInLink("member", { id: "link", secretHash: "hash" }));
  expect(isExpired()).toBe(true);
  account.when(redeemLink("link", { id: "laptop", secretHash: "hash" }, {}));
  expect(isExpired()).toBe(false);
});
