import { Runtime } from "@holdpoint/actors/Runtime";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import { confirmLink, removeLink, requestLink } from "@holdpoint/domain/channel/link/linkCommands";
import { computeSha256Hex } from "@holdpoint/domain/core/digest";
import { Effect } from "effect";
import { generateId } from "../account/secrets.ts";
import {
  executeChannelCommand,
  formatStartUrl,
  generateChatCode,
  requireChannel,
} from "./channelSetup.ts";

/** Starts the caller's link in a team channel. Only this response contains the code. */
export const startLink = Effect.fnUntraced(function* (caller: CallerIdentity, channelId: string) {
  const channel = yield* requireChannel(caller, channelId);
  const code = generateChatCode();
  const command = requestLink({
    id: generateId("lnk"),
    channelId,
    memberId: caller.principal.id,
    codeHash: computeSha256Hex(code),
  });
  yield* (yield* Runtime).executeCommand(channel, caller.principal, command);
  const linkUrl = formatStartUrl(channel.state.context, "start", code);
  return { linkMessage: `link ${code}`, ...(linkUrl && { linkUrl }) };
});

export const finishLink = (caller: CallerIdentity, channelId: string, digits: string) =>
  executeChannelCommand(caller, channelId, confirmLink(channelId, digits));

export const removeMemberLink = (caller: CallerIdentity, channelId: string, memberId: string) =>
  caller.role === "owner" || caller.principal.id === memberId
    ? executeChannelCommand(caller, channelId, removeLink(channelId, memberId))
    : Effect.fail(createApiError("forbidden", "Only an owner can unlink another member."));
