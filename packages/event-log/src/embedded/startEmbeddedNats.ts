import { UserFacingError, getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { Effect, Latch, Schedule } from "effect";
import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { DamageHints } from "../integrity/DamageHints.ts";
import type { NatsTarget } from "../nats/Nats.ts";
import { generateCredentials } from "./embeddedCredentials.ts";
import { type NatsPaths, getNatsPaths } from "./getNatsPaths.ts";
import { prepareStreamFiles } from "./prepareStreamFiles.ts";
import { stopOrphanedNats } from "./stopOrphanedNats.ts";

const PRIVATE_FILE_OPTIONS = { mode: 0o600 };
const ANY_PORT = -1;

/**
 * After either message, nats-server keeps running but rejects writes, even once disk space is
 * freed.
 */
const FATAL_WRITE_ERROR_PATTERN = /critical write error|resources, will be DISABLED/i;
const MIN_FREE_BYTES = 8 * 1024 * 1024;

const restartBackoff = Schedule.min([
  Schedule.exponential("100 millis"),
  Schedule.spaced("5 seconds"),
]);

const waitForExit = (child: ChildProcess) =>
  Effect.callback<void>((resume) => {
    if (child.exitCode !== null || child.signalCode !== null) resume(Effect.void);
    else child.once("exit", () => resume(Effect.void));
  });

const stopProcess = (child: ChildProcess) =>
  Effect.suspend(() => {
    child.kill("SIGTERM");
    const killTimer = setTimeout(() => child.kill("SIGKILL"), 10_000);
    return Effect.map(waitForExit(child), () => clearTimeout(killTimer));
  });

const hasFreeSpace = (paths: NatsPaths) =>
  Effect.try(() => statfsSync(paths.root)).pipe(
    Effect.map(({ bavail, bsize }) => bavail * bsize >= MIN_FREE_BYTES),
    Effect.orElseSucceed(() => false),
  );

interface RunningServer {
  readonly child: ChildProcess;
  readonly port: number;
  readonly writeFailureLatch: Latch.Latch;
}

const stopAfterWriteFailure = Effect.fnUntraced(function* (
  { child, writeFailureLatch }: RunningServer,
  paths: NatsPaths,
) {
  yield* writeFailureLatch.await;
  yield* Effect.logError(
    `nats-server cannot write, and will be restarted when ${MIN_FREE_BYTES} bytes are free in ${paths.root}.`,
  );
  do yield* Effect.sleep("1 second");
  while (!(yield* hasFreeSpace(paths)));
  yield* stopProcess(child);
});

const spawnServer = (
  binaryPath: string,
  paths: NatsPaths,
  port: number,
  damageHints: DamageHints,
) =>
  Effect.callback<RunningServer, UserFacingError>((resume) => {
    const serverName = `holdpoint-${randomBytes(8).toString("hex")}`;
    const child = spawn(binaryPath, ["-c", paths.config, "-p", String(port), "-n", serverName], {
      cwd: paths.root,
      // A separate process group receives no SIGINT from Ctrl-C. The server needs NATS while it
      // drains, and stops it afterwards.
      detached: true,
      stdio: ["ignore", "ignore", "pipe"],
    });
    writeFileSync(paths.pid, `${child.pid} ${serverName}`, PRIVATE_FILE_OPTIONS);
    const writeFailureLatch = Latch.makeUnsafe();
    let lastLine = "";
    let listeningPort = port;
    createInterface(child.stderr).on("line", (line) => {
      lastLine = line;
      damageHints.addServerLogLine(line);
      if (FATAL_WRITE_ERROR_PATTERN.test(line)) writeFailureLatch.openUnsafe();
      listeningPort = Number(
        /client connections on 127\.0\.0\.1:(\d+)/.exec(line)?.[1] ?? listeningPort,
      );
      if (line.endsWith("Server is ready"))
        resume(Effect.succeed({ child, port: listeningPort, writeFailureLatch }));
    });
    const failStartup = (cause: string) =>
      resume(new UserFacingError({ message: `nats-server did not start: ${cause}` }));
    child
      .on("error", ({ message }) => failStartup(message))
      .on("close", () => failStartup(lastLine));
    return stopProcess(child);
  });

/** The file exists only during `startup`, so that a copy of the directory contains no password. */
const withConfigFile = <A, E>(paths: NatsPaths, config: string, startup: Effect.Effect<A, E>) =>
  Effect.try({
    try: () => writeFileSync(paths.config, config, PRIVATE_FILE_OPTIONS),
    catch: (cause) =>
      new UserFacingError({ message: `Cannot write ${paths.config}: ${getErrorMessage(cause)}.` }),
  }).pipe(
    Effect.andThen(startup),
    Effect.ensuring(Effect.sync(() => rmSync(paths.config, { force: true }))),
  );

/**
 * Runs and supervises nats-server in `dataDir` until the scope closes. The caller must hold the
 * lock on `dataDir`.
 */
export const startEmbeddedNats = Effect.fnUntraced(function* (binaryPath: string, dataDir: string) {
  const paths = getNatsPaths(dataDir);
  yield* stopOrphanedNats(paths);
  mkdirSync(paths.root, { recursive: true, mode: 0o700 });
  const { authorizationConfig, serverOptions, formatConnectionFile } = generateCredentials(dataDir);
  const config = `host: 127.0.0.1
${authorizationConfig}
jetstream { store_dir: ".", sync_interval: always, max_file_store: 1024TB }
`;
  const damageHints = new DamageHints();
  const startServer = (port: number) =>
    Effect.tryPromise({
      try: () => prepareStreamFiles(paths.root),
      catch: (cause) =>
        new UserFacingError({ message: `Cannot sync ${paths.root}: ${getErrorMessage(cause)}.` }),
    }).pipe(
      Effect.andThen(
        withConfigFile(paths, config, spawnServer(binaryPath, paths, port, damageHints)),
      ),
    );

  let server = yield* startServer(ANY_PORT);
  yield* Effect.addFinalizer(() => {
    rmSync(paths.connection, { force: true });
    return stopProcess(server.child);
  });
  const options = { servers: `127.0.0.1:${server.port}`, ...serverOptions };
  writeFileSync(paths.connection, formatConnectionFile(options.servers), PRIVATE_FILE_OPTIONS);

  yield* Effect.gen(function* () {
    yield* Effect.race(waitForExit(server.child), stopAfterWriteFailure(server, paths));
    yield* Effect.sleep("100 millis");
    yield* Effect.logWarning("nats-server stopped, and is being restarted.");
    server = yield* startServer(server.port).pipe(
      Effect.tapError(({ message }) => Effect.logWarning(message)),
      Effect.retry(restartBackoff),
    );
  }).pipe(Effect.forever, Effect.forkScoped);

  // A batch that cannot be staged on a full disk is reported only as incomplete.
  const findWriteFailure = () =>
    server.writeFailureLatch.isOpen() || !Effect.runSync(hasFreeSpace(paths))
      ? "the disk is full or has an I/O error"
      : undefined;
  return {
    options,
    isEmbedded: true,
    findWriteFailure,
    damageHints,
    journalDirectory: paths.root,
  } satisfies NatsTarget;
});
