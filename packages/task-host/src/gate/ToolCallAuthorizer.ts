import { listRequirementRuleIds } from "@holdpoint/call-analysis/policy/createSessionEvaluator";
import { type ApprovedResult, isDecided } from "@holdpoint/client/approval/ApprovalResult";
import type { CheckpointHandle } from "@holdpoint/client/approval/createCheckpointHandle";
import type { ExecutionOutcome } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { RunDirectives } from "@holdpoint/contract/task/HostApi";
import type { TokenUsage } from "@holdpoint/contract/task/Task";
import { withAnswers } from "@holdpoint/client/approval/withAnswers";
import { isDeepStrictEqual } from "node:util";
import type {
  Permission,
  PermissionRequest,
  ToolResult,
} from "@holdpoint/agent-runner/protocol/messages";
import type { DecidedGate, RunGate, GateManager, GateState, RuleDenial } from "./GateManager.ts";
import { isAutoApprovable } from "./isAutoApprovable.ts";
import { RunPolicy } from "./RunPolicy.ts";
import type { RunContext } from "../RunContext.ts";
import { PLAN_TOOL, QUESTION_TOOL } from "../runner/toolRegistry.ts";

const PLANNING_TOOLS = ["Glob", "Grep", "Read", PLAN_TOOL, QUESTION_TOOL];
const PLAN_REQUIRED_REASON = `Until the user has approved a plan from ${PLAN_TOOL}, you may only read.`;
const ALREADY_CLAIMED_REASON =
  "Another process took this call, and may have run it. It is not run again.";

const createDenial = (id: string, reason: string): Permission => ({
  id,
  verdict: "VERDICT_DENY",
  reason,
});

/** Decides for each tool call of a run whether to allow it, deny it or suspend the run. */
export class ToolCallAuthorizer {
  /** The gate at which the run will be suspended. */
  suspensionGate?: RunGate;
  /** The gate that the run resumed from. Cleared when the agent requests its call again. */
  resumedGate?: DecidedGate;
  readonly notes: string[] = [];
  usageBaseline: TokenUsage;
  readonly #run: RunContext;
  #hasApprovedPlan = false;
  #sessionReport?: Promise<void>;
  readonly #gateManager: GateManager;
  readonly #policy: RunPolicy;
  readonly #handlesByRunningCallId = new Map<string, CheckpointHandle>();
  readonly #subagentSteersByCallId = new Map<string, readonly string[]>();
  readonly #awaitedHandles = new Set<CheckpointHandle>();
  readonly #outcomeReports: Promise<unknown>[] = [];

  constructor(run: RunContext, gateManager: GateManager) {
    this.#run = run;
    this.#gateManager = gateManager;
    this.#policy = new RunPolicy(run);
    this.usageBaseline = run.assignment.spent;
  }

  setPlanApproval(hasApprovedPlan: boolean) {
    this.#hasApprovedPlan = hasApprovedPlan;
    this.#sessionReport = undefined;
  }

  /**
   * Reports the task's project, start commit and permission mode, once for each plan approval. No
   * call is authorized until that has succeeded.
   */
  describeSession() {
    this.#sessionReport ??= this.#policy.describeSession(this.#isPlanning ? "plan" : "default");
    return this.#sessionReport;
  }

  get #isPlanning() {
    return this.#run.assignment.settings.planFirst === true && !this.#hasApprovedPlan;
  }

  enqueueSteers({ result: { steers }, state }: DecidedGate) {
    const { sourceTaskId, toolCallId = "" } = state.ask;
    for (const text of steers) this.#run.journal.addEntry({ type: "steer", text });
    if (sourceTaskId) this.#subagentSteersByCallId.set(toolCallId, steers);
    else this.notes.push(...steers);
  }

  async authorizeCall(request: PermissionRequest, policyToolName: string): Promise<Permission> {
    await this.describeSession();
    // A successful flush confirms that this run still holds the task's lease. No call runs without
    // it.
    const directives = await this.#run.journal.flush();
    if (directives.stop) return createDenial(request.call.id, "The turn was stopped.");
    const permission = await this.#evaluateCall(request, policyToolName, directives);
    if (permission.verdict === "VERDICT_SUSPEND") return permission;
    const memberMessages = request.subagentId
      ? (this.#subagentSteersByCallId.get(permission.id) ?? [])
      : [...this.notes.splice(0), ...this.#run.journal.consumeMessages(directives.unread)];
    const formattedMessages = memberMessages.map(
      (text) => `The user who supervises this task says: ${text}`,
    );
    return {
      ...permission,
      note: [permission.note, ...formattedMessages].filter(Boolean).join("\n\n"),
    };
  }

  handleToolResult({ id, isError }: ToolResult) {
    const handle = this.#handlesByRunningCallId.get(id);
    this.#handlesByRunningCallId.delete(id);
    if (handle) this.reportOutcome(handle, { disposition: isError ? "failed" : "executed" });
    // The agent validates a call before requesting permission, so the resumed call can fail without
    // a request, such as an Edit whose file has changed.
    if (this.resumedGate?.state.callId === id) this.discardResumedGate();
  }

  /** Reports `resumedGate` as failed or denied without running its call, and keeps its steers. */
  discardResumedGate() {
    const { resumedGate } = this;
    if (!resumedGate) return;
    this.resumedGate = undefined;
    this.enqueueSteers(resumedGate);
    const disposition = resumedGate.result.type === "approved" ? "failed" : "denied";
    this.reportOutcome(resumedGate.handle, { disposition });
  }

  reportOutcome(handle: CheckpointHandle, outcome: ExecutionOutcome) {
    this.#outcomeReports.push(
      handle.report(outcome, this.#run.assignment.leaseMs).catch(() => undefined),
    );
  }

  /**
   * Waits for the outcome reports, and withdraws the checkpoints that are still awaited. A call
   * without a result remains "unconfirmed".
   */
  finalizeCheckpoints() {
    const withdrawals = Array.from(this.#awaitedHandles, (handle) => handle.withdraw("agent_gone"));
    return Promise.allSettled([...this.#outcomeReports, ...withdrawals]);
  }

  async #evaluateCall(
    { call, subagentId }: PermissionRequest,
    toolName: string,
    directives: RunDirectives,
  ) {
    const { id } = call;
    const { settings, askBeforeReading } = this.#run.assignment;
    const { resumedGate } = this;
    if (resumedGate?.state.callId === id && resumedGate.state.ask.toolName === toolName) {
      this.resumedGate = undefined;
      return this.#applyDecision(id, resumedGate);
    }

    const reachedLimit = subagentId ? undefined : this.#findReachedLimit(directives);
    if (reachedLimit)
      return this.#suspendAtGate(id, this.#gateManager.createLimitGate(reachedLimit));
    const input = JSON.parse(call.argsJson);
    const { result: policyResult, pathContext } = await this.#policy.evaluateCall(toolName, input);
    const callFields = {
      toolName,
      toolCallId: id,
      input,
      context: pathContext,
      sourceTaskId: subagentId || undefined,
    };
    if (policyResult.type === "deny") return this.#denyByRule(id, callFields, policyResult);
    // `directives.denied` also has the rules that the cached policy has not received yet.
    const isAutoApprovableCall =
      policyResult.type === "none" &&
      isAutoApprovable(
        toolName,
        input,
        this.#run.workingDirectory,
        directives.denied,
        this.#policy.roots,
      );
    if (isAutoApprovableCall && !askBeforeReading)
      return { id, verdict: "VERDICT_ALLOW" } as Permission;
    const isAllowedDuringPlanning = isAutoApprovableCall || PLANNING_TOOLS.includes(toolName);
    if (this.#isPlanning && !isAllowedDuringPlanning) return createDenial(id, PLAN_REQUIRED_REASON);

    const gate = this.#gateManager.createGate(`call ${id}`, {
      gateKind: toolName === PLAN_TOOL ? "plan_review" : "human",
      ...callFields,
      askReason: policyResult.type === "ask" ? policyResult.reason : undefined,
      requirementRuleIds: listRequirementRuleIds(policyResult),
      deadline: settings.approvalSeconds && Date.now() + settings.approvalSeconds * 1000,
    });
    this.#awaitedHandles.add(gate.handle);
    const { status } = await gate.handle.open();
    if (status === "pending" && !subagentId && !this.#run.interruptSignal.aborted) {
      this.#awaitedHandles.delete(gate.handle);
      return this.#suspendAtGate(id, gate);
    }
    return this.#waitAndApplyDecision(id, gate);
  }

  async #waitAndApplyDecision(id: string, gate: RunGate) {
    this.#awaitedHandles.add(gate.handle);
    const result = await gate.handle.wait();
    this.#awaitedHandles.delete(gate.handle);
    return this.#applyDecision(id, { ...gate, result });
  }

  async #denyByRule(id: string, call: Partial<GateState["ask"]>, denial: RuleDenial) {
    await this.#gateManager.recordDenial(`denial ${id}`, { ...call, toolCallId: id }, denial);
    return createDenial(id, denial.reason);
  }

  #findReachedLimit({ pause }: RunDirectives) {
    const { tokenBudget = Infinity } = this.#run.assignment.settings;
    if (pause) return "paused";
    const usedTokenCount = this.#run.journal.tokenUsage.tokens - this.usageBaseline.tokens;
    return usedTokenCount >= tokenBudget ? "token_budget" : undefined;
  }

  #suspendAtGate(id: string, gate: RunGate): Permission {
    this.suspensionGate = gate;
    return { id, verdict: "VERDICT_SUSPEND" };
  }

  async #applyDecision(id: string, gate: DecidedGate): Promise<Permission> {
    const { handle, result } = gate;
    if (this.#run.interruptSignal.aborted) return createDenial(id, "The turn has ended.");
    if (isDecided(result)) {
      if (!(await handle.claim(this.#run.runId)))
        return (await handle.isDecisionInvalidated())
          ? this.#waitAndApplyDecision(id, gate)
          : createDenial(id, ALREADY_CLAIMED_REASON);
      this.enqueueSteers(gate);
    }
    switch (result.type) {
      case "approved":
        return this.#allowCall(id, gate, result);
      case "denied":
        this.reportOutcome(handle, { disposition: "denied" });
        return createDenial(id, result.reason);
      case "stopped":
      case "expired":
        return createDenial(id, result.reason);
    }
  }

  async #allowCall(
    id: string,
    { handle, state }: RunGate,
    result: ApprovedResult,
  ): Promise<Permission> {
    // A rule or a symbolic link may have changed while the call was pending.
    const { toolName = "" } = state.ask;
    const { result: policyResult, pathContext } = await this.#policy.evaluateCall(
      toolName,
      result.input,
    );
    if (policyResult.type === "deny") {
      this.reportOutcome(handle, { disposition: "denied" });
      return this.#denyByRule(
        id,
        { ...state.ask, input: result.input, context: pathContext },
        policyResult,
      );
    }
    this.#handlesByRunningCallId.set(id, handle);
    if (state.ask.gateKind === "plan_review") {
      this.setPlanApproval(true);
      await this.describeSession();
    }
    // Uses the input that the member approved or edited, even if the agent now sends another.
    const input = result.input as Record<string, unknown>;
    const isQuestion = toolName === QUESTION_TOOL;
    const argsJson = JSON.stringify(isQuestion ? withAnswers(input, result.answer) : input);
    if (isDeepStrictEqual(input, state.ask.input))
      return { id, verdict: "VERDICT_ALLOW", argsJson };
    this.#run.journal.addEntry({ type: "edit", id, argsJson });
    const note = `The user changed this call's input. It ran with: ${argsJson}`;
    return { id, verdict: "VERDICT_ALLOW", argsJson, note };
  }
}
