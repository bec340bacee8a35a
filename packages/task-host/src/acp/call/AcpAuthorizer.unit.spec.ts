import { expect, it, vi } from "vitest";
import { AcpAuthorizer } from "./AcpAuthorizer.ts";

const ORIGINAL_INPUT = { command: "make preview" };
const EDITED_CALL = { callId: "call", toolName: "Bash", input: { command: "make deploy" } };

/** Creates a gate whose next decision is `result`. `isClaimable` gives the result of each claim. */
const createGate = (ask, result, isClaimable = () => true) => ({
  state: { ask },
  handle: {
    open: async () => ({ status: "resolved" }),
    wait: async () => ({ steers: [], ...result }),
    claim: async () => isClaimable(),
    isDecisionInvalidated: async () => true,
    withdraw: vi.fn(),
    report: async () => {},
  },
});

function createAuthorizer(policyResult) {
  const run = {
    journal: { flush: async () => ({}) },
    assignment: { settings: {} },
    interruptSignal: new AbortController().signal,
  };
  const gateManager = {
    createGate: vi.fn((_, ask) => createGate(ask, { type: "denied", reason: "Denied" })),
  };
  const policy = { evaluateCall: async () => ({ result: policyResult }) };
  const authorizer = new AcpAuthorizer(run, gateManager, policy);
  return {
    authorizer,
    authorizeCall: () => authorizer.authorizeCall(EDITED_CALL, run.interruptSignal),
    listRequests: () => gateManager.createGate.mock.calls.map(([, ask]) => ask),
  };
}

it("asks again with the edited input when the approval of an edit is invalidated", async () => {
  const { authorizer, authorizeCall, listRequests } = createAuthorizer({ type: "none" });
  const gate = createGate(
    { toolName: "Bash", input: ORIGINAL_INPUT },
    { type: "approved", input: ORIGINAL_INPUT, isEdited: false },
    vi.fn(() => true).mockReturnValueOnce(false),
  );
  const result = { type: "approved", input: EDITED_CALL.input, isEdited: true, steers: [] };
  authorizer.addGrant({ ...gate, result }, EDITED_CALL.input);
  expect(await authorizeCall()).toEqual({ type: "deny", reason: "Denied" });
  expect(listRequests()).toMatchObject([{ input: EDITED_CALL.input }]);
  expect(gate.handle.withdraw).toHaveBeenCalledOnce();
});

it("reports the rules with a requirement that the host has matched", async () => {
  const { authorizeCall, listRequests } = createAuthorizer({
    type: "ask",
    reason: "A rule requires approval",
    requirementRules: [{ ruleId: "rule_1" }],
  });
  await authorizeCall();
  expect(listRequests()).toMatchObject([{ requirementRuleIds: ["rule_1"] }]);
});
