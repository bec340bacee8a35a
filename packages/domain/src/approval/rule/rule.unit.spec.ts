import { MAX_RULES } from "@holdpoint/contract/approval/rule/Rule";
import {
  expectError,
  expectEvents,
  expectNoEvents,
  expectReply,
  given,
} from "@holdpoint/testkit/given";
import { expect, it } from "vitest";
import { createRules, revokeRule } from "./ruleCommands.ts";
import { RuleKind } from "./ruleMachine.ts";
import { canAuthorAccessMachine, matchesMachineScope, isRuleEffective } from "./ruleScopes.ts";

const createTerms = (effect, toolName = "Bash") => ({
  effect,
  matcher: { toolName, match: "tool" },
  scope: { type: "account" },
});
const memberAddedEvent = { type: "member.added", id: "member", name: "A member", role: "approver" };

it("a revoked rule is reactivated when it is created again, but not by a retry", () => {
  const account = given();
  const [id] = account.when(
    createRules([createTerms("allow")]),
    expectEvents({ type: "rule.made", terms: createTerms("allow") }),
  );
  account.when(
    revokeRule(id, false),
    expectEvents({ type: "rule.revoked", id }),
    expectReply(true),
  );
  account.when(revokeRule(id, false), expectNoEvents(), expectReply(false));
  account.when(createRules([createTerms("allow")], true), expectNoEvents());
  expect(account.listUnsettled(RuleKind)).toEqual([]);
  account.when(createRules([createTerms("allow")]), expectEvents({ type: "rule.remade", id }));
  expect(account.listUnsettled(RuleKind)).toMatchObject([{ id }]);
});

it("a rule beyond MAX_RULES is rejected", () => {
  const account = given(
    createRules(Array.from({ length: MAX_RULES }, (_, index) => createTerms("deny", `t${index}`))),
  );
  account.when(createRules([createTerms("deny")]), expectError("conflict"));
});

it("when a member can no longer approve, their allow rules stop applying and their deny rules remain", () => {
  const account = given(memberAddedEvent, createRules([createTerms("allow"), createTerms("deny")]));
  const rules = account.listUnsettled(RuleKind);
  expect(rules.map((rule) => isRuleEffective(account, rule))).toEqual([true, true]);
  account.recordEvents([{ ...memberAddedEvent, type: "member.changed", role: "viewer" }]);
  expect(rules.map((rule) => isRuleEffective(account, rule))).toEqual([false, true]);
  expect(rules.map((rule) => RuleKind.onMemberRemoved(rule, "member").length)).toEqual([1, 0]);
});

it("a member scope matches only that member's machines", () => {
  const machines = Object.entries({ mine: "member", theirs: "other", shared: undefined });
  const account = given(
    ...machines.map(([id, ownerId]) => ({
      type: "machine.registered",
      id,
      name: id,
      secretHash: "hash",
      ownerId,
    })),
  );
  const listCoveredMachines = (memberId) =>
    machines
      .map(([id]) => id)
      .filter((id) => matchesMachineScope(account, { type: "member", memberId }, id));
  expect([listCoveredMachines("member"), listCoveredMachines(undefined)]).toEqual([
    ["mine"],
    ["shared"],
  ]);
});

it("a rule's author can access their own and unowned machines, and an owner every machine", () => {
  const ownerIdByMachine = { mine: "member", theirs: "other", shared: undefined };
  const account = given(
    memberAddedEvent,
    { ...memberAddedEvent, id: "owner", role: "owner" },
    ...Object.entries(ownerIdByMachine).map(([id, ownerId]) => ({
      type: "machine.registered",
      id,
      name: id,
      secretHash: "hash",
      ownerId,
    })),
  );
  const listAccessibleMachines = (authorId) =>
    Object.keys(ownerIdByMachine).filter((id) => canAuthorAccessMachine(account, authorId, id));
  expect(listAccessibleMachines("member")).toEqual(["mine", "shared"]);
  expect(listAccessibleMachines("owner")).toEqual(["mine", "theirs", "shared"]);
});
