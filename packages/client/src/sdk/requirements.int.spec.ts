import { submitTestDecision } from "@holdpoint/testkit/api/checkpoints";
import { waitForPendingApproval } from "@holdpoint/testkit/api/waitForPendingApproval";
import { createRequirementRule } from "@holdpoint/testkit/agents/policyCalls";
import { startBlockingProxy } from "@holdpoint/testkit/release/runDaemonScenario";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { afterAll, expect, it } from "vitest";
import { connect } from "../sdk.ts";

const server = await TestServer.start();
const proxy = await startBlockingProxy(server.url);
afterAll(() => {
  proxy.close();
  return server.dispose();
});
const [owner, first, second, machine] = await Promise.all(
  [["owner"], ["approver", "first"], ["approver", "second"], ["machine"]].map(([role, name]) =>
    server.createRoleClient(role, { name }),
  ),
);
await createRequirementRule(owner, "deploy");
const session = connect({ url: proxy.url, token: machine.token });

it("cannot loosen a rule, and reports the link and the approvers", async () => {
  const { promise: pendingRequest, resolve: onPending } = Promise.withResolvers();
  const options = { requiredApprovalCount: 1, allowEdits: true, onPending };
  const result = session.requestApproval("Bash", { command: "deploy one" }, options);
  const approval = await waitForPendingApproval(first, "deploy one");
  expect(await pendingRequest).toEqual({
    url: `${proxy.url}/approvals/${approval.checkpointId}`,
    requirement: "2 approvals",
  });
  expect(approval.quorum.allowEdits).toBe(false);
  await approval.decide();
  await submitTestDecision(second, approval);
  expect(await result).toMatchObject({ approved: true, approvedBy: ["first", "second"] });
});

it("waits again if a voter is removed before the approval is claimed", async () => {
  const result = session.requestApproval("Bash", { command: "deploy two" });
  const approval = await waitForPendingApproval(first, "deploy two");
  proxy.blockedPaths = /claim$/;
  await approval.decide();
  await submitTestDecision(second, approval);
  const { id: memberId } = await second.call("GET /v1/me");
  await owner.call("DELETE /v1/members/:memberId", { params: { memberId } });
  proxy.blockedPaths = undefined;
  await expect.poll(approval.fetchLatest, { timeout: 20_000 }).toMatchObject({ status: "pending" });
  const reopenedApproval = await approval.fetchLatest();
  for (const member of [first, owner])
    await submitTestDecision(member, reopenedApproval, { rev: reopenedApproval.rev });
  expect(await result).toMatchObject({ approved: true, approvedBy: ["first", "owner"] });
});
