import { runCli } from "@holdpoint/testkit/system/cli";
import type { TestServer } from "@holdpoint/testkit/server/TestServer";
import { execFileSync } from "node:child_process";
import { EVENT_COUNT, measureRestartMs, seedLog } from "../largeLog.ts";
import { readResidentKiB, measureDurationMs, withServer } from "../measure.ts";
import type { Scenario } from "../Scenario.ts";

/**
 * Runs `holdpoint rebuild`. Returns its duration and the server's resident memory, sampled every
 * 200 ms.
 */
async function measureRebuild(server: TestServer) {
  const memorySamplesKiB = [readResidentKiB(server.pid)];
  const sampler = setInterval(() => memorySamplesKiB.push(readResidentKiB(server.pid)), 200);
  const rebuildMs = await measureDurationMs(async () => {
    const { status, stdout, stderr } = await runCli(["rebuild", ...server.operatorFlags]);
    if (status !== 0) throw new Error(stdout + stderr);
  }).finally(() => clearInterval(sampler));
  return { rebuildMs, memorySamplesKiB };
}

const readDiskUsageKiB = (directory: string) =>
  Number.parseInt(execFileSync("du", ["-sk", directory], { encoding: "utf8" }));

export const runScenario: Scenario = () =>
  withServer(async (server) => {
    const emptyRestartMs = await measureRestartMs(server);
    const appendMs = await seedLog(server);
    const fullRestartMs = await measureRestartMs(server);
    const { rebuildMs, memorySamplesKiB } = await measureRebuild(server);
    const peakKiB = Math.max(...memorySamplesKiB);
    const firstHalfPeakKiB = Math.max(
      ...memorySamplesKiB.slice(0, Math.ceil(memorySamplesKiB.length / 2)),
    );
    return [
      { name: "events in the log", value: EVENT_COUNT, unit: "" },
      { name: "appended", value: (1000 * EVENT_COUNT) / appendMs, unit: "events/s" },
      { name: "rebuilt", value: (1000 * EVENT_COUNT) / rebuildMs, unit: "events/s" },
      { name: "rebuild against append", value: appendMs / rebuildMs, unit: "x", atLeast: 4 },
      { name: "server's peak memory in the rebuild", value: peakKiB / 1024, unit: "MiB" },
      {
        name: "that peak against the first half's",
        value: peakKiB / firstHalfPeakKiB,
        unit: "x",
        atMost: 1.25,
      },
      { name: "restart on that log", value: fullRestartMs, unit: "ms" },
      {
        name: "that restart against an empty one",
        value: fullRestartMs / emptyRestartMs,
        unit: "x",
        atMost: 3,
      },
      {
        name: "log and cache on disk",
        value: (1024 * readDiskUsageKiB(server.dataDir)) / EVENT_COUNT,
        unit: "bytes/event",
      },
    ];
  });
