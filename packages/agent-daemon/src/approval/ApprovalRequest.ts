import type { ApprovalResult } from "@holdpoint/client/approval/ApprovalResult";
import {
  type ResumableCheckpointRequest,
  createCheckpointHandle,
} from "@holdpoint/client/approval/createCheckpointHandle";
import type { Checkpoint } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { ApprovalAnswer } from "@holdpoint/harnesses/Adapter";
import { hashToolCall } from "./ToolCallTracker.ts";
import type { ServerConnection } from "../http/ServerConnection.ts";
import { logError } from "@holdpoint/harnesses/hook/logError";
import {
  type ToolCallResult,
  deriveExecutionOutcome,
  type DeliveredDecision,
} from "./deriveExecutionOutcome.ts";
import type { FileStore } from "../state/FileStore.ts";
import { joinParagraphs } from "@holdpoint/harnesses/hook/modelMessages";
import {
  formatDenialMessage,
  formatEditNotice,
  TURN_STOPPED_MESSAGE,
  formatSteerMessages,
} from "../modelMessages.ts";

/**
 * The in-memory state of a request. `approvalRequestCodec` converts it to and from the stored
 * format.
 */
export interface ApprovalRequestState {
  readonly call: ResumableCheckpointRequest & { readonly token: string };
  /** Hash of the tool name and input, from `hashToolCall`. */
  readonly callHash: string;
  /**
   * `hookId`, `callId` and `subagentId` identify the current waiter. They change when the session
   * resumes.
   */
  hookId: string;
  callId?: string;
  subagentId?: string;
  /** Set if the pre-tool hook waits, so a permission hook for the same call may follow. */
  isPreToolApproval?: true;
  /** Set while the request is for a refused call that the agent has not retried. */
  isRetryOffer?: true;
  /** Set before the first HTTP request, so the server may have a checkpoint for `call`. */
  isSent?: true;
  isClaimed?: true;
  deliveredDecision?: DeliveredDecision;
  editedCallHash?: string;
  /** Text for the model, appended to the result of the tool call. */
  postToolMessage?: string;
  orphanedAt?: number;
  callResult?: ToolCallResult;
}

type ApprovalRequestStore = Pick<FileStore<ApprovalRequestState>, "set" | "delete">;

const EXPIRY_REASONS = {
  executed: "answered_locally",
  failed: "answered_locally",
  not_run: "answered_locally",
  unanswered: "withdrawn",
  agent_gone: "agent_gone",
} as const;

/** Converts `result` to the shape that adapters and installed plugins read. */
function toApprovalAnswer(result: ApprovalResult): ApprovalAnswer {
  switch (result.type) {
    case "approved":
      return { type: "allow", input: result.input, edited: result.isEdited, answer: result.answer };
    case "denied":
      return {
        type: "deny",
        reason:
          joinParagraphs(formatDenialMessage(result.reason), formatSteerMessages(result.steers)) ??
          "",
      };
    case "stopped":
      return { type: "stop", reason: TURN_STOPPED_MESSAGE };
    case "expired":
      return { type: "local" };
  }
}

/** One approval request, from its creation until its outcome is reported to the server. */
export class ApprovalRequest {
  readonly state: ApprovalRequestState;
  /** After `close`, resolves when the report to the server has finished. */
  reportCompletion = Promise.resolve();
  closedAt: number | undefined;
  readonly #connection: ServerConnection;
  readonly #store: ApprovalRequestStore;
  readonly #closeController = new AbortController();

  constructor(
    state: ApprovalRequestState,
    connection: ServerConnection,
    store: ApprovalRequestStore,
  ) {
    this.state = state;
    this.#connection = connection;
    this.#store = store;
    if (state.callResult) this.reportCompletion = this.#reportResult(state.callResult);
  }

  /** Aborts when the request closes and no longer needs a decision. */
  get closeSignal() {
    return this.#closeController.signal;
  }

  update(changes: Partial<ApprovalRequestState>) {
    this.#store.set(this.state.call.token, Object.assign(this.state, changes));
  }

  /**
   * Waits for the decision, and claims it if `canDeliver` returns true. Rejects if `signal` aborts.
   */
  async answer(
    signal: AbortSignal,
    canDeliver: () => boolean,
    onPending?: (checkpoint: Checkpoint) => void,
  ): Promise<ApprovalAnswer> {
    const { call, hookId } = this.state;
    // Wait out an outage first, so that a call answered at the terminal meanwhile is never sent.
    await this.#connection.waitUntilReachable(signal);
    signal.throwIfAborted();
    this.update({ isSent: true });
    const checkpointHandle = createCheckpointHandle({ call: this.#connection.callOnce }, call, {
      signal,
      onPending,
    });
    const result = await checkpointHandle.wait();
    const answer = toApprovalAnswer(result);
    if (answer.type === "stop" || answer.type === "local") return answer;
    if (!canDeliver()) return { type: "local" };
    this.update({ isClaimed: true });
    if (!(await checkpointHandle.claim(hookId))) {
      if (!(await checkpointHandle.isDecisionInvalidated())) return { type: "local" };
      this.update({ isClaimed: undefined });
      return this.answer(signal, canDeliver, onPending);
    }
    signal.throwIfAborted();
    const editedAnswer = answer.type === "allow" && answer.edited ? answer : undefined;
    this.update({
      deliveredDecision: answer.type,
      editedCallHash:
        editedAnswer && hashToolCall({ toolName: call.toolName ?? "", input: editedAnswer.input }),
      postToolMessage: joinParagraphs(
        editedAnswer && formatEditNotice(editedAnswer.input),
        formatSteerMessages(result.steers),
      ),
    });
    return answer;
  }

  /**
   * Closes the request with `callResult`, and returns the post-tool message for the model, if any.
   * `executedCallHash` is the hash of the call that the agent actually ran.
   */
  close(callResult: ToolCallResult, executedCallHash?: string) {
    const { callHash, editedCallHash = callHash, deliveredDecision, postToolMessage } = this.state;
    if (this.state.callResult) return undefined;
    const isEditSuperseded = editedCallHash !== callHash && executedCallHash === callHash;
    this.update({
      callResult,
      deliveredDecision: isEditSuperseded ? "overtaken" : deliveredDecision,
    });
    this.reportCompletion = this.#reportResult(callResult);
    return this.state.deliveredDecision === "allow" ? postToolMessage : undefined;
  }

  async #reportResult(callResult: ToolCallResult) {
    this.closedAt = performance.now();
    this.#closeController.abort();
    const { call, isSent, deliveredDecision } = this.state;
    const checkpointHandle = createCheckpointHandle({ call: this.#connection.callOnce }, call);
    const outcome = deriveExecutionOutcome(deliveredDecision, callResult);
    try {
      const isWithdrawn =
        !isSent ||
        (!deliveredDecision &&
          (await checkpointHandle.withdraw(EXPIRY_REASONS[callResult], Infinity)));
      if (!isWithdrawn && outcome) await checkpointHandle.report(outcome, Infinity);
    } catch (error) {
      logError(error);
    }
    this.#store.delete(call.token);
  }
}
