import type { Client } from "@holdpoint/client/http/createClient";
import type { Requirement } from "@holdpoint/contract/approval/quorum/Requirement";
import type { RuleDefinition } from "@holdpoint/contract/approval/rule/Rule";
import { randomUUID } from "node:crypto";
import { createBashCall, type FakeAgent } from "./FakeAgent.ts";

/** Creates a rule for the Bash commands that start with `pattern`. */
export const createPrefixRule = (
  owner: Client,
  effect: RuleDefinition["effect"],
  pattern: string,
  scope: RuleDefinition["scope"] = { type: "account" },
) =>
  owner.call("POST /v1/rules", {
    body: { effect, matcher: { toolName: "Bash", match: "prefix", pattern }, scope },
  });

/** Creates an account-wide ask rule that needs two approvals, unless `requirement` differs. */
export const createRequirementRule = (
  owner: Client,
  pattern: string,
  requirement: Requirement = { requiredApprovalCount: 2 },
) =>
  owner.call("POST /v1/rules", {
    body: {
      effect: "ask",
      matcher: { toolName: "Bash", match: "prefix", pattern },
      scope: { type: "account" },
      ...requirement,
    },
  });

/** Runs the pre-tool hook for `command`, and returns its decision, or "none". */
export async function checkCommand(agent: FakeAgent, command: string, fields: object = {}) {
  const call = { ...createBashCall(command, randomUUID()), ...fields };
  const { hookSpecificOutput } = await agent.fireHook("PreToolUse", call, "check");
  return (hookSpecificOutput?.permissionDecision ?? "none") as string;
}
