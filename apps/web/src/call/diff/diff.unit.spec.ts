import { createSeededRandom } from "@holdpoint/testkit/SeededRandom";
import { createTwoFilesPatch } from "diff";
import { describe, expect, it } from "vitest";
import { splitToolInput } from "@holdpoint/client/presentation/splitToolInput";
import { isLongChange } from "./isLongChange.ts";
import { layOutFile } from "./layOutFile.ts";
import { toFileDiffs } from "@holdpoint/client/presentation/diff/toFileDiffs";

const SIGN_BY_KIND = { added: "+", removed: "-", context: " ", note: "#" };

const parseInput = (input) => toFileDiffs(splitToolInput(input)[0].changes);
const formatLine = ({ kind, text, oldNumber, newNumber }) =>
  `${oldNumber ?? ""}:${newNumber ?? ""}${SIGN_BY_KIND[kind]}${text}`;
const summarizeInput = (input) =>
  parseInput(input).map(({ lines, ...file }) => ({ ...file, lines: lines.map(formatLine) }));
const summarizePatch = (...lines) => summarizeInput({ patch: lines.join("\n") });

/** Joins the rows that the viewer draws, folded or not, back into lines. */
function listDrawnLines(file) {
  const lines = [];
  for (const { isFolded, blocks } of layOutFile(file).sections) {
    for (const { line, start, end } of blocks.flatMap(({ rows }) => rows)) {
      if (start === 0) lines.push({ ...line, text: "", isFolded });
      lines.at(-1).text += line.text.slice(start, end);
    }
  }
  return lines;
}

describe("an edit", () => {
  it.each([
    ["Claude Code", { file_path: "a.ts", old_string: "a\nb", new_string: "a\nc" }],
    ["OpenCode", { filePath: "a.ts", oldString: "a\nb", newString: "a\nc" }],
    ["pi", { path: "a.ts", edits: [{ oldText: "a\nb", newText: "a\nc" }] }],
  ])("from %s has no line numbers", (_agent, input) => {
    expect(summarizeInput(input)).toEqual([
      { path: "a.ts", status: "modified", lines: [": a", ":-b", ":+c"] },
    ]);
  });

  it("shows a removed final line feed", () => {
    expect(summarizeInput({ oldText: "a\n", newText: "a" })[0].lines).toEqual([": a", ":-"]);
  });

  it("has exact counts when 2,500 of 5,000 lines change", () => {
    const oldLines = Array.from({ length: 5000 }, (_, index) => `line ${index}`);
    const newLines = oldLines.map((line, index) => (index % 2 ? `${line}!` : line));
    const [file] = parseInput({ oldText: oldLines.join("\n"), newText: newLines.join("\n") });
    expect(layOutFile(file).counts).toMatchObject({ added: 2500, removed: 2500 });
  });

  it("is long only if its diff can be", () => {
    const context = "same\n".repeat(6);
    const createChange = (newText) => ({
      edits: [{ oldText: `${context}a\n${context}`, newText }],
    });
    expect(isLongChange(createChange(`${context}b\n${context}`))).toBe(false);
    expect(isLongChange(createChange("b\n".repeat(13)))).toBe(true);
    expect(isLongChange({ content: "x".repeat(5000) })).toBe(true);
  });

  it.each([
    ["retry(3, 100)", "retry(5, 100)", ["3"], ["5"]],
    ["if (a) b()", "return nothing", [], []],
    [`${"x".repeat(3000)}😀y`, `${"x".repeat(3000)}😁y`, ["😀"], ["😁"]],
  ])("marks the differences within a line (%#)", (oldText, newText, ...expectedMarks) => {
    const file = layOutFile(parseInput({ oldText, newText })[0]);
    expect(
      file.lines.map((line) =>
        file.getChangedRanges(line).map((range) => line.text.slice(...range)),
      ),
    ).toEqual(expectedMarks);
  });
});

describe("a unified patch", () => {
  it("reads lines that look like file headers as changes", () => {
    const hunk = ["@@ -7,2 +9,2 @@", "--- comment", "+++i", "--- last", "+++ j"];
    expect(
      summarizePatch("--- a/q.sql", "+++ b/q.sql", ...hunk, "@@ -20 +22 @@", "-a", "+b"),
    ).toEqual([
      {
        path: "q.sql",
        status: "modified",
        lines: [
          ":#@@ -7,2 +9,2 @@",
          "7:--- comment",
          ":9+++i",
          "8:--- last",
          ":10+++ j",
          ":#@@ -20 +22 @@",
          "20:-a",
          ":22+b",
        ],
      },
    ]);
  });

  it("reads moved, deleted and added files, and keeps unusual metadata", () => {
    expect(
      summarizePatch(
        "diff --git a/a b/b\nsimilarity index 100%\nrename from a\nrename to b",
        "diff --git a/c b/c\ndeleted file mode 100644\nindex 1a..00\n--- a/c\n+++ /dev/null\n@@ -1 +0,0 @@\n-x",
        "diff --git a/d b/d\nnew file mode 120000\n--- /dev/null\n+++ b/d",
      ),
    ).toEqual([
      { path: "b", oldPath: "a", status: "moved", lines: [] },
      { path: "c", status: "deleted", lines: [":#@@ -1 +0,0 @@", "1:-x"] },
      { path: "d", status: "added", lines: [":#new file mode 120000"] },
    ]);
  });

  it("keeps every line of a malformed patch, and numbers only the stated lines", () => {
    expect(
      summarizePatch("Some text", "@@ -1 +1 @@", "-a", "-b", "+c", "@@", "+d")[0].lines,
    ).toEqual([":#Some text", ":#@@ -1 +1 @@", "1:-a", ":-b", ":1+c", ":#@@", ":+d"]);
  });

  it("keeps each path if the paths disagree", () => {
    const patch = "diff --git a/one b/one\n--- a/two\n+++ b/two\n@@ -1 +1 @@\n-a\n+b";
    expect(JSON.stringify(parseInput({ path: "three", patch }))).toMatch(/three.*two.*one/);
  });
});

describe("an apply_patch patch", () => {
  it.each(["patch", "patchText"])("in the field %s lists each file", (field) => {
    const patch = `*** Begin Patch
*** Update File: a.sql
*** Move to: b.sql
@@
--- comment
+++ i
@@ anchor
 same
*** Add File: c
+x
 *** Delete File: d
*** End Patch
`;
    expect(summarizeInput({ [field]: patch })).toEqual([
      {
        path: "b.sql",
        oldPath: "a.sql",
        status: "moved",
        lines: [":--- comment", ":+++ i", ":#@@ anchor", ": same"],
      },
      { path: "c", status: "added", lines: [":1+x"] },
      { path: "d", status: "deleted", lines: [] },
    ]);
  });

  it("never folds an indented header", () => {
    const context = " same\n".repeat(20);
    const patch = `*** Update File: a\n-a\n${context} *** Delete File: b\n${context}+c`;
    expect(listDrawnLines(parseInput({ patch })[0])).toContainEqual(
      expect.objectContaining({ text: " *** Delete File: b", isFolded: false }),
    );
  });
});

describe("the drawn diff", () => {
  const SAMPLES = [
    "",
    " ",
    "-- a",
    "++ b",
    "++i",
    "@@ -1 +1 @@",
    "a\r",
    "\\ x",
    "}",
    "diff --git a b",
  ];
  const joinLines = (lines) => lines.map((line) => `${line}\n`).join("");

  it.each(Array.from({ length: 10 }, (_, seed) => seed))(
    "reproduces both sides (seed %i)",
    (seed) => {
      const { nextInt, pick } = createSeededRandom(`diff ${seed}`);
      const createLine = () =>
        nextInt(40) === 0
          ? `x${"😀".repeat(nextInt(3000))}`
          : pick([pick(SAMPLES), `${nextInt(30)}`]);
      for (let round = 0; round < 20; round++) {
        const oldLines = Array.from({ length: nextInt(120) }, createLine);
        const newLines = oldLines.flatMap((line) =>
          nextInt(8) ? [line] : Array.from({ length: nextInt(3) }, createLine),
        );
        const [oldText, newText] = [joinLines(oldLines), joinLines(newLines)];
        const createPatch = (context) =>
          createTwoFilesPatch("f", "f", oldText, newText, undefined, undefined, { context });
        const drawInput = (input) =>
          parseInput(input)
            .flatMap(listDrawnLines)
            .filter(({ kind }) => kind !== "note");
        const getSide = (lines, otherKind) =>
          lines.filter(({ kind }) => kind !== otherKind).map(({ text }) => text);

        const editLines = drawInput({ oldText, newText });
        const hunk = editLines.map(({ kind, text }) => SIGN_BY_KIND[kind] + text);
        const inputs = [{ oldText, newText }, { patch: `*** Update File: f\n${joinLines(hunk)}` }];
        if (oldText !== newText) inputs.push({ patch: createPatch(1000) });
        for (const lines of inputs.map(drawInput)) {
          expect([getSide(lines, "added"), getSide(lines, "removed")]).toEqual([
            oldLines,
            newLines,
          ]);
          expect(lines.filter(({ isFolded, kind }) => isFolded && kind !== "context")).toEqual([]);
        }
        const misnumberedLines = drawInput({ patch: createPatch(nextInt(3)) }).filter(
          ({ kind, text, oldNumber, newNumber }) =>
            (kind !== "added" && oldLines[oldNumber - 1] !== text) ||
            (kind !== "removed" && newLines[newNumber - 1] !== text),
        );
        expect(misnumberedLines).toEqual([]);
      }
    },
  );
});
