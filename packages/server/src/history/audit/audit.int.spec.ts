import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { pairTestMachine } from "@holdpoint/testkit/api/pairing";
import { computeExpectedInsights } from "@holdpoint/testkit/api/computeExpectedInsights";
import { reservePort } from "@holdpoint/testkit/network/reservePort";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { runCli } from "@holdpoint/testkit/system/cli";
import { findFilesContaining } from "@holdpoint/testkit/system/findFilesContaining";
import { afterAll, describe, expect, it } from "vitest";

const SECRET = "hunter2hunter2";
const LARGE_COMMAND = `PASSWORD=${SECRET} echo ${"x ".repeat(9000)}`;

const metricsPort = await reservePort();
const server = await TestServer.start({ args: ["--metrics-port", String(metricsPort)] });
afterAll(() => server.dispose());
const owner = await server.createRoleClient("owner", { name: "Owner" });
const approver = await server.createRoleClient("approver", { name: "=on call" });
const approverId = (await approver.call("GET /v1/me")).id;
const sharedMachine = await server.createRoleClient("machine", { name: "shared" });
const privateMachine = await pairTestMachine(server, owner, "private");

const openCommand = (command, fields = {}, machine = sharedMachine) =>
  openTestCheckpoint(machine, { input: { command }, ...fields });
const createRule = (effect, pattern, fields = {}) =>
  owner.call("POST /v1/rules", {
    body: {
      effect,
      matcher: { toolName: "Bash", match: "prefix", pattern },
      scope: { type: "account" },
      ...fields,
    },
  });

// Pending from here on, so that its decision takes longer than the timeout below.
const slowCall = await openCommand("make slow");
const timedOutCall = await openCommand("make test", { deadline: Date.now() + 1100 });
const { ruleId: allowRuleId } = await createRule("allow", "git log");
await createRule("deny", "npm publish");
await createRule("ask", "make deploy");
for (const command of ["git log -1", "git log -1", "npm publish"]) await openCommand(command);
for (const decision of ["approve", "deny"]) {
  await (await openCommand("make test")).decide(approver, { decision });
  await (await openCommand("make deploy")).decide(owner, { decision });
  await (await openCommand("make private", { sessionId: "private" }, privateMachine)).decide(owner);
  const secretCall = await openCommand(LARGE_COMMAND);
  await approver.call("POST /v1/approvals/:id/reveal", {
    params: { id: secretCall.checkpointId },
    body: { placeholder: "[redacted:1]" },
  });
  await secretCall.decide(approver, { decision, reason: `PASSWORD=${SECRET}` });
}
await createRule("ask", "make release", { requiredApprovalCount: 2 });
const votedCall = await openCommand("make release");
for (const voter of [approver, owner]) await votedCall.decide(voter);
const expiredCall = await openCommand("make lint");
await sharedMachine.call("POST /v1/checkpoints/:checkpointId/expire", expiredCall.agentRequest);
const planReview = await openTestCheckpoint(sharedMachine, { gateKind: "plan_review" });
await sharedMachine.call("POST /v1/checkpoints/:checkpointId/expire", planReview.agentRequest);
const reopenedCall = await openCommand("make build");
await reopenedCall.decide(approver, { updatedInput: { command: `TOKEN=${SECRET} make all` } });
await sharedMachine.call("POST /v1/checkpoints/:checkpointId/reopen", {
  ...reopenedCall.agentRequest,
  body: { reason: "tool_unavailable" },
});
await reopenedCall.decide(owner, { decision: "deny", rev: 2 });
for (const command of ["make test", "make erasedtext", "make erasedtext"])
  await (await openCommand(command, { sessionId: "deleted" })).decide(approver);
await timedOutCall.pollCheckpoint(25);
await slowCall.decide(owner);
const { member } = await owner.call("POST /v1/members", { body: { name: "Temp", role: "viewer" } });
await owner.call("PATCH /v1/members/:memberId", { params: member, body: { role: "approver" } });
await owner.call("DELETE /v1/members/:memberId", { params: member });
await owner.call("DELETE /v1/rules/:ruleId", { params: { ruleId: allowRuleId } });
const deleteSession = () =>
  owner.call("DELETE /v1/sessions/:sessionId", { params: { sessionId: "deleted" } });
const promptCountBeforeDeletion = (await owner.call("GET /v1/insights")).promptCount;
await deleteSession();

const fetchExport = (query = "", { token } = owner) =>
  fetch(`${server.url}/v1/audit/export?${query}`, {
    headers: { authorization: `Bearer ${token}` },
  });
const readExportText = async (query = "") => (await fetchExport(query)).text();
const readExport = async () =>
  (await readExportText())
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const listEntries = async (query) =>
  (await owner.call("GET /v1/audit", { query: { limit: 100, ...query } })).entries;
const getIds = (entries) => entries.map(({ id }) => id);

describe("the audit trail", () => {
  it("keeps each decision of a reopened call, with its redacted inputs", async () => {
    const entries = await readExport();
    expect(
      entries.filter(({ subjectId }) => subjectId === reopenedCall.checkpointId),
    ).toMatchObject([
      { action: "Denied", by: { name: "Owner" }, input: { command: "make build" } },
      { action: "Reopened a call", by: { type: "machine" } },
      {
        action: "Approved with changes",
        by: { name: "=on call" },
        updatedInput: { command: "TOKEN=[redacted:1] make all" },
        machineName: "shared",
        sessionId: "session",
      },
    ]);
    expect(entries).toContainEqual(
      expect.objectContaining({
        kind: "reveal",
        details: { placeholder: "[redacted:1]" },
        input: { command: LARGE_COMMAND.replace(SECRET, "[redacted:1]") },
      }),
    );
    expect(await listEntries({ kind: "reveal" })).toMatchObject(
      Array(2).fill({ inputTruncated: true }),
    );
  });

  it("shows each vote, and the approvers of their decision", async () => {
    const entries = await readExport();
    expect(entries.filter(({ subjectId }) => subjectId === votedCall.checkpointId)).toMatchObject([
      { kind: "decision", details: { approvers: [{ name: "=on call" }, { name: "Owner" }] } },
      { kind: "vote", by: { name: "Owner" } },
      { kind: "vote", by: { name: "=on call" }, input: { command: "make release" } },
    ]);
  });

  it("shows who changed a member, a credential, a machine or a rule", async () => {
    const entries = await readExport();
    const listChanges = (isIncluded) =>
      entries.filter(isIncluded).map(({ action, by, details }) => [action, by.name, details.role]);
    expect(listChanges(({ subject }) => subject === "Temp").toReversed()).toEqual([
      ["Added a member", "Owner", "viewer"],
      ["Issued a credential", "Owner", undefined],
      ["Changed a member", "Owner", "approver"],
      ["Removed a member", "Owner", "approver"],
      ["Revoked a credential", "Owner", undefined],
    ]);
    expect(entries.filter(({ subjectId }) => subjectId === allowRuleId)).toMatchObject([
      { action: "Revoked a rule", subject: expect.stringMatching(/^allow .*git log/) },
      { action: "Created a rule" },
    ]);
    expect(entries.filter(({ subjectId }) => subjectId === privateMachine.id)).toMatchObject([
      { action: "Connected a machine", subject: "private", by: { type: "member", name: "Owner" } },
    ]);
  });

  it("attributes a sign-in to its member", async () => {
    const account = "sign-in";
    const client = await server.createRoleClient("owner", { account, name: "Lead" });
    const { member, signInUrl } = await client.call("POST /v1/members", {
      body: { name: "Invited", role: "viewer" },
    });
    await server.redeemSignInLink(signInUrl);
    const by = { type: "member", id: member.memberId, name: "Invited" };
    expect(await client.call("GET /v1/audit", { query: { actor: by.id } })).toMatchObject({
      entries: [
        { type: "credential.issued", by },
        { type: "credential.redeemed", by },
      ],
    });
  });

  it("contains no secret and no hash", async () => {
    const text = (await readExportText()) + JSON.stringify(await listEntries({}));
    expect(text).not.toContain(SECRET);
    expect(text).not.toMatch(/"[\w-]{43,}"|(hash|digest|blob)":/i);
  });

  it("erases a deleted session's calls from every file, and keeps its deletion", async () => {
    expect(await listEntries({ sessionId: "deleted" })).toMatchObject([
      {
        kind: "deletion",
        action: "Deleted a session and its audit entries",
        by: { name: "Owner" },
      },
    ]);
    await expect.poll(deleteSession, { timeout: 60_000 }).toMatchObject({ erased: true });
    expect(findFilesContaining(server.dataDir, "erasedtext")).toEqual([]);
  });

  it("filters and pages as a scan of the export does", async () => {
    const entries = await readExport();
    const [from, to] = [entries.at(-10).at, entries[5].at];
    const cases = [
      [{}, () => true],
      [{ kind: "rule" }, ({ kind }) => kind === "rule"],
      [{ actor: "rule" }, ({ by }) => by.type === "rule"],
      [
        { actor: approverId, kind: "decision" },
        ({ by, kind }) => by.id === approverId && kind === "decision",
      ],
      [{ machineId: privateMachine.id }, ({ machineId }) => machineId === privateMachine.id],
      [
        { sessionId: "session", actor: "member" },
        ({ sessionId, by }) => sessionId === "session" && by.type === "member",
      ],
      [{ from, to }, ({ at }) => at >= from && at < to],
    ];
    for (const [filter, matches] of cases) {
      const ids = [];
      let cursor;
      do {
        const page = await owner.call("GET /v1/audit", { query: { ...filter, cursor, limit: 7 } });
        ids.push(...getIds(page.entries));
        cursor = page.nextCursor;
      } while (cursor);
      expect(ids).not.toEqual([]);
      expect({ filter, ids }).toEqual({ filter, ids: getIds(entries.filter(matches)) });
    }
    expect(await readExportText("to=1")).toBe("");
  });

  it("exports CSV in which no cell is a formula", async () => {
    const text = await readExportText(`format=csv&actor=${approverId}`);
    expect(text).toMatch(/^"Time","Kind","Action","Actor",/);
    expect(text).toContain(`"Approved","'=on call"`);
  });

  it("is printed by holdpoint audit", async () => {
    const env = { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: owner.token };
    const { stdout } = await runCli(["audit", "--kind", "rule", "--limit", "1"], { env });
    expect(stdout).toMatch(/^\S+Z {2}Owner {2}Revoked a rule: allow .*git log.*\n$/);
    expect((await runCli(["audit", "--kind", "decision"], { env })).stdout).toContain(
      "=on call and Owner  Approved: make release",
    );
    const result = await runCli(["audit", "--session", "deleted", "--json"], { env });
    expect([JSON.parse(result.stdout)]).toEqual(await listEntries({ sessionId: "deleted" }));
  });

  it("is only for the account's owners", async () => {
    for (const client of [approver, sharedMachine]) {
      await expect(client.call("GET /v1/audit")).rejects.toMatchObject({ status: 403 });
      expect((await fetchExport("", client)).status).toBe(403);
    }
    const otherOwner = await server.createRoleClient("owner", { account: "other" });
    const query = { sessionId: "session" };
    expect(await otherOwner.call("GET /v1/audit", { query })).toEqual({ entries: [] });
    expect(await otherOwner.call("GET /v1/insights")).toMatchObject({ promptCount: 0 });
  });
});

function expectRecount(insights, entries, timeZone) {
  const dates = insights.days.map(({ date }) => date);
  const { figures, repeats } = computeExpectedInsights(entries, dates, timeZone);
  expect(insights).toMatchObject(figures);
  expect(
    new Set(insights.repeatedPrompts.map(({ count, summary }) => `${count} ${summary}`)),
  ).toEqual(repeats);
}

describe("Insights", () => {
  const readInsights = (client = owner, query = {}) => client.call("GET /v1/insights", { query });

  it.each(["UTC", "Asia/Kathmandu", "Pacific/Kiritimati", "Etc/GMT+12"])(
    "agrees with a recount of the export in %s",
    async (timeZone) => {
      const insights = await readInsights(owner, { timeZone, days: 7 });
      expectRecount(insights, await readExport(), timeZone);
      expect(insights.counts).toEqual({
        approved: 8,
        denied: 4,
        unanswered: 2,
        ruleApproved: 2,
        ruleDenied: 1,
      });
      expect(insights.promptCount).toBe(promptCountBeforeDeletion - 3);
      expect(insights.days).toHaveLength(7);
    },
  );

  it("counts only the machines that a member may see", async () => {
    const entries = (await readExport()).filter(({ machineId }) => machineId !== privateMachine.id);
    expectRecount(await readInsights(approver), entries, "UTC");
  });

  it.each(["Mars/Olympus", "+00:07"])("rejects the time zone %s", async (timeZone) => {
    await expect(readInsights(owner, { timeZone })).rejects.toThrow(/timeZone/);
  });

  it("reports the same figures as metrics, with no input text", async () => {
    const { counts, denialRate, ruleShare, timeToDecision } = await readInsights();
    const text = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
    expect(text.split("\n")).toEqual(
      expect.arrayContaining([
        `holdpoint_insights_calls{window="1d",outcome="rule_approved"} ${counts.ruleApproved}`,
        `holdpoint_insights_denial_ratio{window="7d"} ${denialRate}`,
        `holdpoint_insights_rule_ratio{window="7d"} ${ruleShare}`,
        `holdpoint_insights_decision_seconds{window="1d",percentile="90"} ${timeToDecision.p90Seconds}`,
        'holdpoint_insights_repeated_prompts{window="1d",rank="1"} 3',
      ]),
    );
    expect(text).not.toContain("make");
  });

  it("is unchanged by a rebuild, as the trail is, and passes verify", async () => {
    const readAll = async () => [await readExportText(), (await readInsights()).repeatedPrompts];
    const expected = await readAll();
    for (const command of [["verify"], ["rebuild", "audit_trail"]])
      expect(await runCli([...command, ...server.operatorFlags])).toMatchObject({ status: 0 });
    expect(await readAll()).toEqual(expected);
  });

  it("creates a repeated prompt's rule, but not for a secret, an ask rule or a hidden call", async () => {
    const findPrompt = async (prefix) =>
      (await readInsights()).repeatedPrompts.find(({ summary }) => summary.startsWith(prefix));
    async function createOfferedRule(prefix, client = owner, scope = "member") {
      const { checkpointId } = await findPrompt(prefix);
      const approval = await owner.call("GET /v1/approvals/:id", { params: { id: checkpointId } });
      const body = { checkpointId, offerId: approval.ruleOffers?.[0].id ?? "none", scope };
      return client.call("POST /v1/insights/rules", { body });
    }
    await expect(createOfferedRule("PASSWORD")).rejects.toThrow(/contains a secret/);
    await expect(createOfferedRule("make deploy")).rejects.toThrow(/requires an approval/);
    await expect(createOfferedRule("make private", approver)).rejects.toMatchObject({
      status: 404,
    });
    await expect(createOfferedRule("make test", approver)).rejects.toMatchObject({ status: 403 });
    await createRule("ask", "make private");
    await expect(createOfferedRule("make private")).rejects.toThrow(/requires an approval/);

    expect(await findPrompt("make test")).toMatchObject({ ruleStatus: "offered" });
    await openCommand("make test");
    expect(await createOfferedRule("make test")).toMatchObject({ released: { approvedCount: 1 } });
    expect(await findPrompt("make test")).toMatchObject({ ruleStatus: "allowed" });
  });
});
