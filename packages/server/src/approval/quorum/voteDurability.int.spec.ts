import { createTeamFixture } from "@holdpoint/testkit/api/createTeamFixture";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { runOperatorCli } from "@holdpoint/testkit/damage/createDamageFixture";
import { corruptStoredText } from "@holdpoint/testkit/damage/streamFiles";
import { createTempDirectory, runCli } from "@holdpoint/testkit/system/cli";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";

// A test starts up to six processes in sequence.
vi.setConfig({ testTimeout: 240_000 });

const listNames = (members) => members.map(({ name }) => name);

async function startTeam() {
  const server = await TestServer.start();
  onTestFinished(() => server.dispose());
  const team = await createTeamFixture(server);
  await team.createAskRule({ requiredApprovalCount: 2 });
  return { ...team, server };
}

it("keeps a vote across a restart and a rebuilt cache, and expires its call after a restore", async () => {
  const { server, first, second, openCall } = await startTeam();
  const call = await openCall();
  await call.decide(first);
  const backupPath = join(createTempDirectory(), "holdpoint.backup");
  await runCli(["backup", backupPath, ...server.operatorFlags]);
  for (const removesCache of [false, true]) {
    await server.stop();
    if (removesCache) rmSync(join(server.dataDir, "cache.sqlite"));
    await server.start();
    expect(listNames((await call.getApproval()).quorum.votes)).toEqual(["First"]);
  }

  const restoredServer = new TestServer();
  onTestFinished(() => restoredServer.dispose());
  await runCli(["restore", backupPath, ...restoredServer.operatorFlags]);
  const restoredMember = (await restoredServer.start()).createTokenClient(second.token);
  await expect(call.decide(restoredMember)).rejects.toMatchObject({ code: "expired" });
  expect(listNames((await call.getApproval(restoredMember)).quorum.votes)).toEqual(["First"]);
});

it("keeps intact votes after a repair, and expires the call whose vote was lost", async () => {
  const { server, first, second, openCall } = await startTeam();
  const [intactCall, damagedCall] = [await openCall(), await openCall()];
  await intactCall.decide(first);
  await damagedCall.decide(first, { reason: "A lost vote" });
  await damagedCall.decide(second);
  await server.stop();
  corruptStoredText(join(server.dataDir, "nats"), "A lost vote");
  expect((await runOperatorCli(server, "repair")).status).toBe(0);
  await server.start();
  expect((await damagedCall.pollCheckpoint()).status).toBe("expired");
  expect(listNames((await intactCall.decide(second)).decision.approvers)).toEqual([
    "First",
    "Second",
  ]);
});
