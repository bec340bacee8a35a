import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import type { MachineConnection } from "@holdpoint/client/http/resolveMachineConnection";
import { existsSync } from "node:fs";
import { createRequestErrorHandler, createRequestTimeoutSignal } from "../machine/requests.ts";
import { loadUserManager } from "../service/loadUserManager.ts";
import { isServiceRunning } from "../service/serviceControl.ts";
import type { PartReport } from "./PartReport.ts";

export const TASKS_OFF_MESSAGE = "No service runs tasks from the app on this machine.";
export const TASKS_FIX = "To add one, run `holdpoint setup --tasks DIRECTORY`.";

/** Returns what this machine's task host offers, if it is registered with the server. */
export async function findRunningHost(connection: MachineConnection) {
  const { call } = createNodeClient(connection);
  const signal = createRequestTimeoutSignal();
  const [{ id }, { hosts }] = await Promise.all([
    call("GET /v1/me", { signal }),
    call("GET /v1/hosts", { signal }),
  ]).catch(createRequestErrorHandler(connection.url));
  return hosts.find(({ machineId }) => machineId === id);
}

/** Pass `connection` if the server accepts it. */
export async function checkTaskHost(connection?: MachineConnection): Promise<PartReport[]> {
  const part = "Tasks";
  const manager = await loadUserManager("host");
  const hasService = existsSync(manager.definitionPath);
  const fix = `See \`${manager.logCommand}\`, then run \`holdpoint setup\`.`;
  if (hasService && !isServiceRunning(manager))
    return [{ part, state: "failed", message: "The task host's service is not running.", fix }];
  const host = connection && (await findRunningHost(connection));
  if (!host && hasService)
    return [{ part, state: "failed", message: "The task host has not reached the server.", fix }];
  if (!host) return [{ part, state: "off", message: TASKS_OFF_MESSAGE, fix: TASKS_FIX }];

  const createAgentReport = (state: PartReport["state"], message: string, problem?: string) => ({
    part: "Task agent",
    state,
    message,
    fix: problem,
  });
  return [
    { part, state: "ok", message: `The host accepts tasks in ${host.folders.join(", ")}.` },
    ...host.agents.map(({ title, isAvailable, problem }) => {
      if (!isAvailable) return createAgentReport("off", `${title} is unavailable.`, problem);
      return problem
        ? createAgentReport("failed", `${title} did not start.`, problem)
        : createAgentReport("ok", `${title} is available.`);
    }),
    ...(host.hasAgentSdk ? [createAgentReport("ok", "The Claude Agent SDK is available.")] : []),
  ];
}
