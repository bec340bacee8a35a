import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { showPersistentToast, showToast } from "../ui/toast.tsx";
import { getDraft, setDraft } from "../ui/useDraft.ts";
import { isClientError } from "./api.ts";
import { awaitInterruptibleDelay } from "./awaitInterruptibleDelay.ts";
import { generateRandomId } from "./generateRandomId.ts";
import { isOutcomeUnknown } from "./requestErrors.ts";

const CHECK_INTERVAL_MS = 1000;

export interface SubmissionOutcome {
  /** False if the request had been settled in another way, which `message` then describes. */
  readonly isApplied: boolean;
  readonly message: string;
  /** Set if an approval was recorded as a vote, and the call still waits for others. */
  readonly isAwaitingOthers?: boolean;
}

/** Returns `text` as one escaped line of at most `maxLength` characters of the original. */
export function formatExcerpt(text: string, maxLength: number) {
  const line = text.trim().replace(/\s+/g, " ");
  const excerpt =
    line.length > maxLength ? `${line.slice(0, maxLength).replace(/\p{Cs}$/u, "")}…` : line;
  return escapeHiddenCharacters(excerpt);
}

/** Displays `outcome` as a toast that names the card, whose name is `subject`. */
export const showOutcomeToast = ({ isApplied, message }: SubmissionOutcome, subject: string) =>
  showToast(isApplied ? `${message} · ${subject}` : `Not applied · ${subject} · ${message}`);

/** Repeats `check` until the server answers. A toast is displayed from its first failure. */
async function checkUntilAnswered<Result>(check: () => Promise<Result>) {
  let hideToast: (() => void) | undefined;
  try {
    for (;;) {
      try {
        return await check();
      } catch (error) {
        if (isClientError(error)) throw error;
        hideToast ??= showPersistentToast("The server did not answer. Checking what happened…");
        await awaitInterruptibleDelay(CHECK_INTERVAL_MS);
      }
    }
  } finally {
    hideToast?.();
  }
}

/**
 * Calls `send`. After a conflict or a lost response, returns what `check` reads from the server
 * instead. `check` returns undefined if nothing has changed there, and this function then throws.
 */
export async function sendAndVerify<Result>(
  send: () => Promise<Result>,
  check: (isResponseLost: boolean) => Promise<Result | undefined>,
) {
  try {
    return await send();
  } catch (error) {
    const isResponseLost = isOutcomeUnknown(error);
    const isConflict = isClientError(error) && [404, 409].includes(error.status);
    if (!isResponseLost && !isConflict) throw error;
    const result = await checkUntilAnswered(() => check(isResponseLost));
    if (result !== undefined) return result;
    throw isResponseLost ? new Error("The server has no record of this. Send it again.") : error;
  }
}

/**
 * Calls `send` with an idempotency key. Until a call succeeds, an equal `request` in the same
 * `scope` gets the same key, even after a reload.
 */
export async function withIdempotencyKey<Result>(
  scope: string,
  request: unknown,
  send: (idempotencyKey: string) => Promise<Result>,
) {
  const [draftKey, serializedRequest] = [`request ${scope}`, JSON.stringify(request)];
  const previous = getDraft<{ serializedRequest: string; key: string }>(draftKey);
  const key = previous?.serializedRequest === serializedRequest ? previous.key : generateRandomId();
  setDraft(draftKey, { serializedRequest, key });
  const result = await send(key);
  setDraft(draftKey, undefined);
  return result;
}

/**
 * Calls `create`, which is not idempotent. If its response is lost and `listMatchingIds` then has
 * a new id, returns the result of `recover` for that id.
 */
export async function createAndVerify<Result>({
  create,
  listMatchingIds,
  recover,
}: {
  create: () => Promise<Result>;
  listMatchingIds: () => Promise<string[]>;
  recover: (createdId: string) => Promise<Result>;
}) {
  const existingIds = await listMatchingIds();
  return sendAndVerify(create, async (isResponseLost) => {
    if (!isResponseLost) return undefined;
    const createdId = (await listMatchingIds()).find((id) => !existingIds.includes(id));
    return createdId === undefined ? undefined : recover(createdId);
  });
}
