import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { Effect, Schema } from "effect";
import { Argument, Command, Prompt } from "effect/cli";
import {
  defineBooleanFlag,
  defineCommandLineSwitch,
  defineOptionalFlag,
  jsonFlag,
} from "../flags.ts";
import { tryOperation } from "../tryOperation.ts";

const loadActions = () => import("./policyActions.ts");

const serverFlags = {
  url: defineOptionalFlag(
    "url",
    Schema.NonEmptyString.annotate({ title: "url" }),
    "The server's address",
  ),
  token: defineOptionalFlag("token", Schema.NonEmptyString, "An owner's token"),
  json: jsonFlag,
};

const fileFlags = {
  // It has no default and no environment variable, so a file that an agent wrote is never implied.
  file: Argument.String("FILE").pipe(Argument.withDescription("The path of the policy file")),
  prune: defineCommandLineSwitch(
    "prune",
    "Also replace the rules made in Settings or through the API",
  ),
  ...serverFlags,
};

const exportCommand = Command.make("export", serverFlags, (flags) =>
  tryOperation(async () => (await loadActions()).exportPolicy(flags)),
).pipe(Command.withDescription("Print the account's policy as YAML"));

const checkCommand = Command.make(
  "check",
  { ...fileFlags, offline: defineBooleanFlag("offline", "Do not contact the server") },
  (flags) => tryOperation(async () => (await loadActions()).checkPolicy(flags)),
).pipe(Command.withDescription("List the errors of a policy file"));

const testCommand = Command.make("test", fileFlags, (flags) =>
  tryOperation(async () => (await loadActions()).testPolicy(flags)),
).pipe(Command.withDescription("Show what a policy file would have changed in recent History"));

const applyCommand = Command.make(
  "apply",
  { ...fileFlags, yes: defineBooleanFlag("yes", "Apply the difference without asking") },
  Effect.fnUntraced(function* (flags) {
    const difference = yield* tryOperation(async () => (await loadActions()).showDifference(flags));
    if (!difference.hasChanges) return difference.reportUnapplied();
    const canPrompt = process.stdin.isTTY && process.stdout.isTTY && !flags.json;
    const confirmPrompt = Prompt.Confirm({ message: "Apply these changes?" });
    if (flags.yes || (canPrompt && (yield* Prompt.run(confirmPrompt))))
      return yield* tryOperation(difference.applyChanges);
    difference.reportUnapplied();
    const hint = canPrompt ? "" : " To apply the difference without a prompt, pass --yes.";
    return yield* new UserFacingError({ message: `Nothing was changed.${hint}` });
  }),
).pipe(Command.withDescription("Show the difference from a policy file, and apply it"));

export const policyCommand = Command.make("policy").pipe(
  Command.withDescription("Keep the account's rules, groups and severity overrides in a file"),
  Command.withSubcommands([exportCommand, checkCommand, testCommand, applyCommand]),
);
