import { createBashCall, FakeAgent } from "@holdpoint/testkit/agents/FakeAgent";
import { TestMachine } from "@holdpoint/testkit/agents/TestMachine";
import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { CLI_PATH, runCli } from "@holdpoint/testkit/system/cli";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createScriptedApprover } from "../features/createScriptedApprover.ts";
import { computeQuantile, measureDurationMs, withServer } from "../measure.ts";
import type { BenchmarkResult, Scenario } from "../Scenario.ts";

const RUN_COUNT = Number(process.env.BENCH_RUNS ?? 15);
const NAME_PATTERN = new RegExp(process.env.BENCH_ONLY ?? "", "i");
const TARGET_RATIO = 2;

const MCP_INITIALIZE_REQUEST = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  },
};

interface StartupCase {
  readonly name: string;
  /** Called before each run, and not measured. */
  readonly prepare?: () => unknown;
  readonly run: () => Promise<unknown>;
  readonly hasNoTarget?: boolean;
}

async function requireSuccess(result: ReturnType<typeof runCli>) {
  const { status, stdout, stderr } = await result;
  if (status !== 0) throw new Error(`The process exited with ${status}: ${stdout}${stderr}`);
}

/** Returns the median ratio of `run` to the `node -e 0` before it. The first run is a warm-up. */
async function measureRatio(
  machine: TestMachine,
  { name, prepare, run, hasNoTarget }: StartupCase,
): Promise<BenchmarkResult> {
  const ratios: number[] = [];
  for (let runIndex = 0; runIndex <= RUN_COUNT; runIndex++) {
    await prepare?.();
    const nodeStartupMs = await measureDurationMs(
      () => machine.spawn(process.execPath, ["-e", "0"]).exited,
    );
    ratios.push((await measureDurationMs(run)) / nodeStartupMs);
  }
  const value = computeQuantile(ratios.slice(1), 0.5);
  const atMost = hasNoTarget ? undefined : TARGET_RATIO;
  return { name: `${name} / node -e 0`, value, unit: "x", atMost };
}

/**
 * Measures processes from spawn to exit, or until they are ready, relative to Node's startup time.
 * A case includes its requests, and the reply of a member who responds immediately.
 */
export const runScenario: Scenario = () =>
  withServer(async (server) => {
    const owner = await server.createRoleClient("owner");
    const machineClient = await server.createRoleClient("machine");
    const connection = { url: server.url, token: machineClient.token };
    const machine = await TestMachine.createConnected(connection, "claude-code");
    const agent = new FakeAgent(machine);
    const approverController = new AbortController();
    const approver = await createScriptedApprover(owner, approverController.signal);
    const restartedServer = new TestServer();
    const sessionId = randomUUID();
    let checkpointId = "";
    let answerQuestion = await approver.watchForQuestion();

    const runCommand = (...args: string[]) => requireSuccess(machine.runHoldpoint(...args));
    const memberEnv = { ...machine.env, HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: owner.token };
    const runAsMember = (...args: string[]) => requireSuccess(runCli(args, { env: memberEnv }));
    const createCommandCase = (...args: string[]) => ({
      name: args.join(" "),
      run: () => runCommand(...args),
    });
    const fireWaitingHook = () =>
      Promise.all([
        approver.approveNextRequest(agent.sessionId),
        agent.fireHook("PermissionRequest", createBashCall(`echo ${randomUUID()}`, randomUUID())),
      ]);
    const sdkImport = `await import(${JSON.stringify(CLI_PATH.replace(/main\.js$/, "sdk.js"))})`;

    const cases: StartupCase[] = [
      createCommandCase("--version"),
      createCommandCase("--help"),
      createCommandCase("notify", "Done"),
      {
        name: "ask",
        prepare: async () => (answerQuestion = await approver.watchForQuestion()),
        run: () => Promise.all([answerQuestion("Yes"), runCommand("ask", "Continue?")]),
      },
      {
        name: "gate",
        run: () =>
          Promise.all([
            approver.approveNextRequest(sessionId),
            runCommand("gate", "--session", sessionId, "--", "true", randomUUID()),
          ]),
      },
      {
        name: "approve",
        prepare: async () => ({ checkpointId } = await openTestCheckpoint(machineClient)),
        run: () => runAsMember("approve", checkpointId),
      },
      { name: "inbox --json", run: () => runAsMember("inbox", "--json") },
      createCommandCase("status"),
      {
        name: "token create",
        run: () => runCommand("token", "create", "--role", "machine", ...server.operatorFlags),
      },
      {
        name: "mcp, until it replies to initialize",
        run() {
          const input = `${JSON.stringify(MCP_INITIALIZE_REQUEST)}\n`;
          return once(machine.spawn(process.execPath, [CLI_PATH, "mcp"], { input }).stdout, "data");
        },
      },
      {
        name: "importing the SDK",
        run: () =>
          requireSuccess(
            machine.spawn(process.execPath, ["--input-type=module", "-e", sdkImport]).exited,
          ),
      },
      { name: "a hook that waits", run: fireWaitingHook },
      {
        name: "a hook that starts the daemon",
        prepare: () => machine.killDaemon(),
        run: () => requireSuccess(machine.spawnHook(["probe"], {}).exited),
        hasNoTarget: true,
      },
      {
        name: "serve, until it is ready",
        prepare: () => restartedServer.stop(),
        run: () => restartedServer.start(),
        hasNoTarget: true,
      },
    ];

    try {
      const results: BenchmarkResult[] = [];
      for (const startupCase of cases.filter(({ name }) => NAME_PATTERN.test(name)))
        results.push(await measureRatio(machine, startupCase));
      return results;
    } finally {
      approverController.abort();
      await Promise.all([machine.dispose(), restartedServer.dispose()]);
    }
  });
