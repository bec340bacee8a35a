import { runCli } from "@holdpoint/testkit/system/cli";
import assert from "node:assert/strict";
import pRetry from "p-retry";
import type { AgentInterfaceName, BenchmarkAgent } from "./agents.ts";
import type { Feature, FeatureTrial, StepTimer } from "./Feature.ts";
import type { FeatureFixture } from "./FeatureFixture.ts";

const POLL_OPTIONS = { retries: Infinity, minTimeout: 2, factor: 1, maxRetryTime: 30_000 };

/** Calls `read` every 2 ms until its result is truthy, and returns that result. */
export const pollUntilTruthy = <Result>(read: () => Result | Promise<Result>) =>
  pRetry(async () => {
    const result = await read();
    assert.ok(result, `Timed out after ${POLL_OPTIONS.maxRetryTime} ms waiting for ${read}`);
    return result;
  }, POLL_OPTIONS);

/** Defers `create` until a trial needs its result, and calls it once for each fixture. */
export function createFixtureCache<Result>(create: (fixture: FeatureFixture) => Result) {
  const resultByFixture = new WeakMap<FeatureFixture, Result>();
  return (fixture: FeatureFixture) => resultByFixture.getOrInsertComputed(fixture, create);
}

/** Creates a trial that measures `sendRequest`, and passes if its response satisfies `isExpected`. */
export const createRequestTrial =
  <Response>(
    sendRequest: (fixture: FeatureFixture) => Promise<Response>,
    isExpected: (response: Response, fixture: FeatureFixture) => unknown,
  ): FeatureTrial =>
  async (fixture, measureStep) => {
    const response = await measureStep(() => sendRequest(fixture));
    if (!isExpected(response, fixture))
      throw new Error(`Unexpected response: ${JSON.stringify(response).slice(0, 500)}`);
  };

/** Runs the CLI with the owner's token. Throws unless it succeeds and prints `expectedText`. */
export async function runOwnerCommand(
  { server, owner }: FeatureFixture,
  args: readonly string[],
  expectedText: string,
) {
  const env = { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: owner.token };
  const { status, stdout, stderr } = await runCli(args, { env });
  assert.equal(status, 0, stderr || stdout);
  assert.ok(stdout.includes(expectedText), `No "${expectedText}" in: ${stdout.slice(0, 500)}`);
}

/** Creates a trial that measures the command that `getArgs` returns, as in `runOwnerCommand`. */
export const createCommandTrial =
  (
    getArgs: (fixture: FeatureFixture) => string[] | Promise<string[]>,
    expectedText: string,
  ): FeatureTrial =>
  async (fixture, measureStep) => {
    const args = await getArgs(fixture);
    await measureStep(() => runOwnerCommand(fixture, args, expectedText));
  };

/** Creates one instance of `trial` for each interface in `names`. */
export const createAgentTrials = (
  names: readonly AgentInterfaceName[],
  trial: (
    agent: Required<BenchmarkAgent>,
    fixture: FeatureFixture,
    measureStep: StepTimer,
  ) => Promise<unknown>,
): Feature["trials"] =>
  Object.fromEntries(
    names.map((name): [string, FeatureTrial] => [
      name,
      (fixture, measureStep) =>
        trial(fixture.agents[name] as Required<BenchmarkAgent>, fixture, measureStep),
    ]),
  );
