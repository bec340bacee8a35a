import { createTempDirectory } from "@holdpoint/testkit/system/cli";
import { expect, it, vi } from "vitest";
import { ToolCallAuthorizer } from "./ToolCallAuthorizer.ts";

const REQUEST = { call: { id: "call-1", name: "Read", argsJson: "{}" }, subagentId: "" };

function createAuthorizer(call) {
  const journal = { flush: vi.fn(async () => ({ stop: true })) };
  const assignment = { settings: { planFirst: true } };
  const run = { workingDirectory: createTempDirectory(), assignment, journal, call };
  return { journal, authorizer: new ToolCallAuthorizer(run) };
}

it("decides no call if the session could not be described", async () => {
  const { journal, authorizer } = createAuthorizer(() => Promise.reject(new Error("Refused.")));
  await expect(authorizer.authorizeCall(REQUEST, "Read")).rejects.toThrow("Refused.");
  expect(journal.flush).not.toHaveBeenCalled();
});

it("describes the session once, and again after a plan is approved", async () => {
  const call = vi.fn(async () => ({}));
  const { authorizer } = createAuthorizer(call);
  await Promise.all([authorizer.describeSession(), authorizer.authorizeCall(REQUEST, "Read")]);
  authorizer.setPlanApproval(true);
  await authorizer.authorizeCall(REQUEST, "Read");
  expect(call.mock.calls.map(([, { body }]) => body.permissionMode)).toEqual(["plan", "default"]);
});
