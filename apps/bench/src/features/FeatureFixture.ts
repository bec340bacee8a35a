import { DESKTOP, type TestBrowser } from "@holdpoint/testkit/browser/TestBrowser";
import { TestMachine } from "@holdpoint/testkit/agents/TestMachine";
import type { MockChats } from "@holdpoint/testkit/chat/MockChats";
import type { TestServer } from "@holdpoint/testkit/server/TestServer";
import { type BenchmarkAgent, type AgentInterfaceName, AGENT_FACTORIES } from "./agents.ts";
import { createScriptedApprover } from "./createScriptedApprover.ts";
import { createSampleGenerator } from "./samples.ts";

export interface SharedServices {
  readonly browser: TestBrowser;
  readonly chats: MockChats;
}

/**
 * Creates a scripted approver and one agent per interface. Trials multiply their input sizes by
 * `scale`.
 */
export async function createFeatureFixture(
  server: TestServer,
  { browser, chats }: SharedServices,
  scale: number,
) {
  const samples = createSampleGenerator(`features ${scale}`);
  const [owner, client] = [
    await server.createRoleClient("owner"),
    await server.createRoleClient("machine"),
  ];
  const testMachine = await TestMachine.createConnected(
    { ...client, url: server.url },
    "claude-code",
  );
  const closeController = new AbortController();
  const agents = {} as Record<AgentInterfaceName, BenchmarkAgent>;
  for (const [name, startAgent] of Object.entries(AGENT_FACTORIES)) {
    agents[name as AgentInterfaceName] = await startAgent({ url: server.url, client, testMachine });
  }
  let pagePromise: ReturnType<TestBrowser["signIn"]> | undefined;

  return {
    server,
    scale,
    samples,
    owner,
    machine: client,
    chats,
    testMachine,
    agents,
    approver: await createScriptedApprover(owner, closeController.signal),
    /**
     * Opens the page lazily, because an open page sends requests that affect other measurements.
     */
    getPage: () => (pagePromise ??= browser.signIn(server, { ...DESKTOP, memberClient: owner })),
    async close() {
      closeController.abort();
      for (const agent of Object.values(agents)) await agent.close?.();
      await testMachine.dispose();
    },
  };
}

export type FeatureFixture = Awaited<ReturnType<typeof createFeatureFixture>>;
