import type { DeliveryBatch } from "@holdpoint/client/presence/MessageDeliveries";
import { SessionLease } from "@holdpoint/client/presence/SessionLease";
import { ChangeNotifier } from "@holdpoint/client/presence/ChangeNotifier";
import { planTurnAbort, type TurnEndStatus } from "@holdpoint/contract/session/turn/turnState";
import type {
  Adapter,
  AgentToolCall,
  ApprovalParams,
  SessionIdentity,
} from "@holdpoint/harnesses/Adapter";
import { resolveSessionId } from "@holdpoint/harnesses/hand-over/agentSessionRecords";
import type { ApprovalRequestRegistry } from "../approval/ApprovalRequestRegistry.ts";
import { createLiveSession, type LiveSession, type LiveSessionOwner } from "./createLiveSession.ts";
import { derivePresence } from "./derivePresence.ts";
import { ToolCallTracker } from "../approval/ToolCallTracker.ts";
import type { ApprovalRequest } from "../approval/ApprovalRequest.ts";
import { createExcerpt, createOneLineExcerpt } from "./excerpts.ts";
import { SessionDetailsReporter } from "./SessionDetailsReporter.ts";
import { describeCallPaths } from "../policy/pathContext.ts";
import { SubagentTracker } from "./SubagentTracker.ts";
import { refuseTerminal } from "./terminalOwnership.ts";
import { Outbox } from "../http/Outbox.ts";
import type { ToolCallResult } from "../approval/deriveExecutionOutcome.ts";
import { isProcessAlive, readProcessStartTime } from "./processes.ts";
import type { SupervisedSessionState } from "./SupervisedSessionState.ts";
import { createTurnNotification, type TurnNotificationKind } from "./createTurnNotification.ts";

export interface SessionOwner extends LiveSessionOwner {
  readonly approvalRequests: Pick<ApprovalRequestRegistry, "listActive" | "markOrphaned">;
  /** Writes `session.state` to disk. Called only if the state differs from the last saved one. */
  saveSession(session: SupervisedSession): void;
  /** Called after every `session.update`. */
  onSessionChange(session: SupervisedSession): void;
}

const MAX_CONTEXT_LENGTH = 2000;
const MAX_PREVIOUS_TURNS = 8;

/** Tracks one agent session, and reports its details, turns and presence to the server. */
export class SupervisedSession {
  /** Its id on the server. The agent's own id is `state.identity.sessionId`. */
  readonly id: string;
  readonly state: SupervisedSessionState;
  readonly adapter: Adapter;
  readonly lease: SessionLease;
  readonly outbox: Outbox;
  readonly live: LiveSession;
  readonly changes = new ChangeNotifier();
  readonly details: SessionDetailsReporter = new SessionDetailsReporter(this);
  readonly subagents = new SubagentTracker();
  toolCalls = new ToolCallTracker();
  /** The id of the hook that waits for session messages. A newer hook replaces it. */
  messageWaiterId: string | undefined;
  /** The reason that an approval request failed. Cleared when it is shown at the terminal. */
  pendingWarning: string | undefined;
  hasWarnedOfOutdatedServer = false;
  /** The decisions on retry offers that the model has yet to receive. */
  retryDecisions: { readonly text: string; readonly isApproved: boolean }[] = [];
  /** The status lines of the waiting hooks, keyed by hook id. */
  readonly statusLines = new Map<string, string>();
  readonly #owner: SessionOwner;
  #savedJson = "";

  constructor(owner: SessionOwner, adapter: Adapter, state: SupervisedSessionState) {
    this.id = resolveSessionId(state.identity.sessionId);
    this.state = state;
    this.adapter = adapter;
    this.#owner = owner;
    this.outbox = new Outbox(owner.connection.call, state.queuedRequests, () => this.update());
    this.lease = new SessionLease({
      sessionId: this.id,
      holder: state.holder,
      getPresence: () => (this.details.isRegistered ? derivePresence(state) : undefined),
      onChange: () => this.update(),
      onEnded: () => this.update({ isLeaseReleased: true }),
      onOwnedByHost: () => {
        refuseTerminal(state.identity);
        this.end("stopped");
      },
      onUnknownSession: () => this.live.removeAttachments(),
    });
    this.live = createLiveSession(owner, this);
  }

  get activeTurn() {
    return this.state.turn?.hasEnded ? undefined : this.state.turn;
  }

  get isAlive() {
    return !this.state.endReason && isProcessAlive(this.state.identity.pid);
  }

  get unreportedOutage() {
    const { outage } = this.#owner.connection;
    return outage?.startedAt === this.state.reportedOutageStartedAt ? undefined : outage;
  }

  /**
   * True during a turn that has no stop request, no pending output and no open approval request.
   */
  get canSpoolHooks() {
    const { approvalRequests } = this.#owner;
    const pendingOutput =
      this.pendingWarning ??
      this.state.undeliveredText ??
      this.unreportedOutage ??
      this.live.messages.listNotes()[0];
    const turn = this.activeTurn;
    return (
      turn !== undefined &&
      !turn.isStopped &&
      !pendingOutput &&
      this.retryDecisions.length === 0 &&
      approvalRequests
        .listActive(this.id)
        .every(({ state }) => state.isRetryOffer && !state.deliveredDecision)
    );
  }

  listCapabilities() {
    return this.live.capabilities.list(this.live.transcript);
  }

  update(changes?: Partial<SupervisedSessionState>) {
    const json = JSON.stringify(Object.assign(this.state, changes));
    if (json !== this.#savedJson) this.#owner.saveSession(this);
    this.#savedJson = json;
    this.changes.notifyChange();
    this.#owner.onSessionChange(this);
  }

  /** Resolves when the session's details and turn have been sent to the server. */
  async waitUntilSynced() {
    await this.details.queued;
    await this.outbox.drained;
  }

  /** Binds the session to the process in `identity`, when the session starts or resumes. */
  attachProcess(identity: SessionIdentity) {
    this.toolCalls = new ToolCallTracker();
    this.lease.messages = [];
    this.live.instructions.abandonDelivery();
    const turn = this.state.turn && { ...this.state.turn, isStopped: undefined };
    const clearedFields = {
      endReason: undefined,
      successorId: undefined,
      processStartTime: undefined,
      // Another process may have loaded other hooks.
      enforcement: undefined,
      capabilities: undefined,
    };
    this.update({ identity, turn, ...clearedFields, isLeaseReleased: undefined });
    void readProcessStartTime(identity.pid).then((processStartTime) =>
      this.update({ processStartTime }),
    );
    this.details.refreshDetails({ force: true });
  }

  startTurn(agentTurnId: string, prompt?: string) {
    const { turn, firstPrompt, endReason } = this.state;
    // A hook can arrive after its agent has exited, and nothing would end that turn.
    if (endReason) return;
    if (!prompt && this.#isPreviousTurn(agentTurnId)) return;
    const isSameTurn = turn?.agentTurnId === agentTurnId;
    // In-flight calls of a stopped turn do not restart the turn; only a prompt does.
    if (!isSameTurn || (turn.hasEnded && (!turn.isStopped || prompt))) {
      // The status `aborted` would expire the requests of the subagents that still run.
      if (this.activeTurn?.isPaused && !turn?.isStopped)
        this.#reportTurn(this.activeTurn.id, "complete");
      else this.endTurn("aborted");
      const id = isSameTurn ? `${agentTurnId}.${Date.now()}` : agentTurnId;
      if (turn && !isSameTurn) this.#recordPreviousTurn(turn.agentTurnId);
      this.state.turn = { id, agentTurnId };
      this.#reportTurn(id, "running");
      if (!prompt) this.details.refreshDetails();
    }
    if (!prompt) return;
    // A new prompt supersedes the refused calls of earlier turns.
    this.retryDecisions = this.retryDecisions.filter(({ isApproved }) => !isApproved);
    for (const request of this.#owner.approvalRequests.listActive(this.id))
      if (request.state.isRetryOffer) request.close("not_run");
    this.update({
      firstPrompt: firstPrompt ?? createOneLineExcerpt(prompt, 60),
      lastPrompt: createExcerpt(prompt, MAX_CONTEXT_LENGTH),
      lastMessage: undefined,
    });
    this.details.refreshDetails();
  }

  startToolCall(call: AgentToolCall) {
    if (call.subagentId) this.subagents.recordRunning(call.subagentId);
    this.toolCalls.recordStart(call);
  }

  pauseTurn(subagentIds: readonly string[], lastMessage?: string) {
    this.subagents.replaceRunning(subagentIds);
    if (!this.activeTurn) return;
    this.activeTurn.isPaused = true;
    this.#finishMainAgentCalls();
    this.#recordAgentMessage(lastMessage);
  }

  continueTurn(agentTurnId: string) {
    const turn = this.activeTurn;
    if (!turn || turn.isStopped) return this.startTurn(agentTurnId);
    if (turn.agentTurnId !== agentTurnId) this.#recordPreviousTurn(turn.agentTurnId);
    this.update({ turn: { id: turn.id, agentTurnId } });
  }

  #recordPreviousTurn(agentTurnId: string) {
    const { previousTurnIds = [] } = this.state;
    this.state.previousTurnIds = [...previousTurnIds, agentTurnId].slice(-MAX_PREVIOUS_TURNS);
  }

  #isPreviousTurn(agentTurnId: string) {
    return (
      agentTurnId !== this.state.turn?.agentTurnId &&
      this.state.previousTurnIds?.includes(agentTurnId)
    );
  }

  endTurn(turnEnding: TurnEndStatus, lastMessage?: string, agentTurnId?: string) {
    const turn = this.activeTurn;
    if (!turn || (agentTurnId && this.#isPreviousTurn(agentTurnId))) return;
    turn.hasEnded = true;
    this.#finishMainAgentCalls();
    if (turnEnding === "complete") this.subagents.replaceRunning([]);
    if (turnEnding === "complete") this.#recordAgentMessage(lastMessage);
    this.#reportTurn(turn.id, turnEnding);
    this.details.refreshDetails();
    if (turnEnding !== "aborted")
      this.sendNotification(turnEnding === "error" ? "failed" : "done", lastMessage);
  }

  /** Keeps retry offers open, and the requests of subagents, which may run in the background. */
  #finishMainAgentCalls() {
    this.toolCalls.recordTurnEnd();
    const approvalRequests = this.#owner.approvalRequests
      .listActive(this.id)
      .filter(({ state }) => !state.subagentId && !state.isRetryOffer);
    this.#closeApprovalRequests(approvalRequests, "not_run");
  }

  /** Stores `message`, and sends it as the acknowledgement of every delivered session message. */
  #recordAgentMessage(message: string | undefined) {
    const text = createOneLineExcerpt(message, 100);
    const { undeliveredText, unacknowledgedMessageIds = [] } = this.state;
    // A message that was delivered only in part is acknowledged by a later turn.
    for (const message_id of undeliveredText ? [] : unacknowledgedMessageIds) {
      this.outbox.enqueue(
        message_id,
        "PUT /api/v1/session-messages/:message_id/agent-acknowledgement",
        {
          params: { message_id },
          body: { text },
        },
      );
    }
    this.update({
      unacknowledgedMessageIds: undeliveredText ? unacknowledgedMessageIds : undefined,
      lastMessage: createExcerpt(message, MAX_CONTEXT_LENGTH),
    });
  }

  createApprovalContext(call: ApprovalParams) {
    return {
      ...describeCallPaths(this.state, call),
      isRetryOffer: call.isRetryOffer,
      lastPrompt: this.state.lastPrompt,
      lastMessage: createExcerpt(call.lastMessage, MAX_CONTEXT_LENGTH) ?? this.state.lastMessage,
    };
  }

  requestStop(turnId: string | undefined) {
    const turn = this.activeTurn;
    const turnIds = { interruptedTurnId: turnId, activeTurnId: turn?.id };
    if (turn && planTurnAbort({ ...turnIds, alreadyRequested: turn.isStopped }).send) {
      this.subagents.stopAll();
      this.update({ turn: { ...turn, isStopped: true } });
    }
  }

  finishDelivery(
    { messages, finish }: DeliveryBatch,
    outcome: Parameters<DeliveryBatch["finish"]>[0],
  ) {
    void finish(outcome);
    if (outcome !== "handed_off") return;
    const deliveredIds = messages
      .filter((message) => !("command" in message))
      .map(({ message_id }) => message_id);
    this.update({
      unacknowledgedMessageIds: [...(this.state.unacknowledgedMessageIds ?? []), ...deliveredIds],
    });
  }

  end(endReason: NonNullable<SupervisedSessionState["endReason"]>) {
    const { approvalRequests } = this.#owner;
    if (endReason === "stopped") approvalRequests.markOrphaned(this.id);
    this.#closeApprovalRequests(approvalRequests.listActive(this.id), "agent_gone");
    // The status `aborted` would also expire the orphaned requests that wait for a resume.
    const turn = this.activeTurn;
    if (turn) this.#reportTurn(turn.id, endReason === "stopped" ? "error" : "aborted");
    if (turn && endReason === "stopped")
      this.sendNotification("failed", "The agent exited in mid-turn.");
    this.update({ endReason, turn: undefined });
  }

  /**
   * Pauses the outbox until each request has reported its own reason. If the end of the turn
   * reached the server first, the requests would expire as stopped.
   */
  #closeApprovalRequests(approvalRequests: readonly ApprovalRequest[], callResult: ToolCallResult) {
    for (const approvalRequest of approvalRequests) {
      approvalRequest.close(callResult);
      this.outbox.pauseUntil(approvalRequest.reportCompletion);
    }
  }

  sendNotification(kind: TurnNotificationKind, message: string | undefined) {
    this.outbox.enqueue("notice", "POST /api/v1/notifications", {
      query: { wait_seconds: 0 },
      body: createTurnNotification(this.id, this.state, kind, message),
    });
  }

  #reportTurn(turnId: string, status: "running" | TurnEndStatus) {
    this.outbox.enqueue(`turn ${turnId}`, "PUT /v1/sessions/:sessionId/turns/:turnId", {
      params: { sessionId: this.id, turnId },
      body: { status },
    });
  }
}
