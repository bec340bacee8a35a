import type { Session } from "@holdpoint/client/sdk";
import type { SdkContext, SdkContextOptions } from "@holdpoint/client/sdk/SdkContext";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { Effect } from "effect";
import { escapeTerminalText } from "../escapeTerminalText.ts";

/** Codes from sysexits.h, which gated commands rarely use themselves. */
export const EXIT_CODES = { unavailable: 69, unanswered: 75, denied: 77 };

export const printStatus = (message: string) =>
  console.error(`holdpoint: ${escapeTerminalText(message)}`);

/** Runs `operation` in an SDK session and sets the process exit code to its return value. */
export const runScript = (
  { isSessionless, ...options }: SdkContextOptions & { isSessionless?: boolean },
  operation: (session: Session, signal: AbortSignal, context: SdkContext) => Promise<number>,
) =>
  Effect.callback<void>((resume, signal) => {
    async function runOperation() {
      try {
        const { createSdkContext } = await import("@holdpoint/client/sdk/SdkContext");
        const { createSdkSession } = await import("@holdpoint/client/sdk/createSdkSession");
        const { fetchWithNodeHttp } = await import("@holdpoint/client/http/fetchWithNodeHttp");
        const onUnreachable = () => printStatus("The server cannot be reached. Retrying.");
        const onReachable = () => printStatus("The server is reachable again.");
        const context = createSdkContext(
          { ...options, onUnreachable, onReachable, clientFetch: fetchWithNodeHttp },
          isSessionless,
        );
        process.exitCode = await operation(createSdkSession(context), signal, context);
      } catch (error) {
        if (signal.aborted) return;
        printStatus(getErrorMessage(error));
        process.exitCode = EXIT_CODES.unavailable;
      }
    }
    const completion = runOperation().then(() => resume(Effect.void));
    // On interruption, waits for `operation` to withdraw its request or for its child process to
    // exit.
    return Effect.promise(() => completion);
  });
