import type { Session } from "@holdpoint/client/sdk";
import { MAX_APPROVAL_COUNT } from "@holdpoint/contract/approval/quorum/requirementLimits";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { once } from "node:events";
import { z } from "zod";
import { version } from "../../../../package.json";
import { ResumableRequests } from "./ResumableRequests.ts";

const toTextContent = (result: object) => ({
  content: [{ type: "text" as const, text: JSON.stringify(result) }],
});

const bodySchema = z.string().max(16_384).optional().describe("More detail, in Markdown");

function createMcpServer(session: Session, requests: ResumableRequests) {
  const server = new McpServer({ name: "holdpoint", version });

  server.registerTool(
    "ask",
    {
      description: "Ask the user a question on their phone or browser, and wait for the answer.",
      inputSchema: z.object({
        question: z.string().min(1).max(240),
        choices: z.array(z.string().min(1).max(40)).min(2).max(6).optional(),
        multiple: z.boolean().optional().describe("Whether several choices may be ticked"),
        body: bodySchema,
      }),
    },
    async (request, { mcpReq }) =>
      toTextContent(
        await requests.startOrResume(request, mcpReq.signal, async (signal) => {
          const answer = await session.ask(request.question, { ...request, signal });
          return { status: answer ? "answered" : "unanswered", ...answer };
        }),
      ),
  );

  server.registerTool(
    "notify",
    {
      description: "Tell the user something that needs no answer, such as that the work is done.",
      inputSchema: z.object({
        title: z.string().min(1).max(512),
        kind: z.enum(["update", "done", "failed", "blocked"]).optional(),
        body: bodySchema,
      }),
    },
    async ({ title, ...options }) => {
      await session.notify(title, options);
      return toTextContent({ status: "sent" });
    },
  );

  server.registerTool(
    "request_approval",
    {
      description:
        'Ask the user for permission before doing something risky. Go ahead only on status "approved", and then do exactly what `request` in the result says, since the user may have edited it.',
      inputSchema: z.object({
        action: z.string().min(1).describe("What you are about to do, in one sentence"),
        command: z.string().optional().describe("The exact shell command, if it is one"),
        details: z
          .record(z.string(), z.unknown())
          .optional()
          .describe("The exact arguments otherwise"),
        reason: z.string().optional(),
        irreversible: z.boolean().optional(),
        group: z.string().min(1).max(64).optional().describe("A group that must approve it"),
        required_approval_count: z
          .int()
          .min(1)
          .max(MAX_APPROVAL_COUNT)
          .optional()
          .describe("The minimum number of people who must approve it"),
        allow_edits: z.boolean().optional().describe("Set to false to forbid edits"),
      }),
    },
    async (request, { mcpReq }) =>
      toTextContent(
        await requests.startOrResume(request, mcpReq.signal, async (signal) => {
          const {
            reason,
            irreversible,
            group,
            required_approval_count: requiredApprovalCount,
            allow_edits: allowEdits,
            ...input
          } = request;
          const requirement = { irreversible, group, requiredApprovalCount, allowEdits };
          const options = { ...requirement, reason, signal, cwd: process.cwd() };
          const approval = await session.requestApproval("request_approval", input, options);
          const { notes } = approval;
          return approval.approved
            ? { status: "approved", request: approval.input, edited: approval.edited, notes }
            : { status: approval.status, reason: approval.reason, notes };
        }),
      ),
  );

  server.registerTool(
    "read_notes",
    {
      description:
        "Read what the user has written to you since you last looked. Look between steps of long work.",
      inputSchema: z.object({
        wait_seconds: z.number().min(0).max(45).default(0).describe("How long to wait for one"),
      }),
    },
    async ({ wait_seconds }, { mcpReq: { signal } }) =>
      toTextContent({ notes: await session.notes({ waitMs: wait_seconds * 1000, signal }) }),
  );

  return server;
}

/**
 * Serves the MCP tools until stdin closes or `signal` aborts, then withdraws all pending requests.
 */
export async function serveTools(session: Session, callTimeoutMs: number, signal: AbortSignal) {
  const requests = new ResumableRequests(callTimeoutMs);
  const stdioServer = serveStdio(() => createMcpServer(session, requests));
  await Promise.race([once(process.stdin, "end"), once(signal, "abort")]);
  await stdioServer.close();
  await requests.cancelAll();
  await session.close();
}
