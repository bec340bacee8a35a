import { createTempDirectory } from "@holdpoint/testkit/system/cli";
import { resolveNatsServerPath } from "@holdpoint/testkit/nats/resolveNatsServerPath";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { eraseSession } from "../eraseSession.ts";
import type { Feature } from "./Feature.ts";
import {
  createStoreSeeder,
  LONG_SESSION_ID,
  OLDEST_CALL_COUNT,
  OLDEST_SESSION_ID,
  BASELINE,
} from "./createStoreSeeder.ts";
import type { FeatureFixture } from "./FeatureFixture.ts";
import { createCommandTrial, createRequestTrial, runOwnerCommand } from "./trials.ts";

const params = { sessionId: LONG_SESSION_ID };
const PAGE_SIZE = 50;

/** Defines a read of one page, which must have `rowCount` rows. */
const defineListFeature = (
  name: string,
  rowCount: number,
  listRows: (owner: FeatureFixture["owner"]) => Promise<readonly unknown[]>,
  growth: Feature["growth"] = "none",
): Feature => ({
  name,
  growth,
  runCount: 15,
  trials: {
    HTTP: createRequestTrial(
      ({ owner }) => listRows(owner),
      (rows) => rows.length === rowCount,
    ),
  },
});

const listSessions = async (owner: FeatureFixture["owner"], query: object) =>
  (await owner.call("GET /api/v1/agent-sessions", { query })).agent_sessions;
const listDecisions = async (owner: FeatureFixture["owner"], query: object) =>
  (await owner.call("GET /v1/history", { query })).entries;

const defineExportFeature = (
  name: string,
  route: "GET /v1/history/export" | "GET /v1/audit/export",
): Feature => ({
  name,
  growth: "linear",
  runCount: 3,
  trials: {
    HTTP: createRequestTrial(
      async ({ server, owner }) => {
        const headers = { authorization: `Bearer ${owner.token}` };
        return (await fetch(server.url + route.replace("GET ", ""), { headers })).text();
      },
      (text, { scale }) => text.split('"toolName"').length > BASELINE.callCount * scale,
    ),
  },
});

const createOperatorTrial = (expectedText: string, ...args: string[]) =>
  createCommandTrial(({ server }) => [...args, ...server.operatorFlags], expectedText);

const createBackupArgs = ({ server }: FeatureFixture, path: string) => [
  "backup",
  path,
  ...server.operatorFlags,
];

const defineSingleRunCommand = (name: string, CLI: Feature["trials"]["CLI"]): Feature => ({
  name,
  growth: "linear",
  runCount: 1,
  trials: { CLI },
});

export const storeFeatures: Feature[] = [
  defineListFeature("List approvals", BASELINE.pendingApprovalCount, async (owner) => {
    const query = { limit: BASELINE.pendingApprovalCount };
    return (await owner.call("GET /v1/approvals", { query })).approvals;
  }),
  {
    name: "Print all of 20 pending approvals",
    growth: "linear",
    trials: { CLI: createCommandTrial(() => ["inbox"], "Command") },
  },
  defineListFeature("List sessions", PAGE_SIZE, (owner) =>
    listSessions(owner, { limit: PAGE_SIZE }),
  ),
  defineListFeature("List waiting sessions", BASELINE.pendingApprovalCount, (owner) =>
    listSessions(owner, { state: "waiting", limit: BASELINE.pendingApprovalCount }),
  ),
  defineListFeature(
    "Search all sessions",
    1,
    (owner) => listSessions(owner, { q: OLDEST_SESSION_ID }),
    "linear",
  ),
  defineListFeature("List notifications", PAGE_SIZE, async (owner) => {
    const query = { limit: PAGE_SIZE };
    return (await owner.call("GET /api/v1/notifications", { query })).entries;
  }),
  defineListFeature("List decisions", PAGE_SIZE, (owner) =>
    listDecisions(owner, { limit: PAGE_SIZE }),
  ),
  defineListFeature("List an old session's decisions", OLDEST_CALL_COUNT, (owner) =>
    listDecisions(owner, { sessionId: OLDEST_SESSION_ID }),
  ),
  defineListFeature("List a session's events", PAGE_SIZE, async (owner) => {
    const request = { params, query: { limit: PAGE_SIZE } };
    return (await owner.call("GET /v1/sessions/:sessionId/history", request)).events;
  }),
  defineListFeature(
    "Search all of History",
    0,
    (owner) => listDecisions(owner, { q: "in no entry" }),
    "linear",
  ),
  defineExportFeature("Export History", "GET /v1/history/export"),
  {
    name: "List the audit trail",
    growth: "none",
    trials: { CLI: createCommandTrial(() => ["audit", "--kind", "decision"], "Approved") },
  },
  defineExportFeature("Export the audit trail", "GET /v1/audit/export"),
  {
    name: "Replay a session of 70 calls",
    growth: "linear",
    runCount: 3,
    trials: {
      HTTP: createRequestTrial(
        ({ owner }) => owner.call("GET /v1/sessions/:sessionId/replay", { params }),
        ({ steps: [lastStep] }, { scale }) =>
          lastStep && lastStep.number > BASELINE.longSessionCallCount * scale,
      ),
      CLI: createOperatorTrial("checkpoint.decided", "replay", LONG_SESSION_ID),
    },
  },
  defineSingleRunCommand("Print the log", createOperatorTrial("checkpoint.decided", "log")),
  defineSingleRunCommand("Verify the log", createOperatorTrial('"ok":true', "verify", "--json")),
  defineSingleRunCommand(
    "Back up",
    createCommandTrial(
      (fixture) => createBackupArgs(fixture, join(createTempDirectory(), "backup")),
      "Backed up",
    ),
  ),
  defineSingleRunCommand(
    "Restore",
    createCommandTrial(async (fixture) => {
      const [path, dataDir] = [join(createTempDirectory(), "backup"), createTempDirectory()];
      await runOwnerCommand(fixture, createBackupArgs(fixture, path), "Backed up");
      const natsPath = await resolveNatsServerPath();
      return ["restore", path, "--data-dir", dataDir, "--nats-server", natsPath];
    }, "Restored the log"),
  ),
  {
    name: "Erase a session of 70 calls",
    growth: "linear",
    runCount: 1,
    trials: {
      async HTTP({ server, owner, scale }, measureStep) {
        const sessionId = randomUUID();
        const seeder = await createStoreSeeder(server, "erasure");
        await seeder.seedToolCalls(BASELINE.longSessionCallCount * scale, () => sessionId);
        await measureStep(() => eraseSession(owner, sessionId));
      },
    },
  },
];
