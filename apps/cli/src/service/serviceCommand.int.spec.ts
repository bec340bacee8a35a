import { CLI_PATH, runCli, createTempDirectory } from "@holdpoint/testkit/system/cli";
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "plist";
import { describe, expect, it } from "vitest";
import { createLaunchdManager } from "./createLaunchdManager.ts";
import { createSystemdManager } from "./createSystemdManager.ts";
import { stopService } from "./serviceControl.ts";

/**
 * Returns a function that runs `holdpoint service` in a temporary HOME, with `script` replacing
 * systemctl and launchctl.
 */
function createServiceCli(script, extraEnv) {
  const home = createTempDirectory();
  for (const name of ["systemctl", "launchctl"]) {
    writeFileSync(join(home, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  const env = { HOME: home, PATH: home, HOLDPOINT_LEASE_SECONDS: "30", HOLDPOINT_TOKEN: "agent's" };
  return (...args) => runCli(["service", ...args, "--json"], { env: { ...env, ...extraEnv } });
}

const createFailingStopScript = (statusScript) => `case "$*" in
  *disable*|bootout*) echo cannot stop >&2; exit 1;;
  *is-active*|print*) ${statusScript};;
esac`;

describe("holdpoint service", () => {
  it("installs the service with its flags and environment, reports its status and uninstalls it", async () => {
    const runServiceCommand = createServiceCli(`case "$*" in
      *restart*|bootstrap*) echo up >"$HOME/state";;
      *disable*|bootout*) : >"$HOME/state";;
      *is-active*) [ -s "$HOME/state" ] && echo active;;
      print*) [ -s "$HOME/state" ] && echo "state = running";;
    esac`);
    const { file } = JSON.parse((await runServiceCommand("install", "--port", "9000")).stdout);
    const definition = readFileSync(file, "utf8");
    for (const part of [CLI_PATH, "9000", "HOLDPOINT_LEASE_SECONDS"])
      expect(definition).toContain(part);
    expect(definition).not.toMatch(/--json|HOLDPOINT_TOKEN/);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(await runServiceCommand("status")).toMatchObject({ status: 0 });
    await runServiceCommand("uninstall");
    expect(existsSync(file)).toBe(false);
    expect(await runServiceCommand("status")).toMatchObject({ status: 1 });
  });

  it("keeps the proxy variables and NODE_EXTRA_CA_CERTS, in a file that only the user can read", async () => {
    const proxyEnv = { https_proxy: "http://user:secret@127.0.0.1:1", NO_PROXY: "lan.invalid" };
    const runServiceCommand = createServiceCli(createFailingStopScript("echo inactive; exit 113"), {
      ...proxyEnv,
      NODE_EXTRA_CA_CERTS: "ca.pem",
    });
    const { file } = JSON.parse((await runServiceCommand("install")).stdout);
    chmodSync(file, 0o644);
    expect((await runServiceCommand("install")).status).toBe(0);
    for (const part of [...Object.entries(proxyEnv).flat(), join(process.cwd(), "ca.pem")])
      expect(readFileSync(file, "utf8")).toContain(part);
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  it("keeps the single sign-on settings, and refuses incomplete or insecure ones", async () => {
    const runServiceCommand = createServiceCli(createFailingStopScript("echo inactive; exit 113"), {
      HOLDPOINT_OIDC_CLIENT_SECRET: "client-secret",
    });
    const install = (issuer, ...args) =>
      runServiceCommand("install", "--oidc-issuer", issuer, ...args);
    const clientArgs = ["--oidc-client-id", "client-id"];
    expect((await install("https://id.invalid")).stderr).toContain("--oidc-client-id");
    expect((await install("http://id.invalid", ...clientArgs)).stderr).toContain("Expected https");
    const { file } = JSON.parse((await install("https://id.invalid", ...clientArgs)).stdout);
    for (const part of ["https://id.invalid", "client-id", "client-secret"])
      expect(readFileSync(file, "utf8")).toContain(part);
  });

  it.each([
    ["is still running", "echo active; exit 0"],
    ["has an unknown state", "exit 1"],
  ])("keeps the definition if stopping fails and the service %s", async (_, statusScript) => {
    const runServiceCommand = createServiceCli(createFailingStopScript(statusScript));
    const { file } = JSON.parse((await runServiceCommand("install")).stdout);
    for (const subcommand of ["uninstall", "install"]) {
      expect(await runServiceCommand(subcommand)).toMatchObject({
        status: 1,
        stdout: "",
        stderr: expect.stringContaining("cannot stop"),
      });
      expect(existsSync(file)).toBe(true);
    }
  });

  it("uninstalls a service that has already stopped, although the stop command fails", async () => {
    const runServiceCommand = createServiceCli(createFailingStopScript("echo inactive; exit 113"));
    const { file } = JSON.parse((await runServiceCommand("install")).stdout);
    expect((await runServiceCommand("uninstall")).status).toBe(0);
    expect(existsSync(file)).toBe(false);
  });

  it("succeeds in uninstalling a service that is not installed", async () => {
    expect((await createServiceCli("exit 1")("uninstall")).status).toBe(0);
  });

  it("removes the service definition when the service manager fails", async () => {
    const runServiceCommand = createServiceCli("echo no user bus >&2; exit 1");
    expect((await runServiceCommand("install")).stderr).toContain("no user bus");
    expect(JSON.parse((await runServiceCommand("status")).stdout).installed).toBe(false);
  });

  it("restores the previous definition when its replacement does not start", async () => {
    const runServiceCommand = createServiceCli(`case "$*" in
      *restart*|bootstrap*) [ -e "$HOME/started" ] && exit 1; : >"$HOME/started";;
      *is-active*|print*) exit 3;;
    esac`);
    const { file } = JSON.parse((await runServiceCommand("install", "--port", "9000")).stdout);
    const definition = readFileSync(file, "utf8");
    expect((await runServiceCommand("install", "--port", "9001")).status).toBe(1);
    expect(readFileSync(file, "utf8")).toBe(definition);
  });
});

it("fails to stop a service that is still running at the timeout", () =>
  expect(stopService({ stopCommand: ["true"], statusCommand: ["true"] }, 100)).rejects.toThrow(
    "still running 100 ms after",
  ));

describe("special characters are escaped", () => {
  const specialText = '100% "$HOME" <a>\nb';
  const definition = {
    command: ["/my node", specialText],
    workingDirectory: "/5%",
    environment: { A: specialText },
  };

  it("in a systemd unit", () => {
    expect(createSystemdManager().render(definition)).toContain(
      String.raw`ExecStart=":/my node" "100%% \"$HOME\" <a>\nb"`,
    );
  });

  it("in a launchd property list", () => {
    expect(parse(createLaunchdManager().render(definition))).toMatchObject({
      ProgramArguments: definition.command,
      EnvironmentVariables: definition.environment,
    });
  });
});
