import type { ApprovalAnswer, HookContext, HookInvocation } from "../Adapter.ts";
import { describePreToolHook } from "../hook/createHookTemplates.ts";
import { createHookOutputBuilders } from "../hook/hookJson.ts";
import {
  decodeHookInput,
  type HookInput,
  isTerminalSession,
  readApprovalParams,
  toClaudeCodeToolCall,
} from "./hookInput.ts";
import { toPermissionDecision } from "./toPermissionDecision.ts";
import { abortTurnIfStopped } from "./turnEvents.ts";

const UNDECIDED_MESSAGE =
  "This call requires an approval in Holdpoint, and it did not get one, so it is denied.";

const { denyToolCall } = createHookOutputBuilders("PreToolUse");

const createOutput = (fields: object) => ({
  hookSpecificOutput: { hookEventName: "PreToolUse", ...fields },
});

/** With `continue: false` alone, the tool would still run. */
function denyIfStopped(context: HookContext, subagentId: string | undefined) {
  const stopOutput = abortTurnIfStopped(context, subagentId);
  return stopOutput && { ...stopOutput, ...denyToolCall(stopOutput.stopReason) };
}

/**
 * An approval yields no `permissionDecision`, so Claude Code's own settings still apply. In auto mode
 * it yields `allow`, because a refusal by the classifier would raise a second approval for the call.
 * It does so in the terminal too, where the approval replaces the dialog.
 */
function toPreToolOutput(
  { tool_name: toolName = "", permission_mode: mode }: HookInput,
  answer: ApprovalAnswer,
  isTerminal: boolean,
) {
  if (answer.type === "local") return denyToolCall(UNDECIDED_MESSAGE);
  const decision = toPermissionDecision(toolName, answer);
  if (decision.behavior === "deny") return denyToolCall(decision.message);
  const { updatedInput } = decision;
  return createOutput({
    updatedInput,
    permissionDecision: isTerminal || mode === "auto" ? "allow" : undefined,
  });
}

/** A subagent may have its own mode, which is not the session's. */
const findSessionMode = (input: HookInput) => (input.agent_id ? undefined : input.permission_mode);

export function parsePreToolHook(payload: unknown) {
  const input = decodeHookInput(payload);
  const turnId = input.agent_id ? undefined : input.prompt_id;
  return { call: toClaudeCodeToolCall(input), turnId, permissionMode: findSessionMode(input) };
}

/** Enforces the policy. Claude Code runs this hook before every call, in every permission mode. */
export async function handlePreToolUse(
  context: HookContext,
  input: HookInput,
  { args, env }: HookInvocation,
) {
  const call = toClaudeCodeToolCall(input);
  const { enforcement, limitMs } = describePreToolHook(args);
  context.reportEnforcement({ enforcement, permissionMode: findSessionMode(input) });
  const stopOutput = denyIfStopped(context, call.subagentId);
  if (stopOutput) return stopOutput;

  const verdict = await context.checkToolCall(call);
  if (verdict.type === "deny") return denyToolCall(verdict.reason);
  // A retry offer may have been approved before a rule gave the call its requirement.
  const needsVotes = verdict.type === "ask" && verdict.waitNotice !== undefined;
  // Without `allow`, auto mode would refuse the retry too.
  if (!needsVotes && context.claimRetry(call)) return createOutput({ permissionDecision: "allow" });
  if (verdict.type === "none") return undefined;
  // In every mode, the terminal answers `ask` with its dialog and the `PermissionRequest` hook.
  // `claude -p` would deny the call, and an SDK program's `canUseTool` could allow it unseen.
  const isTerminal = isTerminalSession(env);
  if (isTerminal && !verdict.waitNotice)
    return createOutput({ permissionDecision: "ask", permissionDecisionReason: verdict.reason });
  using _status = verdict.waitNotice ? context.showStatus(verdict.waitNotice) : undefined;
  const params = await readApprovalParams(input);
  const answer = await context.requestApproval({ ...params, limitMs, askReason: verdict.reason });
  return denyIfStopped(context, call.subagentId) ?? toPreToolOutput(input, answer, isTerminal);
}
