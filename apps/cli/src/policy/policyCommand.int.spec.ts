import { createPolicyFixture } from "@holdpoint/testkit/api/createPolicyFixture";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createTempDirectory, runCli } from "@holdpoint/testkit/system/cli";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";

const server = await TestServer.start();
afterAll(() => server.dispose());

const TERRAFORM_POLICY = `rules:
  - effect: ask
    matcher: { toolName: Bash, match: prefix, pattern: terraform apply }
    requiredApprovalCount: 2
`;

/** Runs `holdpoint policy` as `client`, in a directory where policy.yaml has `content`. */
function runPolicyCommand(client, commandLine, content = "") {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, "policy.yaml"), content);
  const env = client && { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: client.token };
  return runCli(["policy", ...commandLine.split(" ")], { cwd, env });
}

it("tests a file, and applies it only with --yes", async () => {
  const { owner, listRules, startSession } = await createPolicyFixture(server);
  const { requestCommand } = await startSession({});
  await (await requestCommand("terraform apply -auto-approve")).decide(owner);
  await (await requestCommand("make test")).decide(owner);
  const runCommand = (commandLine) => runPolicyCommand(owner, commandLine, TERRAFORM_POLICY);

  const { stdout } = await runCommand("test policy.yaml");
  expect(stdout).toContain("-> ask { requiredApprovalCount: 2 }: 1 call\n     1  terraform apply");
  expect(stdout).toContain("1 of the last 2 calls");

  expect(await runCommand("apply policy.yaml")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("  + { effect: ask, requiredApprovalCount: 2, matcher:"),
    stderr: expect.stringContaining("Nothing was changed"),
  });
  expect(await listRules()).toEqual([]);

  const { status, stdout: json } = await runCommand("apply policy.yaml --yes --json");
  expect([status, JSON.parse(json).applied]).toEqual([0, true]);
  expect(await listRules()).toMatchObject([
    {
      effect: "ask",
      scope: { type: "account" },
      requiredApprovalCount: 2,
      managedBy: "policyFile",
    },
  ]);
});

it("exports a file that applies without a change, with hidden characters escaped", async () => {
  const { owner, approver, machine, createRule } = await createPolicyFixture(server);
  const memberId = (await approver.call("GET /v1/me")).id;
  await owner.call("POST /v1/groups", { body: { name: "true", memberIds: [memberId] } });
  await owner.call("POST /v1/severity-exemptions", { body: { machineId: machine.id, root: "/a" } });
  await createRule("ask", "git push", { type: "project", machineId: machine.id, project: "a" });
  const pattern = "echo '\u001B[2J\u202E # a: b'\n- x";
  const matcher = { toolName: "Bash", match: "exact", pattern };
  await owner.call("POST /v1/rules", {
    body: { effect: "deny", matcher, scope: { type: "account" } },
  });

  const { stdout: yaml } = await runPolicyCommand(owner, "export");
  expect(yaml).toContain(`# yaml-language-server: $schema=${server.url}/policy.schema.json\n`);
  expect(yaml).toContain(`      - { name: Approver, id: ${memberId} }\n`);
  expect(await runPolicyCommand(owner, "apply policy.yaml", yaml)).toMatchObject({
    status: 0,
    stdout: "No changes.\n",
  });

  const { stdout } = await runPolicyCommand(owner, "apply policy.yaml --prune", "rules: []");
  expect(stdout).toContain(String.raw`pattern: "echo '\u001b[2J\u202e # a: b'\n- x"`);
  expect(stdout).toContain("Warning: this removes 2 deny or ask rules.");
});

it("lists the file's and the account's errors together, and the former without a server", async () => {
  const { owner } = await createPolicyFixture(server);
  const content = `groups:
  - name: sre
    members: [Owner, Nobody]
rules:
  - effect: block
    matcher: { toolName: Bash, match: tool }
  - effect: ask
    requiredApprovalCont: 2
    group: ops
    matcher: { toolName: Bash, match: tool }
`;
  const listPositions = async (client) => {
    const { status, stdout } = await runPolicyCommand(client, "check policy.yaml --json", content);
    expect(status).toBe(1);
    return JSON.parse(stdout).errors.map(({ line, column }) => `${line}:${column}`);
  };
  expect(await listPositions(owner)).toEqual(["3:22", "5:5", "8:5", "9:5"]);
  expect(await listPositions(undefined)).toEqual(["5:5", "8:5", "9:5"]);
});

it("refuses a machine's credential", async () => {
  const { machine, listRules } = await createPolicyFixture(server);
  const result = await runPolicyCommand(machine, "apply policy.yaml --yes", TERRAFORM_POLICY);
  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("machine") });
  expect(await listRules()).toEqual([]);
});
