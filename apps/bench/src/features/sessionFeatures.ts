import { MAX_PATCHES_PER_REQUEST } from "@holdpoint/contract/session/changes/changeLimits";
import { FakeAgent } from "@holdpoint/testkit/agents/FakeAgent";
import { createConversationClient } from "@holdpoint/testkit/api/createConversationClient";
import { createTranscriptClient } from "@holdpoint/testkit/api/createTranscriptClient";
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { Feature } from "./Feature.ts";
import type { FeatureFixture } from "./FeatureFixture.ts";
import {
  createAgentTrials,
  createRequestTrial,
  createFixtureCache,
  pollUntilTruthy,
} from "./trials.ts";
import { CHANGED_FILE_COUNT, writeSessionChanges } from "./workspace.ts";

/** The time allowed for a hook to start and begin waiting for messages. */
const HOOK_STARTUP_MS = 150;
const STORED_ENTRY_COUNT = 300;

const generateEntries = ({ samples }: FeatureFixture, entryCount: number) =>
  Array.from({ length: entryCount }, () => ({
    entryId: randomUUID(),
    kind: "assistant_message" as const,
    text: samples.generateProse(1500),
  }));

const getStoredTranscript = createFixtureCache(async (fixture) => {
  const sessionId = randomUUID();
  const { appendEntries } = createTranscriptClient(fixture.machine, sessionId);
  for (let count = 0; count < STORED_ENTRY_COUNT * fixture.scale; count += 100)
    await appendEntries(generateEntries(fixture, 100));
  return createTranscriptClient(fixture.owner, sessionId);
});

/** Starts a session whose transcript the daemon reads from the file `path`. */
const getTranscriptFile = createFixtureCache(async ({ testMachine }) => {
  const agent = new FakeAgent(testMachine);
  const path = join(testMachine.env.HOME, `${agent.sessionId}.jsonl`);
  await agent.fireHook("UserPromptSubmit", { prompt: "Go", prompt_id: "1", transcript_path: path });
  return { sessionId: agent.sessionId, path };
});

/** Returns a function that waits until a member has read `entryCount` entries that follow now. */
async function watchTranscript({ owner }: FeatureFixture, sessionId: string, entryCount: number) {
  const { readPage } = createTranscriptClient(owner, sessionId);
  let page = await pollUntilTruthy(() => readPage({ from: "end", limit: 1 }));
  return async () => {
    for (let readCount = 0; readCount < entryCount; readCount += page.entries.length)
      page = await readPage({ cursor: page.nextCursor, limit: 100, waitSeconds: 25 });
  };
}

const defineMessageFeature = (
  name: string,
  length: number,
  sendMessage: (fixture: FeatureFixture, sessionId: string, text: string) => Promise<unknown>,
): Feature => ({
  name,
  growth: "linear",
  trials: createAgentTrials(["HTTP", "SDK", "MCP", "Hook"], async (agent, fixture, measureStep) => {
    const text = fixture.samples.generateProse(length * fixture.scale);
    const messageReceived = agent.receiveNote();
    await pause(HOOK_STARTUP_MS);
    await measureStep(() =>
      Promise.all([sendMessage(fixture, agent.sessionId, text), messageReceived]),
    );
  }),
});

export const sessionFeatures: Feature[] = [
  defineMessageFeature("Send a note of 300 bytes", 300, ({ approver }, sessionId, text) =>
    approver.sendNote(sessionId, text),
  ),
  defineMessageFeature("Send a prompt of 3 KB", 3000, ({ owner }, sessionId, body) =>
    pollUntilTruthy(() => createConversationClient(owner, sessionId).sendPrompt({ body })),
  ),
  {
    name: "Transfer an attachment of 300 KB",
    growth: "linear",
    trials: {
      async HTTP({ owner, machine, agents, samples, scale }, measureStep) {
        const params = { sessionId: agents.HTTP.sessionId, attachmentId: randomUUID() };
        const body = samples.generateImage(300_000 * scale);
        const path = "/v1/sessions/:sessionId/attachments/:attachmentId";
        const bytes = await measureStep(async () => {
          await owner.call(`PUT ${path}`, { params, query: { name: "screenshot.png" }, body });
          return machine.call(`GET ${path}`, { params });
        });
        assert.ok(body.equals(bytes), "The attachment differs from the uploaded one.");
      },
    },
  },
  {
    name: "Stop a turn",
    growth: "none",
    trials: createAgentTrials(["HTTP", "SDK", "Hook"], async (agent, { approver }, measureStep) => {
      const turnStopped = agent.runTurnUntilStopped();
      const stopTurn = await approver.waitForRunningTurn(agent.sessionId);
      await measureStep(() => Promise.all([stopTurn(), turnStopped]));
    }),
  },
  {
    name: "Deliver 10 transcript entries of 1.5 KB",
    growth: "linear",
    trials: {
      ...createAgentTrials(["HTTP", "SDK"], async (agent, fixture, measureStep) => {
        await agent.appendTranscript(generateEntries(fixture, 1));
        const entries = generateEntries(fixture, 10 * fixture.scale);
        const readEntries = await watchTranscript(fixture, agent.sessionId, entries.length);
        await measureStep(() => Promise.all([readEntries(), agent.appendTranscript(entries)]));
      }),
      async Hook(fixture, measureStep) {
        const { sessionId, path } = await getTranscriptFile(fixture);
        const lines = generateEntries(fixture, 10 * fixture.scale).map(({ entryId, text }) => {
          const message = { id: entryId, content: [{ type: "text", text }] };
          const row = { type: "assistant", uuid: entryId, timestamp: new Date(), message };
          return `${JSON.stringify(row)}\n`;
        });
        const readEntries = await watchTranscript(fixture, sessionId, lines.length);
        await measureStep(() => Promise.all([readEntries(), appendFile(path, lines.join(""))]));
      },
    },
  },
  {
    name: "Read a whole transcript of 300 entries",
    growth: "linear",
    runCount: 3,
    trials: {
      HTTP: createRequestTrial(
        async (fixture) => (await getStoredTranscript(fixture)).readAllEntries(),
        (entries, { scale }) => entries.length === STORED_ENTRY_COUNT * scale,
      ),
    },
  },
  {
    name: "Show changes to 10 of 200 files",
    growth: "linear",
    runCount: 3,
    trials: {
      async HTTP(fixture, measureStep) {
        const { call } = fixture.owner;
        const params = { sessionId: await writeSessionChanges(fixture) };
        const { files } = await measureStep(() =>
          call("GET /v1/sessions/:sessionId/changes", { params }),
        );
        assert.equal(files.length, CHANGED_FILE_COUNT * fixture.scale);
        for (const fileIds = files.map(({ fileId }) => fileId); fileIds.length > 0;) {
          const batch = fileIds.splice(0, MAX_PATCHES_PER_REQUEST);
          const query = { fileIds: batch.join() };
          const { patches } = await measureStep(() =>
            call("GET /v1/sessions/:sessionId/changes/patches", { params, query }),
          );
          assert.equal(patches.filter(({ patch }) => patch).length, batch.length);
        }
      },
    },
  },
];
