/** The commands that scripts and agents call, for which startup is most of the duration. */
const FREQUENT_COMMAND_NAMES = [
  "--version",
  "gate",
  "ask",
  "notify",
  "mcp",
  "status",
  "token",
  "login",
  "logout",
  "inbox",
  "approve",
  "deny",
  "rules",
] as const;

export type FrequentCommandName = (typeof FREQUENT_COMMAND_NAMES)[number];

/** Returns the first of `args` if it is a frequent command, and no other command is needed. */
export function findFrequentCommand(args: readonly string[]) {
  // A completion script describes all commands, whichever one the flag follows.
  if (args.some((arg) => arg.startsWith("--completions"))) return undefined;
  if (args[0] === "--version" && args.length > 1) return undefined;
  return FREQUENT_COMMAND_NAMES.find((name) => name === args[0]);
}
