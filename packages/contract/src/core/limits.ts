export const MIB = 1024 * 1024;

export const formatMebibytes = (byteCount: number) => `${byteCount / MIB} MiB`;

/** The limit for each of `input`, `updatedInput` and `state`, measured as compact JSON. */
export const MAX_INPUT_BYTES = 8 * MIB;
export const MAX_BODY_BYTES = 1 * MIB;
/** The number of JSON values, at any depth, in a body that may contain a tool input. */
export const MAX_INPUT_VALUES = 250_000;
/** The number of JSON values in any other body. */
export const MAX_BODY_VALUES = 100_000;
export const MAX_JSON_DEPTH = 64;
export const MAX_WAIT_SECONDS = 25;
export const MAX_PAGE_SIZE = 100;

/** The limit, in characters, for each of a checkpoint's `lastPrompt` and `lastMessage`. */
export const MAX_CONTEXT_LENGTH = 2000;

export const MAX_TERMINAL_LOGIN_HOURS = 720;
export const MAX_MINT_TIMEOUT_SECONDS = 3600;
