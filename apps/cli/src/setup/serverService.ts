import { fetchWithNodeHttp } from "@holdpoint/client/http/fetchWithNodeHttp";
import { DEFAULT_ACCOUNT } from "@holdpoint/contract/core/defaultAccount";
import type { OperatorReply } from "@holdpoint/contract/core/operator";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { Effect } from "effect";
import { once } from "node:events";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { DEFAULT_DATA_DIR, toEnvironmentVariableName } from "../flags.ts";
import { type OperatorTarget, runOperatorCommand } from "../operator/operatorTarget.ts";
import { DEFAULT_HOST, DEFAULT_PORT } from "../serve/serverFlags.ts";
import {
  createCliCommand,
  createUserEnvironment,
  isServerVariable,
} from "../service/createServiceDefinition.ts";
import { isServiceRunning } from "../service/serviceControl.ts";
import type { ServiceDefinition, UserServiceManager } from "../service/ServiceManager.ts";
import {
  ensureService,
  extendSearchPath,
  findGeneratedDefinition,
  waitForService,
} from "../service/userServices.ts";

const READINESS_TIMEOUT_MS = 10_000;

export type RunningServer = OperatorReply<"describeServer"> & OperatorTarget;

/** Values for flags of `serve`. Undefined keeps the current value, and null removes it. */
type ServeFlagChanges = Partial<Record<"port" | "data-dir" | "public-url", string | null>>;

const getServeArgs = ({ command }: ServiceDefinition) =>
  command.slice(command.indexOf("serve") + 1);

function findFlagTokens(args: readonly string[], name: string) {
  const options = { [name]: { type: "string" } } as const;
  return parseArgs({ args, options, strict: false, tokens: true }).tokens.flatMap((token) =>
    token.kind === "option" && token.name === name ? token : [],
  );
}

/** Returns the installed service's definition, or else that of a new one. */
export const getServerDefinition = (manager: UserServiceManager): ServiceDefinition =>
  findGeneratedDefinition(manager) ?? {
    command: createCliCommand(["serve"]),
    workingDirectory: homedir(),
    environment: createUserEnvironment(isServerVariable),
  };

export function readServeSettings(definition: ServiceDefinition) {
  const { environment, workingDirectory } = definition;
  const findValue = (name: string) =>
    findFlagTokens(getServeArgs(definition), name).at(-1)?.value ??
    environment[toEnvironmentVariableName(name)];
  const dataHome = process.platform === "linux" && environment.XDG_DATA_HOME;
  const defaultDataDir = dataHome ? join(dataHome, "holdpoint") : DEFAULT_DATA_DIR;
  return {
    host: findValue("host") ?? DEFAULT_HOST,
    port: Number(findValue("port") ?? DEFAULT_PORT),
    publicUrl: URL.parse(findValue("public-url") ?? "")?.origin,
    dataDir: resolve(workingDirectory, findValue("data-dir") ?? defaultDataDir),
    nats: findValue("nats"),
  };
}

/** Applies `changes` and this installation's paths, and keeps every other flag and variable. */
export function updateServerDefinition(definition: ServiceDefinition, changes: ServeFlagChanges) {
  const args = getServeArgs(definition);
  const environment: Record<string, string> = {
    ...definition.environment,
    PATH: extendSearchPath(definition.environment.PATH),
  };
  for (const [name, value] of Object.entries(changes)) {
    const tokens = findFlagTokens(args, name);
    if (value === undefined || value === tokens.at(-1)?.value) continue;
    for (const { index, inlineValue } of tokens.toReversed())
      args.splice(index, inlineValue ? 1 : 2);
    delete environment[toEnvironmentVariableName(name)];
    if (value !== null) args.push(`--${name}`, value);
  }
  return { ...definition, command: createCliCommand(["serve", ...args]), environment };
}

/** Returns why the server at `url` is not ready, if that is so. */
export const findReadinessProblem = (url: string) =>
  fetchWithNodeHttp(`${url}/readyz`, {
    headers: [],
    redirect: "follow",
    signal: AbortSignal.timeout(READINESS_TIMEOUT_MS),
  }).then(
    async (response) => {
      const body = await response.text();
      return response.ok ? undefined : `HTTP ${response.status}: ${body.slice(0, 200).trim()}`;
    },
    (error: Error) => getErrorMessage(error.cause ?? error),
  );

/** Describes the server that is running on the data directory of `target`, if there is one. */
export const findRunningServer = ({ dataDir, nats }: OperatorTarget) =>
  runOperatorCommand({ dataDir, nats }, "describeServer", { account: DEFAULT_ACCOUNT }).pipe(
    Effect.map((description): RunningServer => ({ ...description, dataDir, nats })),
    Effect.orElseSucceed(() => undefined),
    Effect.runPromise,
  );

async function requireFreePort(host: string, port: number) {
  const server = createServer().listen(port, host);
  await once(server, "listening").catch((error: unknown) => {
    throw new Error(
      `Cannot listen on port ${port} (${getErrorMessage(error)}).\nStop the program that uses it, or pass another --port.`,
    );
  });
  await once(server.close(), "close");
}

/** Runs the server's service with `changes`, and waits until it is ready. */
export async function ensureServerService(manager: UserServiceManager, changes: ServeFlagChanges) {
  const previousDefinition = getServerDefinition(manager);
  const definition = updateServerDefinition(previousDefinition, changes);
  const settings = readServeSettings(definition);
  if (!isServiceRunning(manager) || settings.port !== readServeSettings(previousDefinition).port)
    await requireFreePort(settings.host, settings.port);
  // The entry names the hashed chunks of its build, so an upgrade restarts the service.
  const wasStarted = await ensureService(manager, definition, process.argv.slice(1, 2));
  const server = await waitForService(manager, async () => {
    const candidate = await findRunningServer(settings);
    return candidate && !(await findReadinessProblem(candidate.localUrl)) ? candidate : undefined;
  });
  return { server, wasStarted };
}
