import { HoldpointError } from "@holdpoint/client/http/HoldpointError";
import type {
  PasskeyAssertion,
  PasskeyChallenge,
} from "@holdpoint/contract/account/passkey/Passkey";
import type { PromptLabels } from "./PasskeySheet.tsx";

/** Calls `send`. If the server requires a passkey, prompts for one and calls it with the assertion. */
export async function withPasskey<Result>(
  labels: PromptLabels,
  send: (assertion?: PasskeyAssertion) => Promise<Result>,
) {
  try {
    return await send();
  } catch (error) {
    if (!(error instanceof HoldpointError) || error.code !== "passkey_required") throw error;
    const { requestAssertion, showSetupPrompt } = await import("./passkeyPrompts.tsx");
    if (!error.details) return showSetupPrompt(error.message, labels);
    return send(await requestAssertion(error.details as PasskeyChallenge, labels));
  }
}
