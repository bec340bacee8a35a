import { getConnectionFilePath } from "@holdpoint/client/http/resolveMachineConnection";
import { adapters } from "@holdpoint/harnesses/adapters";
import { getLauncherPath } from "@holdpoint/harnesses/hook/paths";
import { BUILT_IN_AGENTS } from "@holdpoint/task-host/acp/agent/agentCatalog";
import { getHostConfigPath } from "@holdpoint/task-host/config/hostConfig";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import which from "which";

/** These reveal an agent that is missing from PATH, as it often is in `ssh HOST COMMAND`. */
const AGENT_DIRECTORIES = [
  ".claude",
  ".codex",
  ".config/opencode",
  ".pi",
  ".gemini",
  ".qwen",
  ".copilot",
];

/** Returns a clause that says why this machine counts as one that runs agents, if it does. */
export function findAgentEvidence() {
  if (existsSync(getConnectionFilePath())) return "it is paired";
  if (existsSync(getLauncherPath())) return "it has Holdpoint's hooks";
  if (existsSync(getHostConfigPath())) return "it has a task host";
  const program = [
    ...adapters.map((adapter) => adapter.program),
    ...BUILT_IN_AGENTS.map(({ command }) => command),
  ].find((name) => which.sync(name, { nothrow: true }));
  if (program) return `${program} is on PATH`;
  const directory = AGENT_DIRECTORIES.find((name) => existsSync(join(homedir(), name)));
  return directory && `~/${directory} exists`;
}
