import Prism from "prismjs/components/prism-core";
import "prismjs/components/prism-clike";
import "prismjs/components/prism-markup";
import "prismjs/components/prism-css";
import "prismjs/components/prism-javascript";
import "prismjs/components/prism-typescript";
import "prismjs/components/prism-jsx";
import "prismjs/components/prism-tsx";
import "prismjs/components/prism-bash";
import "prismjs/components/prism-c";
import "prismjs/components/prism-cpp";
import "prismjs/components/prism-csharp";
import "prismjs/components/prism-docker";
import "prismjs/components/prism-go";
import "prismjs/components/prism-hcl";
import "prismjs/components/prism-java";
import "prismjs/components/prism-json";
import "prismjs/components/prism-kotlin";
import "prismjs/components/prism-lua";
import "prismjs/components/prism-makefile";
import "prismjs/components/prism-markdown";
import "prismjs/components/prism-php";
import "prismjs/components/prism-python";
import "prismjs/components/prism-ruby";
import "prismjs/components/prism-rust";
import "prismjs/components/prism-sql";
import "prismjs/components/prism-swift";
import "prismjs/components/prism-toml";
import "prismjs/components/prism-yaml";
import type { DiffLine, FileDiff } from "@holdpoint/client/presentation/diff/FileDiff";

export interface SyntaxToken {
  readonly start: number;
  readonly end: number;
  readonly type: string;
}

/** Returns the tokens of the line at `lineIndex`. */
export type Highlighter = (lineIndex: number) => readonly SyntaxToken[];

// Prism's patterns backtrack, so its input is limited.
const MAX_LINE_LENGTH = 1000;
const MAX_WINDOW_LENGTH = 8000;

/** The file extensions that Prism does not register as an alias. */
const LANGUAGE_BY_EXTENSION = new Map(
  Object.entries({
    javascript: "mjs cjs",
    typescript: "mts cts",
    bash: "zsh env",
    cpp: "h cc hpp",
    css: "scss less",
    hcl: "tf",
    json: "jsonc jsonl",
    markup: "vue svelte",
    rust: "rs",
  }).flatMap(([language, extensions]) => extensions.split(" ").map((name) => [name, language])),
);

/** `path` may also be a bare extension or a language name. */
export function findGrammar(path: string) {
  const extension =
    path
      .toLowerCase()
      .split(/[./\\]/)
      .at(-1) ?? "";
  const language = LANGUAGE_BY_EXTENSION.get(extension) ?? extension;
  const grammar = Object.hasOwn(Prism.languages, language) && Prism.languages[language];
  return typeof grammar === "object" ? grammar : undefined;
}

/** Tokenizes `lines` as one text, so that a comment or a string can span lines. */
function tokenizeLines(lines: readonly DiffLine[], grammar: Prism.Grammar) {
  const tokensByLine: SyntaxToken[][] = [[]];
  let start = 0;
  function visitStream(stream: Prism.TokenStream, type?: string): void {
    if (Array.isArray(stream)) return stream.forEach((item) => visitStream(item, type));
    if (typeof stream !== "string") return visitStream(stream.content, stream.type);
    for (const [index, { length }] of stream.split("\n").entries()) {
      if (index > 0) tokensByLine.push([]);
      if (index > 0) start = 0;
      if (type && length > 0) tokensByLine.at(-1)?.push({ start, end: start + length, type });
      start += length;
    }
  }
  const texts = lines.map(({ text }) => (text.length > MAX_LINE_LENGTH ? "" : text));
  visitStream(Prism.tokenize(texts.join("\n"), grammar));
  return tokensByLine;
}

/** Creates a highlighter that tokenizes a window of lines when one of them is first requested. */
export function createHighlighter({ path = "", lines }: FileDiff): Highlighter | undefined {
  const grammar = findGrammar(path);
  if (!grammar) return undefined;
  let [windowLines, windowLength]: [DiffLine[], number] = [[], 0];
  const windowByLineIndex = lines.map((line) => {
    if (line.kind === "note" || windowLength > MAX_WINDOW_LENGTH)
      [windowLines, windowLength] = [[], 0];
    if (line.kind !== "note") windowLines.push(line);
    windowLength += line.text.length + 1;
    return windowLines;
  });
  const tokensByLine = new Map<DiffLine, SyntaxToken[]>();
  return (lineIndex) => {
    const line = lines[lineIndex];
    if (!line || line.kind === "note") return [];
    if (!tokensByLine.has(line)) {
      const otherKind = line.kind === "removed" ? "added" : "removed";
      const sideLines =
        windowByLineIndex[lineIndex]?.filter(({ kind }) => kind !== otherKind) ?? [];
      const sideTokens = tokenizeLines(sideLines, grammar);
      sideLines.forEach((sideLine, index) => tokensByLine.set(sideLine, sideTokens[index] ?? []));
    }
    return tokensByLine.get(line) ?? [];
  };
}
