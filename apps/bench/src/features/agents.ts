import { connect } from "@holdpoint/client/sdk";
import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { createTranscriptClient } from "@holdpoint/testkit/api/createTranscriptClient";
import { CLI_PATH } from "@holdpoint/testkit/system/cli";
import { askTestQuestion, sendTestNotification, TestDaemon } from "@holdpoint/testkit/api/sessions";
import { FakeAgent } from "@holdpoint/testkit/agents/FakeAgent";
import type { TestMachine } from "@holdpoint/testkit/agents/TestMachine";
import type { TestClient } from "@holdpoint/testkit/server/TestServer";
import { Client as McpClient } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { hash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";

interface CallOptions {
  readonly expectsDenial?: boolean;
  /** Only the MCP agent sends the requirement, because rules for `Bash` do not match its calls. */
  readonly group?: string;
  readonly requiredApprovalCount?: number;
}

interface AssistantMessage {
  readonly entryId: string;
  readonly kind: "assistant_message";
  readonly text: string;
}

/**
 * The agent operations of one interface. Each method resolves when the agent receives the result.
 */
export interface BenchmarkAgent {
  readonly sessionId: string;
  runCommand(command: string, options?: CallOptions): Promise<unknown>;
  writeFile?(input: object): Promise<unknown>;
  ask?(question: string, body: string): Promise<unknown>;
  notify?(title: string, body: string): Promise<unknown>;
  notifyWithImage?(title: string, path: string): Promise<unknown>;
  receiveNote?(): Promise<unknown>;
  runTurnUntilStopped?(): Promise<unknown>;
  appendTranscript?(entries: readonly AssistantMessage[]): Promise<unknown>;
  close?(): Promise<unknown>;
}

interface AgentConnection {
  readonly url: string;
  readonly client: TestClient;
  readonly testMachine: TestMachine;
}

const WAIT_SECONDS = 25;
const DENIED_STATUS = 77;

function assertReceived(value: unknown, description: string) {
  if (!value) throw new Error(`The agent did not receive the expected ${description}.`);
}

/** `callTool` returns whether the call was approved. */
const createToolMethods = (callTool: (toolName: string, input: object) => Promise<boolean>) => ({
  runCommand: async (command: string, { expectsDenial = false }: CallOptions = {}) =>
    assertReceived((await callTool("Bash", { command })) !== expectsDenial, "decision"),
  writeFile: async (input: object) => assertReceived(await callTool("Write", input), "approval"),
});

async function createHttpAgent({ client }: AgentConnection): Promise<BenchmarkAgent> {
  const daemon = await TestDaemon.start(client);
  const { sessionId } = daemon;
  const source = { session_id: sessionId };
  return {
    sessionId,
    ...createToolMethods(async (toolName, input) => {
      const checkpoint = await openTestCheckpoint(client, { sessionId, toolName, input });
      let { status, decision } = checkpoint;
      while (status === "pending")
        ({ status, decision } = await checkpoint.pollCheckpoint(WAIT_SECONDS));
      if (decision?.decision !== "approve") return false;
      const body = { disposition: "executed" } as const;
      await client.call("POST /v1/checkpoints/:checkpointId/outcome", {
        ...checkpoint.agentRequest,
        body,
      });
      return true;
    }),
    appendTranscript: createTranscriptClient(client, sessionId).appendEntries,
    async ask(title, body) {
      const question = await askTestQuestion(client, { source, presentation: { title, body } });
      assertReceived(
        (await question.pollReplies({ wait_seconds: WAIT_SECONDS })).replies[0],
        "answer",
      );
      await question.close();
    },
    notify: (title, body) =>
      sendTestNotification(client, { source, presentation: { title, body } }),
    async notifyWithImage(title, path) {
      const bytes = await readFile(path);
      const { media_id, upload_url, upload_headers } = await client.call("POST /api/v1/media", {
        body: { media_type: "image/png", size_bytes: bytes.length, sha256: hash("sha256", bytes) },
      });
      await fetch(upload_url, { method: "PUT", headers: upload_headers, body: bytes });
      await client.call("POST /api/v1/media/:media_id/finalize", { params: { media_id } });
      await sendTestNotification(client, {
        source,
        presentation: { title, body: title, media: [{ media_id }] },
      });
    },
    async receiveNote() {
      for (;;) {
        const heartbeatResult = await daemon.reportRunning(WAIT_SECONDS);
        const [note] = "messages" in heartbeatResult ? heartbeatResult.messages : [];
        if (note)
          return daemon.reportAttempt(await daemon.claimDelivery(note.message_id), "handed_off");
      }
    },
    async runTurnUntilStopped() {
      const params = { sessionId, turnId: randomUUID() };
      const reportTurnStatus = (status: "running" | "aborted") =>
        client.call("PUT /v1/sessions/:sessionId/turns/:turnId", { params, body: { status } });
      await reportTurnStatus("running");
      for (let lastVersion: string | undefined; ;) {
        const query = { after: lastVersion, waitSeconds: WAIT_SECONDS };
        const { stops, version } = await client.call("GET /v1/stops", { query });
        if (stops.some(({ turnId }) => turnId === params.turnId))
          return reportTurnStatus("aborted");
        lastVersion = version;
      }
    },
  };
}

async function createSdkAgent({
  url,
  client: { token },
}: AgentConnection): Promise<BenchmarkAgent> {
  const session = connect({ url, token });
  return {
    sessionId: session.sessionId,
    ...createToolMethods(async (toolName, input) => {
      const approval = await session.requestApproval(toolName, input);
      if (approval.approved) await approval.report("executed");
      return approval.approved;
    }),
    appendTranscript: (entries) => session.appendTranscript(entries),
    ask: async (question, body) => assertReceived(await session.ask(question, { body }), "answer"),
    notify: (title, body) => session.notify(title, { body }),
    notifyWithImage: async (title, path) =>
      session.notify(title, { images: [{ type: "image/png", bytes: await readFile(path) }] }),
    receiveNote: async () =>
      assertReceived((await session.notes({ waitMs: WAIT_SECONDS * 1000 }))[0], "note"),
    runTurnUntilStopped: () => session.turn((signal) => once(signal, "abort")),
    close: () => session.close(),
  };
}

async function createCliAgent({ testMachine }: AgentConnection): Promise<BenchmarkAgent> {
  const sessionId = randomUUID();
  async function runCliCommand([name = "", ...args]: string[], expectedStatus = 0) {
    const { status, stderr } = await testMachine.runHoldpoint(
      name,
      "--session",
      sessionId,
      ...args,
    );
    if (status !== expectedStatus) throw new Error(stderr);
  }
  return {
    sessionId,
    // `gate` executes the approved command, so the sample is passed only as arguments to `echo`.
    runCommand: (command, { expectsDenial } = {}) =>
      runCliCommand(
        ["gate", "--", "echo", ...command.split(/\s/)],
        expectsDenial ? DENIED_STATUS : 0,
      ),
    ask: (question, body) => runCliCommand(["ask", question, "--body", body]),
    notify: (title, body) => runCliCommand(["notify", title, "--body", body]),
    notifyWithImage: (title, path) => runCliCommand(["notify", title, "--image", path]),
  };
}

async function createHookAgent({ testMachine }: AgentConnection): Promise<BenchmarkAgent> {
  const agent = new FakeAgent(testMachine);
  return {
    sessionId: agent.sessionId,
    ...createToolMethods(async (tool_name, tool_input) => {
      const toolCall = { tool_name, tool_input, tool_use_id: randomUUID() };
      const { hookSpecificOutput } = await agent.fireHook("PreToolUse", toolCall, "check");
      let decision = hookSpecificOutput?.permissionDecision ?? "ask";
      if (decision === "ask")
        decision = (await agent.fireHook("PermissionRequest", toolCall)).hookSpecificOutput
          ?.decision.behavior;
      if (decision !== "allow") return false;
      await agent.fireHook("PostToolUse", toolCall, "routine");
      return true;
    }),
    receiveNote: async () => assertReceived((await agent.startWakeHook().exited).stderr, "note"),
    async runTurnUntilStopped() {
      const prompt_id = randomUUID();
      await agent.fireHook("UserPromptSubmit", { prompt_id, prompt: "Work" });
      for (;;) {
        const toolCall = {
          prompt_id,
          tool_name: "Read",
          tool_input: {},
          tool_use_id: randomUUID(),
        };
        if ((await agent.fireHook("PreToolUse", toolCall, "check")).continue === false) return;
      }
    },
  };
}

async function createMcpAgent({ testMachine }: AgentConnection): Promise<BenchmarkAgent> {
  const sessionId = randomUUID();
  const client = new McpClient({ name: "bench", version: "1" });
  const args = [CLI_PATH, "mcp", "--session", sessionId];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, env: testMachine.env }),
  );
  async function callTool(name: string, input: Record<string, unknown>, expected: string) {
    const result = JSON.stringify(await client.callTool({ name, arguments: input }));
    assertReceived(result.includes(JSON.stringify(expected).slice(1, -1)), expected);
  }
  const requestApproval = (input: object) =>
    callTool("request_approval", { action: "Go on", ...input }, '"approved"');
  return {
    sessionId,
    runCommand: (command, { group, requiredApprovalCount } = {}) =>
      requestApproval({ command, group, required_approval_count: requiredApprovalCount }),
    writeFile: (details) => requestApproval({ details }),
    ask: (question, body) => callTool("ask", { question, body }, '"answered"'),
    notify: (title, body) => callTool("notify", { title, body }, '"sent"'),
    receiveNote: () => callTool("read_notes", { wait_seconds: WAIT_SECONDS }, '"notes":["'),
    close: () => client.close(),
  };
}

export const AGENT_FACTORIES = {
  HTTP: createHttpAgent,
  SDK: createSdkAgent,
  CLI: createCliAgent,
  Hook: createHookAgent,
  MCP: createMcpAgent,
};
export type AgentInterfaceName = keyof typeof AGENT_FACTORIES;
