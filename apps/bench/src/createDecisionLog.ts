import { createClockOffsetEnv } from "@holdpoint/testkit/server/createClockOffsetEnv";
import { type KeyedCommit, LogTemplate } from "@holdpoint/testkit/server/LogTemplate";
import type { TestServer, TestServerOptions } from "@holdpoint/testkit/server/TestServer";
import { randomBytes, randomUUID } from "node:crypto";
import { runConcurrently, withServer } from "./measure.ts";
import { createToolCallFields, runRoundTrip, SESSION_COUNT } from "./runRoundTrip.ts";

/** Shorter than Insights' default of 30 days, so that it counts every decision. */
const PERIOD_MS = 28 * 86_400_000;
const OLDEST_CALL_COUNT = 60;

export type DecisionTokens = Record<"owner" | "rareMember" | "rareMachine", string>;

/** One call in 20 repeats one of 50 commands. Every other command is distinct. */
const getCommand = (index: number) =>
  index % 20 === 0
    ? `make target-${(index / 20) % 50}`
    : createToolCallFields(SESSION_COUNT + index).input.command;

/** Runs the oldest calls, by the rare member and machine, and then one call in each session. */
async function recordTemplate(server: TestServer) {
  const owner = await server.createRoleClient("owner");
  const machine = await server.createRoleClient("machine");
  const rareMember = await server.createRoleClient("approver", { name: "rare" });
  const rareMachine = await server.createRoleClient("machine", { name: "rare" });
  await runConcurrently(OLDEST_CALL_COUNT, 1, () =>
    runRoundTrip(rareMachine, rareMember, { sessionId: "oldest" }),
  );
  await runConcurrently(SESSION_COUNT, 32, (index) =>
    runRoundTrip(machine, owner, createToolCallFields(index)),
  );
  const tokens = {
    owner: owner.token,
    rareMember: rareMember.token,
    rareMachine: rareMachine.token,
  };
  return { template: await LogTemplate.copy(server), tokens };
}

/** Copies `source` with one copy of its last event for each of `overrides`. */
const copyCommit = ({ key, commit }: KeyedCommit, at: number, overrides: readonly object[]) => ({
  key,
  commit: {
    ...commit,
    at,
    commandId: randomUUID(),
    events: commit.events
      .slice(-1)
      .flatMap((event) => overrides.map((fields) => ({ ...event, ...fields }))),
  },
});

/** Copies the sessions' calls with new ids and commands, spread evenly until a minute ago. */
function* generateCommits(template: LogTemplate, callCount: number, callsPerCommit: number) {
  const commits = template.listCommits();
  const sessions = [...Map.groupBy(commits, ({ key }) => key).values()].filter(
    ([first, ...others]) => first?.key.startsWith("session.") && others.length === 2,
  );
  const startAt = Math.max(...commits.map(({ commit }) => commit.at));
  const durationMs = Date.now() - 60_000 - startAt;
  for (let index = 0; index < callCount; index += callsPerCommit) {
    const batchIndex = index / callsPerCommit;
    const [opened, decided, finished] = sessions[batchIndex % sessions.length] ?? [];
    if (!opened || !decided || !finished)
      throw new Error("The template has no session with three commits.");
    const { ask } = opened.commit.events.at(-1) as unknown as { ask: { risk: object } };
    const calls = Array.from(
      { length: Math.min(callsPerCommit, callCount - index) },
      (_, offset) => {
        const command = getCommand(index + offset);
        return {
          id: `cp_${randomBytes(11).toString("hex")}`,
          ask: { ...ask, input: { preview: { command } }, risk: { ...ask.risk, summary: command } },
        };
      },
    );
    const openedAt = startAt + Math.floor((durationMs * index) / callCount);
    yield copyCommit(opened, openedAt, calls);
    const ids = calls.map(({ id }) => ({ id }));
    const decidedAt = openedAt + (batchIndex % 60) * 1000;
    yield copyCommit(decided, decidedAt, ids);
    yield copyCommit(finished, decidedAt, ids);
  }
}

/**
 * Records real round trips PERIOD_MS ago. `startServer` restores them with enough copies to reach
 * `decisionCount`. A restore syncs each commit, so `callsPerCommit` determines its duration.
 */
export async function createDecisionLog(callsPerCommit = 100) {
  const env = createClockOffsetEnv(-PERIOD_MS);
  const { template, tokens } = await withServer(recordTemplate, { env });
  const startServer = (decisionCount: number, options?: TestServerOptions) =>
    template.startServer(
      generateCommits(template, decisionCount - OLDEST_CALL_COUNT - SESSION_COUNT, callsPerCommit),
      options,
    );
  return { tokens, startServer };
}
