import type { TestServer } from "@holdpoint/testkit/server/TestServer";
import { createLoadClient } from "./createLoadClient.ts";
import { computeQuantile, measureDurationMs, runConcurrently } from "./measure.ts";
import { createToolCallFields, runRoundTrip } from "./runRoundTrip.ts";

export const EVENT_COUNT = Number(process.env.BENCH_EVENTS ?? 1_000_000);
export const EVENTS_PER_ROUND_TRIP = 3;

/** Appends EVENT_COUNT events through approval round trips. Returns the duration in milliseconds. */
export async function seedLog(server: TestServer) {
  const machine = await createLoadClient(server, "machine");
  const approver = await createLoadClient(server, "approver");
  return measureDurationMs(() =>
    runConcurrently(EVENT_COUNT / EVENTS_PER_ROUND_TRIP, 64, (index) =>
      runRoundTrip(machine, approver, createToolCallFields(index)),
    ),
  );
}

/** Returns the median duration of three calls of `start`, each after the server has stopped. */
export async function measureRestartMs(
  server: TestServer,
  start: (index: number) => Promise<unknown> = () => server.start(),
) {
  const durationsMs: number[] = [];
  for (let index = 0; index < 3; index++) {
    await server.stop();
    durationsMs.push(await measureDurationMs(() => start(index)));
  }
  return computeQuantile(durationsMs, 0.5);
}
