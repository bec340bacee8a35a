import type { Message, Update } from "grammy/types";
import type { InboundMessage } from "../ChannelDriver.ts";

/**
 * Returns the text of `/command@botUsername …` without the username, or undefined for any other
 * message. A bot that administers a group receives every message in it, despite privacy mode.
 */
function parseGroupCommand(message: Message, botUsername: string) {
  // `sender_chat` marks an anonymous administrator or a channel, for which `from` is a placeholder.
  if (message.forward_origin || message.sender_chat || message.via_bot) return undefined;
  const [, command, username, rest = ""] = /^(\/\w+)@(\w+)(\s.*)?$/s.exec(message.text ?? "") ?? [];
  return username?.toLowerCase() === botUsername.toLowerCase() ? command + rest : undefined;
}

/** Updates from groups are dropped unless `botUsername` is given. */
export function toInboundMessage(
  { message, callback_query: callbackQuery }: Update,
  botUsername: string | undefined,
): InboundMessage | undefined {
  const from = (callbackQuery ?? message)?.from;
  const chat = (callbackQuery?.message ?? message)?.chat;
  if (!from || from.is_bot || !chat || chat.type === "channel") return undefined;
  const isGroup = chat.type !== "private";
  if (isGroup && !botUsername) return undefined;
  const sender = {
    senderId: String(from.id),
    senderName: from.username ? `@${from.username}` : from.first_name,
    chatId: String(chat.id),
    sharedChatName: isGroup ? chat.title : undefined,
  };
  if (callbackQuery) {
    const text = callbackQuery.data ?? "";
    return { ...sender, id: `press/${callbackQuery.id}`, text, isButton: true };
  }
  if (!message) return undefined;
  // Forwarded text has a different author, so it must not be parsed as a command.
  const directText = message.forward_origin ? "" : (message.text ?? "");
  const text = isGroup && botUsername ? parseGroupCommand(message, botUsername) : directText;
  return text === undefined
    ? undefined
    : { ...sender, id: `${chat.id}/${message.message_id}`, text };
}

/** Finds the service message with which Telegram reports that a group has become a supergroup. */
export const findMigration = ({ message }: Update) =>
  message?.migrate_to_chat_id === undefined
    ? undefined
    : { previousChatId: String(message.chat.id), chatId: String(message.migrate_to_chat_id) };
