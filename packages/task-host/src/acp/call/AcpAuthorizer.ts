import { listRequirementRuleIds } from "@holdpoint/call-analysis/policy/createSessionEvaluator";
import type { ApprovalResult } from "@holdpoint/client/approval/ApprovalResult";
import type { ExecutionOutcome } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import { formatRetryWithEditMessage } from "@holdpoint/harnesses/hook/modelMessages";
import { addAbortListener } from "node:events";
import type { DecidedGate, GateManager, RunGate } from "../../gate/GateManager.ts";
import type { RunPolicy } from "../../gate/RunPolicy.ts";
import type { RunContext } from "../../RunContext.ts";
import { isRepeatOfCall, isSameCall, isViewOfHookCall } from "./compareCalls.ts";
import { listNextModes } from "./planModes.ts";
import { type AgentCall, PLAN_TOOL } from "./toAgentCall.ts";

export type Verdict =
  | { readonly type: "allow"; readonly input: unknown; readonly answer?: unknown }
  /** `reason` is for the model. */
  | { readonly type: "deny"; readonly reason: string }
  /** The prompt is ending, so the model needs no reason. */
  | { readonly type: "cancel" };

interface ApprovedCall {
  call: AgentCall;
  readonly gate: DecidedGate;
}

const CANCEL_VERDICT = { type: "cancel" } as const;
const ALREADY_CLAIMED_REASON =
  "Another process took this call, and may have run it. It is not run again.";
const SERVER_DATA_REASON = "The task's directory contains the Holdpoint server's data.";

/** Decides the calls of one ACP run, whether the agent or its pre-tool hook asks. */
export class AcpAuthorizer {
  /** Members' steers that have not been delivered to the agent. */
  readonly steers: string[] = [];
  readonly #run: RunContext;
  readonly #gateManager: GateManager;
  readonly #policy: RunPolicy;
  readonly #pendingGates = new Set<RunGate>();
  /** Approvals that the agent has to repeat its call for: after an edit, or from an earlier run. */
  readonly #grants = new Set<ApprovedCall>();
  readonly #runningCalls = new Set<ApprovedCall>();
  readonly #outcomeReports: Promise<unknown>[] = [];
  #gateCount = 0;

  constructor(run: RunContext, gateManager: GateManager, policy: RunPolicy) {
    this.#run = run;
    this.#gateManager = gateManager;
    this.#policy = policy;
  }

  get hasPendingGate() {
    return this.#pendingGates.size > 0;
  }

  /** Lets the call that `gate` approves run once, when the agent makes it again. */
  addGrant(gate: DecidedGate, input: unknown) {
    const { toolName = "", toolCallId: callId = "", isInputInexact } = gate.state.ask;
    this.#grants.add({ call: { callId, toolName, input, isInputInexact }, gate });
  }

  /** Applies the deny and ask rules to `call`, and records a denial in History. */
  async checkCall(call: AgentCall) {
    const { toolName, callId: toolCallId, input, isInputInexact } = call;
    const { result, pathContext } = await this.#policy.evaluateCall(toolName, input);
    const fields = { toolName, toolCallId, input, isInputInexact, context: pathContext };
    if (result.type === "deny")
      await this.#gateManager.recordDenial(this.#createGateName(), fields, result);
    const verdict =
      result.type === "none" && this.#run.assignment.askBeforeReading
        ? ({ type: "ask", reason: SERVER_DATA_REASON } as const)
        : result;
    return { verdict, fields };
  }

  /** Resolves with the decision on `call`. An abort of `signal` withdraws the request. */
  async authorizeCall(call: AgentCall, signal: AbortSignal): Promise<Verdict> {
    const { journal, assignment } = this.#run;
    // A successful flush confirms that this run still holds the task's lease.
    if ((await journal.flush()).stop || signal.aborted) return CANCEL_VERDICT;
    const { verdict, fields } = await this.checkCall(call);
    if (verdict.type === "deny") return { type: "deny", reason: verdict.reason };
    const grant = this.#takeGrant(call);
    if (grant) return this.#claimApproval({ call, gate: grant.gate }, signal);

    const isPlan = call.toolName === PLAN_TOOL;
    const { approvalSeconds } = assignment.settings;
    const gate = this.#gateManager.createGate(this.#createGateName(), {
      gateKind: isPlan ? "plan_review" : "human",
      ...fields,
      context: { ...fields.context, nextModes: isPlan ? listNextModes(this.#run) : undefined },
      askReason: verdict.type === "ask" ? verdict.reason : undefined,
      requirementRuleIds: listRequirementRuleIds(verdict),
      deadline: approvalSeconds && Date.now() + approvalSeconds * 1000,
    });
    return this.#waitAndApplyDecision(call, gate, signal);
  }

  async #waitAndApplyDecision(
    call: AgentCall,
    gate: RunGate,
    signal: AbortSignal,
  ): Promise<Verdict> {
    const result = await this.#waitForDecision(gate, signal);
    return result ? this.#applyDecision(call, { ...gate, result }, signal) : CANCEL_VERDICT;
  }

  /**
   * Whether the agent's request for `call` repeats one that is approved and unfinished. A hook's
   * approval may have another id, and then covers only the first call that matches it.
   */
  isAlreadyApproved(call: AgentCall) {
    const runningCall = this.#findRunningCall(call);
    if (!runningCall?.call.isFromHook) return runningCall !== undefined && !call.hasSharedId;
    runningCall.call = call;
    return true;
  }

  /** Leaves the calls without a result unconfirmed. Their approvals cover no call of a later prompt. */
  finishPrompt() {
    this.#runningCalls.clear();
  }

  /** Reports the outcome of `call`, if it was approved. */
  finishCall(call: AgentCall, disposition: ExecutionOutcome["disposition"]) {
    const approvedCall =
      this.#runningCalls.values().find((running) => running.call.callId === call.callId) ??
      this.#findRunningCall(call) ??
      // An edited input may be one that the agent runs without asking.
      (disposition === "executed" ? this.#takeGrant(call) : undefined);
    if (!approvedCall) return;
    this.#runningCalls.delete(approvedCall);
    this.reportOutcome(approvedCall.gate, disposition);
  }

  /** Claims the decision of `gate`, and queues its steers. Returns false if another run has claimed it. */
  async claimDecision({ handle, result }: DecidedGate) {
    if (!(await handle.claim(this.#run.runId))) return false;
    for (const text of result.steers) this.#run.journal.addEntry({ type: "steer", text });
    this.steers.push(...result.steers);
    return true;
  }

  reportOutcome(
    { handle }: RunGate,
    disposition: ExecutionOutcome["disposition"],
    detail?: string,
  ) {
    const report = handle.report({ disposition, detail }, this.#run.assignment.leaseMs);
    this.#outcomeReports.push(report.catch(() => undefined));
  }

  /**
   * Closes the run's checkpoints. A call without a result remains unconfirmed. If `keepsOneGate` is
   * true, one gate whose decision is unclaimed stays open for the next run, and is returned.
   */
  async finalize(keepsOneGate: boolean) {
    const grantedGates = Array.from(this.#grants, ({ gate }) => gate);
    const keptGate = keepsOneGate ? [...grantedGates, ...this.#pendingGates].at(-1) : undefined;
    for (const gate of grantedGates.filter((granted) => granted !== keptGate))
      this.reportOutcome(gate, "failed", "The agent did not make the approved call again.");
    const withdrawals = [...this.#pendingGates]
      .filter((gate) => gate !== keptGate)
      .map(({ handle }) => handle.withdraw("agent_gone"));
    await Promise.allSettled([...this.#outcomeReports, ...withdrawals]);
    return keptGate;
  }

  #createGateName = () => `call ${this.#run.runId} ${++this.#gateCount}`;

  #findRunningCall = (call: AgentCall) =>
    this.#runningCalls
      .values()
      .find(({ call: approved }) =>
        approved.isFromHook
          ? isViewOfHookCall(call, approved, this.#run.workingDirectory)
          : approved.callId === call.callId &&
            isSameCall(call, approved, this.#run.workingDirectory),
      );

  #takeGrant(call: AgentCall) {
    const grant = this.#grants
      .values()
      .find((candidate) => isRepeatOfCall(call, candidate.call, this.#run.workingDirectory));
    if (grant) this.#grants.delete(grant);
    return grant;
  }

  /** Resolves with undefined if the run is interrupted, and leaves `gate` to `finalize`. */
  async #waitForDecision(gate: RunGate, signal: AbortSignal): Promise<ApprovalResult | undefined> {
    const { journal, interruptSignal, releaseSlot } = this.#run;
    this.#pendingGates.add(gate);
    const { status, checkpointId } = await gate.handle.open().catch((error: unknown) => {
      this.#pendingGates.delete(gate);
      throw error;
    });
    if (status === "pending") {
      journal.pendingFields.awaitedGate = { checkpointId, state: gate.state };
      journal.flushInBackground();
      releaseSlot();
    }
    const aborted = Promise.withResolvers<undefined>();
    using _abortListener = addAbortListener(signal, () => aborted.resolve(undefined));
    const result = await Promise.race([gate.handle.wait(), aborted.promise]);
    if (interruptSignal.aborted) return undefined;
    // If the withdrawal loses a race with a decision, the decision is applied to the ending prompt.
    const finalResult = result ?? (await gate.handle.withdraw().then(gate.handle.wait));
    this.#pendingGates.delete(gate);
    return finalResult;
  }

  async #applyDecision(call: AgentCall, gate: DecidedGate, signal: AbortSignal): Promise<Verdict> {
    const { result } = gate;
    if (result.type === "stopped" || result.type === "expired")
      return result.type === "stopped" || signal.aborted
        ? CANCEL_VERDICT
        : { type: "deny", reason: result.reason };
    if (result.type !== "approved") {
      if (await this.claimDecision(gate)) this.reportOutcome(gate, "denied");
      return { type: "deny", reason: result.reason };
    }
    // ACP cannot replace a call's input. A plan is not executed as it is, so its edit is a steer.
    const needsRepeat = result.isEdited && call.toolName !== PLAN_TOOL;
    if (needsRepeat || signal.aborted) {
      this.addGrant(gate, result.input);
      if (!needsRepeat) return CANCEL_VERDICT;
      return { type: "deny", reason: formatRetryWithEditMessage(result.input) };
    }
    // A rule or a symbolic link may have changed while the call was pending.
    const { verdict } = await this.checkCall(call);
    if (verdict.type !== "deny") return this.#claimApproval({ call, gate }, signal);
    this.reportOutcome(gate, "denied");
    return { type: "deny", reason: verdict.reason };
  }

  async #claimApproval(approvedCall: ApprovedCall, signal: AbortSignal): Promise<Verdict> {
    const { call, gate } = approvedCall;
    const { handle, result } = gate;
    if (result.type === "approved" && (await this.claimDecision(gate))) {
      this.#runningCalls.add(approvedCall);
      return { type: "allow", input: result.input, answer: result.answer };
    }
    if (!(await handle.isDecisionInvalidated()))
      return { type: "deny", reason: ALREADY_CLAIMED_REASON };
    if (result.type !== "approved" || !result.isEdited)
      return this.#waitAndApplyDecision(call, gate, signal);
    // The checkpoint shows its original input again, so its next approval does not cover `call`.
    await handle.withdraw();
    return this.authorizeCall(call, signal);
  }
}
