import { CLI_PATH, createTempDirectory } from "@holdpoint/testkit/system/cli";
import { sendTestNote } from "@holdpoint/testkit/api/notes";
import { waitForNotification } from "@holdpoint/testkit/api/waitForNotification";
import { waitForPendingApproval } from "@holdpoint/testkit/api/waitForPendingApproval";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, expect, it } from "vitest";

const server = await TestServer.start();
const approver = await server.createRoleClient("approver");
const client = new Client({ name: "test", version: "1" });
afterAll(async () => {
  await client.close();
  await server.dispose();
});
await client.connect(
  new StdioClientTransport({
    command: process.execPath,
    args: [CLI_PATH, "mcp", "--wait", "1", "--session", "mcp"],
    env: {
      HOME: createTempDirectory(),
      HOLDPOINT_URL: server.url,
      HOLDPOINT_TOKEN: (await server.createRoleClient("machine")).token,
    },
  }),
);

const callTool = async (name, input = {}) =>
  JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);

async function callToolUntilSettled(name, input) {
  const result = await callTool(name, input);
  return result.status === "pending" ? callToolUntilSettled(name, input) : result;
}

it("lists the four tools", async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    "ask",
    "notify",
    "request_approval",
    "read_notes",
  ]);
});

it("passes a requirement to the server, and omits it from the input", async () => {
  const request = { action: "Rotate the key", required_approval_count: 2, allow_edits: false };
  const result = callToolUntilSettled("request_approval", request);
  const approval = await waitForPendingApproval(approver, "Rotate the key");
  expect(approval.input).toEqual({ action: "Rotate the key" });
  expect(approval.quorum).toMatchObject({ requiredApprovalCount: 2, allowEdits: false });
  await approval.decide({ decision: "deny" });
  expect(await result).toMatchObject({ status: "denied" });
});

it("reuses one approval request across timed-out calls and returns its approval once", async () => {
  const request = { action: "Drop the table", command: "psql -c 'drop table t'" };
  expect(await callTool("request_approval", request)).toMatchObject({ status: "pending" });
  expect(await callTool("request_approval", request)).toMatchObject({ status: "pending" });
  const approval = await waitForPendingApproval(approver, "Drop the table");
  expect((await approver.call("GET /v1/approvals")).approvals).toHaveLength(1);
  await approval.decide({ updatedInput: { ...request, command: "true" } });
  expect(await callToolUntilSettled("request_approval", request)).toMatchObject({
    status: "approved",
    edited: true,
    request: { command: "true" },
  });

  const secondResult = callToolUntilSettled("request_approval", request);
  await (
    await waitForPendingApproval(approver, "Drop the table")
  ).decide({ decision: "deny", reason: "Once is enough" });
  expect(await secondResult).toMatchObject({ status: "denied", reason: "Once is enough" });
});

it("asks a question, sends a notification and reads notes", async () => {
  const askResult = callToolUntilSettled("ask", { question: "Ship it?", choices: ["Yes", "No"] });
  await (await waitForNotification(approver, "Ship it?")).submitAnswer(["No"]);
  expect(await askResult).toEqual({ status: "answered", choices: ["No"] });

  await callTool("notify", { title: "Shipped nothing" });
  expect((await waitForNotification(approver, "Shipped nothing")).session_id).toBe("mcp");

  expect(await callTool("read_notes")).toEqual({ notes: [] });
  await sendTestNote(approver, "mcp", "Try tomorrow");
  expect(await callTool("read_notes", { wait_seconds: 20 })).toEqual({ notes: ["Try tomorrow"] });
});

it("withdraws pending approval requests when the client disconnects", async () => {
  await callTool("request_approval", { action: "Left behind" });
  const approval = await waitForPendingApproval(approver, "Left behind");
  await client.close();
  await expect.poll(approval.fetchLatest).toMatchObject({ status: "expired" });
});
