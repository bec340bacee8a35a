import type { ChannelMessage } from "./message/ChannelMessage.ts";

export const SEND_TIMEOUT_MS = 15_000;

export interface ChatRecipient {
  readonly chatId: string;
  /** The latest context token, for a service that requires one in each outbound message. */
  readonly replyToken?: string;
}

/**
 * A direct message, a button press or, in a shared chat, a command that is addressed to the bot. The
 * sender is not yet authorized.
 */
export interface InboundMessage extends ChatRecipient {
  /** Stable across redeliveries of the message. */
  readonly id: string;
  readonly senderId: string;
  readonly senderName: string;
  readonly text: string;
  readonly isButton?: true;
  /** The name of the chat, set only if it is a shared chat. */
  readonly sharedChatName?: string;
  /** The send time in epoch milliseconds. Set by services that redeliver from an old cursor. */
  readonly sentAt?: number;
}

export interface InboundHandler {
  readonly cursor: string | undefined;
  /** Whether to pass messages from shared chats too. Senders in other workspaces are then dropped. */
  readonly isTeamChannel: boolean;
  onChatMigrated(previousChatId: string, chatId: string): Promise<void>;
  onConnected(): Promise<void>;
  /**
   * Resolves to whether the sender is authorized. The driver acknowledges the message to the
   * service only after this promise resolves.
   */
  onMessage(inboundMessage: InboundMessage): Promise<boolean>;
  onCursor(cursor: string): Promise<void>;
}

export interface LoginPrompts {
  showQr(text: string): Promise<void>;
  requestVerificationCode(): Promise<string>;
}

/** The adapter for one messaging service. Every method rejects with a `ChannelError`. */
export interface ChannelDriver {
  /** The maximum size of one message, as computed by `measureParts`. */
  readonly pageSize: number;
  /**
   * Verifies the credentials. Two channels with the same `botId` would consume each other's
   * messages.
   */
  identify(): Promise<{ readonly name: string; readonly botId?: string }>;
  /**
   * Sends `page` without retrying, and returns the service's message id. `idempotencyKey` is the
   * same on every attempt for that page.
   */
  send(recipient: ChatRecipient, page: ChannelMessage, idempotencyKey: string): Promise<string>;
  edit?(recipient: ChatRecipient, messageId: string, page: ChannelMessage): Promise<void>;
  /** Passes messages to `handler` sequentially, until `signal` aborts or the connection fails. */
  listen?(handler: InboundHandler, signal: AbortSignal): Promise<void>;
  /**
   * Runs a QR login, for a service where the scan both creates the bot and identifies its owner.
   */
  logIn?(
    prompts: LoginPrompts,
    signal: AbortSignal,
  ): Promise<{ readonly userId: string; readonly credentials: ChannelCredentials }>;
}

/** Stored as encrypted JSON, so the field names are part of the storage format. */
export type ChannelCredentials =
  | { readonly service: "telegram"; readonly botToken: string }
  | { readonly service: "slack"; readonly botToken: string; readonly appToken: string }
  | { readonly service: "wechat"; readonly botToken?: string; readonly baseUrl?: string }
  | { readonly service: "ntfy"; readonly url: string; readonly accessToken?: string }
  | { readonly service: "webhook"; readonly url: string; readonly signingSecret: string };
