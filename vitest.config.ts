import { defineConfig } from "vitest/config";

const SPECS = "{apps,packages,examples}/**/*.spec.{ts,tsx}";
const UNIT_SPECS = "{apps,packages,examples}/**/*.unit.spec.{ts,tsx}";
const NODE_MODULES = "**/node_modules/**";

// These specs install the agents' programs, which are several hundred megabytes each.
const AGENT_SPECS = "{apps,packages}/**/*.agents.spec.ts";

// Downloads nats-server and Chromium. Vitest runs it only for a project with selected specs.
const PROGRAMS_SETUP = "packages/testkit/src/programsSetup.ts";

// A wait on a real browser, server or agent can expire on a busy machine. That test runs once more,
// and prints its first error. Any other failure is final.
const RETRY_OPTIONS = { retry: 1, setupFiles: "packages/testkit/src/retrySetup.ts" };

// These specs simulate a full disk and a power cut with Linux-only tools.
const DISK_SPECS = "packages/server/src/operations/{fullDisk,powerCut}.int.spec.ts";
// These specs replace systemd with a stub.
const SETUP_SPECS = "apps/cli/src/setup/*.int.spec.ts";
const unsupportedSpecs = process.platform === "linux" ? [] : [DISK_SPECS, SETUP_SPECS];
for (const spec of unsupportedSpecs) console.warn(`Skipped because it requires Linux: ${spec}`);

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: [UNIT_SPECS],
          exclude: [NODE_MODULES],
          // A worker imports each module once for all its specs. The pool stays `forks`, because
          // `os.homedir()` ignores a HOME that is stubbed in a thread.
          isolate: false,
          unstubEnvs: true,
        },
      },
      {
        extends: true,
        test: {
          name: "product",
          include: [SPECS],
          exclude: [UNIT_SPECS, AGENT_SPECS, NODE_MODULES, ...unsupportedSpecs],
          globalSetup: PROGRAMS_SETUP,
          ...RETRY_OPTIONS,
        },
      },
      {
        extends: true,
        test: {
          name: "agents",
          include: [AGENT_SPECS],
          exclude: [NODE_MODULES],
          globalSetup: PROGRAMS_SETUP,
          ...RETRY_OPTIONS,
        },
      },
    ],
    globalSetup: "packages/testkit/src/globalSetup.ts",
    maxWorkers: 2,
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
  },
});
