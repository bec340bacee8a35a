import { FilePen, FileText, Globe, Search, SquareTerminal, Wrench } from "lucide-react";
import { isRecord, PATCH_FIELDS, PATH_FIELDS } from "@holdpoint/client/presentation/splitToolInput";
import { type PathBases, toDisplayPath } from "../../call/toDisplayPath.ts";

const ICON_BY_NAME_PATTERN = [
  [/^web|fetch/i, Globe],
  [/bash|shell|exec|command/i, SquareTerminal],
  [/edit|write|patch/i, FilePen],
  [/read|view/i, FileText],
  [/grep|glob|search|find|^ls$|^list/i, Search],
] as const;

/** The fields that best describe a call, in order of preference. */
const SUMMARY_FIELDS = [
  "command",
  "cmd",
  "pattern",
  "query",
  "url",
  ...PATH_FIELDS,
  ...PATCH_FIELDS,
  "subject",
  "description",
];

const PATCH_PATH_PATTERN = /^(?:\*\*\* (?:Add|Update|Delete) File: |\+\+\+ (?:b\/)?)(.+)$/gm;

export const getToolIcon = (toolName: string) =>
  ICON_BY_NAME_PATTERN.find(([pattern]) => pattern.test(toolName))?.[1] ?? Wrench;

/** Returns the first question of a call that asks the user, such as `AskUserQuestion`. */
export function findFirstQuestion(input: unknown) {
  const first: unknown = isRecord(input) && Array.isArray(input.questions) && input.questions[0];
  return isRecord(first) && typeof first.question === "string" ? first.question : undefined;
}

/** Returns the command, path or query of a call, or else the first string of its `input`. */
export function summarizeToolInput(input: unknown, pathBases: PathBases) {
  if (!isRecord(input)) return typeof input === "string" ? input : "";
  const question = findFirstQuestion(input);
  if (question) return question;
  const field = [...SUMMARY_FIELDS, ...Object.keys(input)].find(
    (name) => typeof input[name] === "string" && input[name] !== "",
  );
  if (field === undefined) return "";
  const value = input[field] as string;
  const formatPath = (path = "") => toDisplayPath(path, pathBases).text;
  if (PATH_FIELDS.includes(field)) return formatPath(value);
  if (!PATCH_FIELDS.includes(field) && !value.startsWith("*** Begin Patch")) return value;
  return Array.from(value.matchAll(PATCH_PATH_PATTERN), ([, path]) => formatPath(path)).join(", ");
}
