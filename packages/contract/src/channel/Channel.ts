import { Schema } from "effect";

export const ChannelService = Schema.Literals(["telegram", "slack", "wechat", "ntfy", "webhook"]);
export type ChannelService = typeof ChannelService.Type;

const IS_CHAT_BY_SERVICE: Record<ChannelService, boolean> = {
  telegram: true,
  slack: true,
  wechat: true,
  ntfy: false,
  webhook: false,
};

/** Whether `service` is bound to a member and accepts commands. Other services are send-only. */
export const isChatService = (service: ChannelService) => IS_CHAT_BY_SERVICE[service];

/** `untested` means that nothing has been sent yet, and `working` that the last send succeeded. */
export const ChannelHealth = Schema.Literals([
  "pairing",
  "connecting",
  "untested",
  "working",
  "degraded",
]);
export type ChannelHealth = typeof ChannelHealth.Type;

/** Selects the requests that are posted in a team channel, where everyone in the chat reads them. */
export const TeamScope = Schema.Struct({
  /** Whether requests and notifications of machines that belong to no member are posted. */
  includesSharedMachines: Schema.Boolean,
  /** A call is posted if it requires, or has escalated to, a group with one of these names. */
  groups: Schema.Array(Schema.String),
});
export type TeamScope = typeof TeamScope.Type;

/** The link between a member and their chat account in a team channel. */
export const ChannelLink = Schema.Struct({
  memberId: Schema.String,
  memberName: Schema.String,
  /** `requested` awaits the code in the chat, and `claimed` awaits the bot's digits in the app. */
  status: Schema.Literals(["requested", "claimed", "linked"]),
  /** The chat account that sent the code. */
  userName: Schema.optionalKey(Schema.String),
}).annotate({ identifier: "ChannelLink" });
export type ChannelLink = typeof ChannelLink.Type;

export const Channel = Schema.Struct({
  channelId: Schema.String,
  service: ChannelService,
  /** The bot's name, or the destination host. */
  name: Schema.String,
  /** The member whom the channel serves, or the owner who added a team channel. */
  memberId: Schema.String,
  memberName: Schema.String,
  /** The chat account that is authorized to act as the member, or a team channel's chat. */
  boundTo: Schema.optionalKey(Schema.String),
  /** Set for a team channel. */
  team: Schema.optionalKey(TeamScope),
  /** A team channel's links: all of them for an owner, and otherwise the caller's own. */
  links: Schema.optionalKey(Schema.Array(ChannelLink)),
  health: ChannelHealth,
  problem: Schema.optionalKey(Schema.String),
  /**
   * WeChat login state: `qr` is the QR code's text, and `needsDigits` is true while the
   * verification code from the phone is required.
   */
  login: Schema.optionalKey(Schema.Struct({ qr: Schema.String, needsDigits: Schema.Boolean })),
  /** Absent while the projection `undelivered` is not live. */
  undeliveredCount: Schema.optionalKey(Schema.Number),
  createdAt: Schema.Number,
}).annotate({ identifier: "Channel" });
export type Channel = typeof Channel.Type;

/** A channel with its secrets, which are returned only once. */
export const ChannelWithSecrets = Schema.Struct({
  ...Channel.fields,
  /** The message that binds a chat when sent to the bot. `pairingUrl` is a link that sends it. */
  pairingMessage: Schema.optionalKey(Schema.String),
  pairingUrl: Schema.optionalKey(Schema.String),
  signingSecret: Schema.optionalKey(Schema.String),
}).annotate({ identifier: "ChannelSetUp" });
export type ChannelWithSecrets = typeof ChannelWithSecrets.Type;

export const DeliveryFailureOutcome = Schema.Literals(["partial", "unknown", "exhausted"]);
export type DeliveryFailureOutcome = typeof DeliveryFailureOutcome.Type;

export const UndeliveredMessage = Schema.Struct({
  deliveryId: Schema.String,
  /** `parked` means that the delivery is waiting for the channel to recover. */
  outcome: Schema.Literals([...DeliveryFailureOutcome.literals, "parked"]),
  /** A short label for the type of message. */
  about: Schema.String,
  /** The web app path of the message's subject. */
  path: Schema.optionalKey(Schema.String),
  detail: Schema.String,
  at: Schema.Number,
  /** Set if the message was sent after the channel recovered. */
  sentAt: Schema.optionalKey(Schema.Number),
}).annotate({ identifier: "Undelivered" });
export type UndeliveredMessage = typeof UndeliveredMessage.Type;
