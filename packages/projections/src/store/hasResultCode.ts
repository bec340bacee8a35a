const RESULT_CODES = {
  BUSY: 5,
  NOMEM: 7,
  READONLY: 8,
  IOERR: 10,
  CORRUPT: 11,
  FULL: 13,
  CANTOPEN: 14,
  NOTADB: 26,
};

const findResultCode = (error: unknown) =>
  error instanceof Error && "errcode" in error ? Number(error.errcode) & 0xff : undefined;

/** Whether `error` is a SQLite error whose primary result code, the low byte of `errcode`, is `name`. */
export const hasResultCode = (error: unknown, name: keyof typeof RESULT_CODES) =>
  findResultCode(error) === RESULT_CODES[name];

/** Whether the database file caused `error`, and not the statement. */
export const isStorageError = (error: unknown) =>
  Object.values(RESULT_CODES).includes(findResultCode(error) ?? 0);
