import { createTeamFixture } from "@holdpoint/testkit/api/createTeamFixture";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { afterAll, expect, it } from "vitest";

const server = await TestServer.start();
afterAll(() => server.dispose());

const TWO_APPROVALS = { requiredApprovalCount: 2 };

it.each([
  ["a compound command", "cd infra && terraform plan && terraform apply -auto-approve"],
  ["a nested shell", "sudo bash -c 'terraform -chdir=infra apply'"],
  ["a command that might match", "terraform $ACTION"],
  ["a command that cannot be parsed", "terraform apply 'unterminated"],
  ["a call of severity 5", "rm -rf / && terraform apply"],
  ["a call that might also be denied", "git $ACTION; terraform apply"],
])("requires two approvals for %s of a subagent", async (_, command) => {
  const { owner, first, createAskRule, openCall } = await createTeamFixture(server);
  const matcher = { toolName: "Bash", match: "prefix", pattern: "git push" };
  await owner.call("POST /v1/rules", {
    body: { effect: "deny", matcher, scope: { type: "account" } },
  });
  await createAskRule({}, "terraform");
  await createAskRule(TWO_APPROVALS);
  const call = await openCall({ input: { command }, sourceTaskId: "subagent" });
  expect(call.quorum).toMatchObject(TWO_APPROVALS);
  expect((await call.decide(first)).decision).toBeUndefined();
});

it("adds the active rules that the machine has matched to its own matches", async () => {
  const { owner, first, createGroup, createAskRule, openCall } = await createTeamFixture(server);
  await createGroup("sre", first);
  await createAskRule({ group: "sre" });
  const { ruleId } = await createAskRule(TWO_APPROVALS, "helm");
  const { ruleId: revokedId } = await createAskRule({ requiredApprovalCount: 3 }, "helm");
  await owner.call("DELETE /v1/rules/:ruleId", { params: { ruleId: revokedId } });
  const call = await openCall({ requirementRuleIds: [ruleId, revokedId, "rule_unknown"] });
  expect(call.quorum.conditions).toMatchObject([{ group: "sre" }, TWO_APPROVALS]);
});

it("matches a call again at its claim if the rules have changed since its votes", async () => {
  const { first, second, createAskRule, openCall } = await createTeamFixture(server);
  await createAskRule(TWO_APPROVALS);
  const call = await openCall();
  await call.decide(first);
  await call.decide(second);
  await createAskRule({ requiredApprovalCount: 3 });
  expect(await call.claim()).toBe(false);
});

it("warns of a file's rule that needs more approvers than the account has", async () => {
  const { owner } = await createTeamFixture(server);
  const matcher = { toolName: "Bash", match: "tool" };
  const { warnings } = await owner.call("POST /v1/policy/plan", {
    body: { policy: { rules: [{ effect: "ask", matcher, requiredApprovalCount: 5 }] } },
  });
  expect(warnings).toMatchObject([
    { path: ["rules", 0, "requiredApprovalCount"], message: expect.stringContaining("4 may") },
  ]);
});
