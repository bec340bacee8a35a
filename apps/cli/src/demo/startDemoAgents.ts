import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { setMaxListeners } from "node:events";
import { DemoAgent } from "./DemoAgent.ts";
import { LiveDemoAgent } from "./live/LiveDemoAgent.ts";
import { DEMO_SCRIPTS } from "./scripts.ts";

/** Starts the scripted agents and returns a function that stops them. */
export async function startDemoAgents(url: string, machineToken: string, ownerToken: string) {
  const stopController = new AbortController();
  const { signal } = stopController;
  setMaxListeners(0, signal);
  const owner = createNodeClient({ url, token: ownerToken });
  const matcher = { toolName: "Bash", match: "prefix", pattern: "npm test" } as const;
  await owner.call("POST /v1/rules", {
    body: { effect: "allow", matcher, scope: { type: "account" } },
  });
  const connection = { url, token: machineToken };
  const agents = [
    ...DEMO_SCRIPTS.map((script) => new DemoAgent(script, connection, signal)),
    new LiveDemoAgent(connection, signal),
  ];
  await Promise.all(agents.map((agent) => agent.seedHistory(owner)));
  // The app would otherwise warn the user about an owner's token that nobody confirmed.
  await owner.call("POST /v1/sign-out");
  const agentRuns = agents.map((agent) =>
    agent.run().catch((error) => {
      if (!signal.aborted) console.error(`A demo agent failed: ${getErrorMessage(error)}`);
    }),
  );
  return async () => {
    stopController.abort();
    await Promise.all([...agentRuns, ...agents.map((agent) => agent.close())]);
  };
}
