import { Command } from "effect/cli";
import { commandGroups } from "./commandGroups.ts";
import { rootCommand, runCommandLine } from "./runCommandLine.ts";

await runCommandLine(Command.withSubcommands(rootCommand, commandGroups));
