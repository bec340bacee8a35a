import { createPolicyJsonSchema } from "@holdpoint/contract/approval/policy/PolicyFile";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { formatPolicyYaml } from "./formatPolicy.ts";
import { PolicySource } from "./PolicySource.ts";

const DOCS_URL = new URL("../../../../docs/", import.meta.url);

const matcher = { toolName: "Bash", match: "prefix", pattern: "déploy" };
const POLICY = {
  rules: [
    { effect: "deny", matcher: { ...matcher, pattern: "git push" } },
    { effect: "ask", requiredApprovalCount: 2, matcher },
  ],
};
const TEXT = formatPolicyYaml(POLICY, "https://example.com");

const parseSource = (content) => new PolicySource("policy.yaml", Buffer.from(content));
const listErrors = (content) =>
  parseSource(content).errors.map(({ line, column, message }) => `${line}:${column} ${message}`);

it.each([
  ["an export", TEXT],
  ["a BOM", `\uFEFF${TEXT}`],
  ["CRLF", TEXT.replaceAll("\n", "\r\n")],
  ["CR after a comment", TEXT.replace("rules:\n", "rules: # comment\r")],
  ["UTF-16LE", Buffer.from(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ["comments", TEXT.replaceAll("\n", " # comment\n")],
  ["JSON", JSON.stringify(POLICY)],
  [
    "anchors",
    `rules:
  - { effect: deny, matcher: &push { toolName: Bash, match: prefix, pattern: git push } }
  - { effect: ask, requiredApprovalCount: 2, matcher: { <<: *push, pattern: déploy } }`,
  ],
])("reads the same policy from %s", (_, content) => {
  const { policy, errors } = parseSource(content);
  expect({ policy, errors }).toEqual({ policy: POLICY, errors: [] });
});

it("rejects bytes that are not UTF-8, instead of changing a pattern", () => {
  expect(() => parseSource(Buffer.from(TEXT, "latin1"))).toThrow("utf-8");
});

it("reads no truncated export as a weaker rule or as an empty list", () => {
  const validPolicies = Array.from(TEXT, (_, length) => parseSource(TEXT.slice(0, length)))
    .filter(({ errors }) => errors.length === 0)
    .map(({ policy }) => JSON.stringify(policy));
  expect([...new Set(validPolicies)].map((json) => JSON.parse(json))).toEqual([
    { rules: [POLICY.rules[0]] },
  ]);
});

it("lists every error with its position", () => {
  expect(
    listErrors(`rule: []
groups:
rules:
  - effect: deny
    effect: allow
    matcher: { toolName: Bash, match: prefx, pattern: a }
  - effect: ask
    requiredApprovalCount: two
    matcher: { toolName: Bash, match: prefix, patern: a }
    scope: { type: project, machine: { id: mac_1 }, project: a }
  - { effect: block, scope: account, matcher: Bash }
`),
  ).toMatchInlineSnapshot(`
    [
      "5:5 Map keys must be unique",
      "1:1 rule: Unknown key. Expected one of groups, severityOverrides, severityExemptions, rules",
      "2:1 groups: Expected a list. To remove every entry, write "groups: []"",
      "6:32 rules[0].matcher.match: Expected one of exact, prefix, folder, writes, host, tool, toolPrefix, readOnly",
      "10:29 rules[1].scope.machine.name: Required",
      "8:5 rules[1].requiredApprovalCount: Expected number",
      "9:47 rules[1].matcher.patern: Unknown key. Expected one of toolName, match, pattern, directory, host, maxEffect",
      "9:5 rules[1].matcher.pattern: Required",
      "11:7 rules[2].effect: Expected "allow" | "deny" | "ask"",
      "11:22 rules[2].scope.type: Expected one of account, member, project",
      "11:38 rules[2].matcher.match: Expected one of exact, prefix, folder, writes, host, tool, toolPrefix, readOnly",
    ]
  `);
});

it.each([
  ["", "1:1 Expected a mapping"],
  ["{}", "1:1 Expected a mapping"],
  ["rules:\n  - *missing", "2:5 Unresolved alias"],
  ["rules: !include other.yaml", "1:8 Unresolved tag"],
  ["rules: []\n---\nrules: []", "2:1 Source contains multiple documents"],
  ["rules: &a [*a]", "rules[0]: Expected"],
  ["rules: []\n__proto__: {}", "2:1 __proto__: Unknown key"],
])("rejects %j", (content, expectedError) => {
  expect(listErrors(content)[0]).toContain(expectedError);
});

it("accepts the manual's example", () => {
  const page = readFileSync(new URL("policy-file.md", DOCS_URL), "utf8");
  const { policy, errors } = parseSource(/```yaml\n(.*?)```/s.exec(page)[1]);
  expect([errors, Object.keys(policy).length]).toEqual([[], 4]);
});

it("has the published JSON Schema of the contract", async () => {
  const json = `${JSON.stringify(createPolicyJsonSchema(), null, 2)}\n`;
  await expect(json).toMatchFileSnapshot(new URL("policy.schema.json", DOCS_URL).pathname);
});
