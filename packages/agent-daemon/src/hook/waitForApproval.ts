import { listRequirementRuleIds } from "@holdpoint/call-analysis/policy/createSessionEvaluator";
import { waitUnlessAborted } from "@holdpoint/client/waitUnlessAborted";
import type { Checkpoint } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { OpenCheckpointRequest } from "@holdpoint/contract/approval/checkpoint/CheckpointsApi";
import { formatQuorumApprovers } from "@holdpoint/client/presentation/quorumLabels";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { MAX_WAIT_SECONDS } from "@holdpoint/contract/core/limits";
import type { ApprovalAnswer, ApprovalParams } from "@holdpoint/harnesses/Adapter";
import { aborted } from "node:util";
import type { ApprovalRequestRegistry } from "../approval/ApprovalRequestRegistry.ts";
import { hashToolCall } from "../approval/ToolCallTracker.ts";
import type { ServerConnection } from "../http/ServerConnection.ts";
import { logError } from "@holdpoint/harnesses/hook/logError";
import { type PolicyDependencies, truncateReason } from "../policy/checkToolCall.ts";
import type { WaitingHook } from "./WaitingHook.ts";
import type { SupervisedSession } from "../session/SupervisedSession.ts";
import { findAskResult, waitForRequirement } from "../policy/waitForRequirement.ts";
import {
  formatRequirementMessage,
  TURN_STOPPED_MESSAGE,
  APPROVAL_TIMEOUT_MESSAGE,
} from "../modelMessages.ts";

export interface ApprovalDependencies {
  readonly connection: ServerConnection;
  readonly approvalRequests: Pick<
    ApprovalRequestRegistry,
    "openRequest" | "findByHookId" | "isApprovedBeforeTool"
  >;
  readonly policyChecker: PolicyDependencies["policyChecker"];
}

const LOCAL_ANSWER: ApprovalAnswer = { type: "local" };
const HOOK_TIMEOUT_MARGIN_MS = 2000;
/**
 * Delay between the hook socket closing and checking whether the agent process has exited. An
 * exiting agent also terminates its hooks.
 */
const AGENT_EXIT_GRACE_MS = 1500;
const AWAY_STATUS_TIMEOUT_MS = 3000;

const awayStatusRequest = { params: { machineId: "self" } };

const isUserAway = (connection: ServerConnection) =>
  connection
    .callOnce("GET /v1/machines/:machineId/whereabouts", {
      ...awayStatusRequest,
      signal: AbortSignal.timeout(AWAY_STATUS_TIMEOUT_MS),
    })
    .then(({ away }) => away)
    .catch(() => false);

async function waitUntilAtDesk(connection: ServerConnection, signal: AbortSignal) {
  for (let away = true, after: string | undefined; away;) {
    const request = {
      ...awayStatusRequest,
      query: { after, waitSeconds: MAX_WAIT_SECONDS },
      signal,
    };
    ({ away, version: after } = await connection.call(
      "GET /v1/machines/:machineId/whereabouts",
      request,
    ));
  }
}

/**
 * Returns the request that `hook` waits on. Returns undefined if the tool call has already finished,
 * or if a new request would have no receiver for its decision.
 */
function findOrOpenRequest(
  approvalRequests: ApprovalDependencies["approvalRequests"],
  session: SupervisedSession,
  { id: hookId, disconnectSignal }: WaitingHook,
  params: ApprovalParams,
  { askReason, requirementRuleIds }: Partial<OpenCheckpointRequest>,
) {
  const existingRequest = approvalRequests.findByHookId(hookId);
  if (existingRequest) return existingRequest.state.callResult ? undefined : existingRequest;
  if (disconnectSignal.aborted || session.state.endReason) return undefined;
  const { toolName, input, subagentId, gateKind = "human" } = params;
  const trackedCall = session.toolCalls.takeMatchingCall(params);
  if (trackedCall?.finishedAt !== undefined) return undefined;
  const callId = params.callId ?? trackedCall?.callId;
  return approvalRequests.openRequest(
    {
      sessionId: session.id,
      gateKind,
      toolName,
      toolCallId: callId ?? hookId,
      input,
      sourceTaskId: subagentId,
      turnId: session.activeTurn?.id,
      context: session.createApprovalContext(params),
      askReason: askReason && truncateReason(askReason),
      requirementRuleIds,
    },
    {
      callHash: hashToolCall(params),
      hookId,
      callId,
      subagentId,
      isPreToolApproval: params.askReason ? true : undefined,
      isRetryOffer: params.isRetryOffer,
    },
  );
}

const createRequirementDenial = (requirement: string): ApprovalAnswer => ({
  type: "deny",
  reason: formatRequirementMessage(requirement),
});

/**
 * Blocks `hook` until a member decides, the turn stops, the session ends, the request closes, or
 * the hook disconnects or is about to time out. With `params.hidesLocalPrompt`, it waits only while
 * the user is away, unless the policy requires the approval.
 *
 * If the call has or gains a requirement while the agent's prompt could approve it, it is denied,
 * which closes the prompt. The pre-tool hook of the repeated call then waits without a prompt.
 */
export async function waitForApproval(
  { connection, approvalRequests, policyChecker }: ApprovalDependencies,
  session: SupervisedSession,
  hook: WaitingHook,
  params: ApprovalParams,
): Promise<ApprovalAnswer> {
  if (session.state.turn?.isStopped) return { type: "stop", reason: TURN_STOPPED_MESSAGE };
  const preToolCall = { ...params, input: params.preToolInput ?? params.input };
  if (!params.askReason && approvalRequests.isApprovedBeforeTool(session.id, preToolCall))
    return { type: "allow", input: params.input, edited: false };
  await session.details.identified;
  const hasLocalPrompt = params.hasLocalPrompt ?? !params.askReason;
  // At the desk no checkpoint is opened, so only the policy can report a new requirement.
  if (params.hidesLocalPrompt) await policyChecker.refreshPolicy().catch(logError);
  // Evaluated again, so that the reason survives a daemon restart after the pre-tool hook.
  const askResult = await findAskResult(policyChecker, session, preToolCall);
  if (hasLocalPrompt && askResult?.requirement) {
    approvalRequests.findByHookId(hook.id)?.close("unanswered");
    return createRequirementDenial(askResult.requirement);
  }
  const askReason = params.askReason ?? askResult?.reason;
  const waitsOnlyWhileAway = params.hidesLocalPrompt && !askReason;
  const isResent = hook.waitedMs > AWAY_STATUS_TIMEOUT_MS;
  if (waitsOnlyWhileAway && !isResent && !(await isUserAway(connection))) return LOCAL_ANSWER;
  const approvalRequest = findOrOpenRequest(approvalRequests, session, hook, params, {
    askReason,
    requirementRuleIds: askResult && listRequirementRuleIds(askResult),
  });
  if (!approvalRequest) return LOCAL_ANSWER;
  session.update();
  session.details.refreshDetails();

  const waitController = new AbortController();
  const { signal } = waitController;
  const closeUnanswered = (answer: ApprovalAnswer) => {
    if (!signal.aborted) approvalRequest.close("unanswered");
    return answer;
  };
  const { pid } = session.state.identity;
  const isSessionReplaced = () => session.state.endReason || session.state.identity.pid !== pid;
  const canDeliver = () => session.isAlive && !hook.disconnectSignal.aborted;
  function recordRequirement({ quorum }: Checkpoint) {
    const requirement = hasLocalPrompt && formatQuorumApprovers(quorum);
    if (requirement) policyChecker.recordServerRequirement(session, preToolCall, requirement);
  }
  const answerPromises: Promise<ApprovalAnswer>[] = [
    session
      .waitUntilSynced()
      .then(() => approvalRequest.answer(signal, canDeliver, recordRequirement)),
    session.changes.waitUntil(isSessionReplaced, signal).then(() => LOCAL_ANSWER),
    session.changes
      .waitUntil(() => session.state.turn?.isStopped, signal)
      .then(() => ({ type: "stop", reason: TURN_STOPPED_MESSAGE })),
    // Unlike an "abort" listener, `aborted` also resolves for a signal that has already aborted.
    ...[hook.disconnectSignal, approvalRequest.closeSignal].map((abortSignal) =>
      aborted(abortSignal, approvalRequest).then(() => LOCAL_ANSWER),
    ),
  ];
  if (params.limitMs !== undefined) {
    const remainingMs = Math.min(
      hook.startedAt + params.limitMs - performance.now() - HOOK_TIMEOUT_MARGIN_MS,
      2 ** 31 - 1,
    );
    answerPromises.push(
      waitUnlessAborted(remainingMs, signal).then(() => ({
        type: "deny",
        reason: APPROVAL_TIMEOUT_MESSAGE,
      })),
    );
  }
  if (hasLocalPrompt)
    answerPromises.push(
      waitForRequirement(policyChecker, session, preToolCall, signal).then((requirement) =>
        requirement ? createRequirementDenial(requirement) : LOCAL_ANSWER,
      ),
    );
  if (waitsOnlyWhileAway)
    answerPromises.push(
      waitUntilAtDesk(connection, signal).then(() => closeUnanswered(LOCAL_ANSWER)),
    );

  const answer = await Promise.race(answerPromises).catch((error) => {
    logError(error);
    if (!connection.outage)
      session.pendingWarning = `Holdpoint could not request approval: ${getErrorMessage(error)}`;
    return closeUnanswered(LOCAL_ANSWER);
  });
  if (
    answer.type === "stop" ||
    (answer.type === "deny" && !approvalRequest.state.deliveredDecision)
  )
    closeUnanswered(answer);
  waitController.abort();

  if (hook.disconnectSignal.aborted && !approvalRequest.state.deliveredDecision) {
    await waitUnlessAborted(AGENT_EXIT_GRACE_MS, approvalRequest.closeSignal);
    if (session.isAlive && !isSessionReplaced()) approvalRequest.close("not_run");
  }
  if (answer.type !== "stop") return answer;
  // A request from an earlier turn must not stop the active turn.
  session.requestStop(approvalRequest.state.call.turnId);
  return session.state.turn?.isStopped ? answer : LOCAL_ANSWER;
}
