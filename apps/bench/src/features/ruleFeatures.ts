import { checkCommand, createPrefixRule } from "@holdpoint/testkit/agents/policyCalls";
import { FakeAgent } from "@holdpoint/testkit/agents/FakeAgent";
import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { createTempDirectory } from "@holdpoint/testkit/system/cli";
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runConcurrently } from "../measure.ts";
import { BASELINE, COMMAND_PREFIXES } from "./createStoreSeeder.ts";
import type { Feature } from "./Feature.ts";
import type { FeatureFixture } from "./FeatureFixture.ts";
import {
  createAgentTrials,
  createCommandTrial,
  createRequestTrial,
  createFixtureCache,
  pollUntilTruthy,
} from "./trials.ts";

const createRuleDefinition = (effect: "allow" | "ask" | "deny", pattern: string) =>
  ({
    effect,
    matcher: { toolName: "Bash", match: "prefix", pattern },
    scope: { type: "account" },
  }) as const;

/** Every call returns other rules. The first one matches calls in History. */
const generatePolicy = ({ samples, scale }: FeatureFixture) => ({
  rules: Array.from({ length: 100 * scale }, (_, index) =>
    index === 0
      ? createRuleDefinition("ask", "kubectl logs")
      : createRuleDefinition(
          (["allow", "ask", "deny"] as const)[index % 3] ?? "ask",
          `just ${samples.pickWord()}-${index}`,
        ),
  ),
});

const createPolicyCommandTrial = (expectedText: string, ...args: string[]) =>
  createCommandTrial(async (fixture) => {
    const path = join(createTempDirectory(), "policy.yaml");
    const lines = generatePolicy(fixture).rules.map(
      ({ effect, matcher: { pattern } }) =>
        `  - effect: ${effect}\n    matcher: { toolName: Bash, match: prefix, pattern: ${pattern} }`,
    );
    await writeFile(path, ["rules:", ...lines].join("\n"));
    return ["policy", ...args, path];
  }, expectedText);

const planPolicy = (fixture: FeatureFixture, policy = generatePolicy(fixture)) =>
  fixture.owner.call("POST /v1/policy/plan", { body: { policy } });

const getHookAgent = createFixtureCache(({ testMachine }) => new FakeAgent(testMachine));

export const generateDeniedScript = ({ samples, scale }: FeatureFixture) =>
  `${COMMAND_PREFIXES.denied}\n${samples.generateScript(3 * scale - 1)}`;

export const ruleFeatures: Feature[] = [
  {
    name: "Approve by one of 20 rules",
    growth: "none",
    trials: createAgentTrials(["HTTP", "SDK", "CLI", "Hook"], (agent, { samples }, measureStep) =>
      measureStep(() =>
        agent.runCommand(`${COMMAND_PREFIXES.allowed} -- src/${samples.pickWord()}`),
      ),
    ),
  },
  {
    name: "Deny a script of 3 lines by a rule",
    growth: "linear",
    trials: createAgentTrials(["HTTP", "SDK", "CLI", "Hook"], (agent, fixture, measureStep) => {
      const script = generateDeniedScript(fixture);
      return measureStep(() => agent.runCommand(script, { expectsDenial: true }));
    }),
  },
  {
    name: "Enforce a new deny rule",
    growth: "linear",
    trials: {
      async Hook(fixture, measureStep) {
        const [agent, command] = [getHookAgent(fixture), `make ${randomUUID()}`];
        assert.equal(await checkCommand(agent, command), "none");
        await measureStep(async () => {
          await createPrefixRule(fixture.owner, "deny", command);
          await pollUntilTruthy(async () => (await checkCommand(agent, command)) === "deny");
        });
      },
    },
  },
  {
    name: "Release 5 waiting calls by a new rule",
    growth: "linear",
    trials: {
      async HTTP({ owner, machine, scale }, measureStep) {
        const command = `make ${randomUUID()}`;
        await runConcurrently(5 * scale, 16, (index) =>
          openTestCheckpoint(machine, { sessionId: `released-${index}`, input: { command } }),
        );
        const { released } = await measureStep(() => createPrefixRule(owner, "allow", command));
        assert.equal(released.approvedCount, 5 * scale);
      },
    },
  },
  {
    name: "Search 20 rules",
    growth: "linear",
    trials: {
      HTTP: createRequestTrial(
        ({ owner }) => owner.call("GET /v1/rules", { query: { q: "make", limit: 20 } }),
        ({ rules }) => rules.length === BASELINE.ruleCount,
      ),
    },
  },
  {
    name: "List all of 20 rules",
    growth: "linear",
    trials: {
      HTTP: createRequestTrial(
        ({ owner }) => owner.call("GET /v1/rules"),
        ({ rules }, { scale }) => rules.length > BASELINE.ruleCount * scale,
      ),
      CLI: createCommandTrial(() => ["rules"], COMMAND_PREFIXES.allowed),
    },
  },
  {
    name: "Try a script of 3 lines",
    growth: "linear",
    trials: {
      HTTP: createRequestTrial(
        (fixture) =>
          fixture.owner.call("POST /v1/rules/evaluate", {
            body: { toolName: "Bash", input: { command: generateDeniedScript(fixture) } },
          }),
        ({ result }) => result === "deny",
      ),
    },
  },
  {
    name: "Preview a rule on History",
    growth: "none",
    runCount: 3,
    trials: {
      HTTP: createRequestTrial(
        ({ owner }) =>
          owner.call("POST /v1/rules/preview", { body: createRuleDefinition("deny", "npm test") }),
        ({ counts }) => counts.deny > 0,
      ),
    },
  },
  {
    name: "Check a policy file of 100 rules",
    growth: "linear",
    runCount: 3,
    trials: {
      HTTP: createRequestTrial(
        planPolicy,
        ({ changes }, { scale }) => changes.length >= 99 * scale,
      ),
      CLI: createPolicyCommandTrial("is valid", "check"),
    },
  },
  {
    name: "Test that file on History",
    growth: "linear",
    runCount: 3,
    trials: {
      HTTP: createRequestTrial(
        (fixture) =>
          fixture.owner.call("POST /v1/policy/test", { body: { policy: generatePolicy(fixture) } }),
        ({ changedCalls }) => changedCalls.length > 0,
      ),
      CLI: createPolicyCommandTrial("kubectl", "test"),
    },
  },
  {
    name: "Apply that file",
    growth: "linear",
    runCount: 3,
    trials: {
      HTTP: createRequestTrial(
        async (fixture) => {
          const policy = generatePolicy(fixture);
          const { planHash } = await planPolicy(fixture, policy);
          return fixture.owner.call("POST /v1/policy/apply", { body: { policy, planHash } });
        },
        ({ applied }) => applied,
      ),
      CLI: createPolicyCommandTrial("Applied.", "apply", "--yes"),
    },
  },
  {
    name: "Export the policy",
    growth: "linear",
    trials: {
      HTTP: createRequestTrial(
        ({ owner }) => owner.call("GET /v1/policy/export"),
        ({ policy: { rules = [] } }, { scale }) => rules.length > BASELINE.ruleCount * scale,
      ),
      CLI: createCommandTrial(() => ["policy", "export"], COMMAND_PREFIXES.denied),
    },
  },
];
