import { expect, it } from "vitest";
import { parseToolCall } from "../parseToolCall.ts";
import { createSessionEvaluator } from "../policy/createSessionEvaluator.ts";
import { createPrefixMatcher, PROJECT_ROOT } from "../rules/ruleFixtures.ts";
import { assessRisk } from "./assessRisk.ts";
import { createProtectedPathMatcher } from "./protectedPaths.ts";
import { compileSeverityOverrides } from "./severityOverrides.ts";

const severityOverrides = [
  { matcher: createPrefixMatcher("./deploy.sh"), severity: 5 },
  { matcher: createPrefixMatcher("make reset-db"), severity: 2 },
  { matcher: createPrefixMatcher("./cache.sh purge"), severity: 2 },
  { matcher: createPrefixMatcher("./cache.sh purge production"), severity: 5 },
  { matcher: createPrefixMatcher("git"), severity: 3 },
  { matcher: { toolName: "Bash", match: "exact", pattern: "holdpoint uninstall" }, severity: 1 },
  { matcher: { toolName: "mcp__db__", match: "toolPrefix" }, severity: 3 },
  { matcher: { toolName: "mcp__notes__delete_draft", match: "tool" }, severity: 2 },
];

const createCall = (text) =>
  parseToolCall(
    text.startsWith("mcp__") ? text : "Bash",
    text.startsWith("mcp__") ? {} : { command: text },
    { cwd: PROJECT_ROOT, projectRoot: PROJECT_ROOT, home: "/home/me" },
  );

const assessCall = (text, overrides = severityOverrides) =>
  assessRisk(createCall(text), createProtectedPathMatcher([]), compileSeverityOverrides(overrides));

const evaluateOnMachine = createSessionEvaluator(
  { version: "", rules: [], severityExemptions: [], protectedDirectories: [], severityOverrides },
  { projectRoot: PROJECT_ROOT },
  (path) => path,
);

it.each([
  ["./deploy.sh", 2, 5],
  ["npm test && timeout 60 ./deploy.sh --fast", 2, 5],
  ["bash deploy.sh", 2, 5],
  ["npm test", 2, 2],
  ["make reset-db", 5, 2],
  ["make reset-db 2>&1 | tail -5", 5, 2],
  ["make reset-db && rm -rf src", 5, 5],
  ["make reset-db deploy", 5, 5],
  ["cd /srv && make reset-db", 5, 5],
  ["sudo make reset-db", 5, 5],
  ["./cache.sh purge staging", 5, 2],
  ["./cache.sh purge production", 5, 5],
  ["git status", 1, 3],
  ["git reset --hard", 5, 5],
  ["git clean -fd", 5, 5],
  ["holdpoint uninstall", 5, 5],
  ["mcp__db__list_tables", 2, 3],
  ["mcp__db__delete_table", 5, 5],
  ["mcp__notes__delete_draft", 5, 2],
])("changes the severity of %s from %i to %i", (text, assessedSeverity, severity) => {
  expect(assessCall(text, []).severity).toBe(assessedSeverity);
  expect(assessCall(text).severity).toBe(severity);
  expect(evaluateOnMachine(createCall(text)).type).toBe(severity === 5 ? "ask" : "none");
});

it("does not lower a destructive command by an override for every shell command", () => {
  const overrides = [{ matcher: { toolName: "Bash", match: "tool" }, severity: 3 }];
  expect(assessCall("rm -rf src", overrides).severity).toBe(5);
  expect(assessCall("ls", overrides).severity).toBe(3);
});

it("names the policy in the reason only if it changed the severity", () => {
  expect(assessCall("./deploy.sh").reason).toMatch(/^policy sets severity 5 for \.\/deploy\.sh/);
  expect(assessCall("git push")).toEqual(assessCall("git push", []));
});
