import { DAY_MS } from "@holdpoint/domain/core/durations";
import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { askTestQuestion, sendTestNotification, TestDaemon } from "@holdpoint/testkit/api/sessions";
import { createClockOffsetEnv } from "@holdpoint/testkit/server/createClockOffsetEnv";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { findFilesContaining } from "@holdpoint/testkit/system/findFilesContaining";
import { expect, it, onTestFinished } from "vitest";

const MARKER = "expiredtext";

it("erases every kind of idle session from all files, and retains a pending checkpoint", async () => {
  const env = {};
  const server = await TestServer.start({
    env,
    args: ["--retention-days", "1", "--lease-seconds", "2"],
  });
  onTestFinished(() => server.dispose());
  const machine = await server.createRoleClient("machine");
  const owner = await server.createRoleClient("owner");
  const inputs = [
    { command: `PASSWORD=${MARKER}1234 make` },
    { command: `echo ${"x ".repeat(20_000)} ${MARKER}` },
  ];
  for (const [index, input] of inputs.entries()) {
    const sessionId = `${MARKER}${index}`;
    const call = await openTestCheckpoint(machine, { sessionId, input, state: MARKER });
    await call.decide(owner, { reason: MARKER });
  }
  const presentation = { title: MARKER, summary: MARKER };
  await sendTestNotification(machine, { presentation });
  await sendTestNotification(machine, { presentation, source: { session_id: "notified" } });
  await TestDaemon.start(machine, `${MARKER} lapsed`);
  await askTestQuestion(machine, { presentation, delivery: { ttl_seconds: 60 } });
  const pendingCall = await openTestCheckpoint(machine, { sessionId: "pending" });
  expect((await owner.call("GET /v1/history", { query: { q: MARKER } })).entries).toHaveLength(2);

  // The first restart records the lapse and the expiry, from which the retention period counts.
  for (const dayCount of [2, 4]) {
    await server.stop();
    Object.assign(env, createClockOffsetEnv(dayCount * DAY_MS));
    await server.start();
    const params = { sessionId: `${MARKER} lapsed` };
    const readState = () =>
      owner
        .call("GET /v1/sessions/:sessionId/history", { params })
        .then(JSON.stringify, () => "erased");
    await expect.poll(readState, { timeout: 60_000 }).toMatch(/presence\.lapsed|^erased$/);
  }
  await expect
    .poll(() => findFilesContaining(server.dataDir, MARKER), { timeout: 60_000, interval: 200 })
    .toEqual([]);
  expect(await pendingCall.pollCheckpoint()).toMatchObject({ status: "pending" });
  const { entries } = await owner.call("GET /v1/audit", { query: { kind: "deletion" } });
  expect(new Set(entries.map(({ action }) => action))).toEqual(
    new Set([
      "Deleted a session and its audit entries by retention",
      "Deleted a notification by retention",
    ]),
  );
}, 180_000);
