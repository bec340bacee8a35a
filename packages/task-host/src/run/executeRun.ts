import { isDecided } from "@holdpoint/client/approval/ApprovalResult";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import type { RunEnd } from "@holdpoint/contract/task/HostApi";
import type { StartTurn, TurnDone } from "@holdpoint/agent-runner/protocol/messages";
import { CONTINUE_PROMPT } from "@holdpoint/agent-runner/turn/launchState";
import { executeTurn } from "./executeTurn.ts";
import { ToolCallAuthorizer } from "../gate/ToolCallAuthorizer.ts";
import { type DecidedGate, type RunGate, GateManager } from "../gate/GateManager.ts";
import { createUserMessage, loadTaskHistory } from "../journal/loadTaskHistory.ts";
import type { InterruptReason, RunContext } from "../RunContext.ts";
import { createSystemPrompt } from "../runner/systemPrompt.ts";
import { CODING_TOOLS, openToolRegistry } from "../runner/toolRegistry.ts";
import { prepareWorkingDirectory } from "./workingDirectory.ts";

const DEFAULT_MAX_TURNS = 200;

type TurnResult = Pick<TurnDone, "stopReason" | "error"> & Partial<TurnDone>;

const isResumeFailure = ({ stopReason }: TurnResult) =>
  stopReason === "restore_failed" || stopReason === "tool_unavailable";

/** Runs a claimed task until its next gate or its end. Returns the final status to report. */
export async function executeRun(run: RunContext): Promise<RunEnd> {
  const { host, assignment, journal, workingDirectory: cwd } = run;
  const settings = { ...assignment.settings, folder: cwd };
  const gateManager = new GateManager(run);
  const authorizer = new ToolCallAuthorizer(run, gateManager);
  const recordError = (text: string) => journal.addEntry({ type: "error", text });

  /** Restores the state stored with `gate`. Returns the id of the tool call to resume, if any. */
  async function resumeFromGate(gate: DecidedGate) {
    const { ask: checkpointRequest, callId, notes = [], allowanceFrom: usageBaseline } = gate.state;
    const answer = gate.result.type === "approved" ? gate.result.answer : undefined;
    authorizer.notes.push(...notes);
    if (usageBaseline) authorizer.usageBaseline = usageBaseline;
    if (checkpointRequest.toolCallId) {
      authorizer.resumedGate = gate;
    } else if (await gate.handle.claim(run.runId)) {
      authorizer.enqueueSteers(gate);
      if (typeof answer === "string") authorizer.notes.push(answer);
      authorizer.reportOutcome(gate.handle, { disposition: "executed" });
    }
    return callId;
  }

  async function runConversation(resumeCallId: string | undefined): Promise<TurnResult> {
    const { model = "", maxTurns = DEFAULT_MAX_TURNS } = settings;
    const unreadTexts = resumeCallId ? [] : journal.consumeMessages(assignment.unread);
    await prepareWorkingDirectory(run);
    const { history, session, hasApprovedPlan } = await loadTaskHistory(
      run.call,
      run.sessionId,
      assignment,
    );
    authorizer.setPlanApproval(hasApprovedPlan);
    // A failure during the turn would deny the resumed call, and so consume its approval.
    if (resumeCallId) await authorizer.describeSession();
    await using toolRegistry = await openToolRegistry(host.mcpServers, settings, recordError);
    const startRequest: StartTurn = {
      systemPrompt: createSystemPrompt(settings),
      history,
      session,
      tools: toolRegistry.definitions,
      codingTools: CODING_TOOLS,
      askPermission: true,
      resumeCallId: resumeCallId ?? "",
      maxTurns: Math.max(1, maxTurns - (journal.tokenUsage.turns - authorizer.usageBaseline.turns)),
      chatId: 0,
      cwd,
      model,
    };
    const executeTurnWith = (overrides: Partial<StartTurn>) =>
      executeTurn(
        run,
        { gateManager, authorizer, toolRegistry },
        { ...startRequest, ...overrides },
      );
    if (resumeCallId) {
      const turnResult = await executeTurnWith({});
      const { resumedGate } = authorizer;
      if (!isResumeFailure(turnResult) || resumedGate?.result.type === "approved")
        return turnResult;
      // The resume failed, but no approved call has to run, so a prompt can convey the denial.
      if (resumedGate) {
        authorizer.notes.push(`Your last call was not run. ${resumedGate.result.reason}`);
        authorizer.discardResumedGate();
      }
    }
    const prompt = [...authorizer.notes.splice(0), ...unreadTexts].join("\n\n") || CONTINUE_PROMPT;
    return await executeTurnWith({
      resumeCallId: "",
      history: [...history, createUserMessage(prompt)],
    });
  }

  function suspendAtGate(gate: RunGate, callId?: string) {
    // Resuming from a resource limit resets the usage baseline, unless the reason was a pause.
    const { gateKind, input } = gate.state.ask;
    const shouldResetBaseline =
      gateKind === "resource_limit" && (input as { reason: string }).reason !== "paused";
    const usageBaseline = shouldResetBaseline ? undefined : authorizer.usageBaseline;
    return gateManager.createRunEnd(gate, "suspended", {
      callId,
      allowanceFrom: usageBaseline,
      notes: authorizer.notes,
    });
  }

  async function finalizeRun(turnResult: TurnResult): Promise<RunEnd> {
    const interruptReason: InterruptReason | undefined = run.interruptSignal.reason;
    const { resumedGate, suspensionGate } = authorizer;
    if (interruptReason === "stopped") return { status: "aborted" };
    if (suspensionGate && turnResult.suspendedCall)
      return suspendAtGate(suspensionGate, turnResult.suspendedCall.id);
    if (suspensionGate?.state.ask.toolCallId) await suspensionGate.handle.withdraw("agent_gone");
    if (resumedGate && interruptReason) return gateManager.createRunEnd(resumedGate, "suspended");
    if (turnResult.turnCapHit) return suspendAtGate(gateManager.createLimitGate("turn_cap"));
    if (turnResult.error && journal.rateLimit?.status === "rejected") {
      return suspendAtGate(gateManager.createLimitGate("rate_limit"));
    }
    if (!turnResult.error && !resumedGate && turnResult.stopReason !== "cancelled") {
      const taskDoneGate = gateManager.createDoneGate();
      return gateManager.createRunEnd(taskDoneGate, "complete", { notes: authorizer.notes });
    }

    recordError(
      interruptReason
        ? "The host was shut down."
        : turnResult.error || "The call was not taken up.",
    );
    const reopenReason =
      turnResult.stopReason === "tool_unavailable" ? "tool_unavailable" : "env_failed";
    const isReopened =
      resumedGate?.result.type === "approved" &&
      (await gateManager.reopenCheckpoint(resumedGate, reopenReason));
    return isReopened ? gateManager.createRunEnd(resumedGate, "suspended") : { status: "error" };
  }

  const gate = assignment.gate && (await gateManager.waitForDecision(assignment.gate));
  const hasExpired = gate && !isDecided(gate.result);
  if (hasExpired && assignment.unread.length === 0) return gateManager.endUnanswered(gate);
  const resumeCallId = gate && !hasExpired ? await resumeFromGate(gate) : undefined;
  const turnResult = await runConversation(resumeCallId).catch((error: unknown) => ({
    stopReason: "error",
    error: getErrorMessage(error),
  }));
  await authorizer.finalizeCheckpoints();
  return finalizeRun(turnResult);
}
