import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import type { ApprovalAnswer, ApprovalParams } from "../Adapter.ts";
import type { RemoteSession } from "../plugin/RemoteSession.ts";
import { createPiSession, registerClearCommand } from "./createPiSession.ts";
import type { PiContext, PiMessage, PiExtensionApi, PiToolEvent } from "./piTypes.ts";
import { normalizeInputPath } from "./normalizeInputPath.ts";
import { getMessageText, getReplyEntryId, toMessageEntries } from "./toMessageEntries.ts";

/**
 * pi has no permission prompts, so every tool outside this list requires approval. These tools
 * require it only if the policy asks.
 */
const READ_ONLY_TOOLS = ["read", "grep", "find", "ls", "tool_search"];

/** Delay before the local prompt, so that a call that a rule approves shows no prompt. */
const PROMPT_DELAY_MS = 400;

const SESSION_END_REASONS = {
  quit: "closed",
  new: "continued",
  fork: "continued",
  resume: "stopped",
  reload: undefined,
} as const;

const NO_APPROVER_DENIAL = {
  type: "deny",
  reason: "Nobody could be asked to approve this call.",
} as const;
const LOCAL_DENIAL: ApprovalAnswer = { type: "deny", reason: "The user declined this call." };

const toToolCall = ({ toolName, toolCallId, input }: PiToolEvent) => ({
  toolName,
  input,
  callId: toolCallId,
});

/** Escapes characters that could redraw the terminal, or hide or reorder parts of `input`. */
const formatPromptText = ({ askReason, input }: ApprovalParams) =>
  escapeHiddenCharacters([askReason, JSON.stringify(input, null, 2)].filter(Boolean).join("\n"));

/**
 * Requests approval in Holdpoint and, with `params.hasLocalPrompt`, at the terminal concurrently.
 * Returns the first answer.
 */
async function waitForFirstAnswer(
  session: RemoteSession,
  params: ApprovalParams,
  { ui, signal: turnSignal }: PiContext,
) {
  const raceController = new AbortController();
  const signal = AbortSignal.any([raceController.signal, ...(turnSignal ? [turnSignal] : [])]);
  async function promptLocally(): Promise<ApprovalAnswer> {
    await sleep(PROMPT_DELAY_MS);
    const isConfirmed =
      !signal.aborted &&
      (await ui.confirm(`Allow ${params.toolName}?`, formatPromptText(params), {
        signal,
      }));
    return isConfirmed ? { type: "allow", input: params.input, edited: false } : LOCAL_DENIAL;
  }
  const localAnswer = params.hasLocalPrompt ? promptLocally() : undefined;
  const remoteAnswer = session
    .requestApproval(params, signal)
    .then((answer) => (answer.type === "local" ? (localAnswer ?? NO_APPROVER_DENIAL) : answer));
  const answer = await Promise.race([remoteAnswer, localAnswer ?? remoteAnswer]);
  raceController.abort();
  return answer;
}

const isPlainObject = (value: unknown) => value?.constructor === Object;

/** @public pi calls the default export when it loads the extension. */
export default function holdpoint(pi: PiExtensionApi) {
  let session: RemoteSession | undefined;
  let prompt: string | undefined;
  let lastAssistantMessage: PiMessage | undefined;
  let isStopped = false;
  /** The ids of the running calls that were approved, in Holdpoint or at the terminal. */
  const approvedCallIds = new Set<string>();
  // pi has no version API. 0.80.4 added this method together with `agent_settled`.
  const isLegacyRelease = !("registerEntryRenderer" in pi);

  const canClear = registerClearCommand(pi);

  function endTurn(isAborted = false) {
    const message = lastAssistantMessage;
    if (isStopped || isAborted || message?.stopReason === "aborted")
      void session?.endTurn("aborted");
    else if (message?.stopReason === "error") void session?.endTurn("error", message.errorMessage);
    else void session?.endTurn("complete", message && getMessageText(message));
  }

  pi.on("session_start", (_, context) => {
    void session?.end();
    session = createPiSession(pi, context, {
      canClear,
      onPrompt: (text) => void (prompt = text),
      onStop: () => void (isStopped = true),
    });
  });

  pi.on("session_shutdown", async ({ reason }) => {
    // pi 0.73.1 dispatches the agent's events from a queue, which this event can overtake.
    await setImmediate();
    await session?.end(SESSION_END_REASONS[reason]);
  });

  pi.on("input", ({ text, source }) => void (source === "extension" || (prompt = text)));

  pi.on("agent_start", () => {
    // A model retry or a queued message starts another run within the same turn.
    if (session?.isInTurn) return;
    session?.startTurn(randomUUID(), prompt);
    [prompt, lastAssistantMessage, isStopped] = [undefined, undefined, false];
  });

  pi.on("message_update", ({ message }) => {
    const text = getMessageText(message);
    if (text) session?.transcript.updateDraft({ entryId: getReplyEntryId(message), text });
  });

  pi.on("message_end", ({ message }, { sessionManager }) => {
    if (message.role === "assistant") lastAssistantMessage = message;
    // The daemon follows the session file, which pi 0.73.1 creates only after the first reply.
    if (!existsSync(sessionManager.getSessionFile() ?? ""))
      session?.transcript.appendEntries(toMessageEntries(message) ?? []);
  });

  pi.on(isLegacyRelease ? "agent_end" : "agent_settled", ({ aborted }) => {
    prompt = undefined;
    endTurn(aborted);
  });

  pi.on("tool_call", async (event, context) => {
    // An abort alone would let the tool run.
    if (isStopped) return { block: true, reason: "The turn was stopped." };
    if (!session) return { block: true, reason: NO_APPROVER_DENIAL.reason };
    normalizeInputPath(event, isLegacyRelease);
    const call = toToolCall(event);
    const verdict = await session.checkToolCall(call);
    if (verdict.type === "deny") return { block: true, reason: verdict.reason };
    const { reason: askReason, waitNotice } = verdict.type === "ask" ? verdict : {};
    if (askReason === undefined && READ_ONLY_TOOLS.includes(event.toolName)) return undefined;
    const lastMessage = lastAssistantMessage && getMessageText(lastAssistantMessage);
    if (waitNotice && context.hasUI) context.ui.notify(waitNotice, "warning");
    const params = {
      ...call,
      askReason,
      lastMessage,
      hasLocalPrompt: context.hasUI && !waitNotice,
    };
    const answer = await waitForFirstAnswer(session, params, context);
    if (answer.type === "allow") approvedCallIds.add(event.toolCallId);
    if (answer.type === "allow" && !answer.edited) return undefined;
    if (answer.type === "allow" && isPlainObject(answer.input)) {
      // pi executes the `event.input` object itself, so the edit must mutate it.
      for (const name of Object.keys(event.input)) delete event.input[name];
      return void Object.assign(event.input, answer.input);
    }
    await session?.enqueueCall("toolFinished", call, "not_run");
    if (answer.type === "stop") void session.stopTurn();
    return {
      block: true,
      reason: "reason" in answer ? answer.reason : "The user's edit is not a valid input.",
    };
  });

  pi.on("tool_result", async (event) => {
    if (!approvedCallIds.delete(event.toolCallId)) return undefined;
    const text = await session?.enqueueCall(
      "toolFinished",
      toToolCall(event),
      event.isError ? "failed" : "executed",
    );
    return text ? { content: [...event.content, { type: "text", text }] } : undefined;
  });
}
