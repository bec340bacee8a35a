import type { RouteRequest } from "@holdpoint/client/http/routes";
import type { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createDecisionLog, type DecisionTokens } from "../createDecisionLog.ts";
import { computeQuantile, measureDurationMs } from "../measure.ts";
import type { BenchmarkResult, Scenario } from "../Scenario.ts";

const LARGE_COUNT = Number(process.env.BENCH_DECISIONS ?? 200_000);
const SMALL_COUNT = LARGE_COUNT / 10;
const RUN_COUNT = 31;

/**
 * Returns the requests to measure. The rare member and machine occur only in the oldest decisions,
 * so a scan would read every entry to find them.
 */
async function createRequests(server: TestServer, tokens: DecisionTokens, decisionCount: number) {
  const owner = server.createTokenClient(tokens.owner);
  const rareMember = server.createTokenClient(tokens.rareMember);
  const rareMachine = server.createTokenClient(tokens.rareMachine);
  const { promptCount } = await owner.call("GET /v1/insights");
  if (promptCount !== decisionCount)
    throw new Error(`Insights counts ${promptCount} prompts; expected ${decisionCount}.`);

  const [ownerId, rareMemberId, rareMachineId] = await Promise.all(
    [owner, rareMember, rareMachine].map(async (client) => (await client.call("GET /v1/me")).id),
  );
  const listAudit = (query: RouteRequest<"GET /v1/audit">["query"]) => () =>
    owner.call("GET /v1/audit", { query });
  const insightsRequest = { query: { timeZone: "Asia/Kathmandu" } };
  return Object.entries({
    "the audit's first page": listAudit({}),
    "filtered by a rare kind": listAudit({ kind: "member" }),
    "filtered by a rare actor": listAudit({ actor: rareMemberId }),
    "filtered by a rare machine": listAudit({ machineId: rareMachineId }),
    "filtered by the oldest session": listAudit({ sessionId: "oldest" }),
    "filtered to no match": listAudit({ actor: ownerId, machineId: rareMachineId }),
    "an owner's Insights": () => owner.call("GET /v1/insights", insightsRequest),
    "an approver's Insights": () => rareMember.call("GET /v1/insights", insightsRequest),
  });
}

/** Alternates between the requests, so that a change in the machine's load affects all of them. */
async function measureMediansMs(...requests: (() => unknown)[]) {
  const samples = requests.map((request) => ({ request, durationsMs: [] as number[] }));
  for (let runIndex = 0; runIndex < RUN_COUNT; runIndex++) {
    for (const { request, durationsMs } of samples)
      durationsMs.push(await measureDurationMs(request));
  }
  return samples.map(({ durationsMs }) => computeQuantile(durationsMs, 0.5));
}

/** Measures how the audit trail and Insights scale with the number of decisions. */
export const runScenario: Scenario = async () => {
  const { tokens, startServer } = await createDecisionLog();
  await using disposables = new AsyncDisposableStack();
  async function prepareRequests(decisionCount: number) {
    const server = await startServer(decisionCount);
    disposables.defer(() => server.dispose());
    return createRequests(server, tokens, decisionCount);
  }
  const smallRequests = new Map(await prepareRequests(SMALL_COUNT));
  const results: BenchmarkResult[] = [];
  for (const [name, request] of await prepareRequests(LARGE_COUNT)) {
    const [smallMs = Number.NaN, largeMs = Number.NaN] = await measureMediansMs(
      () => smallRequests.get(name)?.(),
      request,
    );
    results.push(
      { name: `${name}, ${LARGE_COUNT} decisions`, value: largeMs, unit: "ms" },
      { name: `that against ${SMALL_COUNT}`, value: largeMs / smallMs, unit: "x", atMost: 2 },
    );
  }
  return results;
};
