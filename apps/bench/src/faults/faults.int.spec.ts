import { expect, it } from "vitest";
import { NETWORK_FAULTS } from "./faults.ts";
import { runFaultTest } from "./runFaultTest.ts";

const SHORT_PLAN = {
  seed: "short",
  clientCount: 24,
  maxFaultDurationMs: 1500,
  loadTimeoutMs: 400_000,
};
const TIMEOUT_MS = 800_000;

it(
  "three replicas on three NATS nodes stay consistent under one fault of each kind",
  async () => {
    const result = await runFaultTest({ ...SHORT_PLAN, faultCount: 1, operationCount: 1500 });
    expect(result).toMatchObject({
      isComplete: true,
      violations: [],
      unexpectedErrors: [],
      verify: { status: 0 },
    });
    expect(Object.keys(result.faults)).toHaveLength(14);
  },
  TIMEOUT_MS,
);

it(
  "the checker detects a build without the read barrier and the commit conflict check",
  async () => {
    const groups = [{ kinds: NETWORK_FAULTS, share: 1 }];
    const patches = [
      ["async #reachStreamEnd(stream) {", "async #reachStreamEnd(stream) { return true;"],
      ["winner.commandId === commit.commandId", "true"],
    ];
    const expectedKinds = ["stale read", "second winner", "duplicate delivery"];
    const detectedKinds = new Set();
    // The patched build fails only in some interleavings, so one run may not produce every kind of
    // violation.
    for (
      let runIndex = 0;
      runIndex < 4 && !expectedKinds.every((kind) => detectedKinds.has(kind));
      runIndex++
    ) {
      const plan = {
        ...SHORT_PLAN,
        groups,
        faultCount: 9,
        maxFaultDurationMs: 4000,
        operationCount: 1500,
        patches,
      };
      for (const { kind } of (await runFaultTest(plan)).violations) detectedKinds.add(kind);
    }
    expect([...detectedKinds]).toEqual(expect.arrayContaining(expectedKinds));
  },
  TIMEOUT_MS,
);
