import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { Effect } from "effect";
import { Command } from "effect/cli";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import { tryOperation } from "../tryOperation.ts";
import { defineBooleanFlag, jsonFlag } from "../flags.ts";
import { printResult } from "../printResult.ts";
import { cliInvocation, formatSignInHint } from "../serve/hints.ts";
import { resolveOidcSettings } from "../serve/oidcFlags.ts";
import { serverFlags } from "../serve/serverFlags.ts";
import {
  createSystemServiceDefinition,
  createUserServiceDefinition,
} from "./createServiceDefinition.ts";
import { installService, prepareSystemUser, uninstallService } from "./installService.ts";
import { loadUserManager } from "./loadUserManager.ts";
import { isServiceRunning } from "./serviceControl.ts";
import { SYSTEM_USER_PREFIX } from "./systemAccount.ts";

const commonFlags = {
  json: jsonFlag,
  system: defineBooleanFlag("system", "The system-wide service, which runs as its own OS user"),
};

const loadSystemManager = async () =>
  process.platform === "darwin"
    ? (await import("./createLaunchdSystemManager.ts")).createLaunchdSystemManager()
    : (await import("./createSystemdSystemManager.ts")).createSystemdSystemManager();

const loadManager = (isSystem: boolean) =>
  Effect.promise(async () => (isSystem ? loadSystemManager() : loadUserManager()));

const requireRoot = Effect.suspend(() =>
  process.getuid?.() === 0
    ? Effect.void
    : new UserFacingError({ message: "--system requires root. Run this command with sudo." }),
);

async function installUserService(flags: { dataDir: string; nats?: string; natsServer?: string }) {
  const manager = await loadUserManager();
  // The current directory may be deleted later, so it is used only if a setting may be a relative
  // path.
  const needsCurrentDirectory = flags.nats || flags.natsServer || !isAbsolute(flags.dataDir);
  const definition = createUserServiceDefinition(needsCurrentDirectory ? process.cwd() : homedir());
  await installService(manager, definition);
  return { manager, signInHint: formatSignInHint(flags.dataDir) };
}

async function installSystemService(flags: { natsServer?: string }) {
  const manager = await loadSystemManager();
  const definition = createSystemServiceDefinition(flags.natsServer);
  prepareSystemUser(manager);
  await installService(manager, definition);
  const signInHint = `For a sign-in link, run:\n  ${SYSTEM_USER_PREFIX} ${cliInvocation} sign-in`;
  return { manager, signInHint };
}

const serviceInstallCommand = Command.make(
  "install",
  { ...serverFlags, ...commonFlags },
  Effect.fnUntraced(function* (flags) {
    if (flags.system) yield* requireRoot;
    yield* resolveOidcSettings(flags.oidc);
    const { manager, signInHint } = yield* tryOperation(
      async () => (flags.system ? installSystemService(flags) : installUserService(flags)),
      "Cannot install the service",
    );
    const message = `Installed ${manager.definitionPath}, and started it.\n${manager.usageHint}\n${signInHint}`;
    yield* printResult(flags.json, { file: manager.definitionPath }, message);
  }),
).pipe(Command.withDescription("Run `serve` with these flags, now and at every login or boot"));

const serviceStatusCommand = Command.make(
  "status",
  commonFlags,
  Effect.fnUntraced(function* (flags) {
    const manager = yield* loadManager(flags.system);
    const installed = existsSync(manager.definitionPath);
    const running = isServiceRunning(manager);
    if (!running) process.exitCode = 1;
    const state = installed
      ? `${running ? "running" : "not running"}.\n${manager.usageHint}`
      : "not installed.";
    yield* printResult(flags.json, { installed, running }, `The service is ${state}`);
  }),
).pipe(Command.withDescription("Report whether the service is running. Exits with 1 if it is not"));

const serviceUninstallCommand = Command.make(
  "uninstall",
  commonFlags,
  Effect.fnUntraced(function* (flags) {
    if (flags.system) yield* requireRoot;
    const manager = yield* loadManager(flags.system);
    yield* tryOperation(() => uninstallService(manager), "Cannot uninstall the service");
    yield* printResult(
      flags.json,
      { installed: false },
      "The service is removed. Its data is kept.",
    );
  }),
).pipe(Command.withDescription("Stop and remove the service, and keep its data"));

export const serviceCommand = Command.make("service").pipe(
  Command.withDescription("Keep the server running under systemd or launchd"),
  Command.withSubcommands([serviceInstallCommand, serviceStatusCommand, serviceUninstallCommand]),
);
