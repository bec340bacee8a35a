import { Runtime } from "@holdpoint/actors/Runtime";
import type { ChannelDriver, InboundMessage } from "@holdpoint/channels/ChannelDriver";
import { hashLinkDigits, listLinks } from "@holdpoint/domain/channel/link/linkCommands";
import {
  createLinkRemovedEvent,
  type LinkEvent,
  LinkKind,
} from "@holdpoint/domain/channel/link/linkMachine";
import { tryRecordEvent } from "@holdpoint/domain/core/commands";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { Effect } from "effect";
import { randomInt } from "node:crypto";
import { callDriver } from "../connection/callDriver.ts";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";

const EXPOSED_CODE_NOTICE =
  "That link code was cancelled, because others can read this chat. Get a new one, and send it as a direct message.";

/**
 * Claims the unused link whose code has `codeHash` for the sender of a direct message, who receives
 * the digits that confirm it. In a shared chat it cancels the link. Returns whether a link matched.
 */
export const applyLinkCode = Effect.fnUntraced(function* (
  connection: ChannelConnection,
  driver: ChannelDriver,
  { senderId: userId, senderName: userName, chatId, sharedChatName }: InboundMessage,
  codeHash: string,
) {
  const channel = connection.getChannel();
  const link = listLinks(connection.getAccount(), channel.id).find(
    ({ state }) => state.value === "requested" && state.context.codeHash === codeHash,
  );
  if (!link) return false;
  const runtime = yield* Runtime;
  const recordLinkEvent = (event: LinkEvent) =>
    runtime.executeCommand(link, SYSTEM_PRINCIPAL, tryRecordEvent(LinkKind, event));

  if (sharedChatName !== undefined) {
    yield* recordLinkEvent(createLinkRemovedEvent(link));
    if (chatId === channel.state.context.binding?.chatId)
      yield* connection.enqueueDelivery(link.id, { type: "notice", text: EXPOSED_CODE_NOTICE });
    return true;
  }

  const digits = String(randomInt(1_000_000)).padStart(6, "0");
  const claim = { userId, userName, digitsHash: hashLinkDigits(link.id, digits) };
  if (!(yield* recordLinkEvent({ type: "channel_link.claimed", id: link.id, ...claim })))
    return true;
  const parts = [
    { text: "Digits:", quote: digits },
    { text: "Enter them in your own Holdpoint app. Give them to nobody else." },
  ];
  // This is not a delivery: the digits are not stored, and a failure of one user's direct chat must
  // not suspend the channel. After a failure, the member gets a new code.
  yield* callDriver(() =>
    driver.send({ chatId }, { title: "Finish linking", parts }, link.id),
  ).pipe(
    Effect.catch(({ message }) =>
      Effect.logWarning(
        `Channel ${channel.id} failed to send the digits of link ${link.id}. ${message}`,
      ),
    ),
  );
  return true;
});
