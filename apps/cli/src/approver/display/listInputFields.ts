import type { FileDiff } from "@holdpoint/client/presentation/diff/FileDiff";
import { toFileDiffs } from "@holdpoint/client/presentation/diff/toFileDiffs";
import { splitToolInput, type ToolInputPart } from "@holdpoint/client/presentation/splitToolInput";
import type { Field } from "./rows.ts";

const TEXT_LABELS = { command: "Command", plan: "Plan", prose: "Message" };

const FILE_LABELS = {
  modified: "Edits",
  added: "Creates",
  written: "Writes",
  deleted: "Deletes",
  moved: "Moves",
  copied: "Copies",
};

const LINE_FORMATS = {
  added: ["+", "green"],
  removed: ["-", "red"],
  context: [" ", undefined],
  note: ["@", "dim"],
} as const;

const listFileFields = ({ path = "(no path)", oldPath, status, lines }: FileDiff): Field[] => [
  [FILE_LABELS[status], oldPath === undefined ? path : `${oldPath} → ${path}`, "bold"],
  ...lines.map(({ kind, text, oldNumber, newNumber }): Field => {
    const [sign, style] = LINE_FORMATS[kind];
    return [`${newNumber ?? oldNumber ?? ""} ${sign}`.padStart(9), text, style];
  }),
];

function listPartFields(part: ToolInputPart): Field[] {
  switch (part.kind) {
    case "diff":
      return toFileDiffs(part.changes).flatMap(listFileFields);
    case "fields":
      return part.fields.map(([name, value]) => ["Field", `${name}: ${value}`]);
    case "image":
      return [["Image", `${part.name}: ${part.text.length} characters, displayed in the app`]];
    default:
      return [[TEXT_LABELS[part.kind], part.text, part.kind === "command" ? "bold" : undefined]];
  }
}

/** Lists every field of a call's `input`, with a file change as a diff. */
export const listInputFields = (input: unknown) => splitToolInput(input).flatMap(listPartFields);
