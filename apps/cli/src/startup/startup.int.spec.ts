import { getStateDirectory } from "@holdpoint/harnesses/hook/paths";
import { TestMachine } from "@holdpoint/testkit/agents/TestMachine";
import { createPrefixRule } from "@holdpoint/testkit/agents/policyCalls";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { CLI_PATH, createTempDirectory, runCli } from "@holdpoint/testkit/system/cli";
import {
  chmodSync,
  existsSync,
  globSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";

describe("the code that a process loads", () => {
  let server, machine, memberEnv;
  beforeAll(async () => {
    server = await TestServer.start();
    const { token } = await server.createRoleClient("machine");
    machine = await TestMachine.createConnected({ url: server.url, token }, "claude-code");
    const owner = await server.createRoleClient("owner");
    await createPrefixRule(owner, "deny", "true");
    memberEnv = { HOLDPOINT_URL: server.url, HOLDPOINT_TOKEN: owner.token };
  });
  afterAll(() => Promise.all([machine.dispose(), server.dispose()]));

  /** Summarizes the V8 coverage output of `processCount` processes, once they have exited. */
  async function measureLoadedCode(runProcess, processCount = 1) {
    const directory = createTempDirectory();
    await runProcess({ NODE_V8_COVERAGE: directory });
    const urls = await vi.waitFor(() => {
      const names = readdirSync(directory);
      expect(names).toHaveLength(processCount);
      return names.flatMap((name) =>
        JSON.parse(readFileSync(join(directory, name), "utf8")).result.map(({ url }) => url),
      );
    }, 30_000);
    const paths = urls.filter((url) => url.startsWith("file:")).map((url) => fileURLToPath(url));
    return {
      fileCount: paths.length,
      kilobytes: paths.reduce((sum, path) => sum + statSync(path).size, 0) / 1000,
      slowModules: urls.filter((url) =>
        /^node:(internal\/(deps\/undici|webstreams)|zlib$)/.test(url),
      ),
    };
  }

  // The limits are about 20% above today's values. If one fails, import the new code dynamically.
  it.each([
    ["--version", 0, 18, 800],
    ["--help", 0, 12, 1100],
    ["notify Done", 0, 38, 920],
    ["gate -- true", 77, 41, 930],
    ["inbox --json", 0, 41, 980],
    ["status", 0, 55, 1550],
  ])("is within the limits for %s", async (command, status, maxFileCount, maxKilobytes) => {
    const args = command.split(" ");
    const commandEnv = { ...machine.env, ...(args[0] === "inbox" && memberEnv) };
    const loadedCode = await measureLoadedCode(async (env) =>
      expect(await runCli(args, { env: { ...commandEnv, ...env } })).toMatchObject({ status }),
    );
    // The checksum of the code cache is from zlib.
    expect(loadedCode.slowModules.filter((url) => url !== "node:zlib")).toEqual([]);
    expect(loadedCode.fileCount).toBeLessThanOrEqual(maxFileCount);
    expect(loadedCode.kilobytes).toBeLessThanOrEqual(maxKilobytes);
  });

  it("is within the limits for a hook and the daemon that it starts", async () => {
    const loadedCode = await measureLoadedCode(async (env) => {
      expect(await machine.spawnHook(["probe"], {}, env).exited).toMatchObject({ status: 0 });
      process.kill(machine.daemonPid);
    }, 2);
    expect(loadedCode.slowModules).toEqual([]);
    expect(loadedCode.fileCount).toBeLessThanOrEqual(14);
    expect(loadedCode.kilobytes).toBeLessThanOrEqual(1800);
  });
});

describe("the compile cache", () => {
  const getCacheDirectory = (HOME) => join(getStateDirectory({ HOME }), "compile-cache");
  const listCacheFiles = (HOME) => globSync(join(getCacheDirectory(HOME), "*/*/*"));
  const expectVersionOutput = async (HOME, env) =>
    expect(await runCli(["--version"], { env: { HOME, ...env } })).toEqual({
      status: 0,
      stdout: expect.stringMatching(/^holdpoint v/),
      stderr: "",
    });

  it("is private, holds the libraries, replaces an earlier build's, and may be damaged", async () => {
    const HOME = createTempDirectory();
    const earlierDirectory = join(getCacheDirectory(HOME), "earlier-build");
    mkdirSync(earlierDirectory, { recursive: true, mode: 0o700 });
    await expectVersionOutput(HOME);
    expect(existsSync(earlierDirectory)).toBe(false);
    const paths = listCacheFiles(HOME);
    expect(Math.max(...paths.map((path) => statSync(path).size))).toBeGreaterThan(200_000);
    const getModificationTimes = () => paths.map((path) => statSync(path).mtimeMs);
    const modificationTimes = getModificationTimes();
    await expectVersionOutput(HOME);
    expect(getModificationTimes()).toEqual(modificationTimes);
    for (const path of paths) {
      expect(statSync(path).mode & 0o077).toBe(0);
      writeFileSync(path, readFileSync(path).fill(0xff, 100));
    }
    await expectVersionOutput(HOME);
    for (const path of paths) truncateSync(path, 2);
    await expectVersionOutput(HOME);
    for (const path of paths) expect(statSync(path).size).toBeGreaterThan(2);
  });

  it("is not used if NODE_DISABLE_COMPILE_CACHE is set", async () => {
    const HOME = createTempDirectory();
    await expectVersionOutput(HOME, { NODE_DISABLE_COMPILE_CACHE: "1" });
    expect(listCacheFiles(HOME)).toEqual([]);
  });

  it("holds the daemon's code while the daemon runs", async () => {
    const machine = new TestMachine();
    onTestFinished(() => machine.dispose());
    await machine.runHoldpoint("install", "claude-code");
    rmSync(getCacheDirectory(machine.env.HOME), { recursive: true });
    await machine.spawnHook(["probe"], {}).exited;
    await expect.poll(() => listCacheFiles(machine.env.HOME), { timeout: 30_000 }).not.toEqual([]);
  });

  it("is not used if other users can write to its directory", async () => {
    const HOME = createTempDirectory();
    mkdirSync(getCacheDirectory(HOME), { recursive: true });
    chmodSync(getCacheDirectory(HOME), 0o777);
    await expectVersionOutput(HOME);
    expect(listCacheFiles(HOME)).toEqual([]);
  });

  it("is not needed if HOME is missing or cannot hold it", async () => {
    const HOME = createTempDirectory();
    await expectVersionOutput(join(HOME, "missing"));
    expect(readdirSync(HOME)).toEqual([]);
    writeFileSync(join(HOME, ".local"), "");
    await expectVersionOutput(HOME);
  });
});

it("has no `import()` in a chunk that `requireWithCodeCache` loads", () => {
  const paths = globSync(join(dirname(CLI_PATH), "chunks/*.cjs"));
  expect(paths).not.toEqual([]);
  expect(paths.filter((path) => /[^\w.]import\(/.test(readFileSync(path, "utf8")))).toEqual([]);
});

it("completes every command when --completions follows a frequent one", async () =>
  expect((await runCli(["gate", "--completions", "bash"])).stdout).toContain("serve"));
