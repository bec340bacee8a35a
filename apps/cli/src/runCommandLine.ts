import * as NodeRuntime from "@effect/platform-node/NodeRuntime";
import * as NodeServices from "@effect/platform-node/NodeServices";
import type { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { enableGlobalProxy } from "@holdpoint/proxy/enableGlobalProxy";
import { Console, Effect, Logger, type PlatformError, type Terminal } from "effect";
import { Command } from "effect/cli";
import { version } from "../../../package.json";
import { escapeTerminalText } from "./escapeTerminalText.ts";
import { usageLayer } from "./usageLayer.ts";

type CommandFailure = UserFacingError | PlatformError.PlatformError | Terminal.QuitError;

export const rootCommand = Command.make("holdpoint").pipe(
  Command.withDescription(
    "Supervise AI agents from anywhere: approve, answer, steer and stop them.\n  To start, run `holdpoint setup`, or try `holdpoint demo`.\n  Most flags have an environment variable: --data-dir is HOLDPOINT_DATA_DIR.",
  ),
);

/** Parses the process's arguments and runs `command`, which is `rootCommand` with subcommands. */
export async function runCommandLine<Input, ContextInput>(
  command: Command.Command<"holdpoint", Input, ContextInput, CommandFailure, Command.Environment>,
) {
  await enableGlobalProxy();
  Command.run(command, { version }).pipe(
    Effect.catchTag("UserFacingError", ({ message }) => {
      process.exitCode = 1;
      return Console.error(escapeTerminalText(message));
    }),
    Effect.tapDefect((defect) => Effect.logError(defect)),
    // Logs go to stderr, so that stdout contains only the command's result and can be piped.
    Effect.provideService(Logger.LogToStderr, true),
    Effect.provide([NodeServices.layer, usageLayer]),
    NodeRuntime.runMain({ disableErrorReporting: true }),
  );
}
