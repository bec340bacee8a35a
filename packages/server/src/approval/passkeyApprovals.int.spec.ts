import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { getRequiredChallenge, TestPasskey } from "@holdpoint/testkit/api/TestPasskey";
import { NatsProcess } from "@holdpoint/testkit/nats/NatsProcess";
import { createReplicaServer } from "@holdpoint/testkit/server/createReplicaServer";
import { afterAll, expect, it } from "vitest";

const nats = await NatsProcess.startStandalone();
const args = ["--public-url", "https://holdpoint.test"];
const [server, replica] = [1, 2].map(() => createReplicaServer(nats.url, { args }));
afterAll(() => Promise.all([server.dispose(), replica.dispose()]).finally(() => nats.kill()));
await server.start();
await replica.start();
const machine = await server.createRoleClient("machine");
const owner = await server.getSignedInOwner();
const ownerPasskey = await TestPasskey.register(owner);

for (const [pattern, requiredApprovalCount] of [
  ["make deploy", 1],
  ["make release", 2],
]) {
  await server.createRoleClient("approver");
  const matcher = { toolName: "Bash", match: "prefix", pattern };
  const rule = { effect: "ask", matcher, scope: { type: "account" }, requiredApprovalCount };
  await owner.call("POST /v1/rules", { body: { ...rule, requirePasskey: true } });
}

const REFUSED = { status: 403, code: "passkey_refused" };
const openCall = (command = "make deploy") => openTestCheckpoint(machine, { input: { command } });
const getStatus = async (call) => (await call.pollCheckpoint()).status;
const signDecision = async (call, member, passkey, fields) =>
  passkey.createAssertion(await getRequiredChallenge(call.decide(member, fields)));
const approveWithPasskey = async (call, member, passkey) =>
  call.decide(member, { assertion: await signDecision(call, member, passkey) });

async function createMemberWithPasskey() {
  const member = await server.createRoleClient("approver");
  return [member, await TestPasskey.register(member)];
}

it("accepts on one replica the challenge of another, and treats a retry as a replay", async () => {
  const call = await openCall();
  const assertion = await signDecision(call, owner, ownerPasskey);
  expect(await getStatus(call)).toBe("pending");
  expect(await call.decide(replica.createTokenClient(owner.token), { assertion })).toMatchObject({
    replayed: false,
    decision: { decision: "approve" },
  });
  expect(await call.decide(owner, { assertion })).toMatchObject({ replayed: true });
});

it("binds an assertion to its call, its edit and its member", async () => {
  const [member, passkey] = await createMemberWithPasskey();
  const [call, otherCall] = [await openCall(), await openCall()];
  const updatedInput = { command: "make deploy staging" };
  const challenge = await getRequiredChallenge(call.decide(owner, { updatedInput }));
  const assertion = ownerPasskey.createAssertion(challenge);
  for (const attempt of [
    () => otherCall.decide(owner, { updatedInput, assertion }),
    () => call.decide(owner, { assertion }),
    () => call.decide(owner, { updatedInput: { command: "make deploy live" }, assertion }),
    () => call.decide(member, { updatedInput, assertion }),
    () => call.decide(member, { updatedInput, assertion: passkey.createAssertion(challenge) }),
  ])
    await expect(attempt()).rejects.toMatchObject(REFUSED);
  expect(await call.decide(owner, { updatedInput, assertion })).toMatchObject({
    decision: { updatedInput },
  });
});

it("refuses a passkey id in place of an assertion, and denies without a passkey", async () => {
  const call = await openCall();
  await expect(call.decide(owner, { passkeyId: ownerPasskey.passkeyId })).rejects.toMatchObject({
    code: "invalid_request",
  });
  expect(await call.decide(owner, { decision: "deny" })).toMatchObject({
    decision: { decision: "deny" },
  });
});

it("refuses a passkey that was added after the call was opened", async () => {
  const [member, earlyPasskey] = await createMemberWithPasskey();
  const call = await openCall();
  const latePasskey = await TestPasskey.register(member, earlyPasskey);
  await expect(approveWithPasskey(call, member, latePasskey)).rejects.toMatchObject(REFUSED);
  expect(await getStatus(call)).toBe("pending");
});

it("stops counting a vote when its passkey is removed", async () => {
  const [member, passkey] = await createMemberWithPasskey();
  const secondVoter = await createMemberWithPasskey();
  const call = await openCall("make release");
  await approveWithPasskey(call, member, passkey);
  const params = { passkeyId: passkey.passkeyId };
  await owner.call("POST /v1/passkeys/:passkeyId/remove", { params, body: {} });
  await approveWithPasskey(call, owner, ownerPasskey);
  expect(await getStatus(call)).toBe("pending");
  expect(await approveWithPasskey(call, ...secondVoter)).toMatchObject({
    decision: { decision: "approve" },
  });
});
