import type { ConnectOptions, Granted, PendingRequest } from "@holdpoint/client/sdk";
import { MAX_APPROVAL_COUNT } from "@holdpoint/contract/approval/quorum/requirementLimits";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { Predicate, Schema } from "effect";
import { Argument, Command } from "effect/cli";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { join } from "shlex";
import { escapeTerminalLine } from "../escapeTerminalText.ts";
import { createIntegerFlagSchema, defineOptionalFlag, defineBooleanFlag } from "../flags.ts";
import { EXIT_CODES, runScript, printStatus } from "./runScript.ts";
import { withDefaultLabel, sessionFlags, timeoutMsFlag } from "./scriptFlags.ts";

// The exit codes that POSIX shells use.
const EXIT_CANNOT_EXECUTE = 126;
const EXIT_NOT_FOUND = 127;
const EXIT_SIGNAL_BASE = 128;

const isCommandInput = Schema.is(Schema.Struct({ command: Schema.String }));

/**
 * Returns the argv to execute. The approver sees and edits shell syntax, so an edited command runs
 * in a shell. An unedited command runs without one.
 */
function resolveArgv({ edited, input }: Granted<unknown>, requestedArgv: readonly string[]) {
  if (!edited) return requestedArgv;
  if (!isCommandInput(input) || Object.keys(input).length > 1) {
    throw new Error("Not run: an edit may change only the command's text.");
  }
  printStatus(`Running the command as it was edited: ${input.command}`);
  return ["/bin/sh", "-c", input.command];
}

async function spawnAndWait([program = "", ...args]: readonly string[]) {
  const child = spawn(program, args, { stdio: "inherit" });
  // A terminal sends SIGINT to the whole foreground process group, which includes the child.
  const forwardedSignals = process.stdin.isTTY
    ? (["SIGTERM"] as const)
    : (["SIGTERM", "SIGINT"] as const);
  for (const signal of forwardedSignals) process.on(signal, () => child.kill(signal));
  const [exitCode, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  return exitCode ?? EXIT_SIGNAL_BASE + constants.signals[signal];
}

async function runApprovedCommand(approval: Granted<unknown>, requestedArgv: readonly string[]) {
  try {
    const exitCode = await spawnAndWait(resolveArgv(approval, requestedArgv));
    await approval.report(exitCode === 0 ? "executed" : "failed", `Exit code ${exitCode}`);
    return exitCode;
  } catch (error) {
    const isNotFound = Predicate.hasProperty(error, "code") && error.code === "ENOENT";
    const message = isNotFound ? `${requestedArgv[0]}: command not found` : getErrorMessage(error);
    printStatus(message);
    await approval.report("failed", message);
    return isNotFound ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE;
  }
}

function printPendingRequest({ url, requirement, warning }: PendingRequest) {
  if (requirement) printStatus(`It needs ${requirement}.`);
  if (warning) printStatus(escapeTerminalLine(warning));
  printStatus(`Review it at ${url}`);
}

/** The harness "gate" marks a session that lasts for one run. A joined session keeps its harness. */
const toGateSession = (options: ConnectOptions) => ({
  ...withDefaultLabel(options, "Command"),
  harness: options.sessionId ? undefined : "gate",
});

export const gateCommand = Command.make(
  "gate",
  {
    argv: Argument.String("command").pipe(
      Argument.withDescription("The command and its arguments, after --"),
      Argument.atLeast(1),
    ),
    reason: defineOptionalFlag(
      "reason",
      Schema.String,
      "Why it should run, shown in the approval request",
    ),
    irreversible: defineBooleanFlag("irreversible", "Always ask a person: no rule can approve it"),
    group: defineOptionalFlag("group", Schema.NonEmptyString, "A group that must approve it"),
    requiredApprovalCount: defineOptionalFlag(
      "approvals",
      createIntegerFlagSchema(1, MAX_APPROVAL_COUNT),
      "The minimum number of members who must approve it",
    ),
    forbidsEdits: defineBooleanFlag("no-edits", "Do not let an approver edit the command"),
    timeoutMs: timeoutMsFlag,
    session: sessionFlags,
  },
  ({ argv, session: sessionOptions, forbidsEdits, ...options }) =>
    runScript(toGateSession(sessionOptions), async (_, signal, context) => {
      const { GateSupervisor } = await import("./GateSupervisor.ts");
      using supervisor = new GateSupervisor(context, sessionOptions.sessionId === undefined);
      printStatus("Waiting for approval.");
      const approval = await supervisor.requestApproval(join([...argv]), {
        ...options,
        cwd: process.cwd(),
        allowEdits: forbidsEdits ? false : undefined,
        onPending: printPendingRequest,
        signal,
      });
      for (const note of approval.notes) printStatus(`Note: ${note}`);
      if (approval.approved) {
        printStatus(`Approved by ${escapeTerminalLine(approval.approvedBy.join(", "))}.`);
        const exitCode = await runApprovedCommand(approval, argv);
        await supervisor.finish();
        // Exits directly, so that `exitCode` is kept even if the command outlived a SIGINT.
        process.exit(exitCode);
      }
      if (approval.deniedBy) printStatus(`Denied by ${escapeTerminalLine(approval.deniedBy)}.`);
      printStatus(`Not run: ${approval.reason}`);
      if (approval.status !== "denied") return EXIT_CODES.unanswered;
      await supervisor.finish();
      return EXIT_CODES.denied;
    }),
).pipe(
  Command.withDescription(
    "Run a command once it is approved. Exits with its code, else 77 denied, 75 unanswered, 69 error",
  ),
);
