import type { PendingSessionMessage } from "@holdpoint/client/presence/SessionLease";
import { joinParagraphs } from "@holdpoint/harnesses/hook/modelMessages";
import { createExcerpt } from "./session/excerpts.ts";

// Text that the daemon passes to the model through an adapter.

export const TURN_STOPPED_MESSAGE = "The user stopped this turn from Holdpoint.";

export const APPROVAL_TIMEOUT_MESSAGE =
  "Nobody answered in Holdpoint in time, so this call is denied.";

export const formatDenialMessage = (reason: string) =>
  `The user declined this in Holdpoint: ${reason}`;

export const formatRuleDenialMessage = (reason: string) =>
  `${reason}. The user set this rule in Holdpoint. Do not try to achieve the same effect in another way.`;

const MAX_RETRY_INPUT_LENGTH = 1000;

/** An unedited `input` is truncated, because the model has the call in its context. */
export function formatRetryMessage(toolName: string, input: unknown, isEdited: boolean) {
  const json = JSON.stringify(input) ?? "";
  const inputText = isEdited ? json : createExcerpt(json, MAX_RETRY_INPUT_LENGTH);
  return `The user allowed the refused ${toolName} call in Holdpoint. Retry it once, with exactly this input: ${inputText}`;
}

export const formatSteerMessages = (steers: readonly string[]) =>
  joinParagraphs(...steers.map((text) => `With their decision, the user wrote: ${text}`));

export const formatEditNotice = (input: unknown) =>
  `The user edited this call before approving it. Do not repeat the original. What ran was: ${JSON.stringify(input)}`;

export const CONTINUATION_SUFFIX =
  "\n[The user's message is incomplete. Holdpoint sends the rest after your next tool call or reply. Do not act on it yet.]";
export const CONTINUATION_PREFIX = "[The user's message through Holdpoint continues:]\n";

export const formatAnswerEdit = (text: string) =>
  `The user changed their earlier answer in Holdpoint. It is now: ${text}`;

export const formatMissingAttachment = (name: string) =>
  `[The attached file ${JSON.stringify(name)} could not be downloaded.]`;

export const formatMessagesForModel = (messages: readonly PendingSessionMessage[]) =>
  messages
    .map((message) =>
      message.kind === "note"
        ? `The user sent you a note through Holdpoint: ${message.body}`
        : formatAnswerEdit(message.text),
    )
    .join("\n\n");

export const formatRequirementMessage = (requirement: string) =>
  `This call needs ${requirement} in Holdpoint, so the terminal's prompt cannot approve it. Make the same call once more to request that. If you get this message again, stop, and ask the user to run \`holdpoint doctor\`.`;
