import { createPolicyJsonSchema } from "@holdpoint/contract/approval/policy/PolicyFile";
import { createPolicyFixture } from "@holdpoint/testkit/api/createPolicyFixture";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { afterAll, expect, it } from "vitest";

const server = await TestServer.start();
afterAll(() => server.dispose());

const createMatcher = (pattern) => ({ toolName: "Bash", match: "prefix", pattern });
const createEntry = (effect, pattern, fields) => ({
  effect,
  matcher: createMatcher(pattern),
  ...fields,
});
const planPolicy = (client, policy, prune = false) =>
  client.call("POST /v1/policy/plan", { body: { policy, prune } });
const applyPlan = (client, policy, { planHash }, prune = false) =>
  client.call("POST /v1/policy/apply", { body: { policy, prune, planHash } });
const applyPolicy = async (client, policy, prune) =>
  applyPlan(client, policy, await planPolicy(client, policy, prune), prune);
const exportPolicy = async (client) => (await client.call("GET /v1/policy/export")).policy;
const listErrors = (client, policy) =>
  planPolicy(client, policy).catch(({ details }) =>
    details.map(({ path, message }) => `${path.join(".")}: ${message}`),
  );

it("applies every section once, and leaves an omitted section unchanged", async () => {
  const { owner, machine } = await createPolicyFixture(server);
  const [{ name: machineName }] = (await owner.call("GET /v1/machines")).machines;
  const policy = {
    groups: [{ name: "sre", members: ["Owner", "Approver"] }],
    severityOverrides: [{ severity: 5, matcher: createMatcher("./deploy.sh *") }],
    severityExemptions: [{ machine: machineName, root: "/srv/app/" }],
    rules: [createEntry("ask", "git  push", { group: "sre", requiredApprovalCount: 2 })],
  };
  expect((await applyPolicy(owner, policy)).applied).toBe(true);
  expect(await machine.call("GET /v1/policy")).toMatchObject({
    rules: [{ matcher: { pattern: "git push" } }],
    severityExemptions: [{ root: "/srv/app" }],
    severityOverrides: [{ matcher: { pattern: "./deploy.sh" } }],
  });
  const exportedPolicy = await exportPolicy(owner);
  expect((await applyPolicy(owner, policy)).applied).toBe(false);
  expect((await applyPolicy(owner, exportedPolicy)).applied).toBe(false);

  expect(await listErrors(owner, { groups: [] })).toEqual([expect.stringContaining("names it")]);
  await applyPolicy(owner, { rules: [] });
  expect(await exportPolicy(owner)).toEqual({ ...exportedPolicy, rules: [] });
  const emptyPolicy = { groups: [], severityOverrides: [], severityExemptions: [], rules: [] };
  await applyPolicy(owner, emptyPolicy);
  expect(await exportPolicy(owner)).toEqual(emptyPolicy);
  await applyPolicy(owner, policy);
  expect(await exportPolicy(owner)).toEqual(exportedPolicy);
});

it("leaves a card's rule alone, also when the file has an equal rule", async () => {
  const { owner, listRules, startSession, approveWithRule } = await createPolicyFixture(server);
  const { requestCommand } = await startSession({});
  await approveWithRule(await requestCommand("make test"), "member");
  const [{ ruleId, matcher }] = await listRules();
  expect((await exportPolicy(owner)).rules).toEqual([]);

  const scope = { type: "member", member: "Owner" };
  await applyPolicy(owner, { rules: [{ effect: "allow", matcher, scope }] }, true);
  expect((await listRules()).map(({ managedBy }) => managedBy)).toEqual([undefined, "policyFile"]);
  await applyPolicy(owner, { rules: [] }, true);
  expect(await listRules()).toMatchObject([{ ruleId }]);
});

it("replaces the rules from Settings only with prune", async () => {
  const { owner, createRule, listRules } = await createPolicyFixture(server);
  await createRule("deny", "listed");
  await createRule("deny", "unlisted");
  const policy = { rules: [createEntry("deny", "listed")] };
  expect(await planPolicy(owner, policy)).toMatchObject({
    changes: [],
    keptRules: [createEntry("deny", "unlisted")],
  });
  await applyPolicy(owner, policy, true);
  expect(await listRules()).toMatchObject([{ ...policy.rules[0], managedBy: "policyFile" }]);
});

it("applies nothing if the difference changed after it was shown", async () => {
  const { owner, listRules } = await createPolicyFixture(server);
  const policy = { rules: [createEntry("allow", "make")] };
  const plan = await planPolicy(owner, policy);
  await applyPolicy(owner, { rules: [createEntry("deny", "git push")] });
  await expect(applyPlan(owner, policy, plan)).rejects.toMatchObject({ code: "conflict" });
  expect(await listRules()).toMatchObject([{ effect: "deny" }]);
});

it("restores an allow rule whose author can no longer approve", async () => {
  const { owner, approver, listRules } = await createPolicyFixture(server);
  const params = { memberId: (await approver.call("GET /v1/me")).id };
  const setRole = (role) => owner.call("PATCH /v1/members/:memberId", { params, body: { role } });
  const policy = { rules: [createEntry("allow", "make")] };
  await setRole("owner");
  await applyPolicy(approver, policy);
  expect((await applyPolicy(owner, policy)).applied).toBe(false);
  await setRole("viewer");
  expect(await listRules()).toEqual([]);
  await applyPolicy(owner, policy);
  await setRole("owner");
  expect(await listRules()).toMatchObject([{ createdBy: { name: "Owner" } }]);
});

it("rejects an ambiguous name, a name that misdescribes its id, and a group that is too small", async () => {
  const { owner, approver } = await createPolicyFixture(server);
  const { id } = await approver.call("GET /v1/me");
  await approver.call("PATCH /v1/members/:memberId", {
    params: { memberId: id },
    body: { name: "Owner" },
  });
  const policy = {
    groups: [
      { name: "a", members: ["Owner", { name: "Approver", id }] },
      { name: "b", members: [{ name: "Owner", id }] },
    ],
    rules: [
      createEntry("ask", "a", { group: "b", requiredApprovalCount: 2 }),
      createEntry("allow", "a", { requiredApprovalCount: 2 }),
    ],
  };
  expect(await listErrors(owner, policy)).toEqual([
    expect.stringContaining("rules.1.requiredApprovalCount: Requires the effect ask"),
    expect.stringContaining('groups.0.members.0: Several members are named "Owner"'),
    expect.stringContaining(`groups.0.members.1: The member ${id} is named "Owner"`),
    expect.stringContaining("rules.0.group: The rule needs 2"),
  ]);
});

it("decides the waiting calls, and tests a file without changing anything", async () => {
  const { owner, startSession } = await createPolicyFixture(server);
  const { requestCommand } = await startSession({});
  for (const command of ["make test", "git push", "./deploy.sh", "ls"]) {
    await (await requestCommand(command)).decide(owner);
    await requestCommand(command);
  }
  const policy = {
    severityOverrides: [{ severity: 5, matcher: createMatcher("./deploy.sh") }],
    rules: [
      createEntry("allow", "make test"),
      createEntry("allow", "./deploy.sh"),
      createEntry("deny", "git push"),
    ],
  };
  const testPolicy = () => owner.call("POST /v1/policy/test", { body: { policy } });
  const { callCount, changedCalls } = await testPolicy();
  expect(callCount).toBe(4);
  expect(
    Object.fromEntries(changedCalls.map(({ summary, after }) => [summary, after])),
  ).toMatchObject({
    "make test": { result: "allow" },
    "git push": { result: "deny" },
    "./deploy.sh": { result: "ask", severity: 5 },
  });
  expect((await applyPolicy(owner, policy)).released).toEqual({ approvedCount: 1, deniedCount: 1 });
  expect((await testPolicy()).changedCalls).toEqual([]);
});

it("tests each call with the rules of its own project and session", async () => {
  const { owner, createRule, startSession } = await createPolicyFixture(server);
  const [{ name: machine }] = (await owner.call("GET /v1/machines")).machines;
  const sessions = await Array.fromAsync(["app", "app", "web"], async (project, index) => {
    const session = await startSession({ project, projectRoot: `/srv/${project}` });
    await (await session.requestCommand(`git push origin b${index}`)).decide(owner);
    return session;
  });
  const scope = { type: "project", machine, project: "app", root: "/srv/app" };
  const policy = { rules: [createEntry("ask", "git push", { scope })] };
  async function listChangedCalls() {
    const { changedCalls } = await owner.call("POST /v1/policy/test", { body: { policy } });
    return changedCalls.map(({ summary }) => summary).toSorted();
  }

  expect(await listChangedCalls()).toEqual(["git push origin b0", "git push origin b1"]);
  await createRule("deny", "git push", { type: "session", sessionId: sessions[0].sessionId });
  expect(await listChangedCalls()).toEqual(["git push origin b1"]);
  await createRule("allow", "ls");
  expect(await listChangedCalls()).toEqual(["git push origin b1"]);
});

it("tests and applies a requirement that a wider ask rule also matches", async () => {
  const { owner, approver, createRule, startSession } = await createPolicyFixture(server);
  await createRule("ask", "terraform");
  const { requestCommand } = await startSession({});
  await (await requestCommand("terraform apply")).decide(owner);
  const waitingCall = await requestCommand("terraform apply");
  const policy = {
    groups: [{ name: "sre", members: ["Owner", "Approver"] }],
    rules: [createEntry("ask", "terraform apply", { group: "sre", requiredApprovalCount: 2 })],
  };
  const { changedCalls } = await owner.call("POST /v1/policy/test", { body: { policy } });
  expect(changedCalls).toMatchObject([
    { before: { requirements: [] }, after: { requirements: [{ requiredApprovalCount: 2 }] } },
  ]);

  await applyPolicy(owner, policy);
  await waitingCall.decide(owner);
  expect((await waitingCall.pollCheckpoint()).status).toBe("pending");
  await waitingCall.decide(approver);
  expect((await waitingCall.pollCheckpoint()).status).toBe("resolved");
});

it("opens a call with the severity that the policy sets, in its own account only", async () => {
  const [fixture, otherFixture] = [
    await createPolicyFixture(server),
    await createPolicyFixture(server),
  ];
  await applyPolicy(fixture.owner, {
    severityOverrides: [
      { severity: 5, matcher: createMatcher("./deploy.sh") },
      { severity: 2, matcher: createMatcher("make reset-db") },
    ],
  });
  async function openCall({ startSession, getApproval }, command) {
    const { requestCommand } = await startSession({});
    return getApproval(await requestCommand(command, { context: { cwd: "/srv/app" } }));
  }
  const raisedCall = {
    gateKind: "irreversible_ask",
    riskDescriptor: { severity: 5, reason: expect.stringContaining("policy sets severity 5") },
  };
  expect(await openCall(fixture, "./deploy.sh")).toMatchObject(raisedCall);
  // A large input is analyzed on a worker thread.
  expect(await openCall(fixture, `./deploy.sh ${"a".repeat(40_000)}`)).toMatchObject(raisedCall);
  expect(await openCall(fixture, "make reset-db")).toMatchObject({ gateKind: "human" });
  expect(await openCall(otherFixture, "make reset-db")).toMatchObject({
    gateKind: "irreversible_ask",
  });
});

it("applies 5,000 rules in one commit, and refuses changes that exceed a commit", async () => {
  const { owner } = await createPolicyFixture(server);
  const createPolicy = (prefix) => ({
    rules: Array.from({ length: 5000 }, (_, index) =>
      createEntry("deny", `${prefix}-${index} deploy`),
    ),
  });
  await applyPolicy(owner, createPolicy("tool"));
  expect((await exportPolicy(owner)).rules).toHaveLength(5000);
  expect(await listErrors(owner, createPolicy("other"))).toEqual([
    expect.stringContaining("the maximum is 1000000"),
  ]);
});

it("serves the JSON Schema to anyone, and applies only for an owner", async () => {
  const { approver, machine } = await createPolicyFixture(server);
  expect(await (await fetch(`${server.url}/policy.schema.json`)).json()).toEqual(
    createPolicyJsonSchema(),
  );
  for (const client of [approver, machine])
    await expect(applyPlan(client, { rules: [] }, { planHash: "a" })).rejects.toMatchObject({
      status: 403,
    });
});
