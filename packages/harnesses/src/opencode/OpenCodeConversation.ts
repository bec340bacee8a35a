import { randomUUID } from "node:crypto";
import type { ApprovalAnswer, ApprovalParams, HookContext } from "../Adapter.ts";
import { joinParagraphs, formatRetryWithEditMessage } from "../hook/modelMessages.ts";
import type { AgentCommand, AgentPrompt } from "../LiveSession.ts";
import { RemoteSession } from "../plugin/RemoteSession.ts";
import { splitImages } from "../plugin/splitImages.ts";
import { toAnswerLists } from "../plugin/toAnswerLists.ts";
import { listCapabilities } from "./capabilities.ts";
import type {
  OpenCodeHost,
  OpenCodePermissionRequest,
  OpenCodeQuestion,
  OpenCodeRequest,
  OpenCodeToolCall,
} from "./OpenCodeHost.ts";
import { OpenCodeTranscript } from "./OpenCodeTranscript.ts";
import { RunningToolCalls } from "./RunningToolCalls.ts";

interface PendingRequest extends OpenCodeRequest {
  readonly params: ApprovalParams;
  readonly abortController: AbortController;
}

type TurnEnding = Parameters<HookContext["endTurn"]>[0];
type CallResult = Parameters<HookContext["finishToolCall"]>[1];

const PLAN_AGENT_NAME = "plan";

const NO_DECISION_MESSAGE =
  "This call requires approval in Holdpoint and received no decision, so it did not run.";

/** Returns the message for the model if `answer` does not permit the call to run unchanged. */
function findRefusalMessage(answer: ApprovalAnswer) {
  if (answer.type === "local") return NO_DECISION_MESSAGE;
  if (answer.type !== "allow") return answer.reason;
  return answer.edited ? formatRetryWithEditMessage(answer.input) : undefined;
}

/**
 * One OpenCode session and its subagents. OpenCode's local prompts stay visible, and the first
 * answer wins. The turn lasts until the root session and all its subagents are idle.
 */
export class OpenCodeConversation {
  readonly session: RemoteSession;
  readonly transcript: OpenCodeTranscript;
  readonly toolCalls = new RunningToolCalls();
  /** True from a stop that interrupted a subagent until the next prompt of the root session. */
  hasStoppedSubagents = false;
  readonly #rootId: string;
  readonly #host: OpenCodeHost;
  readonly #pendingRequests = new Map<string, PendingRequest>();
  readonly #busySessionIds = new Set<string>();
  #rootEnding: [TurnEnding, lastMessage?: string] = ["complete"];
  #lastAssistantMessage: string | undefined;
  #lastDeliveredText: string | undefined;
  #nextPrompt: string | undefined;
  #agentName: string | undefined;
  /** The agent to which the command `plan` returns from plan mode. */
  #nonPlanAgentName = "build";

  constructor(rootId: string, host: OpenCodeHost) {
    this.#rootId = rootId;
    this.#host = host;
    this.session = new RemoteSession({
      harness: "opencode",
      sessionId: rootId,
      cwd: host.directory,
      capabilities: listCapabilities(host),
      showWarning: (line) => host.showWarning(line),
      sendPrompt: (prompt) => this.#sendPrompt(prompt),
      runCommand: (command) => this.#runCommand(command),
      stopTurn: () => this.#stopTurn(),
    });
    this.transcript = new OpenCodeTranscript(rootId, this.session.transcript, (transcript) =>
      host
        .recordHistory(rootId, transcript)
        .catch(() => host.showWarning("Holdpoint could not read this session's earlier messages.")),
    );
    this.#reportEnforcement();
  }

  /** Stores the user's `text` as the prompt of the turn that `markBusy` starts next. */
  recordPrompt(sessionId: string, text: string) {
    if (sessionId !== this.#rootId) return;
    this.hasStoppedSubagents = false;
    if (text !== this.#lastDeliveredText) this.#nextPrompt = text;
  }

  recordAssistantMessage(sessionId: string, text: string) {
    if (sessionId === this.#rootId) this.#lastAssistantMessage = text;
  }

  /** Reports the root session's agent, such as `build` or `plan`, as the permission mode. */
  recordAgent(sessionId: string, agentName: string) {
    if (sessionId !== this.#rootId || agentName === this.#agentName) return;
    this.#agentName = agentName;
    if (agentName !== PLAN_AGENT_NAME) this.#nonPlanAgentName = agentName;
    this.#reportEnforcement();
  }

  markBusy(sessionId: string) {
    const isRoot = sessionId === this.#rootId;
    const prompt = isRoot ? this.#nextPrompt : undefined;
    if (isRoot) this.#nextPrompt = undefined;
    if (this.#busySessionIds.has(sessionId)) return;
    this.#busySessionIds.add(sessionId);
    if (this.session.isInTurn && prompt === undefined) return;
    this.#lastAssistantMessage = undefined;
    this.#rootEnding = ["complete"];
    this.session.startTurn(randomUUID(), prompt);
  }

  async markIdle(sessionId: string, ending: TurnEnding, errorMessage?: string) {
    this.toolCalls.remove({ sessionId });
    this.transcript.enqueueUpdate(() => this.transcript.markIdle(sessionId, ending));
    void this.#closeRequests((request) => request.sessionId === sessionId, "not_run");
    if (!this.#busySessionIds.delete(sessionId)) return;
    if (sessionId === this.#rootId)
      this.#rootEnding = [
        ending,
        ending === "complete" ? this.#lastAssistantMessage : errorMessage,
      ];
    if (this.#busySessionIds.size === 0) await this.session.endTurn(...this.#rootEnding);
  }

  /**
   * Enforces the policy before `call` runs, and rejects with the message for the model if it must
   * not run. An ask is not delegated to OpenCode's prompt, which `--auto` would approve.
   */
  async authorizeToolCall(call: OpenCodeToolCall) {
    const { sessionId, toolCallId, toolName, input } = call;
    const request = { id: randomUUID(), sessionId, toolCallId };
    const verdict = await this.session.checkToolCall(this.#toParams(request, { toolName, input }));
    if (verdict.type === "deny") throw new Error(verdict.reason);
    this.toolCalls.add(call);
    if (verdict.type === "none") return;
    this.#host.showWarning(
      `${verdict.waitNotice ?? "Waiting for approval in Holdpoint."} ${verdict.reason}`,
    );
    const refusalMessage = findRefusalMessage(
      await this.#waitForAnswer(request, { toolName, input, askReason: verdict.reason }),
    );
    if (refusalMessage === undefined) return this.toolCalls.markApproved(call);
    this.toolCalls.remove(call);
    throw new Error(joinParagraphs(refusalMessage, await this.closeRequest(request.id)));
  }

  /**
   * Closes the requests of `toolCallId` once its last call has finished, and returns the post-tool
   * message for the model, if any. `input` selects one of several calls that share the id.
   */
  async finishToolCall(toolCallId: string, input?: unknown) {
    const [call] = this.toolCalls.list({ toolCallId, input });
    this.toolCalls.remove(call ?? { toolCallId });
    if (this.toolCalls.list({ toolCallId }).length > 0) return undefined;
    return this.#closeRequests((request) => request.toolCallId === toolCallId, "executed");
  }

  /** A failed call has no output for the post-tool message, so it is sent as a prompt. */
  async failToolCall(toolCallId: string) {
    this.toolCalls.remove({ toolCallId });
    const text = await this.#closeRequests(
      (request) => request.toolCallId === toolCallId,
      "failed",
    );
    if (!text) return;
    this.#lastDeliveredText = text;
    await this.#host.sendPrompt(this.#rootId, text, []);
  }

  /** Resolves with the reply to `request`, or with undefined if it is left to the terminal. */
  async decidePermission(request: OpenCodePermissionRequest) {
    if (this.toolCalls.isApproved(request)) return { reply: "once" } as const;
    const answer = await this.#waitForAnswer(request, this.toolCalls.toApprovalCall(request));
    if (answer.type === "local" || answer.type === "stop") return undefined;
    const message = findRefusalMessage(answer);
    return { reply: message === undefined ? "once" : "reject", message } as const;
  }

  /** Resolves with the answers or a denial, or with undefined if it is left to the terminal. */
  async answerQuestions(request: OpenCodeRequest, agentQuestions: readonly OpenCodeQuestion[]) {
    const questions = agentQuestions.map(({ multiple, ...rest }) => ({
      ...rest,
      multiSelect: multiple,
    }));
    const answer = await this.#waitForAnswer(request, {
      toolName: "AskUserQuestion",
      input: { questions },
    });
    if (answer.type === "allow")
      return { type: "answered", answers: toAnswerLists(questions, answer.answer) } as const;
    return answer.type === "deny" ? answer : undefined;
  }

  /** Stops waiting for a decision on `requestId`. Its tool call still runs and closes it. */
  markAccepted(requestId: string) {
    this.#pendingRequests.get(requestId)?.abortController.abort();
  }

  /** Closes `requestId` as not run. Returns the post-tool message for the model, if any. */
  closeRequest(requestId: string) {
    return this.#closeRequests(({ id }) => id === requestId, "not_run");
  }

  end(endReason: Parameters<HookContext["endSession"]>[0]) {
    for (const requestId of this.#pendingRequests.keys()) this.markAccepted(requestId);
    return this.session.end(endReason);
  }

  #sendPrompt(prompt: AgentPrompt) {
    const { text, images } = splitImages(prompt);
    return this.#host.sendPrompt(this.#rootId, text, images);
  }

  async #runCommand({ command, messageId }: AgentCommand) {
    const sessionId = this.#rootId;
    if (command === "compact") return this.#host.compact(sessionId);
    if (command === "clear") return this.#host.clear?.(sessionId);
    // OpenCode has no plan approval that would end plan mode, so the command toggles it.
    const isPlanning = this.#agentName === PLAN_AGENT_NAME;
    const agentName = isPlanning ? this.#nonPlanAgentName : PLAN_AGENT_NAME;
    await this.#host.selectAgent(sessionId, agentName);
    this.recordAgent(sessionId, agentName);
    const source = { id: messageId, sessionId, at: Date.now() };
    return this.transcript.addNotice(source, `Plan mode is ${isPlanning ? "off" : "on"}.`);
  }

  #reportEnforcement() {
    const permissionMode = this.#agentName;
    void this.session.enqueueCall("reportEnforcement", { permissionMode, enforcement: "enforced" });
  }

  async #stopTurn() {
    const requests = [...this.#pendingRequests.values()];
    const sessionIds = [...this.#busySessionIds];
    this.#busySessionIds.clear();
    this.hasStoppedSubagents ||= sessionIds.some((id) => id !== this.#rootId);
    const turnEnded = this.session.endTurn("aborted");
    // An interrupt leaves pending prompts on the screen, where they would block the next prompt.
    await Promise.allSettled(requests.map(async ({ dismiss }) => dismiss?.()));
    await Promise.all([turnEnded, ...sessionIds.map((id) => this.#host.interrupt(id))]);
    // Only after the interrupt: a call that fails earlier would start another model request.
    await this.#closeRequests((request) => requests.includes(request), "not_run");
  }

  async #closeRequests(predicate: (request: PendingRequest) => boolean, result: CallResult) {
    const messages = [...this.#pendingRequests.values()].filter(predicate).map((request) => {
      this.#pendingRequests.delete(request.id);
      request.abortController.abort();
      return this.session.enqueueCall("toolFinished", request.params, result);
    });
    return joinParagraphs(...(await Promise.all(messages)));
  }

  /** `callId` links an approval to its call in the transcript, but is unique among open requests. */
  #toParams({ id, sessionId, toolCallId = id }: OpenCodeRequest, call: ApprovalParams) {
    const isIdInUse = [...this.#pendingRequests.values()].some(
      ({ params }) => params.callId === toolCallId,
    );
    const callId = isIdInUse ? id : toolCallId;
    return { ...call, callId, subagentId: sessionId === this.#rootId ? undefined : sessionId };
  }

  async #waitForAnswer(request: OpenCodeRequest, call: ApprovalParams) {
    const params = this.#toParams(request, { ...call, lastMessage: this.#lastAssistantMessage });
    const abortController = new AbortController();
    this.#pendingRequests.set(request.id, { ...request, params, abortController });
    const answer = await this.session.requestApproval(params, abortController.signal);
    if (answer.type === "stop") await this.session.stopTurn();
    return answer;
  }
}
