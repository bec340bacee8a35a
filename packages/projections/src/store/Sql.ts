import { DatabaseSync, type StatementSync } from "node:sqlite";
import { hasResultCode } from "./hasResultCode.ts";

export type SqlParameter = string | number | null;

/** The main thread and a backfill's thread each hold the write lock for one batch at a time. */
const BUSY_TIMEOUT_MS = 5000;

/** A SQLite connection that prepares each statement once. */
export class Sql {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  readonly #functionNames = new Set<string>();
  readonly #onCorruption: () => void;
  #rewriteStatement: ((source: string) => string) | undefined;
  #isReading = false;
  #isWriting = false;

  constructor(path: string, onCorruption: () => void) {
    this.#database = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
    this.#onCorruption = onCorruption;
  }

  run(source: string, ...parameters: SqlParameter[]) {
    this.endReadTransaction();
    this.#executeStatement(source, (statement) => statement.run(...parameters));
  }

  get<Row>(source: string, ...parameters: SqlParameter[]) {
    this.#beginReadTransaction();
    return this.#executeStatement(source, (statement) => statement.get(...parameters)) as
      | Row
      | undefined;
  }

  all<Row>(source: string, ...parameters: SqlParameter[]) {
    this.#beginReadTransaction();
    return this.#executeStatement(source, (statement) => statement.all(...parameters)) as Row[];
  }

  /** Integers are read as `bigint`, because reading one above 2^53 as a `number` throws. */
  iterate<Row>(source: string) {
    this.#beginReadTransaction();
    return this.#executeStatement(source, (statement) => {
      statement.setReadBigInts(true);
      return statement.iterate();
    }) as Iterable<Row>;
  }

  exec(source: string) {
    this.endReadTransaction();
    this.#database.exec(source);
  }

  transaction(callback: () => void) {
    this.exec("BEGIN IMMEDIATE");
    this.#isWriting = true;
    try {
      callback();
      this.exec("COMMIT");
    } finally {
      this.#isWriting = false;
      if (this.#database.isTransaction) this.exec("ROLLBACK");
    }
  }

  /** Applies `rewriteStatement` to each statement that `callback` runs, except through `exec`. */
  withRewrittenStatements<A>(rewriteStatement: (source: string) => string, callback: () => A) {
    this.#rewriteStatement = rewriteStatement;
    try {
      return callback();
    } finally {
      this.#rewriteStatement = undefined;
    }
  }

  /** Defines the SQL function `name` of one text argument, unless it is already defined. */
  defineFunction(name: string, implementation: (text: string) => SqlParameter) {
    if (this.#functionNames.has(name)) return;
    this.#database.function(name, { deterministic: true }, (text) => implementation(String(text)));
    this.#functionNames.add(name);
  }

  /** Does what other connections allow without waiting, because a reader may be on this thread. */
  truncateWriteAheadLog() {
    try {
      this.exec("PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)");
    } finally {
      this.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    }
  }

  /** The next read then sees what other connections have written. */
  endReadTransaction() {
    if (this.#isReading && this.#database.isTransaction) this.#database.exec("ROLLBACK");
    this.#isReading = false;
  }

  /** Idempotent. The last connection to close checkpoints the write-ahead log and deletes it. */
  close() {
    this.#database[Symbol.dispose]();
  }

  [Symbol.dispose]() {
    this.close();
  }

  // Consecutive reads share a transaction, because acquiring its file locks costs more than a
  // lookup.
  #beginReadTransaction() {
    if (this.#isReading || this.#isWriting) return;
    this.#database.exec("BEGIN");
    this.#isReading = true;
  }

  #executeStatement(originalSource: string, callback: (statement: StatementSync) => unknown) {
    const source = this.#rewriteStatement?.(originalSource) ?? originalSource;
    try {
      return callback(
        this.#statements.getOrInsertComputed(source, () => this.#database.prepare(source)),
      );
    } catch (error) {
      if (hasResultCode(error, "CORRUPT") || hasResultCode(error, "NOTADB")) this.#onCorruption();
      throw error;
    }
  }
}
