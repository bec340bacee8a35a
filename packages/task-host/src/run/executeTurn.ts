import {
  isCredentialCall,
  WITHHELD_TEXT,
} from "@holdpoint/call-analysis/transcript/withholdCredentials";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import type {
  StartTurn,
  TurnDone,
  TurnEvent,
  TurnRequest,
  ModelUsage,
} from "@holdpoint/agent-runner/protocol/messages";
import { randomUUID } from "node:crypto";
import { addAbortListener } from "node:events";
import { createDraftWriter } from "../journal/createDraftWriter.ts";
import { TranscriptUploader } from "../journal/TranscriptUploader.ts";
import type { ToolCallAuthorizer } from "../gate/ToolCallAuthorizer.ts";
import type { GateManager } from "../gate/GateManager.ts";
import type { RunContext } from "../RunContext.ts";
import type { ToolRegistry } from "../runner/toolRegistry.ts";

/**
 * Stored tool results serve only for display and for rebuilding a session from history. The agent's
 * raw transcript keeps them in full.
 */
const MAX_STORED_RESULT_CHARACTERS = 100_000;

const countTokens = (usage: ModelUsage) =>
  usage.inputTokens + usage.cacheCreationInputTokens + usage.outputTokens;

/** The journal has only a total, and the transcript has each kind of token. */
async function appendUsageEntry(run: RunContext, usage: ModelUsage) {
  if (countTokens(usage) === 0) return;
  const uploader = new TranscriptUploader(run);
  uploader.append({
    entryId: `usage-${randomUUID()}`,
    kind: "usage",
    model: usage.model,
    usage: {
      inputTokens: usage.inputTokens,
      outputTokens: usage.outputTokens,
      cacheReadTokens: usage.cacheReadInputTokens,
      cacheWriteTokens: usage.cacheCreationInputTokens,
    },
  });
  await uploader.flush();
}

/** Opens a turn stream to the runner, handles its events, and returns its `done` event. */
export async function executeTurn(
  run: RunContext,
  {
    gateManager,
    authorizer,
    toolRegistry,
  }: { gateManager: GateManager; authorizer: ToolCallAuthorizer; toolRegistry: ToolRegistry },
  startRequest: StartTurn,
): Promise<TurnDone> {
  const { host, journal, interruptSignal, sessionId, runId } = run;
  if (!host.runner) throw new Error("This host runs without the Claude Agent SDK.");
  const runner = await host.runner.connect(interruptSignal);
  interruptSignal.throwIfAborted();
  const stream = runner.openTurnStream();
  const sendRequest = (request: TurnRequest) => stream.writable && stream.write(request);
  const addUsage = (tokenCount: number, turnCount = 0) => {
    journal.tokenUsage = {
      tokens: journal.tokenUsage.tokens + tokenCount,
      turns: journal.tokenUsage.turns + turnCount,
    };
  };
  const draftWriter = createDraftWriter((body) =>
    host.client.call("PUT /v1/tasks/:sessionId/runs/:runId/draft", {
      params: { sessionId, runId },
      body,
      signal: AbortSignal.timeout(5000),
    }),
  );
  const initialUsage = journal.tokenUsage;
  const withheldCallIds = new Set<string>();

  function handleEvent(event: TurnEvent) {
    const { delta, messageStarted, assistantMessage, toolFinished, rateLimit } = event;
    if (delta?.type === "STREAM_EVENT_TEXT_DELTA") draftWriter.write(delta.content);
    if (event.sessionAppend) journal.addLines(event.sessionAppend);
    if (messageStarted) addUsage(countTokens(messageStarted), 1);
    if (assistantMessage) {
      const { text, toolCalls, usage, outputTokens } = assistantMessage;
      addUsage(Math.max(0, outputTokens - usage.outputTokens));
      gateManager.lastMessage = text || gateManager.lastMessage;
      draftWriter.startNextResponse();
      journal.addEntry({ type: "assistant", text, toolCalls });
      journal.flushInBackground();
    }
    if (toolFinished) {
      const { result, inSubagent } = toolFinished;
      const content = withheldCallIds.has(result.id)
        ? WITHHELD_TEXT
        : result.content.slice(0, MAX_STORED_RESULT_CHARACTERS);
      authorizer.handleToolResult(result);
      if (!inSubagent) journal.addEntry({ type: "result", ...result, content });
      journal.flushInBackground();
    }
    if (rateLimit) {
      const { status, window, utilization: percentUsed, resetsAt } = rateLimit;
      journal.rateLimit = { status, window, percentUsed, resetsAt: resetsAt * 1000 || undefined };
    }
    if (event.toolCall) {
      void toolRegistry
        .callTool(event.toolCall, interruptSignal)
        .then((toolResult) => sendRequest({ toolResult }));
    }
    if (event.permissionRequest) {
      const { id, name, argsJson } = event.permissionRequest.call;
      if (isCredentialCall(name, JSON.parse(argsJson))) withheldCallIds.add(id);
      authorizer.authorizeCall(event.permissionRequest, toolRegistry.getPolicyToolName(name)).then(
        (permission) => sendRequest({ permission }),
        (error) =>
          sendRequest({
            permission: { id, verdict: "VERDICT_DENY", reason: getErrorMessage(error) },
          }),
      );
    }
  }

  using _abortListener = addAbortListener(interruptSignal, () => sendRequest({ cancel: {} }));
  sendRequest({ start: startRequest });
  // Marks the prompt as read on the server, so that a stop no longer withdraws it. The session is
  // then described while the agent starts, and a failure of either surfaces after the turn.
  journal
    .flush()
    .then(() => authorizer.describeSession())
    .catch(() => undefined);
  let turnResult: TurnDone | undefined;
  try {
    for await (const event of stream) {
      handleEvent(event);
      turnResult = event.done;
    }
  } catch (error) {
    if (!turnResult)
      throw new Error(`The runner's turn stream failed: ${getErrorMessage(error)}`, {
        cause: error,
      });
  } finally {
    stream.end();
  }
  if (!turnResult) throw new Error("The runner closed the turn stream without a `done` event.");
  // Only `done.usage` includes the subagents' tokens.
  addUsage(
    Math.max(0, initialUsage.tokens + countTokens(turnResult.usage) - journal.tokenUsage.tokens),
  );
  await appendUsageEntry(run, turnResult.usage);
  await authorizer.describeSession();
  return turnResult;
}
