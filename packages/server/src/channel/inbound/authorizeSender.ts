import type { ChannelDriver, InboundMessage } from "@holdpoint/channels/ChannelDriver";
import { decideAuthorization } from "@holdpoint/channels/policy/decideAuthorization";
import { deriveConnectionId } from "@holdpoint/domain/channel/connection/connectionMachine";
import { findLinkedMemberId } from "@holdpoint/domain/channel/link/linkCommands";
import { computeSha256Hex } from "@holdpoint/domain/core/digest";
import { Effect } from "effect";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";
import { bindChannel } from "./bindChannel.ts";
import { applyLinkCode } from "./applyLinkCode.ts";

/**
 * Returns the id of the member as whom `message` acts, or undefined if it must not run as a command.
 * It first redeems a pairing code or a link code at the end of the message.
 */
export const authorizeSender = Effect.fnUntraced(function* (
  connection: ChannelConnection,
  driver: ChannelDriver,
  message: InboundMessage,
) {
  const channel = connection.getChannel();
  if (!channel.state.matches("active") || deriveConnectionId(channel) !== connection.id)
    return undefined;
  const { binding, pairingHash, memberId } = channel.state.context;
  const { senderId: userId, senderName: userName, chatId, text, sharedChatName } = message;
  const codeHash = computeSha256Hex(text.trim().split(/\s/).at(-1) ?? "");

  if (!connection.isTeamChannel) {
    const decision = decideAuthorization(binding?.userId ?? "", userId, codeHash === pairingHash);
    const isAuthorized =
      decision === "bind"
        ? yield* bindChannel(channel, { userId, userName, chatId })
        : decision === "allow";
    return isAuthorized ? memberId : undefined;
  }

  if (yield* applyLinkCode(connection, driver, message, codeHash)) return undefined;
  if (sharedChatName === undefined) return undefined;
  if (codeHash === pairingHash) {
    if (!binding) yield* bindChannel(channel, { userId, userName: sharedChatName, chatId });
    if (connection.getChannel().state.context.binding?.chatId === chatId)
      yield* connection.enqueueDelivery("paired", { type: "help" });
    return undefined;
  }
  return binding?.chatId === chatId
    ? findLinkedMemberId(connection.getAccount(), channel.id, userId)
    : undefined;
});
