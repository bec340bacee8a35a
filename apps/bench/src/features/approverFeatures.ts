import { createRequirementRule } from "@holdpoint/testkit/agents/policyCalls";
import { openTestCheckpoint, submitTestDecision } from "@holdpoint/testkit/api/checkpoints";
import { sendTestNotification } from "@holdpoint/testkit/api/sessions";
import { getRequiredChallenge, TestPasskey } from "@holdpoint/testkit/api/TestPasskey";
import type { MockBot } from "@holdpoint/testkit/chat/MockBot";
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { COMMAND_PREFIXES } from "./createStoreSeeder.ts";
import type { Feature, FeatureTrial, StepTimer } from "./Feature.ts";
import type { FeatureFixture } from "./FeatureFixture.ts";
import {
  createAgentTrials,
  createCommandTrial,
  createFixtureCache,
  pollUntilTruthy,
} from "./trials.ts";

const GROUP_REQUIREMENT = { group: "sre", requiredApprovalCount: 2 };
const PASSKEY_COMMAND_PREFIX = "make release";

/** Creates a group, and the ask rules that need two of its members. */
const getTeam = createFixtureCache(async ({ server, owner, scale }) => {
  const members = await Array.fromAsync({ length: 5 * scale }, (_, index) =>
    server.createRoleClient("approver", { name: `Approver ${index}` }),
  );
  const memberIds = await Array.fromAsync(
    members,
    async ({ call }) => (await call("GET /v1/me")).id,
  );
  const body = { name: GROUP_REQUIREMENT.group, memberIds };
  const { groupId } = await owner.call("POST /v1/groups", { body });
  for (const pattern of [COMMAND_PREFIXES.voted, `echo ${COMMAND_PREFIXES.voted}`])
    await createRequirementRule(owner, pattern, GROUP_REQUIREMENT);
  return { voters: members.slice(0, 2), memberIds, groupId };
});

const getPasskeyOwner = createFixtureCache(async ({ server }) => {
  const member = await server.getSignedInOwner();
  await createRequirementRule(member, PASSKEY_COMMAND_PREFIX, { requirePasskey: true });
  return { member, passkey: await TestPasskey.register(member) };
});

function openFileWrite({ machine, samples, scale }: FeatureFixture, firstLine = "") {
  const { file_path, content } = samples.generateFile(30_000 * scale);
  const input = { file_path, content: firstLine + content };
  return openTestCheckpoint(machine, { toolName: "Write", input });
}

const waitForChatMessage = (bot: MockBot, text: string) =>
  pollUntilTruthy(() => bot.messages.findLast((message) => message.text.includes(text)));

/** Connects a bot for one trial, so that other trials send no chat messages. */
const createChatTrial =
  (
    service: "telegram" | "slack",
    trial: (
      bot: MockBot & { pressButton(command: string): void },
      fixture: FeatureFixture,
      measureStep: StepTimer,
    ) => Promise<unknown>,
  ): FeatureTrial =>
  async (fixture, measureStep) => {
    const { owner, chats } = fixture;
    const bot = chats.createBot(service);
    const channel = await owner.call("POST /v1/channels", { body: bot.channelConfig });
    bot.sendUserMessage(channel.pairingMessage ?? "");
    await waitForChatMessage(bot, "Holdpoint is connected");
    // A new channel first receives the pending approvals, so the first run is not measured.
    await trial(bot, fixture, (operation) => operation());
    await trial(bot, fixture, measureStep);
    await owner.call("DELETE /v1/channels/:channelId", {
      params: { channelId: channel.channelId },
    });
  };

const defineChatApproval = (name: string, service: "telegram" | "slack"): Feature => ({
  name,
  growth: "linear",
  trials: {
    Chat: createChatTrial(service, (bot, { agents, samples, scale }, measureStep) => {
      const target = randomUUID();
      const command = `make ${target} ${Array.from({ length: 10 * scale }, samples.pickWord).join(" ")}`;
      async function pressApprove() {
        const { buttons } = await waitForChatMessage(bot, target);
        assert.ok(buttons.Approve, "The chat message has no Approve button.");
        bot.pressButton(buttons.Approve);
      }
      return measureStep(() => Promise.all([agents.HTTP.runCommand(command), pressApprove()]));
    }),
  },
});

export const approverFeatures: Feature[] = [
  {
    name: "Approve by 2 votes from a group of 5",
    growth: "none",
    trials: createAgentTrials(
      ["HTTP", "SDK", "MCP", "CLI", "Hook"],
      async (agent, fixture, measureStep) => {
        const { voters } = await getTeam(fixture);
        const command = `${COMMAND_PREFIXES.voted} -target=${fixture.samples.pickWord()}`;
        async function submitVotes() {
          const approval = await fixture.approver.waitForNextRequest(agent.sessionId);
          const responses = await Array.fromAsync(voters, (voter) =>
            submitTestDecision(voter, approval),
          );
          const decisions = responses.map(({ decision }) => decision?.decision);
          assert.deepEqual(decisions, [undefined, "approve"]);
        }
        await measureStep(() =>
          Promise.all([submitVotes(), agent.runCommand(command, { ...GROUP_REQUIREMENT })]),
        );
      },
    ),
  },
  {
    name: "Remove a member from that group",
    growth: "linear",
    trials: {
      async HTTP(fixture, measureStep) {
        const { groupId, memberIds } = await getTeam(fixture);
        const setMembers = (ids: readonly string[]) =>
          fixture.owner.call("PATCH /v1/groups/:groupId", {
            params: { groupId },
            body: { memberIds: ids },
          });
        const group = await measureStep(() => setMembers(memberIds.slice(0, -1)));
        assert.equal(group.memberIds.length, memberIds.length - 1);
        await setMembers(memberIds);
      },
    },
  },
  {
    name: "Approve with a passkey",
    growth: "none",
    trials: {
      async HTTP(fixture, measureStep) {
        const { member, passkey } = await getPasskeyOwner(fixture);
        const command = `${PASSKEY_COMMAND_PREFIX} ${fixture.samples.pickWord()}`;
        const call = await openTestCheckpoint(fixture.machine, { input: { command } });
        const { decision } = await measureStep(async () => {
          const challenge = await getRequiredChallenge(call.decide(member));
          return call.decide(member, { assertion: passkey.createAssertion(challenge) });
        });
        assert.equal(decision?.decision, "approve");
      },
    },
  },
  {
    name: "Reveal a secret in a file of 30 KB",
    growth: "linear",
    trials: {
      async HTTP(fixture, measureStep) {
        const secret = randomUUID();
        const call = await openFileWrite(fixture, `DB_PASSWORD=${secret}\n`);
        const params = { id: call.checkpointId };
        const { input } = await fixture.owner.call("GET /v1/approvals/:id", { params });
        const [placeholder = ""] = /\[redacted:\d+]/.exec(JSON.stringify(input)) ?? [];
        const { value } = await measureStep(() =>
          fixture.owner.call("POST /v1/approvals/:id/reveal", { params, body: { placeholder } }),
        );
        assert.equal(value, secret);
        await call.decide(fixture.owner);
      },
    },
  },
  {
    name: "Print and approve a file of 30 KB",
    growth: "linear",
    trials: {
      CLI: createCommandTrial(
        async (fixture) => ["approve", (await openFileWrite(fixture)).checkpointId],
        "Approved",
      ),
    },
  },
  defineChatApproval("Approve 10 words in Telegram", "telegram"),
  defineChatApproval("Approve 10 words in Slack", "slack"),
  {
    name: "Notify, 1.5 KB",
    growth: "linear",
    trials: {
      Chat: createChatTrial("telegram", (bot, { machine, samples, scale }, measureStep) => {
        const presentation = { title: randomUUID(), body: samples.generateProse(1500 * scale) };
        return measureStep(async () => {
          await sendTestNotification(machine, { presentation });
          await waitForChatMessage(bot, presentation.title);
        });
      }),
    },
  },
];
