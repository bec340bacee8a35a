import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import { resolveMachineConnection } from "@holdpoint/client/http/resolveMachineConnection";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import type { Adapter } from "@holdpoint/harnesses/Adapter";
import { adapters } from "@holdpoint/harnesses/adapters";
import { getDaemonDirectory, getLauncherPath } from "@holdpoint/harnesses/hook/paths";
import { PID_FILE } from "@holdpoint/harnesses/hook/protocol";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { detectAgents } from "../machine/agents.ts";
import { createRequestErrorHandler, createRequestTimeoutSignal } from "../machine/requests.ts";
import { formatMachineStatus, getMachineStatus } from "../machine/transcriptSettings.ts";
import { inspectInstallation } from "../setup/inspectInstallation.ts";
import {
  checkPublicUrl,
  checkReachability,
  checkService,
  checkTunnel,
  SETUP_FIX,
} from "./checkServer.ts";
import { checkTaskHost } from "./checkTaskHost.ts";
import type { PartReport } from "./PartReport.ts";

type CheckResult = PartReport | readonly PartReport[];

/** Runs `check`, and reports an error that it throws as a failure of `part`. */
const runCheck = (part: string, check: () => CheckResult | Promise<CheckResult>, fix?: string) =>
  Promise.try(check).then(
    (result) => [result].flat(),
    (error): PartReport[] => [{ part, state: "failed", message: getErrorMessage(error), fix }],
  );

async function checkMachine(): Promise<PartReport> {
  const connection = resolveMachineConnection();
  const { name } = await createNodeClient(connection)
    .call("GET /v1/me", { signal: createRequestTimeoutSignal() })
    .catch(createRequestErrorHandler(connection.url));
  return { part: "Machine", state: "ok", message: `Connected to ${connection.url} as ${name}.` };
}

function findDaemonPid() {
  try {
    const pid = Number(readFileSync(join(getDaemonDirectory(), PID_FILE), "utf8"));
    return pid > 0 && process.kill(pid, 0) ? pid : undefined;
  } catch {
    return undefined;
  }
}

function checkDaemon(): PartReport {
  const pid = findDaemonPid();
  return pid
    ? { part: "Daemon", state: "ok", message: `Running as process ${pid}.` }
    : { part: "Daemon", state: "off", message: "Not running. An agent's next hook starts it." };
}

async function checkAgent(adapter: Adapter): Promise<CheckResult> {
  const part = adapter.title;
  const launcherPath = getLauncherPath();
  const fix = `Run \`holdpoint install ${adapter.name}\`.`;
  if (!adapter.isInstalled(launcherPath))
    return detectAgents().includes(adapter)
      ? { part, state: "off", message: "Not set up.", fix }
      : [];
  if (!existsSync(launcherPath))
    return { part, state: "failed", message: `Its hooks need the missing ${launcherPath}.`, fix };
  const blockingSettings = adapter.findBlockingSettings?.() ?? [];
  const findings =
    blockingSettings.length > 0 ? blockingSettings : await adapter.diagnose?.(launcherPath);
  const failures = (findings ?? []).filter(({ ok }) => !ok);
  return failures.length === 0
    ? { part, state: "ok", message: "Set up." }
    : failures.map((failure) => ({
        part,
        state: "failed",
        message: failure.message,
        fix: failure.fix,
      }));
}

function checkTranscripts(): PartReport {
  const status = getMachineStatus();
  const report = { part: "Transcripts", message: `${formatMachineStatus(status)}.` };
  return status === "on"
    ? { ...report, state: "ok" }
    : { ...report, state: "off", fix: "`holdpoint transcripts on` turns them on." };
}

/** Checks every part of the installation, and changes none. */
export async function collectReports(dataDir: string | undefined) {
  const installation = await inspectInstallation(dataDir);
  const machineReports = runCheck("Machine", checkMachine, SETUP_FIX);
  const reports = await Promise.all([
    runCheck("Service", () => checkService(installation)),
    runCheck("Server", () => checkReachability(installation)),
    runCheck("Tunnel", checkTunnel),
    runCheck("Public URL", () => checkPublicUrl(installation)),
    machineReports,
    runCheck("Daemon", checkDaemon),
    ...adapters.map((adapter) => runCheck(adapter.title, () => checkAgent(adapter))),
    runCheck("Transcripts", checkTranscripts),
    runCheck("Tasks", async () => {
      const isConnected = (await machineReports)[0]?.state === "ok";
      return checkTaskHost(isConnected ? resolveMachineConnection() : undefined);
    }),
  ]);
  return reports.flat();
}
