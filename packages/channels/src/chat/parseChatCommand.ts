import { SHORT_NAME_PATTERN } from "./shortName.ts";

export interface ChatCommand {
  readonly verb:
    | "approve"
    | "always"
    | "deny"
    | "show"
    | "answer"
    | "use"
    | "note"
    | "stop"
    | "status"
    | "history"
    | "help";
  /** The short name of the target request or session. */
  readonly name?: string;
  readonly text: string;
}

const NAME_GROUP = `\\s+(?<name>${SHORT_NAME_PATTERN})`;
const TEXT_GROUP = "\\s+(?<text>.+)";

const GRAMMAR = (
  [
    ["approve", `approve(?:${NAME_GROUP})?`],
    ["always", `always${NAME_GROUP}`],
    ["deny", `deny(?:${NAME_GROUP}(?:${TEXT_GROUP})?)?`],
    ["show", `show${NAME_GROUP}`],
    ["answer", `answer(?:${NAME_GROUP}(?:${TEXT_GROUP})?)?`],
    ["use", `use${NAME_GROUP}`],
    ["note", `note(?:${NAME_GROUP})?${TEXT_GROUP}`],
    ["stop", `stop(?:${NAME_GROUP})?`],
    ["status", "status|sessions"],
    ["history", "history"],
  ] as const
).map(([verb, pattern]) => [verb, new RegExp(`^/?(?:${pattern})$`, "is")] as const);

// A malformed command or a pairing code must not be sent to an agent as a note.
const MALFORMED_COMMAND = new RegExp(
  `^(?:help$|/\\w+(?:\\s|$)|pair\\s+\\S+$|link\\s+[\\da-f]{20}$|(?:approve|always|deny|show|answer|stop|use)\\s*${SHORT_NAME_PATTERN}\\b)`,
  "i",
);

/** Parses a chat message. Text that matches no command, such as "stop using tabs", is a note. */
export function parseChatCommand(message: string): ChatCommand {
  const text = message.trim();
  for (const [verb, pattern] of GRAMMAR) {
    const match = pattern.exec(text);
    if (match)
      return { verb, name: match.groups?.name?.toUpperCase(), text: match.groups?.text ?? "" };
  }
  return text === "" || MALFORMED_COMMAND.test(text)
    ? { verb: "help", text: "" }
    : { verb: "note", text };
}
