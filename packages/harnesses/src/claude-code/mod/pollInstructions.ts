import type { ModHost } from "./createModHost.ts";
import type { DaemonClient } from "./DaemonClient.ts";
import { MOD_COMMANDS, type ModCall, type ModInstruction, type ModMessage } from "./modProtocol.ts";
import type { TurnStopper } from "./TurnStopper.ts";

const INSTRUCTION_TYPES = ["prompt", "command", "stop"];
const POLL_TIMEOUT_MS = 60_000;
const MIN_RETRY_DELAY_MS = 50;
/** Below the time after which the daemon falls back to notes. */
const MAX_RETRY_DELAY_MS = 10_000;
const MAX_REPORT_ATTEMPTS = 12;

export interface ModServices {
  readonly host: ModHost;
  readonly client: DaemonClient;
  readonly stopper: TurnStopper;
}

const getRetryDelayMs = (failureCount: number) =>
  Math.min(MIN_RETRY_DELAY_MS * 2 ** failureCount, MAX_RETRY_DELAY_MS);

/** Resolves with true when `message` has entered the conversation, which may be much later. */
async function deliverMessage(host: ModHost, message: ModMessage) {
  if (message.type === "prompt") return (await host.submitPrompt(message.text)).drop === undefined;
  const command = MOD_COMMANDS.find((name) => name === message.command);
  if (command) await host.runCommand(command, message.args);
  return command !== undefined;
}

/** Retries while the daemon restarts, or has yet to register the session that `/clear` started. */
async function sendReport({ host, client }: ModServices, call: ModCall) {
  for (let failureCount = 0; failureCount < MAX_REPORT_ATTEMPTS; failureCount++) {
    const reply = await client.send(call).catch(() => undefined);
    if (reply && !reply.isUnknownSession) return;
    await host.sleep(getRetryDelayMs(failureCount));
  }
}

async function executeInstruction(services: ModServices, instruction: ModInstruction) {
  if (instruction.type === "stop") {
    await services.stopper.stopTurn(instruction.turnId);
    return sendReport(services, { method: "stopped", turnId: instruction.turnId });
  }
  const isDelivered = await deliverMessage(services.host, instruction).catch(() => false);
  // Not `released`, because Claude Code would refuse the message again, and block later ones.
  const outcome = isDelivered ? "handed_off" : "unconfirmed";
  return sendReport(services, { method: "delivery", messageId: instruction.messageId, outcome });
}

/** Runs until Claude Code unloads the mod, which rejects `host.sleep`. */
export async function pollInstructions(services: ModServices) {
  const { host, client } = services;
  for (let failureCount = 0; ; failureCount++) {
    const startedAt = Date.now();
    const reply = await client
      .send({ method: "poll", timeoutMs: POLL_TIMEOUT_MS })
      .catch(() => undefined);
    const instruction = reply?.instruction;
    const isKnown = instruction && INSTRUCTION_TYPES.includes(instruction.type);
    // Not awaited, so that a stop can overtake a prompt that waits behind a command or a dialog.
    if (isKnown) executeInstruction(services, instruction).catch(() => {});
    if (isKnown || Date.now() - startedAt > MAX_RETRY_DELAY_MS) failureCount = 0;
    await host.sleep(getRetryDelayMs(failureCount));
  }
}

/** Shows the daemon's status line. Runs until Claude Code unloads the mod. */
export async function pollStatus({ host, client }: Omit<ModServices, "stopper">) {
  for (let shownText = "", failureCount = 0; ; failureCount++) {
    const reply = await client
      .sendToSocket({ method: "status", shownText, timeoutMs: POLL_TIMEOUT_MS })
      .catch(() => undefined);
    const status = reply?.status;
    if (typeof status === "string") {
      if (status !== shownText) host.showStatus(status);
      [shownText, failureCount] = [status, 0];
    }
    await host.sleep(getRetryDelayMs(failureCount));
  }
}
