import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import * as fs from "node:fs";
import { stripTypeScriptTypes } from "node:module";
import { dirname, join, relative } from "node:path";
import { resolveNatsServerPath } from "../nats/resolveNatsServerPath.ts";
import { reservePort } from "../network/reservePort.ts";
import { CLI_PATH, runCli, spawnCli } from "../system/cli.ts";
import { startTunnelEdge } from "./startTunnelEdge.ts";

const NOBODY_ID = "65534";
const UNIT_NAMES = ["holdpoint-tunnel.service", "holdpoint-host.service", "holdpoint.service"];

const findProgram = (name: string) =>
  execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

function linkOrCopyFile(source: string, destination: string) {
  try {
    fs.linkSync(fs.realpathSync(source), destination);
  } catch {
    fs.copyFileSync(source, destination);
  }
}

/**
 * Creates an unprivileged user's empty HOME, and a PATH with only Node, nats-server and stubs of
 * `programNames`. Node and the CLI are copied, so that this user can read them and finds no real
 * agent beside them.
 */
export async function createSetupFixture(programNames: readonly string[]) {
  // TMPDIR is accessible only to the user who runs the tests.
  const root = fs.mkdtempSync("/tmp/hp-setup-");
  const createDirectory = (name: string) =>
    fs.mkdirSync(join(root, name), { recursive: true }) ?? "";
  const [home, bin, stubs] = [
    createDirectory("home"),
    createDirectory("bin"),
    createDirectory("stubs"),
  ];
  const project = createDirectory("my project");
  const readState = (name: string) =>
    fs.existsSync(join(stubs, name)) ? fs.readFileSync(join(stubs, name), "utf8") : "";
  const edge = await startTunnelEdge((hostPort) => {
    const { Web } = JSON.parse(readState("tailscale-serve") || "{}");
    const [rule] = JSON.parse(readState("cloudflared-ingress") || "{}").ingress ?? [];
    return hostPort === `${rule?.hostname}:443`
      ? rule.service
      : Web?.[hostPort]?.Handlers["/"].Proxy;
  });

  const isRoot = process.getuid?.() === 0;
  const dropPrivileges = isRoot
    ? [findProgram("setpriv"), "--reuid", NOBODY_ID, "--regid", NOBODY_ID, "--clear-groups"]
    : [];
  const setOwner = (path: string) => isRoot && fs.chownSync(path, +NOBODY_ID, +NOBODY_ID);
  for (const directory of [root, home, bin, stubs, project]) setOwner(directory);
  const nodePath = join(bin, "node");
  linkOrCopyFile(process.execPath, nodePath);
  linkOrCopyFile(await resolveNatsServerPath(), join(bin, "nats-server"));
  for (const name of ["ps", "cat", "sleep"]) fs.symlinkSync(findProgram(name), join(bin, name));
  fs.cpSync(dirname(CLI_PATH), join(root, "dist"), { recursive: true });
  fs.writeFileSync(join(root, "package.json"), '{"type":"module"}');
  fs.chmodSync(join(root, "dist/main.js"), 0o755);
  fs.symlinkSync(join(root, "dist/main.js"), join(bin, "holdpoint"));
  // Stripped once, because loading Node's type stripper would dominate each call of a stub.
  const stubSource = fs.readFileSync(new URL("stubPrograms.ts", import.meta.url), "utf8");
  fs.writeFileSync(join(stubs, "stubPrograms.js"), stripTypeScriptTypes(stubSource));
  fs.writeFileSync(join(root, "edge.pem"), edge.cert);
  for (const name of ["systemctl", "loginctl", ...programNames]) {
    const script = `#!/bin/sh\nexec ${nodePath} ${stubs}/stubPrograms.js ${name} "$@"\n`;
    fs.writeFileSync(join(bin, name), script, { mode: 0o755 });
  }

  const env = {
    HOME: home,
    PATH: bin,
    HOLDPOINT_NATS_SERVER: join(bin, "nats-server"),
    HTTPS_PROXY: edge.url,
    NODE_EXTRA_CA_CERTS: join(root, "edge.pem"),
  };
  const command = [...dropPrivileges, nodePath, join(bin, "holdpoint")];
  const options = { env, cwd: home, command };
  const port = String(await reservePort());
  const runStub = (name: string, ...args: string[]) =>
    runCli(args, { ...options, command: [...dropPrivileges, join(bin, name)] });
  return {
    ...options,
    home,
    project,
    port,
    url: `http://127.0.0.1:${port}`,
    readState,
    runStub,
    writeState(name: string, text: string) {
      fs.writeFileSync(join(stubs, name), text);
      setOwner(join(stubs, name));
    },
    spawn: (...args: string[]) => spawnCli(args, options),
    run: (...args: string[]) => runCli(args, options),

    /** Runs a command with `--json`, and returns its exit status and result. */
    async runJson(args: readonly string[], extraEnv?: Record<string, string>) {
      const result = await runCli([...args, "--json"], {
        ...options,
        env: { ...env, ...extraEnv },
      });
      if (!result.stdout) throw new Error(`${args.join(" ")} printed no result: ${result.stderr}`);
      return { status: result.status, ...JSON.parse(result.stdout) };
    },

    /** Returns the hash and modification time of each file in HOME, except data and compile cache. */
    snapshotFiles: () =>
      Object.fromEntries(
        fs
          .readdirSync(home, { recursive: true, withFileTypes: true })
          .filter(
            (entry) =>
              entry.isFile() && !/\/(\.local\/share|compile-cache)\//.test(entry.parentPath),
          )
          .map(({ parentPath, name }) => join(parentPath, name))
          .map((path) => [
            relative(home, path),
            `${hash("sha256", fs.readFileSync(path))} ${fs.statSync(path).mtimeMs}`,
          ]),
      ),

    async dispose() {
      fs.rmSync(join(stubs, "no-user-bus"), { force: true });
      for (const unitName of UNIT_NAMES) await runStub("systemctl", "--user", "stop", unitName);
      edge.close();
      fs.rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
