import { createTempDirectory } from "@holdpoint/testkit/system/cli";
import { expect, it } from "vitest";
import { ToolCallAuthorizer } from "./ToolCallAuthorizer.ts";

it("waits for the next decision when a resumed approval is invalidated at its claim", async () => {
  const run = {
    assignment: { settings: {} },
    workingDirectory: createTempDirectory(),
    call: async () => ({}),
    journal: { flush: async () => ({}), consumeMessages: () => [] },
    interruptSignal: new AbortController().signal,
  };
  const claimResults = [false, true];
  const authorizer = new ToolCallAuthorizer(run, {});
  authorizer.resumedGate = {
    state: { callId: "call", ask: { toolName: "Bash" } },
    result: { type: "approved", steers: [] },
    handle: {
      claim: async () => claimResults.shift(),
      isDecisionInvalidated: async () => true,
      wait: async () => ({ type: "denied", reason: "Denied again", steers: [] }),
      report: async () => {},
    },
  };
  expect(await authorizer.authorizeCall({ call: { id: "call" } }, "Bash")).toMatchObject({
    verdict: "VERDICT_DENY",
    reason: "Denied again",
  });
});
