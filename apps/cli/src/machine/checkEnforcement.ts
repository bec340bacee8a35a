import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import type { MachineConnection } from "@holdpoint/client/http/resolveMachineConnection";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import type { Adapter, DiagnosticFinding } from "@holdpoint/harnesses/Adapter";
import {
  CANARY_DENIAL_REASON,
  POLICY_STATUS_HARNESS_NAME,
  type PolicyStatus,
} from "@holdpoint/harnesses/canary/canaryCall";
import { Duration } from "effect";
import { createRequestTimeoutSignal } from "./requests.ts";
import { getDaemonLogHint, runLauncher } from "./runLauncher.ts";

const fetchPolicyVersion = (connection: MachineConnection) =>
  createNodeClient(connection)
    .call("GET /v1/policy", { query: {}, signal: createRequestTimeoutSignal() })
    .then(
      ({ version }) => version,
      () => undefined,
    );

function formatAge(storedAt: number) {
  const ageMs = Math.max(Date.now() - storedAt, 1000);
  return Duration.format(Duration.seconds(Math.round(ageMs / 1000)));
}

/**
 * Reports the age and rule count of the daemon's cached policy. Pass `connection` if the server is
 * reachable, to compare the policy with the server's.
 */
export async function checkCachedPolicy(
  connection?: MachineConnection,
): Promise<DiagnosticFinding> {
  const serverVersion = connection && (await fetchPolicyVersion(connection));
  let status: PolicyStatus;
  try {
    status = JSON.parse(runLauncher(POLICY_STATUS_HARNESS_NAME)) as PolicyStatus;
  } catch (error) {
    const message = `The rules cannot be evaluated, so every tool call is blocked. ${getErrorMessage(error)}`;
    return { ok: false, message, fix: getDaemonLogHint() };
  }
  const { version, ruleCount, storedAt, isServerOutdated } = status;
  if (isServerOutdated) {
    const message =
      "The server is from an earlier release, and does not send its rules to this machine";
    return { ok: false, message, fix: "Upgrade the server." };
  }
  const summary = `The cached policy has ${ruleCount} deny or ask ${ruleCount === 1 ? "rule" : "rules"}`;
  if (storedAt === undefined)
    return { ok: false, message: `${summary}, but is not stored on disk`, fix: getDaemonLogHint() };
  const message = `${summary}, and was stored ${formatAge(storedAt)} ago`;
  return version === serverVersion
    ? { ok: true, message: `${message}. It matches the server's` }
    : {
        ok: true,
        message,
        fix: "It may be outdated. It applies until the daemon receives the server's.",
      };
}

/** Sends the canary call through the agent's installed hook or plugin. */
export async function checkCanaryDenial(adapter: Adapter): Promise<DiagnosticFinding> {
  const reason = await adapter.sendCanaryCall().catch(getErrorMessage);
  if (reason?.includes(CANARY_DENIAL_REASON))
    return { ok: true, message: "A denial is enforced: the canary call was blocked" };
  return {
    ok: false,
    message: reason
      ? `The canary call was not evaluated. ${reason}`
      : "Rules are not enforced: the denied canary call was not blocked",
    fix: `Run \`holdpoint install ${adapter.name}\`. ${getDaemonLogHint()}`,
  };
}
