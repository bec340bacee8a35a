import type { TestServer } from "@holdpoint/testkit/server/TestServer";
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { createLoadClient } from "../createLoadClient.ts";
import { LOADS } from "../isolation/loads.ts";
import type { ThreadUsage } from "../isolation/reportThreadUsage.ts";
import {
  computeQuantile,
  measureDurationMs,
  readResidentKiB,
  runConcurrently,
  withServer,
} from "../measure.ts";
import { createToolCallFields, runRoundTrip } from "../runRoundTrip.ts";
import type { BenchmarkResult, Scenario } from "../Scenario.ts";

/** Gives 1,000 round trips, so that ten of them determine the p99. */
const PHASE_MS = 20_000;
const ROUND_TRIP_INTERVAL_MS = 20;
const LOAD_PATTERN = new RegExp(process.env.BENCH_ONLY ?? "");

const NODE_OPTIONS = `--max-old-space-size=512 --import=${import.meta.resolve("../isolation/reportThreadUsage.ts")}`;

async function readThreadUsage(server: TestServer): Promise<ThreadUsage> {
  const logOffset = server.log.length;
  server.sendSignal("SIGUSR2");
  for (let attempt = 0; attempt < 1000; attempt++) {
    const json = /^thread usage (.+)\n/m.exec(server.log.slice(logOffset))?.[1];
    if (json) return JSON.parse(json);
    await setTimeout(10);
  }
  throw new Error(`The server did not report its thread usage within 10 s: ${server.log}`);
}

/** Starts `loadName` in its own process, with a new account and therefore full budgets. */
async function startLoad(server: TestServer, loadName: string) {
  const account = `load-${Object.keys(LOADS).indexOf(loadName)}`;
  const machine = await server.createRoleClient("machine", { account });
  const viewer = await server.createRoleClient("viewer", { account });
  const loadArguments = [loadName, server.url, machine.token, viewer.token];
  // A real client uses its own machine's CPU, so every thread of the generator has the lowest priority.
  const child = fork(new URL("../isolation/runLoad.ts", import.meta.url), loadArguments, {
    execPath: "nice",
    execArgv: ["-n", "19", process.execPath],
  });
  async function readResponseCounts() {
    child.send("report");
    const [countsByStatus] = await once(child, "message", { signal: AbortSignal.timeout(30_000) });
    return countsByStatus as Record<string, number>;
  }
  // The first reply means that the bodies are built and the loops are running.
  await readResponseCounts();
  return { readResponseCounts, [Symbol.dispose]: () => void child.kill() };
}

async function measureIsolation(server: TestServer) {
  const machine = await createLoadClient(server, "machine");
  const approver = await createLoadClient(server, "approver");
  const runIndexedRoundTrip = (index: number) =>
    runRoundTrip(machine, approver, createToolCallFields(index));

  /** Starts round trips at a fixed rate, so that a stall delays every trip that overlaps it. */
  async function measurePhase() {
    await readThreadUsage(server);
    const durations: Promise<number>[] = [];
    const startedAt = performance.now();
    for (let index = 0; index < PHASE_MS / ROUND_TRIP_INTERVAL_MS; index++) {
      await setTimeout(Math.max(0, startedAt + index * ROUND_TRIP_INTERVAL_MS - performance.now()));
      durations.push(measureDurationMs(() => runIndexedRoundTrip(index)));
    }
    const p99Ms = computeQuantile(await Promise.all(durations), 0.99);
    return { p99Ms, ...(await readThreadUsage(server)) };
  }

  const toPhaseResults = (phase: Awaited<ReturnType<typeof measurePhase>>): BenchmarkResult[] => [
    { name: "  round-trip p99", value: phase.p99Ms, unit: "ms" },
    { name: "  longest event loop delay", value: phase.maxDelayMs, unit: "ms" },
    { name: "  most CPU time in one event loop delay", value: phase.maxBlockingCpuMs, unit: "ms" },
    { name: "  main thread CPU time", value: (100 * phase.cpuMs) / PHASE_MS, unit: "%" },
    { name: "  server RSS", value: readResidentKiB(server.pid) / 1024, unit: "MiB" },
  ];

  await runConcurrently(1500, 16, runIndexedRoundTrip);
  const idlePhase = await measurePhase();
  const results: BenchmarkResult[] = [
    { name: "idle", value: 1, unit: "x" },
    ...toPhaseResults(idlePhase),
  ];
  for (const loadName of Object.keys(LOADS)) {
    if (!LOAD_PATTERN.test(loadName)) continue;
    using load = await startLoad(server, loadName);
    const phase = await measurePhase();
    const countsByStatus = await load.readResponseCounts();
    results.push(
      {
        name: `${loadName}: p99 relative to idle`,
        value: phase.p99Ms / idlePhase.p99Ms,
        unit: "x",
        atMost: 5,
      },
      ...toPhaseResults(phase),
      ...Object.entries(countsByStatus).map(([status, value]) => ({
        name: `  responses to the load: ${status}`,
        value,
        unit: "",
      })),
    );
  }
  return results;
}

export const runScenario: Scenario = () => withServer(measureIsolation, { env: { NODE_OPTIONS } });
