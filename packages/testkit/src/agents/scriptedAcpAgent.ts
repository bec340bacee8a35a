import { MAX_INPUT_BYTES } from "@holdpoint/contract/core/limits";
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

// A minimal ACP agent. A prompt that is a JSON array lists its steps, and any other is only echoed.
// It appends every message that it receives to the file `received.jsonl` in its working directory.

type Step = [action: string, argument?: object | string];
type Message = { id?: number; method?: string; params?: Record<string, unknown>; result?: unknown };

const [startupFault, sessionId = "scripted-session"] = process.argv.slice(2);
const pendingReplies = new Map<number | undefined, (result: unknown) => void>();
const nextPromptSteps: Step[][] = [];
let requestCount = 0;

const send = (message: object) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const sendUpdate = (update: unknown) =>
  send({ method: "session/update", params: { sessionId, update } });
const sendText = (text: string) =>
  sendUpdate({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });

function sendRequest(method: string, params: object) {
  const { promise, resolve } = Promise.withResolvers<unknown>();
  pendingReplies.set(++requestCount, resolve);
  send({ id: requestCount, method, params: { sessionId, ...params } });
  return promise;
}

/** Requests permission for `fields`, and says whether the call ran. Returns false if it did not. */
async function runCall(fields: object, sendsResult = true) {
  const toolCall = { toolCallId: crypto.randomUUID(), title: "Call", kind: "execute", ...fields };
  sendUpdate({ sessionUpdate: "tool_call", ...toolCall });
  const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({
    kind,
    optionId: kind,
    name: kind,
  }));
  const reply = await sendRequest("session/request_permission", { toolCall, options });
  const isAllowed = Object(reply).outcome.optionId === "allow_once";
  sendText(isAllowed ? "ran" : "refused");
  const status = isAllowed ? "completed" : "failed";
  if (sendsResult)
    sendUpdate({ sessionUpdate: "tool_call_update", toolCallId: toolCall.toolCallId, status });
  return isAllowed;
}

const waitForCancel = () => new Promise((resolve) => pendingReplies.set(undefined, resolve));

async function runSteps(steps: readonly Step[]) {
  for (const [action, argument] of steps) {
    if (action === "call" && !(await runCall(Object(argument)))) break;
    if (action === "unfinishedCall") await runCall(Object(argument), false);
    if (action === "oversizedCall")
      await runCall({ ...Object(argument), rawInput: { text: "a ".repeat(MAX_INPUT_BYTES / 2) } });
    if (action === "nextPrompt") nextPromptSteps.push(argument as Step[]);
    if (action === "update") sendUpdate(argument);
    if (action === "elicit")
      sendText(JSON.stringify(await sendRequest("elicitation/create", Object(argument))));
    if (action === "append") appendFileSync(Object(argument).path, Object(argument).text);
    if (action === "print") console.log(argument);
    if (action === "env")
      sendText(
        Object.keys(process.env)
          .filter((name) => name.startsWith("HOLDPOINT_"))
          .join(),
      );
    if (action === "waitForCancel") await waitForCancel();
    if (action === "hang") await new Promise(() => process.on("SIGTERM", () => {}));
    if (action === "invalidResult") return {};
    if (action === "crash") {
      console.error("out of memory");
      process.exit(3);
    }
    if (action === "daemon") {
      // Its parent exits at once, so the process is no descendant of the agent.
      const script = `trap '' TERM; tail -f received.jsonl >/dev/null & echo $! >daemon.pid`;
      await new Promise((resolve) =>
        spawn("sh", ["-c", script], { detached: true, stdio: "ignore" }).on("exit", resolve),
      );
    }
  }
  return { stopReason: "end_turn", usage: { inputTokens: 7, outputTokens: 3 } };
}

async function handleRequest({ method, params = {} }: Message): Promise<object> {
  const modes = { currentModeId: "ask", availableModes: [] };
  const models = { availableModels: [{ modelId: "small", name: "Small" }] };
  if (method === "initialize") {
    const promptCapabilities = { image: true, embeddedContext: true };
    return { protocolVersion: 1, agentCapabilities: { loadSession: true, promptCapabilities } };
  }
  if (method === "session/new") {
    if (startupFault === "signed-out") throw { code: -32000, message: "Authentication required" };
    const availableCommands = [{ name: "review", description: "Reviews the changes" }];
    sendUpdate({ sessionUpdate: "available_commands_update", availableCommands });
    return { sessionId, modes, models };
  }
  if (method === "session/load") {
    if (params.sessionId !== sessionId) throw { code: -32002, message: "Resource not found" };
    sendText("replayed");
    return { modes, models };
  }
  if (method !== "session/prompt") return {};
  const [{ text }] = params.prompt as [{ text: string }];
  if (text.startsWith("[")) return runSteps(JSON.parse(text));
  sendText(`heard: ${text}`);
  return runSteps(nextPromptSteps.shift() ?? []);
}

console.log("A wrapper script's banner");
setInterval(() => {}, 1000);
createInterface(process.stdin)
  .on("close", () => process.listenerCount("SIGTERM") || process.exit())
  .on("line", (line) => {
    appendFileSync("received.jsonl", `${line}\n`);
    const message: Message = JSON.parse(line);
    const { id, method } = message;
    if (!method || id === undefined) return pendingReplies.get(id)?.(message.result);
    void handleRequest(message).then(
      (result) => send({ id, result }),
      (error: unknown) => send({ id, error }),
    );
  });
