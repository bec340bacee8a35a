import type { MessageButton, MessagePart } from "@holdpoint/channels/message/ChannelMessage";
import type { Quorum } from "@holdpoint/contract/approval/quorum/Quorum";
import { getSessionName, type SessionSummary } from "@holdpoint/contract/session/SessionSummary";
import type { RequestTopic } from "@holdpoint/domain/channel/outbound/deliveryMachine";

/** A rendered request, before pagination for a specific channel. */
export interface ChatCard {
  readonly title: string;
  readonly parts: readonly MessagePart[];
  /** True if `parts` contain a truncated preview of the input. */
  readonly isPreview?: boolean;
  /** True for a task's reply, which a chat receives in full without a `show` command. */
  readonly isReply?: boolean;
  /** The app path that the message links to. Default: the page of the request. */
  readonly path?: string;
  readonly buttons: readonly MessageButton[];
  readonly quorum?: Quorum;
  readonly hint?: string;
  readonly data: object;
}

export const createSessionPart = (session: SessionSummary): MessagePart => ({
  text: "Session:",
  quote: `${getSessionName(session) ?? "Unnamed"} on ${session.machineName}`,
});

export const getRequestPath = ({ type, id }: RequestTopic) => `/${type}s/${id}`;
