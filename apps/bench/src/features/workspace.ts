import { FakeAgent } from "@holdpoint/testkit/agents/FakeAgent";
import { createScriptedAgentConfig } from "@holdpoint/testkit/agents/createScriptedAcpFixture";
import { writeHostConfig } from "@holdpoint/testkit/agents/writeHostConfig";
import { CLI_PATH } from "@holdpoint/testkit/system/cli";
import { TestRepository } from "@holdpoint/testkit/system/TestRepository";
import type { FeatureFixture } from "./FeatureFixture.ts";
import { createFixtureCache, pollUntilTruthy } from "./trials.ts";

const FILE_COUNT = 200;
export const CHANGED_FILE_COUNT = 10;

/** The only session that the host's replacement for Claude can load. */
export const TERMINAL_SESSION_ID = "terminal-session";

/** Returns `fileCount` source files by path. Every call returns other contents for the same paths. */
export const generateSourceFiles = ({ samples }: FeatureFixture, fileCount: number) =>
  Object.fromEntries(
    Array.from({ length: fileCount }, (_, index) => [
      `src/module-${index % 20}/file-${index}.ts`,
      samples.generateFile(3000).content,
    ]),
  );

/** Makes the machine's working directory a repository. */
const getRepository = createFixtureCache((fixture) => {
  const repository = new TestRepository(fixture.testMachine.cwd);
  repository.commitFiles({
    ".gitignore": "received.jsonl\n*.png\n",
    ...generateSourceFiles(fixture, FILE_COUNT * fixture.scale),
  });
  return repository;
});

const getReviewedAgent = createFixtureCache(async ({ testMachine, owner }) => {
  const agent = new FakeAgent(testMachine);
  await agent.fireHook("SessionStart");
  const params = { sessionId: agent.sessionId };
  await pollUntilTruthy(() => owner.call("GET /v1/sessions/:sessionId/changes", { params }));
  return agent;
});

/** Rewrites files in the repository of a terminal session, and returns the session's id. */
export async function writeSessionChanges(fixture: FeatureFixture) {
  const repository = getRepository(fixture);
  const { sessionId } = await getReviewedAgent(fixture);
  repository.writeFiles(generateSourceFiles(fixture, CHANGED_FILE_COUNT * fixture.scale));
  return sessionId;
}

/** Starts a task host for the repository. A scripted ACP agent replaces Claude. */
export const getTaskHost = createFixtureCache(async (fixture) => {
  const { root } = getRepository(fixture);
  const agents = {
    scripted: createScriptedAgentConfig(),
    claude: {
      ...createScriptedAgentConfig("no-fault", TERMINAL_SESSION_ID),
      resumeCommand: ["echo", "Resumed"],
    },
  };
  const configPath = writeHostConfig({ directories: [root], agentSdk: false, agents });
  fixture.testMachine.spawn(process.execPath, [CLI_PATH, "host", "--host-config", configPath]);
  const { machineId } = await pollUntilTruthy(async () =>
    (await fixture.owner.call("GET /v1/hosts")).hosts.find((host) =>
      host.agents.every(({ commands }) => commands.length > 0),
    ),
  );
  return { configPath, machineId, folder: root };
});
