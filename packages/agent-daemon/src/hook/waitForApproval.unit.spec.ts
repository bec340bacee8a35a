import { ChangeNotifier } from "@holdpoint/client/presence/ChangeNotifier";
import { expect, it, vi } from "vitest";
import { ToolCallTracker } from "../approval/ToolCallTracker.ts";
import { waitForApproval } from "./waitForApproval.ts";

const waitForever = () => new Promise(() => {});

/** Creates a hook of a user who is away, and a request that no member decides. */
function createHookScenario({ isResent = false } = {}) {
  const [hookController, closeController] = [new AbortController(), new AbortController()];
  const request = {
    state: {},
    closeSignal: closeController.signal,
    answer: waitForever,
    close: vi.fn(),
  };
  const session = {
    state: { identity: { pid: 1 } },
    isAlive: true,
    changes: new ChangeNotifier(),
    toolCalls: new ToolCallTracker(),
    details: { refreshDetails() {} },
    update() {},
    async waitUntilSynced() {},
    createApprovalContext: () => ({}),
  };
  const approvalRequests = {
    openRequest: vi.fn(() => request),
    isApprovedBeforeTool: () => false,
    findByHookId: () => (isResent ? request : undefined),
  };
  // The away check is still in flight when this function returns.
  const answer = waitForApproval(
    {
      connection: { callOnce: async () => ({ away: true }), call: waitForever },
      approvalRequests,
      policyChecker: {
        changes: new ChangeNotifier(),
        refreshPolicy: async () => true,
        evaluateCall: async () => ({ type: "none" }),
      },
    },
    session,
    { id: "hook", waitedMs: 0, disconnectSignal: hookController.signal },
    { toolName: "Bash", input: { command: "make" }, hidesLocalPrompt: true },
  );
  return { answer, hookController, session, request, approvalRequests };
}

it.each([
  ["hook disconnects", ({ hookController }) => hookController.abort()],
  ["session ends", ({ session }) => (session.state.endReason = "stopped")],
])("opens no request if the %s during the away check", async (_, interruptHook) => {
  const scenario = createHookScenario();
  interruptHook(scenario);
  expect(await scenario.answer).toEqual({ type: "local" });
  expect(scenario.approvalRequests.openRequest).not.toHaveBeenCalled();
});

it("closes the request of a resent hook that disconnects during the away check", async () => {
  const { answer, hookController, request } = createHookScenario({ isResent: true });
  hookController.abort();
  expect(await answer).toEqual({ type: "local" });
  expect(request.close).toHaveBeenCalledExactlyOnceWith("not_run");
});
