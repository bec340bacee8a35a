import { createModHost } from "./createModHost.ts";
import { DaemonClient } from "./DaemonClient.ts";
import { DraftSender } from "./DraftSender.ts";
import type { RegisterHandler } from "./modTypes.ts";
import { pollInstructions, pollStatus } from "./pollInstructions.ts";
import { TurnStopper } from "./TurnStopper.ts";

/** `holdpoint install` defines it above the bundle. */
declare const HOLDPOINT_LAUNCHER_PATH: string;

const ignoreError = () => {};

/**
 * The entry point of the mod, which runs inside Claude Code without Node's modules. No handler waits
 * for the daemon, so the daemon cannot delay Claude Code.
 */
export function register(on: RegisterHandler) {
  let stopper: TurnStopper | undefined;
  let drafts: DraftSender | undefined;

  on("session.start", ($, event, next) => {
    // A pending request would keep `claude -p` from exiting.
    if (event.isInteractive && !stopper) {
      const host = createModHost($);
      const client = new DaemonClient(host, HOLDPOINT_LAUNCHER_PATH);
      stopper = new TurnStopper(host);
      drafts = new DraftSender(host, client);
      pollInstructions({ host, client, stopper }).catch(ignoreError);
      pollStatus({ host, client }).catch(ignoreError);
    }
    return next(event);
  });

  on("turn.start", (_, event, next) => {
    if (!event.agentId) stopper?.startTurn(event.turnId).catch(ignoreError);
    return next(event);
  });

  on("turn.complete", (_, event, next) => {
    stopper?.completeTurn(event.turnId);
    return next(event);
  });

  on("session.append", { door: "tool-result" }, (_, event, next) =>
    next(stopper?.correctToolResults(event) ?? event),
  );

  on("turn.step", async function* (_, event, next) {
    const sender = event.agentId ? undefined : drafts;
    const response = next(event);
    try {
      for await (const chunk of response) {
        sender?.appendChunk(event.turnId, chunk);
        yield chunk;
      }
      return await response.result;
    } finally {
      sender?.endStep().catch(ignoreError);
    }
  });
}
