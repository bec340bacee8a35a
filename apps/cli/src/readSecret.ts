import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { Effect, Redacted } from "effect";
import { Prompt } from "effect/cli";
import { text } from "node:stream/consumers";

/**
 * Reads a secret from a hidden prompt, or from stdin if that is not a terminal. It is not an
 * argument, because other processes and the shell's history would record it.
 */
export const readSecret = Effect.fnUntraced(function* (name: string) {
  const secret = process.stdin.isTTY
    ? Redacted.value(yield* Prompt.run(Prompt.Password({ message: name })))
    : yield* Effect.promise(() => text(process.stdin));
  const message = `Expected a ${name.toLowerCase()} on stdin.`;
  return secret.trim() || (yield* new UserFacingError({ message }));
});
