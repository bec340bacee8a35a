import { mapStrings } from "@holdpoint/call-analysis/mapStrings";
import { MAX_POLICY_REASON_LENGTH } from "@holdpoint/contract/approval/checkpoint/CheckpointsApi";
import { needsVotes } from "@holdpoint/contract/approval/quorum/requirements";
import type { AgentToolCall, PolicyVerdict } from "@holdpoint/harnesses/Adapter";
import { hash } from "node:crypto";
import { hashToolCall } from "../approval/ToolCallTracker.ts";
import { formatRuleDenialMessage } from "../modelMessages.ts";
import { createExcerpt } from "../session/excerpts.ts";
import type { SupervisedSession } from "../session/SupervisedSession.ts";
import type { DenialQueue } from "./DenialQueue.ts";
import type { PolicyChecker } from "./PolicyChecker.ts";

export interface PolicyDependencies {
  readonly policyChecker: Omit<PolicyChecker, "getStatus" | "start">;
  readonly denials: Pick<DenialQueue, "recordDenial">;
}

/** The limit for the JSON of a denied input in History, in characters. */
const MAX_INPUT_LENGTH = 32_000;
const MAX_FIELD_LENGTH = 4000;
const MAX_DENIAL_REAL_PATHS = 16;

/** Truncates the long strings of `input`. If it is still too long, returns an excerpt of its JSON. */
function truncateInput(input: unknown) {
  const isTooLong = (value: unknown) => (JSON.stringify(value) ?? "").length > MAX_INPUT_LENGTH;
  if (!isTooLong(input)) return input;
  const truncatedInput = mapStrings(input, (text) =>
    text.length > MAX_FIELD_LENGTH ? (createExcerpt(text, MAX_FIELD_LENGTH) ?? "") : text,
  );
  return isTooLong(truncatedInput)
    ? { excerpt: createExcerpt(JSON.stringify(truncatedInput), MAX_FIELD_LENGTH) }
    : truncatedInput;
}

export const truncateReason = (reason: string) =>
  reason.slice(0, MAX_POLICY_REASON_LENGTH).toWellFormed();

const formatWaitNotice = (requirement: string) =>
  `Waiting in Holdpoint for ${requirement}. This terminal cannot approve the call.`;

/** Evaluates `call` for the hook `hookId`, and records a denial. Rejects if the policy is unknown. */
export async function checkToolCall(
  { policyChecker, denials }: PolicyDependencies,
  session: SupervisedSession,
  hookId: string,
  call: AgentToolCall,
): Promise<PolicyVerdict> {
  let result = await policyChecker.evaluateCall(session, call);
  let isConfirmed = true;
  // The terminal's prompt may answer an ask, unless the cached rule lacks a requirement that it now has.
  if (result.type === "ask" && !result.requirement) {
    isConfirmed = await policyChecker.refreshPolicy();
    result = await policyChecker.evaluateCall(session, call);
  }
  if (result.type === "ask") {
    const isUncertain =
      !isConfirmed && result.rule && (await policyChecker.getPolicy()).rules.some(needsVotes);
    const requirement = result.requirement ?? (isUncertain ? "approval" : undefined);
    const waitNotice = requirement && formatWaitNotice(requirement);
    return { type: "ask", reason: result.reason, waitNotice };
  }
  if (result.type !== "deny") return { type: "none" };
  const input = truncateInput(call.input);
  const context = session.createApprovalContext({ ...call, input });
  denials.recordDenial({
    // A hook that resends its request to a new daemon gets the same token.
    token: hash("sha256", `${session.id} ${hookId} ${hashToolCall(call)}`, "base64url"),
    sessionId: session.id,
    gateKind: "human",
    toolName: call.toolName,
    toolCallId: call.callId ?? hookId,
    input,
    sourceTaskId: call.subagentId,
    turnId: session.activeTurn?.id,
    context: { ...context, realPaths: context.realPaths?.slice(0, MAX_DENIAL_REAL_PATHS) },
    localDenial: {
      ruleId: result.rule.ruleId,
      reason: truncateReason(result.reason),
      deniedAt: Date.now(),
    },
  });
  // A denied call is not a candidate for a later permission request.
  if (call.callId) session.toolCalls.recordFinish(call);
  return { type: "deny", reason: formatRuleDenialMessage(result.reason) };
}

/**
 * Returns true, and tracks the call, if the pre-tool hook with `payload` needs no reply. Otherwise
 * it has no side effect, and the hook is repeated through the adapter.
 */
export async function passRoutineCall(
  { policyChecker }: Pick<PolicyDependencies, "policyChecker">,
  session: SupervisedSession,
  payload: unknown,
) {
  const hookInput = session.adapter.parsePreToolHook?.(payload);
  if (!hookInput) return false;
  const { call, turnId, permissionMode } = hookInput;
  const { type } = await policyChecker.evaluateCall(session, call);
  const startsTurn = turnId !== undefined && turnId !== session.activeTurn?.agentTurnId;
  const isStopped = call.subagentId && session.subagents.hasPendingStop(call.subagentId);
  if (type !== "none" || startsTurn || isStopped || !session.canSpoolHooks) return false;
  session.details.reportEnforcement({ permissionMode, enforcement: "enforced" });
  session.startToolCall(call);
  return true;
}
