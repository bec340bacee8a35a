export interface TextEdit {
  readonly oldText: string;
  readonly newText: string;
  /** Displayed above the edit, such as `replace_all: true`. */
  readonly note?: string;
}

/** A change to display: edits at unknown positions in a file, a file's content, or a patch. */
export type FileChange =
  | { readonly path?: string; readonly edits: readonly TextEdit[] }
  | { readonly path?: string; readonly content: string }
  | { readonly path?: string; readonly patch: string };

export interface DiffLine {
  /** A `note` is not file content: it is a hunk header, metadata or an unrecognized patch line. */
  readonly kind: "added" | "removed" | "context" | "note";
  readonly text: string;
  /** Line numbers are set only if the change states them. */
  readonly oldNumber?: number;
  readonly newNumber?: number;
}

export interface FileDiff {
  path?: string;
  /** Set if it differs from `path`. */
  oldPath?: string;
  /** A `written` file is created, or replaced if it exists. */
  status: "modified" | "added" | "written" | "deleted" | "moved" | "copied";
  readonly lines: DiffLine[];
}

/** Splits `text` at line feeds. A final line feed does not start another line. */
export const splitLines = (text: string) =>
  text === "" ? [] : (text.endsWith("\n") ? text.slice(0, -1) : text).split("\n");

export const isChangedLine = (line: DiffLine | undefined) =>
  line?.kind === "added" || line?.kind === "removed";

const KIND_BY_PREFIX: Record<string, DiffLine["kind"]> = {
  "+": "added",
  "-": "removed",
  " ": "context",
  "": "context",
};

/** Classifies a line in the body of a patch by its first character. */
export function parseHunkLine(line: string): DiffLine {
  const kind = KIND_BY_PREFIX[line.charAt(0)];
  return kind ? { kind, text: line.slice(1) } : { kind: "note", text: line };
}
