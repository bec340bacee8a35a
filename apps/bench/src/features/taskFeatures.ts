import { FakeAgent } from "@holdpoint/testkit/agents/FakeAgent";
import { startTestTask } from "@holdpoint/testkit/api/tasks";
import { TestRepository } from "@holdpoint/testkit/system/TestRepository";
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { Feature, StepTimer } from "./Feature.ts";
import type { FeatureFixture } from "./FeatureFixture.ts";
import { createFixtureCache, pollUntilTruthy } from "./trials.ts";
import {
  CHANGED_FILE_COUNT,
  generateSourceFiles,
  getTaskHost,
  TERMINAL_SESSION_ID,
} from "./workspace.ts";

/** Starts a task, and waits until the agent has echoed its prompt and ended the turn. */
async function runTask(fixture: FeatureFixture, worktree = false) {
  const { machineId, folder } = await getTaskHost(fixture);
  const text = fixture.samples.generateProse(1500 * fixture.scale);
  const fields = { machineId, folder, text, worktree, agent: "scripted" };
  const task = await startTestTask(fixture.owner, fields);
  await task.waitForGate("task_done");
  return task;
}

const getRunningTask = createFixtureCache((fixture) => runTask(fixture));

/** Returns the scripted agent's steps for `callCount` reads and their output. */
const generateSteps = ({ samples }: FeatureFixture, callCount: number) =>
  Array.from({ length: callCount }, () => {
    const { file_path, content: text } = samples.generateFile(1000);
    const content = [{ type: "content", content: { type: "text", text } }];
    const call = { toolCallId: randomUUID(), title: file_path, kind: "read", status: "completed" };
    return ["update", { sessionUpdate: "tool_call", ...call, content }];
  });

/** Sends `text` to the task `sessionId`, and waits until the turn has ended. */
async function runFollowUp({ owner }: FeatureFixture, sessionId: string, text: string) {
  const params = { sessionId };
  let page = await owner.call("GET /v1/tasks/:sessionId", { params, query: { from: 1e6 } });
  const previousGateId = page.task.pendingGate?.checkpointId;
  await owner.call("POST /v1/tasks/:sessionId/messages", { params, body: { text } });
  for (;;) {
    const query = { from: page.next, after: page.version, waitSeconds: 25 };
    page = await owner.call("GET /v1/tasks/:sessionId", { params, query });
    const gate = page.task.pendingGate;
    if (gate?.gateKind === "task_done" && gate.checkpointId !== previousGateId) return;
  }
}

/** Opens and exits a terminal session, and then runs one of its turns on the host. */
async function continueOnHost(fixture: FeatureFixture, measureStep: StepTimer) {
  const { testMachine, owner, samples } = fixture;
  const params = { sessionId: TERMINAL_SESSION_ID };
  const waitForOwner = (expected: string) =>
    pollUntilTruthy(async () => {
      const view = await owner.call("GET /v1/sessions/:sessionId/hand-over", { params });
      return view.owner === expected;
    });
  await getTaskHost(fixture);
  const agent = new FakeAgent(testMachine, TERMINAL_SESSION_ID);
  await agent.fireHook("SessionStart", { source: "resume" });
  await waitForOwner("terminal");
  await agent.fireHook("SessionEnd", { reason: "prompt_input_exit" });
  await waitForOwner("none");
  await measureStep(async () => {
    await owner.call("POST /v1/sessions/:sessionId/hand-over/host", { params });
    await runFollowUp(fixture, TERMINAL_SESSION_ID, samples.generateProse(300));
  });
}

export const taskFeatures: Feature[] = [
  {
    name: "Continue a terminal session on the host",
    growth: "none",
    runCount: 3,
    trials: { HTTP: continueOnHost },
  },
  {
    name: "Resume that session in a terminal",
    growth: "none",
    trials: {
      async CLI(fixture, measureStep) {
        await continueOnHost(fixture, (operation) => operation());
        const { configPath } = await getTaskHost(fixture);
        const args = ["resume", TERMINAL_SESSION_ID, "--host-config", configPath];
        const result = await measureStep(() => fixture.testMachine.runHoldpoint(...args));
        assert.match(result.stdout, /Resumed/, result.stderr);
      },
    },
  },
  {
    name: "Run a hosted task of 1.5 KB",
    growth: "linear",
    runCount: 3,
    trials: { HTTP: (fixture, measureStep) => measureStep(() => runTask(fixture)) },
  },
  {
    name: "Run a further turn of 10 calls",
    growth: "linear",
    runCount: 3,
    trials: {
      async HTTP(fixture, measureStep) {
        const { sessionId } = await getRunningTask(fixture);
        const text = JSON.stringify(generateSteps(fixture, 10 * fixture.scale));
        await measureStep(() => runFollowUp(fixture, sessionId, text));
      },
    },
  },
  {
    name: "Run a task in a new worktree of 200 files",
    growth: "linear",
    runCount: 3,
    trials: { HTTP: (fixture, measureStep) => measureStep(() => runTask(fixture, true)) },
  },
  {
    name: "Inspect and remove that worktree",
    growth: "linear",
    runCount: 3,
    trials: {
      async HTTP(fixture, measureStep) {
        const { call } = fixture.owner;
        const { machineId } = await getTaskHost(fixture);
        const params = { machineId, sessionId: (await runTask(fixture, true)).sessionId };
        const path = "/v1/hosts/:machineId/worktrees/:sessionId";
        const inspectWorktree = async () => (await call(`GET ${path}`, { params })).status;
        const fileCount = CHANGED_FILE_COUNT * fixture.scale;
        const checkout = new TestRepository((await inspectWorktree())?.path);
        checkout.writeFiles(generateSourceFiles(fixture, fileCount));
        const status = await measureStep(inspectWorktree);
        assert.equal(status?.discarded.unstaged.count, fileCount);
        const body = { version: status.version };
        await measureStep(() => call(`POST ${path}/remove`, { params, body }));
        assert.equal(await inspectWorktree(), undefined);
      },
    },
  },
];
