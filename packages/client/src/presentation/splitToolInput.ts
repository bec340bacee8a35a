import type { FileChange, TextEdit } from "./diff/FileDiff.ts";

export type ToolInputPart =
  | { readonly kind: "command" | "plan" | "prose"; readonly text: string }
  | { readonly kind: "image"; readonly name: string; readonly text: string }
  | { readonly kind: "diff"; readonly changes: readonly FileChange[] }
  | { readonly kind: "fields"; readonly fields: readonly (readonly [string, string])[] };

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const INLINE_IMAGE_PATTERN = /^data:image\/(png|jpeg|gif|webp);base64,[\w+/=]+$/;

// Claude Code, OpenCode and pi use different names for the same fields.
export const FILE_PATH_FIELDS = ["file_path", "filePath"];
export const PATH_FIELDS = [...FILE_PATH_FIELDS, "path"];
export const OLD_TEXT_FIELDS = ["old_string", "oldString", "oldText"];
export const NEW_TEXT_FIELDS = ["new_string", "newString", "newText"];
export const PATCH_FIELDS = ["patch", "patchText", "diff"];

/** Returns whether `input`, which may be a truncated preview, changes a file. */
export const isFileChange = (input: unknown) =>
  isRecord(input) &&
  ("edits" in input || splitToolInput(input).some(({ kind }) => kind === "diff"));

const formatFieldValue = (value: unknown) =>
  typeof value === "string" ? value : JSON.stringify(value, null, 2);

/** Tracks which fields of `record` have not been displayed yet. */
function createFieldReader(record: Record<string, unknown>) {
  const remainingFields = new Map(Object.entries(record));
  const findStringField = (...fieldNames: string[]) =>
    fieldNames.find((name) => typeof remainingFields.get(name) === "string");
  function consumeStringField(...fieldNames: string[]) {
    const name = findStringField(...fieldNames);
    if (name === undefined) return undefined;
    const text = remainingFields.get(name) as string;
    remainingFields.delete(name);
    return text;
  }
  function consumeEdit(): TextEdit | undefined {
    if (!findStringField(...OLD_TEXT_FIELDS) || !findStringField(...NEW_TEXT_FIELDS))
      return undefined;
    return {
      oldText: consumeStringField(...OLD_TEXT_FIELDS) ?? "",
      newText: consumeStringField(...NEW_TEXT_FIELDS) ?? "",
    };
  }
  return { remainingFields, findStringField, consumeStringField, consumeEdit };
}

/** Parses an item of `edits`. Its other fields become the edit's note. */
function parseEditItem(item: unknown): TextEdit | undefined {
  const { remainingFields, consumeEdit } = createFieldReader(isRecord(item) ? item : {});
  const edit = consumeEdit();
  const notes = [...remainingFields].map(([name, value]) => `${name}: ${formatFieldValue(value)}`);
  return edit && { ...edit, note: notes.join(" · ") || undefined };
}

function consumeFileChanges(reader: ReturnType<typeof createFieldReader>) {
  const { remainingFields, findStringField, consumeStringField, consumeEdit } = reader;
  const changes: FileChange[] = [];
  const edit = consumeEdit();
  if (edit) changes.push({ edits: [edit] });
  const content = findStringField(...PATH_FIELDS) && consumeStringField("content");
  if (content !== undefined) changes.push({ content });
  const patch = consumeStringField(...PATCH_FIELDS);
  if (patch !== undefined) changes.push({ patch });
  const items = remainingFields.get("edits");
  const edits = Array.isArray(items) ? items.map(parseEditItem) : [];
  if (edits.length > 0 && edits.every((item) => item !== undefined)) {
    remainingFields.delete("edits");
    changes.push({ edits });
  }
  const path = changes.length > 0 ? consumeStringField(...PATH_FIELDS) : undefined;
  return changes.map((change) => ({ ...change, path }));
}

/** Splits a tool call's `input` into renderable parts. Every field appears in exactly one part. */
export function splitToolInput(input: unknown): ToolInputPart[] {
  if (input === null || input === undefined) return [];
  if (!isRecord(input)) return [{ kind: "fields", fields: [["input", formatFieldValue(input)]] }];

  const reader = createFieldReader(input);
  const { remainingFields, findStringField, consumeStringField } = reader;
  const parts: ToolInputPart[] = [];
  const addText = (kind: "command" | "plan" | "prose", text: string | undefined) => {
    if (text !== undefined) parts.push({ kind, text });
  };

  if (findStringField("command")) addText("prose", consumeStringField("description"));
  if (remainingFields.size === (findStringField("reason") ? 2 : 1))
    addText("prose", consumeStringField("message"));
  addText("command", consumeStringField("command"));
  addText("plan", consumeStringField("plan"));
  const changes = consumeFileChanges(reader);
  if (changes.length > 0) parts.push({ kind: "diff", changes });

  const fields: [string, string][] = [];
  for (const [name, value] of remainingFields) {
    if (typeof value === "string" && INLINE_IMAGE_PATTERN.test(value))
      parts.push({ kind: "image", name, text: value });
    else fields.push([name, formatFieldValue(value)]);
  }
  return fields.length > 0 ? [...parts, { kind: "fields", fields }] : parts;
}
