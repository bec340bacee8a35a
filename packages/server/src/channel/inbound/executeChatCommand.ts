import type { ChatCommand } from "@holdpoint/channels/chat/parseChatCommand";
import { APPROVER_ROLES, type CallerIdentity } from "@holdpoint/contract/core/access";
import { isMemberExpired } from "@holdpoint/domain/account/sso/identityMachine";
import {
  isRequestTopic,
  type DeliveryTopic,
} from "@holdpoint/domain/channel/outbound/deliveryMachine";
import type { ReceiptContext } from "@holdpoint/domain/channel/inbound/receiptMachine";
import { Effect } from "effect";
import { ServerUrls } from "../../http/ServerUrls.ts";
import { createRequestFinder } from "../rendering/requests.ts";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";
import { resolveRequestFromChat } from "./resolveRequestFromChat.ts";
import { executeSessionCommand } from "./executeSessionCommand.ts";
import { createChannelAudience } from "../connection/createChannelAudience.ts";

export interface ReceivedChatCommand extends ChatCommand, ReceiptContext {
  /** The receipt id, which is stable across redeliveries of the message. */
  readonly id: string;
  /** The member as whom the command runs. */
  readonly caller: CallerIdentity;
  readonly isButton: boolean;
  /** Whether the service can edit a message. */
  readonly canEdit: boolean;
}

export const createNoticeTopic = (text: string, sessionKey?: string): DeliveryTopic => ({
  type: "notice",
  text,
  sessionKey,
});

/**
 * Executes `command` as its member. Returns the reply's topic, or undefined for no reply.
 */
export const executeChatCommand = Effect.fnUntraced(function* (
  connection: ChannelConnection,
  command: ReceivedChatCommand,
) {
  const { verb, caller } = command;
  if (isMemberExpired(connection.getAccount(), caller.principal.id, Date.now())) {
    return createNoticeTopic(
      `Your single sign-on has expired, so nothing was done. Sign in again at ${(yield* ServerUrls).publicUrl}`,
    );
  }
  if (verb === "help" || verb === "status" || verb === "history")
    return { type: verb } as DeliveryTopic;
  if (verb !== "show" && !APPROVER_ROLES.includes(caller.role)) {
    return createNoticeTopic("You are a viewer, so you can read but not act.");
  }
  if (verb === "use" || verb === "note" || verb === "stop") {
    const { text, sessionKey } = yield* executeSessionCommand(connection, command);
    return createNoticeTopic(text, sessionKey);
  }
  if (!command.name)
    return createNoticeTopic(`Name the request, as its message shows: ${verb} K7F2`);
  const delivery = connection.findDeliveryByName(command.name);
  const topic = delivery?.state.context.topic;
  if (!delivery || !topic || !isRequestTopic(topic)) {
    return createNoticeTopic(`No request is called ${command.name}.`);
  }
  const name = delivery.id;
  const settlement: DeliveryTopic = { type: "settlement", name, of: topic };
  const { canShow, canCallerRead } = yield* createChannelAudience(connection);
  const findRequest = yield* createRequestFinder;
  const request = findRequest(connection.address.account, topic);
  if (request && connection.isTeamChannel && !(canShow(request) && canCallerRead(caller, request)))
    return createNoticeTopic(`You cannot act on ${name} here.`);
  if (request && !canShow(request)) {
    return createNoticeTopic(`${name} is no longer shared with you.`);
  }
  const isPending = request && request.outcome === undefined;
  if (verb === "show")
    return isPending ? ({ ...topic, inFull: true } as DeliveryTopic) : settlement;
  if (verb !== "deny" && !delivery.state.context.isWhole) {
    const advice = `Read the whole first: send "show ${name}", or open it in the app.`;
    return isPending ? createNoticeTopic(`${name} was shortened. ${advice}`) : settlement;
  }
  yield* resolveRequestFromChat(caller, topic, { ...command, name });
  // A button press needs no reply, because the original message is edited. A service without edits
  // receives a separate message at the settlement, but not at each vote.
  const needsReply = command.canEdit
    ? !command.isButton
    : findRequest(connection.address.account, topic)?.outcome === undefined;
  return needsReply ? settlement : undefined;
});
