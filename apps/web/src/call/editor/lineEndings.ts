import { matchLines } from "@holdpoint/client/presentation/diff/matchLines";

const LINE_ENDING_PATTERN = /\r\n?|\n/g;

/** Converts line endings to line feeds, as a `<textarea>` does. */
export const normalizeLineEndings = (text: string) => text.replace(LINE_ENDING_PATTERN, "\n");

/**
 * Gives each line of `editedText` that is unchanged its line ending from `originalText`, and every
 * other line the most frequent of LF and CRLF in `originalText`.
 */
export function restoreLineEndings(originalText: string, editedText: string) {
  if (!originalText.includes("\r")) return editedText;
  const originalEndings = originalText.match(LINE_ENDING_PATTERN) ?? [];
  const countEndings = (expected: string) =>
    originalEndings.filter((ending) => ending === expected).length;
  const defaultEnding = countEndings("\r\n") > countEndings("\n") ? "\r\n" : "\n";
  const lines = editedText.split("\n");
  const pairs = matchLines(originalText.split(LINE_ENDING_PATTERN), lines);
  const endingByIndex = new Map(
    pairs.map(([oldIndex, newIndex]) => [newIndex, originalEndings[oldIndex]]),
  );
  const endings = lines.slice(1).map((_, index) => endingByIndex.get(index) ?? defaultEnding);
  return lines
    .map((line, index) => {
      // A lone CR before an empty line's LF would merge with it into one line ending.
      const wouldMerge = endings[index - 1] === "\r" && line === "" && endings[index] === "\n";
      return line + (wouldMerge ? "\r\n" : (endings[index] ?? ""));
    })
    .join("");
}
