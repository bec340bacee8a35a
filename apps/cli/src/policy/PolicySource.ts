import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import type { PolicyFile } from "@holdpoint/contract/approval/policy/PolicyFile";
import type { PolicyIssue } from "@holdpoint/contract/approval/policy/PolicyPlan";
import { formatMebibytes, MIB } from "@holdpoint/contract/core/limits";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from "yaml";
import { decodePolicyFile } from "./decodePolicyFile.ts";

const MAX_FILE_BYTES = 4 * MIB;
/** Lets every rule of a full file use one anchor, and stops exponential expansion. */
const MAX_ALIAS_COUNT = 20_000;

/** An error or a warning. `line` and `column` start at 1. */
export interface LocatedIssue {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly message: string;
}

const formatPath = (path: PolicyIssue["path"]) =>
  path
    .map((key, index) => (typeof key === "number" ? `[${key}]` : index > 0 ? `.${key}` : key))
    .join("");

/** A parsed policy file, which can convert a path in its value to a line and a column. */
export class PolicySource {
  readonly file: string;
  readonly sha256: string;
  /** If there are `errors`, it has only the valid entries, and must not be applied. */
  readonly policy: PolicyFile = {};
  /** The errors of syntax and schema. */
  readonly errors: LocatedIssue[];
  readonly #lineCounter = new LineCounter();
  readonly #document: Document;
  readonly #entryIndexes = new Map<unknown, number[]>();

  static async read(file: string) {
    const bytes = await buffer(createReadStream(file, { end: MAX_FILE_BYTES }));
    if (bytes.length > MAX_FILE_BYTES)
      throw new Error(`A policy file is limited to ${formatMebibytes(MAX_FILE_BYTES)}.`);
    return new PolicySource(file, bytes);
  }

  /** Throws unless `bytes` is UTF-8, or UTF-16 with a byte order mark. */
  constructor(file: string, bytes: Uint8Array) {
    this.file = file;
    this.sha256 = hash("sha256", bytes);
    const text = new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
    const options = {
      lineCounter: this.#lineCounter,
      merge: true,
      prettyErrors: false,
      logLevel: "error",
    } as const;
    // YAML defines a lone CR as a line break. The parser does not, so it would extend a comment.
    this.#document = parseDocument(text.replace(/\r\n?/g, "\n"), options);
    // A warning, such as an unknown tag, means that the value differs from what was written.
    const syntaxErrors = [...this.#document.errors, ...this.#document.warnings];
    this.errors = syntaxErrors.map(({ pos, message }) => this.#createIssue(pos[0], message));
    if (syntaxErrors.some(({ code }) => code !== "DUPLICATE_KEY")) return;
    const value = this.#resolveAliases();
    if (value === undefined) return;
    const { policy, entryIndexes, errors } = decodePolicyFile(value);
    this.policy = policy;
    this.#entryIndexes = entryIndexes;
    this.errors = [...this.errors, ...errors.map((error) => this.#locateFileIssue(error))];
  }

  /** Locates an issue whose path refers to `policy`. */
  locateIssue = ({ path, message }: PolicyIssue) => {
    const fileIndex = this.#entryIndexes.get(path[0])?.[path[1] as number];
    return this.#locateFileIssue({
      path: fileIndex === undefined ? path : path.with(1, fileIndex),
      message,
    });
  };

  /** Returns the document's value, or records an error and returns undefined. */
  #resolveAliases(): unknown {
    try {
      return this.#document.toJS({ maxAliasCount: MAX_ALIAS_COUNT }) ?? null;
    } catch (error) {
      let offset = 0;
      visit(this.#document, {
        Alias: (_, alias) => {
          if (alias.resolve(this.#document)) return undefined;
          offset = alias.range?.[0] ?? 0;
          return visit.BREAK;
        },
      });
      this.errors.push(this.#createIssue(offset, getErrorMessage(error)));
      return undefined;
    }
  }

  /** Locates the longest prefix of `path` that the text has. A key that is missing gives its parent. */
  #locateFileIssue({ path, message }: PolicyIssue) {
    let node: unknown = this.#document.contents;
    let offset = 0;
    for (const key of path) {
      const parent = isAlias(node) ? node.resolve(this.#document) : node;
      const pair = isMap(parent)
        ? parent.items.findLast((item) => isScalar(item.key) && String(item.key.value) === key)
        : undefined;
      node = isSeq(parent) ? parent.items[key as number] : pair?.value;
      const startNode = pair?.key ?? node;
      if (isNode(startNode)) offset = startNode.range?.[0] ?? offset;
    }
    return this.#createIssue(offset, path.length > 0 ? `${formatPath(path)}: ${message}` : message);
  }

  #createIssue(offset: number, message: string): LocatedIssue {
    const { line, col: column } = this.#lineCounter.linePos(offset);
    return { file: this.file, line, column, message };
  }
}
