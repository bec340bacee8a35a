import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { Effect, Schema } from "effect";
import { Argument, Command } from "effect/cli";
import { readFile, realpath, stat } from "node:fs/promises";
import { tryOperation } from "../tryOperation.ts";
import { jsonFlag, defineOptionalFlag, PathArgument } from "../flags.ts";
import { escapeTerminalText } from "../escapeTerminalText.ts";
import { printResult } from "../printResult.ts";
import { requireSdk, sdkFlags } from "./agentSdk.ts";

const OptionalStringRecord = Schema.optionalKey(Schema.Record(Schema.String, Schema.String));

const McpConfig = Schema.Struct({
  mcpServers: Schema.Record(
    Schema.String,
    Schema.Union([
      Schema.Struct({
        command: Schema.String,
        args: Schema.optionalKey(Schema.Array(Schema.String)),
        env: OptionalStringRecord,
      }),
      Schema.Struct({ url: Schema.String, headers: OptionalStringRecord }),
    ]),
  ),
});

const readMcpServers = (file: string) =>
  tryOperation(async () => {
    const text = new TextDecoder().decode(await readFile(file));
    return Schema.decodeUnknownSync(McpConfig)(JSON.parse(text)).mcpServers;
  }, `Cannot read the MCP configuration ${file}`);

export const resolveDirectory = (directory: string) =>
  tryOperation(async () => {
    if (!(await stat(directory)).isDirectory()) throw new Error("not a directory");
    return realpath(directory);
  }, `Cannot use ${directory}`);

export const loadAgentRegistry = Effect.fnUntraced(function* (path: string | undefined) {
  const [{ getHostConfigPath, readHostConfig }, { AgentRegistry }] = yield* Effect.promise(() =>
    Promise.all([
      import("@holdpoint/task-host/config/hostConfig"),
      import("@holdpoint/task-host/acp/agent/AgentRegistry"),
    ]),
  );
  const configPath = path ?? getHostConfigPath();
  const agents = yield* tryOperation(
    async () => new AgentRegistry(await readHostConfig(path)),
    `Cannot read the host configuration ${configPath}`,
  );
  return { agents, configPath };
});

export const hostCommand = Command.make(
  "host",
  {
    directories: Argument.String("directory").pipe(
      Argument.withDescription(
        "The directories in which tasks may be started (default: those in host.json)",
      ),
      Argument.atLeast(0),
    ),
    hostConfig: defineOptionalFlag(
      "host-config",
      PathArgument,
      "The host's settings (default: host.json in the config directory)",
    ),
    mcpConfig: defineOptionalFlag("mcp-config", PathArgument, "A JSON file with mcpServers"),
    ...sdkFlags,
    json: jsonFlag,
  },
  Effect.fnUntraced(function* (flags) {
    const connection = yield* tryOperation(async () => {
      const { resolveMachineConnection } =
        await import("@holdpoint/client/http/resolveMachineConnection");
      return resolveMachineConnection();
    });
    yield* tryOperation(async () =>
      (await import("../approver/loginStore.ts")).discardExposedLogin("it runs a task host"),
    );
    const { agents, configPath } = yield* loadAgentRegistry(flags.hostConfig);
    const { config } = agents;
    const listedDirectories = flags.directories.length > 0 ? flags.directories : config.directories;
    if (listedDirectories.length === 0) {
      const message = `Name at least one directory, as an argument or under "directories" in ${configPath}.`;
      return yield* new UserFacingError({ message });
    }
    const directories = [...new Set(yield* Effect.forEach(listedDirectories, resolveDirectory))];
    const mcpServers = flags.mcpConfig ? yield* readMcpServers(flags.mcpConfig) : {};
    const log = (line: string) => console.error(escapeTerminalText(line));
    for (const { problem } of agents.listOfferedAgents()) if (problem) log(problem);
    const installedAgents = agents.listInstalledAgents();
    const hasAgentSdk = config.agentSdk && (yield* requireSdk(flags, installedAgents.length > 0));
    const { startTaskHost } = yield* Effect.promise(
      () => import("@holdpoint/task-host/startTaskHost"),
    );
    const runnerArgs = hasAgentSdk
      ? [...process.argv.slice(1, 2), "runner", "--sdk-dir", flags.sdkDir]
      : undefined;
    const { serve } = yield* Effect.acquireRelease(
      Effect.sync(() =>
        startTaskHost({ ...connection, directories, mcpServers, agents, runnerArgs, log }),
      ),
      ({ close }) => Effect.promise(close),
    );
    const url = `${connection.url}/tasks`;
    const titles = installedAgents.map(({ title }) => title).join(", ");
    const message = `Accepting tasks in ${directories.join(", ")}${titles && ` for ${titles}`}. Start one at ${url}`;
    const printReadyMessage = () =>
      Effect.runSync(
        printResult(
          flags.json,
          { url, folders: directories, agents: installedAgents.map(({ id }) => id) },
          message,
        ),
      );
    yield* tryOperation(() => serve(printReadyMessage), "The host has stopped");
  }, Effect.scoped),
).pipe(Command.withDescription("Let members start tasks in these directories from the web app"));
