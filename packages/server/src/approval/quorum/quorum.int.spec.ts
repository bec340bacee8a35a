import { createTeamFixture } from "@holdpoint/testkit/api/createTeamFixture";
import { pairTestMachine } from "@holdpoint/testkit/api/pairing";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";

const server = await TestServer.start();
afterAll(() => server.dispose());

const TWO_APPROVALS = { requiredApprovalCount: 2 };

async function createTeam(requirement = TWO_APPROVALS) {
  const team = await createTeamFixture(server);
  return { ...team, rule: await team.createAskRule(requirement) };
}

const expectError = (response, code) => expect(response).rejects.toMatchObject({ code });
const listNames = (members) => members.map(({ name }) => name);

async function listEventTypes(member, { sessionId }) {
  const { events } = await member.call("GET /v1/sessions/:sessionId/history", {
    params: { sessionId },
  });
  return events.map(({ type }) => type).filter((type) => type.startsWith("checkpoint."));
}

function followQueue(member) {
  const rows = new Map();
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const applyFrame = ({ event, data }) => {
    if (event === "reset") rows.clear();
    if (event === "pending") rows.set(data.checkpointId, data);
    if (event === "settled") rows.delete(data.checkpointId);
  };
  member.streamQueue(applyFrame, { signal: controller.signal }).catch(() => {});
  return ({ checkpointId }) => rows.get(checkpointId);
}

describe("a call that needs two approvals", () => {
  it("counts each member once, whichever credential votes", async () => {
    const { owner, first, second, openCall } = await createTeam();
    const call = await openCall();
    const [findFirstRow, findSecondRow] = [followQueue(first), followQueue(second)];
    const vote = await call.decide(first, { reason: "Reviewed" });
    expect(vote).toMatchObject({ replayed: false, quorum: { approvalCount: 1, canVote: false } });
    expect(vote.decision).toBeUndefined();
    await expect.poll(() => findFirstRow(call)?.quorum.voteRefusal?.code).toBe("already_voted");
    await expect
      .poll(() => findSecondRow(call)?.quorum)
      .toMatchObject({ approvalCount: 1, canVote: true });

    const { signInUrl } = await owner.call("POST /v1/members/:memberId/link", {
      params: { memberId: first.memberId },
    });
    expect(await call.decide(await server.redeemSignInLink(signInUrl))).toMatchObject({
      replayed: true,
    });
    expect(await call.pollCheckpoint()).toMatchObject({ status: "pending", rev: 0 });
    expect(await call.claim()).toBe(false);

    const { decision } = await call.decide(second);
    expect([decision.decidedBy, listNames(decision.approvers)]).toEqual([
      "Second",
      ["First", "Second"],
    ]);
    expect(await call.decide(first, { reason: "Reviewed" })).toMatchObject({
      replayed: true,
      decision,
    });
    expect(await call.claim()).toBe(true);
    expect(await listEventTypes(owner, call)).toEqual(
      ["opened", "voted", "voted", "decided", "claimed"].map((name) => `checkpoint.${name}`),
    );
  });

  it("refuses an edit and a stale binding, and is denied by one member", async () => {
    const { first, second, third, openCall } = await createTeam();
    const call = await openCall();
    await expectError(call.decide(first, { updatedInput: { command: "ls" } }), "edit_not_allowed");
    await expectError(call.decide(first, { answer: "yes" }), "edit_not_allowed");
    await expectError(call.decide(first, { boundInputHash: "other" }), "approval_stale");
    await call.decide(first);
    expect((await call.decide(second, { decision: "deny" })).decision.decision).toBe("deny");
    await expectError(call.decide(third), "already_resolved");
  });

  it("cannot be reached by editing another call", async () => {
    const { first, openCall } = await createTeam();
    const call = await openCall({ gateKind: "irreversible_ask", input: { command: "ls" } });
    await expectError(
      call.decide(first, { updatedInput: { command: "terraform apply" } }),
      "edit_not_allowed",
    );
    const { decision } = await call.decide(first, { updatedInput: { command: "ls -a" } });
    expect(decision.approvers).toBeUndefined();
  });

  it.each([
    ["plan_review", "plan_review"],
    ["resource_limit", "resume"],
    ["task_done", "wake"],
  ])("needs them as a %s gate too", async (gateKind, route) => {
    const { first, second, openCall } = await createTeam();
    const { checkpointId: id, boundInputHash } = await openCall({ gateKind });
    const request = { params: { id }, body: { decision: "approve", boundInputHash } };
    expect((await first.call(`POST /v1/approvals/:id/${route}`, request)).decision).toBeUndefined();
    expect(
      (await second.call(`POST /v1/approvals/:id/${route}`, request)).decision.approvers,
    ).toHaveLength(2);
  });

  it("is matched by its whole input, however large", async () => {
    const { openCall } = await createTeam();
    const call = await openCall({
      input: { command: `echo ${"x".repeat(100_000)}; terraform apply` },
    });
    expect(call.quorum).toMatchObject(TWO_APPROVALS);
  });

  it("needs them again after a reopen", async () => {
    const { first, second, machine, openCall } = await createTeam();
    const call = await openCall();
    await call.decide(first);
    await call.decide(second, { reason: "Reviewed" });
    await machine.call("POST /v1/checkpoints/:checkpointId/reopen", {
      ...call.agentRequest,
      body: { reason: "env_failed" },
    });
    expect((await call.decide(first, { rev: 2 })).quorum.approvalCount).toBe(1);
    expect((await call.decide(second, { rev: 2 })).decision.decision).toBe("approve");
  });
});

describe("a vote", () => {
  it.each(["removed", "demoted", "ungrouped"])(
    "stops counting when its member is %s",
    async (change) => {
      const { owner, first, second, third, createGroup, createAskRule, openCall } =
        await createTeamFixture(server);
      const { groupId } = await createGroup("sre", first, second, third);
      await createAskRule({ ...TWO_APPROVALS, group: "sre" });
      const [waitingCall, approvedCall] = [await openCall(), await openCall()];
      await waitingCall.decide(first);
      await approvedCall.decide(first);
      await approvedCall.decide(second);

      const params = { memberId: first.memberId };
      const memberIds = [second.memberId, third.memberId].toSorted();
      if (change === "removed") await owner.call("DELETE /v1/members/:memberId", { params });
      else if (change === "demoted")
        await owner.call("PATCH /v1/members/:memberId", { params, body: { role: "viewer" } });
      else
        await owner.call("PATCH /v1/groups/:groupId", { params: { groupId }, body: { memberIds } });

      await expect
        .poll(() => listEventTypes(owner, waitingCall))
        .toContain("checkpoint.vote_discarded");
      expect(listNames((await waitingCall.decide(second)).quorum.awaitedMembers)).toEqual([
        "Third",
      ]);
      expect(listNames((await waitingCall.decide(third)).decision.approvers)).toEqual([
        "Second",
        "Third",
      ]);
      expect(await approvedCall.claim()).toBe(false);
      expect(await approvedCall.pollCheckpoint()).toMatchObject({
        status: "pending",
        rev: 2,
        quorum: { votes: [] },
      });
    },
  );

  it("needs a passkey if the rule requires one", async () => {
    const { first, openCall } = await createTeam({ requirePasskey: true });
    await expectError((await openCall()).decide(first), "passkey_required");
  });
});

describe("policy", () => {
  it("keeps a waiting call's requirement when an allow rule replaces its rule", async () => {
    const { owner, first, rule, openCall } = await createTeam();
    const [call, requestedCall] = [
      await openCall(),
      await openCall({ ...TWO_APPROVALS, input: { command: "make" } }),
    ];
    await owner.call("DELETE /v1/rules/:ruleId", { params: { ruleId: rule.ruleId } });
    const { released } = await owner.call("POST /v1/rules", {
      body: { effect: "allow", matcher: { toolName: "Bash", match: "tool" }, scope: rule.scope },
    });
    expect(released.approvedCount).toBe(0);
    expect((await requestedCall.getApproval()).ruleOffers).toBeUndefined();
    expect((await call.decide(first)).decision).toBeUndefined();
    expect((await openCall({ ...TWO_APPROVALS, input: { command: "make" } })).status).toBe(
      "pending",
    );
    expect((await openCall({ allowEdits: false, input: { command: "make" } })).status).toBe(
      "resolved",
    );
  });

  it("applies a new requirement to waiting calls and unclaimed approvals", async () => {
    const { first, createAskRule, openCall } = await createTeamFixture(server);
    const fields = { input: { command: "make test" } };
    const [waitingCall, approvedCall] = [await openCall(fields), await openCall(fields)];
    const offerId = (await waitingCall.getApproval()).ruleOffers[0].id;
    await approvedCall.decide(first);
    await createAskRule(TWO_APPROVALS, "make");
    expect(await waitingCall.pollCheckpoint()).toMatchObject({ rev: 0, quorum: TWO_APPROVALS });
    await expectError(
      waitingCall.decide(first, { remember: { offerId, scope: "session" } }),
      "unknown_choice",
    );
    expect(await approvedCall.claim()).toBe(false);
    expect(await approvedCall.pollCheckpoint()).toMatchObject({
      status: "pending",
      quorum: TWO_APPROVALS,
    });
  });

  it("requires every matching rule and the request to be met", async () => {
    const { owner, first, second, third, createGroup, createAskRule, openCall } =
      await createTeamFixture(server);
    await Promise.all([
      createGroup("sre", first),
      createGroup("security", second),
      createGroup("qa", third),
    ]);
    await createAskRule({ group: "sre" }, "terraform");
    await createAskRule({ group: "security" });
    const call = await openCall({ group: "qa", requiredApprovalCount: 1, allowEdits: true });
    expect(call.quorum).toMatchObject({ allowEdits: false, conditions: { length: 3 } });
    await expectError(call.decide(owner), "not_eligible");
    await call.decide(first);
    expect((await call.decide(third)).decision).toBeUndefined();
    expect((await call.decide(second)).decision.approvers).toHaveLength(3);
  });

  it("denies a call after the rule's timeout", async () => {
    const call = await (await createTeam({ timeoutSeconds: 1 })).openCall();
    const { createdAt, deadline } = await call.getApproval();
    expect(deadline).toBe(createdAt + 1000);
    expect((await call.pollCheckpoint(20)).decision.decision).toBe("deny");
  });

  it("refuses a rule that no call can meet, and reports a call that cannot be approved", async () => {
    const { owner, first, createGroup, createAskRule, openCall } = await createTeamFixture(server);
    await createGroup("sre", first);
    for (const requirement of [
      { group: "unknown" },
      { ...TWO_APPROVALS, group: "sre" },
      { ...TWO_APPROVALS, allowEdits: true },
      { ...TWO_APPROVALS, effect: "allow" },
      { escalation: [{ afterMinutes: 1, group: "unknown" }] },
      { timeoutSeconds: 60, escalation: [{ afterMinutes: 1, group: "sre" }] },
    ])
      await expectError(createAskRule(requirement), "invalid_request");
    expect((await createAskRule({ requiredApprovalCount: 5 }, "helm")).warning).toContain(
      "4 may approve",
    );
    const call = await openCall({ group: "unknown" });
    expect(call.quorum.unsatisfiableReason).toContain('"unknown"');
    await expectError(call.decide(owner), "not_eligible");
  });
});

describe("a group", () => {
  it("is managed by owners, and cannot be deleted while a rule names it", async () => {
    const { owner, first, second, createGroup, createAskRule } = await createTeamFixture(server);
    const { groupId } = await createGroup("sre", first, second);
    await expectError(createGroup("sre", first), "already_exists");
    await expectError(createGroup("qa", { memberId: "mem_unknown" }), "not_found");
    const request = { params: { groupId } };
    await expectError(first.call("DELETE /v1/groups/:groupId", request), "forbidden");
    await owner.call("DELETE /v1/members/:memberId", { params: { memberId: second.memberId } });
    expect((await first.call("GET /v1/groups")).groups).toEqual([
      { groupId, name: "sre", memberIds: [first.memberId] },
    ]);
    const { ruleId } = await createAskRule({ group: "sre" });
    await expectError(owner.call("DELETE /v1/groups/:groupId", request), "group_in_use");
    await owner.call("DELETE /v1/rules/:ruleId", { params: { ruleId } });
    await owner.call("DELETE /v1/groups/:groupId", request);
    expect((await owner.call("GET /v1/groups")).groups).toEqual([]);
    expect((await createGroup("sre")).memberIds).toEqual([]);
  });

  it("sees only its calls from a machine that is not shared with it", async () => {
    const { first, second, third, createGroup, createAskRule, openCall } =
      await createTeamFixture(server);
    const laptop = await pairTestMachine(server, first);
    await createGroup("sre", first, second);
    const findRow = followQueue(second);
    const call = await openCall({ context: { cwd: "/srv", lastPrompt: "Private" } }, laptop);
    const { sessionId } = call;
    const otherCall = await openCall({ sessionId, input: { command: "ls" } }, laptop);
    await createAskRule({ group: "sre", allowSelfApproval: false });

    await expect
      .poll(() => findRow(call)?.quorum)
      .toMatchObject({ canVote: true, isSessionHidden: true, allowEdits: false });
    const { approvals } = await second.call("GET /v1/approvals");
    expect(approvals.map(({ context }) => context)).toEqual([{ cwd: "/srv" }]);
    expect((await third.call("GET /v1/approvals")).approvals).toEqual([]);
    await expectError(call.decide(third), "not_found");
    await expectError(otherCall.getApproval(second), "not_found");
    await expectError(listEventTypes(second, call), "not_found");
    const steerRequest = { params: { id: call.checkpointId }, body: { text: "Stop" } };
    await expectError(second.call("POST /v1/approvals/:id/steer", steerRequest), "forbidden");

    await expectError(call.decide(first), "not_eligible");
    const updatedInput = { command: "terraform apply -refresh-only" };
    await expectError(call.decide(second, { updatedInput }), "forbidden");
    expect((await call.decide(second)).decision).toMatchObject({ decision: "approve" });
    expect(await call.claim()).toBe(true);
    await expect.poll(() => findRow(call)).toBeUndefined();
  });
});
