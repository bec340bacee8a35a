import type { AuthTestResponse } from "@slack/web-api";
import type { InboundMessage } from "../ChannelDriver.ts";

type TextField =
  | "type"
  | "subtype"
  | "channel_type"
  | "channel"
  | "user"
  | "bot_id"
  | "text"
  | "ts";

interface SlackEvent extends Partial<Record<TextField | "team" | "user_team", string>> {
  readonly edited?: object;
  readonly attachments?: readonly { readonly is_share?: boolean }[];
}

/** The body of an Events API envelope, or of a `block_actions` envelope. */
export interface SlackPayload {
  readonly team_id?: string;
  readonly event?: SlackEvent;
  readonly team?: { readonly id: string };
  readonly user?: { readonly id: string; readonly team_id?: string };
  readonly channel?: { readonly id: string };
  readonly actions?: readonly { readonly value?: string; readonly action_ts: string }[];
}

/** Reverses Slack's encoding of user text: angle brackets around links, and three HTML entities. */
const unescapeSlackText = (text: string) =>
  text
    .replace(/<(?:[^<>|]*\|)?([^<>]*)>/g, "$1")
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");

/** In a Slack Connect channel, the sender's workspace differs from the envelope's. */
const getSenderTeamId = ({ event, user, team, team_id }: SlackPayload) =>
  event ? (event.user_team ?? event.team ?? team_id) : (user?.team_id ?? team?.id);

/** Returns the text that follows a leading mention of `botUserId`, or undefined if there is none. */
function parseMention({ text = "", edited, attachments = [] }: SlackEvent, botUserId?: string) {
  if (edited || attachments.some(({ is_share }) => is_share)) return undefined;
  const [, userId, command] = /^\s*<@(\w+)(?:\|[^<>]*)?>:?(.*)$/s.exec(text) ?? [];
  return userId === botUserId ? command : undefined;
}

/** Messages from shared channels are dropped unless the bot's `installation` is given. */
export function toInboundMessage(
  payload: SlackPayload,
  installation: AuthTestResponse | undefined,
): InboundMessage | undefined {
  if (installation && getSenderTeamId(payload) !== installation.team_id) return undefined;
  const { event, user, channel, actions: [action] = [] } = payload;
  const createMessage = (senderId: string, chatId: string, text: string, timestamp = "") => ({
    id: `${chatId}/${timestamp}`,
    senderId,
    senderName: senderId,
    chatId,
    text,
  });
  if (action && user && channel) {
    const message = createMessage(user.id, channel.id, action.value ?? "", action.action_ts);
    const isDirect = channel.id.startsWith("D");
    return { ...message, isButton: true, sharedChatName: isDirect ? undefined : channel.id };
  }
  if (!event?.user || !event.channel || event.subtype || event.bot_id) return undefined;
  if (event.type === "message" && event.channel_type === "im")
    return createMessage(event.user, event.channel, unescapeSlackText(event.text ?? ""), event.ts);
  const command =
    installation && event.type === "app_mention"
      ? parseMention(event, installation.user_id)
      : undefined;
  if (command === undefined) return undefined;
  const message = createMessage(event.user, event.channel, unescapeSlackText(command), event.ts);
  return { ...message, sharedChatName: event.channel };
}
