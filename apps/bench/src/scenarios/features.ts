import { TestBrowser } from "@holdpoint/testkit/browser/TestBrowser";
import { MockChats } from "@holdpoint/testkit/chat/MockChats";
import { setTimeout as pause } from "node:timers/promises";
import { agentFeatures } from "../features/agentFeatures.ts";
import { approverFeatures } from "../features/approverFeatures.ts";
import { browserFeatures } from "../features/browserFeatures.ts";
import { createStoreSeeder } from "../features/createStoreSeeder.ts";
import { INTERFACE_NAMES, MAX_GROWTH_RATIO, type FeatureTrial } from "../features/Feature.ts";
import {
  createFeatureFixture,
  type FeatureFixture,
  type SharedServices,
} from "../features/FeatureFixture.ts";
import {
  type FeatureCell,
  formatDurations,
  formatFeatureTable,
} from "../features/formatFeatureTable.ts";
import { ruleFeatures } from "../features/ruleFeatures.ts";
import { sessionFeatures } from "../features/sessionFeatures.ts";
import { storeFeatures } from "../features/storeFeatures.ts";
import { taskFeatures } from "../features/taskFeatures.ts";
import { computeQuantile, withServer } from "../measure.ts";
import type { Scenario } from "../Scenario.ts";

const NAME_FILTER = new RegExp(process.env.BENCH_ONLY ?? "", "i");
const RUN_COUNTS = { HTTP: 5, SDK: 5, MCP: 5, CLI: 3, Hook: 3, Browser: 3, Chat: 3 };
const TRIAL_TIMEOUT_MS = 120_000;

/**
 * Exceeds the 20 ms for which a live stream is throttled after each change. A human user is never
 * that fast.
 */
const TRIAL_DELAY_MS = 25;

// Reads run first, while list pages contain items of the same size on both servers.
const FEATURES = [
  ...storeFeatures,
  ...ruleFeatures,
  ...agentFeatures,
  ...approverFeatures,
  ...sessionFeatures,
  ...taskFeatures,
  ...browserFeatures,
];

const formatCellName = (featureName: string, interfaceName: string) =>
  `${featureName}, ${interfaceName}`;

async function measureTrialMs(trial: FeatureTrial, fixture: FeatureFixture) {
  let totalMs = 0;
  await pause(TRIAL_DELAY_MS);
  await Promise.race([
    trial(fixture, async (operation) => {
      const startedAt = performance.now();
      const result = await operation();
      totalMs += performance.now() - startedAt;
      return result;
    }),
    pause(TRIAL_TIMEOUT_MS, undefined, { ref: false }).then(() => {
      throw new Error(`The trial timed out after ${TRIAL_TIMEOUT_MS} ms.`);
    }),
  ]);
  return totalMs;
}

/** Alternates between the two scales so that noise affects both equally. */
async function measureMediansMs(
  trial: FeatureTrial,
  runCount: number,
  baseline: FeatureFixture,
  scaled: FeatureFixture,
) {
  const [baselineDurationsMs, scaledDurationsMs]: [number[], number[]] = [[], []];
  if (runCount > 1) for (const fixture of [baseline, scaled]) await measureTrialMs(trial, fixture);
  while (baselineDurationsMs.length < runCount) {
    baselineDurationsMs.push(await measureTrialMs(trial, baseline));
    scaledDurationsMs.push(await measureTrialMs(trial, scaled));
  }
  return {
    baselineMs: computeQuantile(baselineDurationsMs, 0.5),
    scaledMs: computeQuantile(scaledDurationsMs, 0.5),
  };
}

/** A trial that fails is reported, and misses its target. The remaining trials still run. */
async function compareScales(baseline: FeatureFixture, scaled: FeatureFixture) {
  const cells: FeatureCell[] = [];
  for (const { name: featureName, growth, runCount, trials } of FEATURES) {
    for (const interfaceName of INTERFACE_NAMES) {
      const [trial, name] = [trials[interfaceName], formatCellName(featureName, interfaceName)];
      if (!trial || !NAME_FILTER.test(name)) continue;
      const durations = await measureMediansMs(
        trial,
        runCount ?? RUN_COUNTS[interfaceName],
        baseline,
        scaled,
      ).catch((error: unknown) => {
        console.error(`${name} failed:`, error);
        return { baselineMs: Number.NaN, scaledMs: Number.NaN };
      });
      const cell = { featureName, interfaceName, maxRatio: MAX_GROWTH_RATIO[growth], ...durations };
      cells.push(cell);
    }
  }
  return cells;
}

const withFixture = <A>(
  services: SharedServices,
  scale: number,
  callback: (fixture: FeatureFixture) => Promise<A>,
) =>
  withServer(
    async (server) => {
      await (await createStoreSeeder(server, "store")).seedStore(scale);
      const fixture = await createFeatureFixture(server, services, scale);
      return callback(fixture).finally(fixture.close);
    },
    { env: services.chats.env },
  );

/**
 * Measures each feature through each interface, at the size in its name and with 10x the input and
 * stored data. Prints the durations to stderr as a Markdown table.
 */
export const runScenario: Scenario = async () => {
  await using disposables = new AsyncDisposableStack();
  // A failed trial can leave requests pending, and their rejection must not end the process.
  process.on("unhandledRejection", console.error);
  disposables.defer(() => void process.off("unhandledRejection", console.error));
  const services = {
    browser: disposables.adopt(await TestBrowser.start(), (browser) => browser.close()),
    chats: disposables.adopt(await MockChats.start(), (chats) => chats.close()),
  };
  const cells = await withFixture(services, 1, (baseline) =>
    withFixture(services, 10, (scaled) => compareScales(baseline, scaled)),
  );
  console.error(`\n${formatFeatureTable(cells)}\n`);
  return cells.map((cell) => ({
    name: `${formatCellName(cell.featureName, cell.interfaceName)}: ${formatDurations(cell)} ms`,
    value: cell.scaledMs / cell.baselineMs,
    unit: "x",
    atMost: cell.maxRatio,
  }));
};
