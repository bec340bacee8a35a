import { createCipheriv, hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createSeededRandom } from "@holdpoint/testkit/SeededRandom";

function readTextFiles(directory: string, extension: string) {
  const path = join(import.meta.dirname, "../../../..", directory);
  return readdirSync(path, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(extension))
    .sort()
    .map((file) => readFileSync(join(path, file), "utf8"))
    .join("\n");
}

// The repository's own text is realistic input: it is not tuned for the benchmark and contains many
// words such as "token".
const [CODE, PROSE] = [readTextFiles("packages/server/src", ".ts"), readTextFiles("docs", ".md")];
const WORDS = [...new Set(PROSE.match(/\b[a-z]{4,12}\b/g))];

/** These commands are never executed. Each `%` is replaced with a random word. */
const COMMAND_TEMPLATES = [
  "git status --short && git diff --stat -- src/%",
  "npm test -- --grep '% %' 2>&1 | tail -n 40",
  'git commit -am "Fix % in the % %"',
  "rg -n '%|%' src/%/ --glob '*.ts' | head -20",
  "cd packages/% && pnpm build > /tmp/%.log",
  'curl -s -H "Authorization: Bearer %9f3Kq7%" https://example.com/v2/% | jq .%',
  'for file in src/%/*.py; do sed -i "s/%/%/g" "$file"; done',
  "docker compose -f deploy/%.yml up -d --build %",
  "kubectl -n % logs deploy/% --since=1h | grep -c %",
  "rm -rf build/% && mkdir -p build/%",
  'echo "$(date) %" >> notes/%.md',
  "DATABASE_URL=postgres://app:%42@localhost/% python manage.py migrate %",
];

const PNG_SIGNATURE = Buffer.from("89504e470d0a1a0a", "hex");

/** Creates generators whose output varies between calls and is reproducible for a given `seed`. */
export function createSampleGenerator(seed: string) {
  const { nextInt, pick } = createSeededRandom(seed);
  const pickWord = () => pick(WORDS);
  const generateCommand = () => pick(COMMAND_TEMPLATES).replaceAll("%", pickWord);

  /** Repeats `text` if it is not longer than `length`. */
  function pickExcerpt(text: string, length: number) {
    const source = text.repeat(Math.floor(length / text.length) + 1);
    const start = nextInt(source.length - length);
    return source.slice(start, start + length);
  }

  return {
    pickWord,
    generateCommand,
    generateScript: (lineCount: number) =>
      Array.from({ length: lineCount }, generateCommand).join("\n"),
    generateProse: (length: number) =>
      `${pickWord()} ${pickExcerpt(PROSE, length)}`.slice(0, length).trim(),
    generateFile: (length: number) => ({
      file_path: `src/${pickWord()}/${pickWord()}.ts`,
      content: pickExcerpt(CODE, length),
    }),
    /**
     * Returns incompressible bytes, like a screenshot. The server checks only the PNG signature.
     */
    generateImage(length: number) {
      const cipher = createCipheriv(
        "aes-256-ctr",
        hash("sha256", pickWord(), "buffer"),
        Buffer.alloc(16),
      );
      return Buffer.concat([PNG_SIGNATURE, cipher.update(Buffer.alloc(length))]);
    },
  };
}
