import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import {
  registerTestDevice,
  sendTestNotification,
  TestDaemon,
} from "@holdpoint/testkit/api/sessions";
import { reservePort } from "@holdpoint/testkit/network/reservePort";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createTempDirectory, runCli } from "@holdpoint/testkit/system/cli";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { runConcurrently } from "../measure.ts";
import { runRoundTrip } from "../runRoundTrip.ts";
import { copyCliBundle, createProjectionPatch } from "./copyCliBundle.ts";

const FAILING_NAMES = ["audit_trail", "session_messages"];

// A projection throws, on any thread, while this directory has a file with its name.
const faultDirectory = createTempDirectory();
const faultPatch = createProjectionPatch(`
    const { name, project } = projection;
    projection.project = (...projectArguments) => {
      if (process.getBuiltinModule("fs").existsSync(${JSON.stringify(faultDirectory)} + "/" + name))
        throw new Error("injected fault");
      return project(...projectArguments);
    };`);
const injectFault = (name) => writeFileSync(join(faultDirectory, name), "");

const metricsPort = await reservePort();
const server = await TestServer.start({
  args: ["--metrics-port", String(metricsPort)],
  command: copyCliBundle([faultPatch]),
});
afterAll(() => server.dispose());
const machine = await server.createRoleClient("machine");
const owner = await server.createRoleClient("owner");

const runOperatorCommand = (...args) => runCli([...args, ...server.operatorFlags]);
const listFeatures = async () => (await owner.call("GET /api/v1/features")).features;
const listQueueIds = async () =>
  (await owner.call("GET /v1/approvals")).approvals.map(({ checkpointId }) => checkpointId);
const sendRequest = (path) =>
  fetch(server.url + path, { headers: { authorization: `Bearer ${owner.token}` } });

async function removeFaultAndRebuild(name) {
  rmSync(join(faultDirectory, name));
  expect(await runOperatorCommand("rebuild", name)).toMatchObject({ status: 0 });
}

it("keeps approvals working while other projections throw, and reports them", async () => {
  const features = await listFeatures();
  for (const name of FAILING_NAMES) injectFault(name);
  const { sessionId } = await TestDaemon.start(machine);
  await (await registerTestDevice(owner)).postNote(sessionId, "note");
  await runRoundTrip(machine, owner, {});
  const call = await openTestCheckpoint(machine);
  expect(await listQueueIds()).toEqual([call.checkpointId]);
  await call.decide(owner);
  expect((await call.pollCheckpoint()).decision.decision).toBe("approve");
  expect((await sendRequest("/readyz")).status).toBe(200);

  const response = await sendRequest("/v1/audit");
  expect([response.status, response.headers.get("retry-after")]).toEqual([503, "1"]);
  expect((await response.json()).error).toMatchObject({
    code: "unavailable",
    message: expect.stringContaining("holdpoint rebuild audit_trail"),
    details: { projection: "audit_trail", status: "failed" },
  });
  expect(await listFeatures()).toEqual(
    features.filter(
      (name) => !["session_notes", "answer_edits", "session_stopped_hold"].includes(name),
    ),
  );
  const metrics = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
  expect(metrics).toMatch(/^holdpoint_ready 1$/m);
  expect(metrics).toContain('projection_status{projection="audit_trail",status="failed"} 1');
  const { status, stdout } = await runOperatorCommand("projections", "--json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout).replicas[0].projections.filter(({ cause }) => cause)).toMatchObject([
    { name: "session_messages", status: "failed", cause: "injected fault" },
    { name: "session_list", status: "failed" },
    { name: "audit_trail", status: "failed", cause: "injected fault" },
  ]);
  expect(await runOperatorCommand("rebuild", "audit_trail")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("injected fault"),
  });
  expect(server.log.match(/audit_trail has failed.*injected fault/g)).toHaveLength(1);

  for (const name of FAILING_NAMES) await removeFaultAndRebuild(name);
  await expect.poll(listFeatures).toEqual(features);
  expect((await sendRequest("/v1/audit")).status).toBe(200);
});

it("lists and decides calls, and applies new rules, while the approval queue throws", async () => {
  injectFault("approval_queue");
  const waitingCall = await openTestCheckpoint(machine);
  const deniedCall = await openTestCheckpoint(machine, { input: { command: "deploy now" } });
  await runRoundTrip(machine, owner, {});
  // The projection throws when the pending batch is written.
  await expect
    .poll(async () => (await runOperatorCommand("projections")).stdout)
    .toMatch(/approval_queue +failed/);
  expect(await listQueueIds()).toHaveLength(2);

  const matcher = { toolName: "Bash", match: "prefix", pattern: "deploy" };
  await owner.call("POST /v1/rules", {
    body: { effect: "deny", matcher, scope: { type: "account" } },
  });
  expect((await deniedCall.pollCheckpoint()).decision.decision).toBe("deny");

  await removeFaultAndRebuild("approval_queue");
  expect(await listQueueIds()).toEqual([waitingCall.checkpointId]);
  expect(await runOperatorCommand("verify")).toMatchObject({ status: 0 });
});

it("marks every notification as read when its own first commit makes the inbox throw", async () => {
  const { device_id } = await registerTestDevice(owner);
  await runConcurrently(201, 16, () => sendTestNotification(machine));
  // A read writes the pending batch, which would otherwise meet the fault first.
  await owner.call("GET /api/v1/notifications", { query: { limit: 1 } });
  injectFault("inbox");
  const body = { device_id, through: new Date().toISOString() };
  expect(await owner.call("POST /api/v1/companion/reads", { body })).toEqual({ marked: 201 });
  expect((await sendRequest("/api/v1/notifications")).status).toBe(503);
});
