import { Command } from "effect/cli";
import { rootCommand, runCommandLine } from "./runCommandLine.ts";
import type { FrequentCommandName } from "./startup/findFrequentCommand.ts";

const importApproverCommands = async () =>
  (await import("./approver/approverCommands.ts")).approverCommands;

const SUBCOMMAND_IMPORTERS = {
  "--version": async () => [],
  gate: async () => [(await import("./script/gateCommand.ts")).gateCommand],
  ask: async () => [(await import("./script/messages.ts")).askCommand],
  notify: async () => [(await import("./script/messages.ts")).notifyCommand],
  mcp: async () => [(await import("./mcp/mcpCommand.ts")).mcpCommand],
  status: async () => [(await import("./status/statusCommand.ts")).statusCommand],
  token: async () => [(await import("./operator/tokenCommand.ts")).tokenCommand],
  login: importApproverCommands,
  logout: importApproverCommands,
  inbox: importApproverCommands,
  approve: importApproverCommands,
  deny: importApproverCommands,
  rules: importApproverCommands,
} satisfies Record<FrequentCommandName, unknown>;

/** Runs the command line without defining the subcommands that `name` cannot reach. */
export async function runFrequentCommand(name: FrequentCommandName) {
  await runCommandLine(Command.withSubcommands(rootCommand, await SUBCOMMAND_IMPORTERS[name]()));
}
