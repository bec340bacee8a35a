import { Effect } from "effect";
import { Argument, Command } from "effect/cli";
import { tryOperation } from "../tryOperation.ts";
import { jsonFlag } from "../flags.ts";
import { printResult } from "../printResult.ts";
import { importTranscriptSettings, transcriptsFlag } from "./transcriptsCommand.ts";

const agentArgument = Argument.String("agent").pipe(
  Argument.withDescription("claude-code, codex, opencode or pi"),
);

const importAgents = Effect.promise(() => import("./agents.ts"));

export const installCommand = Command.make(
  "install",
  { agent: agentArgument, transcripts: transcriptsFlag, json: jsonFlag },
  Effect.fnUntraced(function* (flags) {
    const { getAgentAdapter, addAgentHooks } = yield* importAgents;
    const { applyTranscriptChoice, formatTranscriptNotice, getMachineStatus } =
      yield* importTranscriptSettings;
    const { message, ...result } = yield* tryOperation(() => {
      const adapter = getAgentAdapter(flags.agent);
      applyTranscriptChoice(flags.transcripts);
      const installation = addAgentHooks(adapter);
      const notice = formatTranscriptNotice();
      const transcripts = getMachineStatus();
      return {
        ...installation,
        ...(transcripts !== "undecided" && { transcripts }),
        message: `${installation.message}\n${notice}`,
      };
    });
    yield* tryOperation(async () =>
      (await import("../approver/loginStore.ts")).discardExposedLogin(),
    );
    yield* printResult(flags.json, { harness: flags.agent, ...result }, message);
  }),
).pipe(Command.withDescription("Add Holdpoint's hooks to a coding agent"));

export const uninstallCommand = Command.make(
  "uninstall",
  { agent: agentArgument, json: jsonFlag },
  Effect.fnUntraced(function* (flags) {
    const { getAgentAdapter, removeAgentHooks } = yield* importAgents;
    const { message, ...result } = yield* tryOperation(() =>
      removeAgentHooks(getAgentAdapter(flags.agent)),
    );
    yield* printResult(flags.json, { harness: flags.agent, ...result }, message);
  }),
).pipe(Command.withDescription("Remove Holdpoint's hooks from a coding agent"));
