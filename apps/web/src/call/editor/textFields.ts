import { parseLosslessJson } from "@holdpoint/contract/core/longNumbers";
import {
  isFileChange,
  isRecord,
  NEW_TEXT_FIELDS,
  OLD_TEXT_FIELDS,
  PATCH_FIELDS,
  PATH_FIELDS,
} from "@holdpoint/client/presentation/splitToolInput";
import { normalizeLineEndings, restoreLineEndings } from "./lineEndings.ts";

interface FieldOptions {
  /** Set for a field that is rarely edited. */
  readonly isSecondary?: boolean;
  readonly isRequired?: boolean;
}

/** A part of a tool input that is edited in one text area. */
export interface TextField extends FieldOptions {
  readonly label: string;
  readonly initialText: string;
  /** Returns a copy of `input` in which this field is `text`. */
  apply(input: unknown, text: string): unknown;
}

/** The text of each field that was edited, by its label. */
export type EditedTexts = Readonly<Record<string, string>>;

type FieldPath = readonly (string | number)[];
type FieldGroup = readonly [label: string, names: string[], options?: FieldOptions];

const CALL_GROUPS: FieldGroup[] = [
  ["Command", ["command"], { isRequired: true }],
  ["Plan", ["plan"], { isRequired: true }],
];
const EDIT_GROUPS: FieldGroup[] = [
  ["New text", NEW_TEXT_FIELDS],
  ["Text to replace", OLD_TEXT_FIELDS, { isSecondary: true }],
];
const FILE_GROUPS: FieldGroup[] = [
  ["File", PATH_FIELDS, { isSecondary: true }],
  ...EDIT_GROUPS,
  ["Content", ["content"]],
  ["Patch", PATCH_FIELDS, { isRequired: true }],
];

/** Returns a copy of `input` with `text` at the path. Other values and their order are kept. */
function setFieldText(input: unknown, [key, ...rest]: FieldPath, text: string): unknown {
  if (key === undefined) return text;
  const child = setFieldText(Reflect.get(Object(input), key), rest, text);
  return Array.isArray(input) ? input.with(Number(key), child) : { ...Object(input), [key]: child };
}

function findFields(value: unknown, groups: FieldGroup[], parentPath: FieldPath = [], suffix = "") {
  const record = isRecord(value) ? value : {};
  return groups.flatMap(([label, names, options]): TextField | [] => {
    const name = names.find((candidate) => typeof record[candidate] === "string");
    if (name === undefined) return [];
    const originalText = String(record[name]);
    return {
      ...options,
      label: label + suffix,
      initialText: normalizeLineEndings(originalText),
      apply: (input, text) =>
        setFieldText(input, [...parentPath, name], restoreLineEndings(originalText, text)),
    };
  });
}

function findEditFields(input: unknown) {
  const edits: unknown[] = isRecord(input) && Array.isArray(input.edits) ? input.edits : [];
  return edits.flatMap((edit, index) =>
    findFields(edit, EDIT_GROUPS, ["edits", index], ` (edit ${index + 1})`),
  );
}

/** Lists the command, the plan or the parts of the file change in `input`, or else its JSON. */
export function listTextFields(input: unknown): TextField[] {
  const fields = isFileChange(input)
    ? [...findFields(input, [...CALL_GROUPS, ...FILE_GROUPS]), ...findEditFields(input)]
    : findFields(input, CALL_GROUPS);
  if (fields.some(({ isSecondary }) => !isSecondary)) return fields;
  return [
    {
      label: "Input (JSON)",
      initialText: JSON.stringify(input, null, 2),
      isRequired: true,
      apply: (_input, text) => parseLosslessJson(text),
    },
  ];
}

/** Returns `input` with `editedTexts` applied, or `input` itself if they change nothing. */
export const applyEditedTexts = (input: unknown, editedTexts: EditedTexts) =>
  listTextFields(input).reduce((result, field) => {
    const text = editedTexts[field.label] ?? field.initialText;
    return text === field.initialText ? result : field.apply(result, text);
  }, input);
