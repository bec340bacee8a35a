import type { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createStraceCommand } from "@holdpoint/testkit/system/createStraceCommand";
import { createSampleGenerator } from "../features/samples.ts";
import { createLoadClient } from "../createLoadClient.ts";
import {
  runConcurrently,
  measureMedianMs,
  computeQuantile,
  measureDurationMs,
  withServer,
} from "../measure.ts";
import { runRoundTrip, createToolCallFields } from "../runRoundTrip.ts";
import type { Scenario } from "../Scenario.ts";

const ROUND_TRIP_COUNT = 8000;
const FSYNC_DELAY_MS = process.env.BENCH_FSYNC_DELAY_MS;

async function measureRoundTrips(server: TestServer) {
  const machine = await createLoadClient(server, "machine");
  const approver = await createLoadClient(server, "approver");
  const runIndexedRoundTrip = (index: number) =>
    runRoundTrip(machine, approver, createToolCallFields(index));

  await runConcurrently(ROUND_TRIP_COUNT / 2, 64, runIndexedRoundTrip);
  const concurrentRunMs = await measureDurationMs(() =>
    runConcurrently(ROUND_TRIP_COUNT, 64, runIndexedRoundTrip),
  );
  const wakeLatenciesMs: number[] = [];
  await runConcurrently(1000, 1, async (index) =>
    wakeLatenciesMs.push(await runIndexedRoundTrip(index)),
  );
  const inputSizeResults = [];
  for (const sizeKb of [3, 30, 800, 7500]) {
    const input = createSampleGenerator("round-trip").generateFile(sizeKb * 1000);
    const value = await measureMedianMs(5, () =>
      runRoundTrip(machine, approver, { toolName: "Write", input }),
    );
    inputSizeResults.push({ name: `one trip with a ${sizeKb} KB input`, value, unit: "ms" });
  }
  return [
    {
      name: "round trips at 64 loops",
      value: (ROUND_TRIP_COUNT / concurrentRunMs) * 1000,
      unit: "/s",
    },
    {
      name: "decision to wake at 1 loop, p50",
      value: computeQuantile(wakeLatenciesMs, 0.5),
      unit: "ms",
    },
    {
      name: "decision to wake at 1 loop, p99",
      value: computeQuantile(wakeLatenciesMs, 0.99),
      unit: "ms",
    },
    ...inputSizeResults,
  ];
}

/** Creates a command whose processes wait `delayMs` before each sync, as on a slower disk. */
function createSyncDelayCommand(delayMs: string) {
  if (!/^\d+(\.\d+)?$/.test(delayMs))
    throw new Error(`The fsync delay must be a number of milliseconds, not "${delayMs}".`);
  return createStraceCommand([
    "--output=/dev/null",
    "--trace=fsync,fdatasync",
    `--inject=fsync,fdatasync:delay_enter=${delayMs}ms`,
  ]);
}

export const runScenario: Scenario = async () =>
  withServer(measureRoundTrips, {
    command: FSYNC_DELAY_MS ? await createSyncDelayCommand(FSYNC_DELAY_MS) : undefined,
  });
