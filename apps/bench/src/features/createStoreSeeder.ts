import { createPrefixRule } from "@holdpoint/testkit/agents/policyCalls";
import {
  askTestQuestion,
  registerTestDevice,
  sendTestNotification,
} from "@holdpoint/testkit/api/sessions";
import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import type { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createLoadClient } from "../createLoadClient.ts";
import { runConcurrently } from "../measure.ts";
import { runRoundTrip } from "../runRoundTrip.ts";
import { createSampleGenerator } from "./samples.ts";

/** The contents of a typical server at scale 1. */
export const BASELINE = {
  callCount: 1000,
  /** The calls whose agent reports no outcome, which a restore must reconcile. */
  unreportedCallCount: 300,
  sessionCount: 50,
  longSessionCallCount: 70,
  notificationCount: 100,
  ruleCount: 20,
  pendingApprovalCount: 20,
};

export const LONG_SESSION_ID = "long";
export const OLDEST_SESSION_ID = "oldest";

export const OLDEST_CALL_COUNT = 5;

/** The prefixes of the commands that rules decide. Each rule also exists with `echo` before it. */
export const COMMAND_PREFIXES = {
  allowed: "git log",
  denied: "git push",
  voted: "terraform plan",
};

const CONCURRENCY = 64;

export async function createStoreSeeder(server: TestServer, seed: string) {
  const samples = createSampleGenerator(seed);
  const machine = await createLoadClient(server, "machine");
  const owner = await createLoadClient(server, "owner");

  const seedToolCalls = (count: number, getSessionId: (index: number) => string) =>
    runConcurrently(count, CONCURRENCY, (index) =>
      runRoundTrip(machine, owner, {
        sessionId: getSessionId(index),
        ...(index % 10 === 0
          ? { toolName: "Write", input: samples.generateFile(1500) }
          : { input: { command: samples.generateCommand() } }),
      }),
    );

  const openCommand = (sessionId: string) =>
    openTestCheckpoint(machine, { sessionId, input: { command: samples.generateCommand() } });

  async function seedStore(scale: number) {
    const getSessionId = (index: number) => `session-${index % (BASELINE.sessionCount * scale)}`;
    const device = await registerTestDevice(owner);
    await seedToolCalls(OLDEST_CALL_COUNT, () => OLDEST_SESSION_ID);
    await seedToolCalls(BASELINE.longSessionCallCount * scale, () => LONG_SESSION_ID);
    const { callCount, longSessionCallCount, unreportedCallCount } = BASELINE;
    await runConcurrently(unreportedCallCount * scale, CONCURRENCY, async (index) =>
      (await openCommand(getSessionId(index))).decide(owner),
    );
    await seedToolCalls(
      (callCount - longSessionCallCount - unreportedCallCount) * scale,
      getSessionId,
    );
    await runConcurrently(BASELINE.notificationCount * scale, CONCURRENCY, async (index) => {
      const presentation = { title: samples.generateProse(40), body: samples.generateProse(600) };
      const draft = { source: { session_id: getSessionId(index) }, presentation };
      if (index % 2 === 0) return sendTestNotification(machine, draft);
      const { request_id } = await askTestQuestion(machine, draft);
      return device.postReply(request_id, [{ question_id: "q", choice_ids: ["yes"] }]);
    });
    await runConcurrently(BASELINE.pendingApprovalCount * scale, CONCURRENCY, (index) =>
      openCommand(getSessionId(index)),
    );
    await runConcurrently(BASELINE.ruleCount * scale, CONCURRENCY, (index) =>
      createPrefixRule(owner, "allow", `make ${samples.pickWord()}-${index}`),
    );
    for (const program of ["", "echo "]) {
      await createPrefixRule(owner, "allow", program + COMMAND_PREFIXES.allowed);
      await createPrefixRule(owner, "deny", program + COMMAND_PREFIXES.denied);
    }
  }

  return { seedToolCalls, seedStore };
}
