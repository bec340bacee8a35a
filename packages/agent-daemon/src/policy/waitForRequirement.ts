import type { AgentToolCall } from "@holdpoint/harnesses/Adapter";
import type { SupervisedSession } from "../session/SupervisedSession.ts";
import type { PolicyDependencies } from "./checkToolCall.ts";

type Checker = PolicyDependencies["policyChecker"];

/** Returns undefined if the policy is unknown or does not ask for `call`. */
export const findAskResult = (checker: Checker, session: SupervisedSession, call: AgentToolCall) =>
  checker.evaluateCall(session, call).then(
    (result) => (result.type === "ask" ? result : undefined),
    () => undefined,
  );

/** Resolves with the description of a requirement once `call` has one, or with undefined on abort. */
export async function waitForRequirement(
  checker: Checker,
  session: SupervisedSession,
  call: AgentToolCall,
  signal: AbortSignal,
) {
  while (!signal.aborted) {
    // Subscribes first, so that a change during the evaluation is not missed.
    const nextChange = checker.changes.waitForChange(signal);
    const requirement = (await findAskResult(checker, session, call))?.requirement;
    if (requirement) return requirement;
    await nextChange;
  }
  return undefined;
}
