import { Effect } from "effect";
import { tryOperation } from "../tryOperation.ts";

/** Like `tryOperation`, but an interruption aborts `signal` and waits for the operation's cleanup. */
export const runAbortable = <A>(operation: (signal: AbortSignal) => Promise<A>) =>
  Effect.suspend(() => {
    const controller = new AbortController();
    const result = operation(controller.signal);
    return Effect.onInterrupt(
      tryOperation(() => result),
      () =>
        Effect.promise(() => {
          controller.abort();
          return Promise.allSettled([result]);
        }),
    );
  });
