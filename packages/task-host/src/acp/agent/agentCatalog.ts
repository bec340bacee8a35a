import type { AgentMode } from "@holdpoint/contract/task/agentModes";
import { MAX_OFFERED_AGENTS } from "@holdpoint/contract/task/HostOffer";
import type { HostConfig } from "../../config/hostConfig.ts";
import { createClaudeSessionMeta, hasClaudeHookCoverage } from "./claudeSettings.ts";
import { isAdapterEnforcing } from "./isAdapterEnforcing.ts";
import { addAskPlugin, waitForAskPlugin } from "./opencodeSettings.ts";

/** How this machine starts one ACP agent. No part of it comes from the server. */
export interface AgentProfile {
  readonly id: string;
  readonly title: string;
  readonly command: string;
  readonly args?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** The agent's id for each mode. Without `default`, that is the mode in which the agent starts. */
  readonly modes?: Readonly<Partial<Record<AgentMode, string>>>;
  /** The values of session options that keep the agent asking, below `bypassPermissions`. */
  readonly askingOptions?: Readonly<Record<string, string>>;
  /** Slash commands that change what runs without approval, and so would evade `maxMode`. */
  readonly blockedCommands?: readonly string[];
  /** Set if a prompt's `usage` includes the earlier prompts of the same process. */
  readonly hasCumulativeUsage?: boolean;
  /** Set if the agent reports a failure as the last chunk of its reply, with this prefix. */
  readonly errorChunkPrefix?: string;
  /** The npm package that provides `command`. */
  readonly packageName?: string;
  /** The agent's own program, if `command` is a separate ACP adapter for it. */
  readonly adaptedProgram?: string;
  /** The command with which the user signs in. */
  readonly signInCommand?: string;
  /** Returns variables that override those of the agent's environment `env`. */
  extendEnvironment?(env: NodeJS.ProcessEnv): Record<string, string>;
  /** Called when a session is open. Rejects if the agent would run calls without asking. */
  waitUntilReady?(taskDirectory: string): Promise<void>;
  /** Returns the `_meta` of the request that opens a session. */
  createSessionMeta?(): Record<string, unknown>;
  /** Whether Holdpoint's pre-tool hook runs before each of the agent's calls. */
  hasHookCoverage?(): boolean | Promise<boolean>;
}

const COPILOT_MODE_PREFIX = "https://agentclientprotocol.com/protocol/session-modes#";

export const BUILT_IN_AGENTS: readonly AgentProfile[] = [
  {
    id: "claude",
    title: "Claude",
    command: "claude-agent-acp",
    // The process exits with the turn, so background work would be killed unfinished.
    env: {
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
      CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
    },
    modes: {
      plan: "plan",
      default: "default",
      acceptEdits: "acceptEdits",
      auto: "auto",
      bypassPermissions: "bypassPermissions",
    },
    blockedCommands: ["add-dir", "allowed-tools", "config", "permissions", "sandbox", "settings"],
    packageName: "@agentclientprotocol/claude-agent-acp",
    adaptedProgram: "claude",
    signInCommand: "claude /login",
    createSessionMeta: createClaudeSessionMeta,
    hasHookCoverage: hasClaudeHookCoverage,
  },
  {
    id: "codex",
    title: "Codex",
    command: "codex-acp",
    env: { INITIAL_AGENT_MODE: "read-only", NO_BROWSER: "1" },
    modes: {
      default: "read-only",
      acceptEdits: "workspace-write",
      auto: "agent",
      bypassPermissions: "agent-full-access",
    },
    packageName: "@agentclientprotocol/codex-acp",
    adaptedProgram: "codex",
    signInCommand: "codex login",
    hasHookCoverage: () => isAdapterEnforcing("codex"),
  },
  {
    id: "opencode",
    title: "OpenCode",
    command: "opencode",
    args: ["acp"],
    extendEnvironment: addAskPlugin,
    waitUntilReady: waitForAskPlugin,
    modes: { plan: "plan", default: "build" },
    packageName: "@opencode/cli",
    signInCommand: "opencode auth login",
    hasHookCoverage: () => isAdapterEnforcing("opencode"),
  },
  {
    id: "gemini",
    title: "Gemini CLI",
    command: "gemini",
    args: ["--acp"],
    env: { NO_BROWSER: "1" },
    modes: { plan: "plan", default: "default", acceptEdits: "autoEdit", bypassPermissions: "yolo" },
    blockedCommands: ["extensions"],
    packageName: "@google/gemini-cli",
    signInCommand: "gemini",
  },
  {
    id: "qwen",
    title: "Qwen Code",
    command: "qwen",
    args: ["--acp", "--approval-mode", "default"],
    env: { NO_BROWSER: "1" },
    modes: {
      plan: "plan",
      default: "default",
      acceptEdits: "auto-edit",
      auto: "auto",
      bypassPermissions: "yolo",
    },
    blockedCommands: [
      "approval-mode",
      "cd",
      "config",
      "dir",
      "directory",
      "extensions",
      "permissions",
      "settings",
    ],
    packageName: "@qwen-code/qwen-code",
    signInCommand: "qwen",
  },
  {
    id: "copilot",
    title: "Copilot CLI",
    command: "copilot",
    args: ["--acp"],
    modes: {
      plan: `${COPILOT_MODE_PREFIX}plan`,
      default: `${COPILOT_MODE_PREFIX}agent`,
      bypassPermissions: `${COPILOT_MODE_PREFIX}autopilot`,
    },
    askingOptions: { allow_all: "off" },
    // `after` and `every` schedule another command. `mcp` and `plugin` add programs.
    blockedCommands: [
      "add-dir",
      "after",
      "allow-all",
      "autopilot",
      "cd",
      "cwd",
      "every",
      "mcp",
      "permissions",
      "plugin",
      "remote",
      "sandbox",
      "yolo",
    ],
    errorChunkPrefix: "Error: ",
    hasCumulativeUsage: true,
    packageName: "@github/copilot",
    signInCommand: "copilot login",
  },
];

/** Merges the built-in agents with those of `config`. Throws if a new agent has no command. */
export function listAgentProfiles({ agents, detectAgents }: HostConfig): AgentProfile[] {
  const detectedIds = detectAgents ? BUILT_IN_AGENTS.map(({ id }) => id) : [];
  const profiles = [...new Set([...detectedIds, ...Object.keys(agents)])].flatMap((id) => {
    const overrides = Object.hasOwn(agents, id) ? agents[id] : {};
    if (!overrides) return [];
    const builtIn = BUILT_IN_AGENTS.find((profile) => profile.id === id);
    const command = overrides.command ?? builtIn?.command;
    if (!command) throw new Error(`agents.${id} is not a built-in agent, so it needs a command.`);
    const env = { ...builtIn?.env, ...overrides.env };
    // Without its `default`, a built-in agent would stay in the mode that its settings name.
    const defaultMode = builtIn?.modes && { default: builtIn.modes.default };
    const modes = { ...defaultMode, ...(overrides.modes ?? builtIn?.modes) };
    return { id, title: id, ...builtIn, ...overrides, command, env, modes };
  });
  if (profiles.length > MAX_OFFERED_AGENTS)
    throw new Error(`A host is limited to ${MAX_OFFERED_AGENTS} agents, got ${profiles.length}.`);
  return profiles;
}
