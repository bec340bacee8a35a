import { catchProjectionUnavailable } from "@holdpoint/actors/ProjectionStatus";
import { Runtime } from "@holdpoint/actors/Runtime";
import { parseChatCommand } from "@holdpoint/channels/chat/parseChatCommand";
import type { ChannelDriver, InboundMessage } from "@holdpoint/channels/ChannelDriver";
import { STATUS_BY_CODE } from "@holdpoint/contract/core/ApiError";
import { recordReceipt } from "@holdpoint/domain/channel/inbound/receiptCommands";
import { ReceiptKind } from "@holdpoint/domain/channel/inbound/receiptMachine";
import { tryRecordEvent } from "@holdpoint/domain/core/commands";
import { deriveId } from "@holdpoint/domain/core/digest";
import { Effect, FiberSet } from "effect";
import { SecretCipher } from "../../core/SecretCipher.ts";
import { callDriver } from "../connection/callDriver.ts";
import { runWithReconnect } from "../connection/runWithReconnect.ts";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";
import { authorizeSender } from "./authorizeSender.ts";
import { migrateChannel } from "./bindChannel.ts";
import { createNoticeTopic, executeChatCommand } from "./executeChatCommand.ts";

/**
 * Records a receipt, executes the command, then marks the receipt as handled. After a crash between
 * these steps the service redelivers `message`, and the command runs again; it is idempotent, keyed
 * by the receipt id. Returns whether the sender is authorized.
 */
const handleInboundMessage = Effect.fnUntraced(function* (
  connection: ChannelConnection,
  driver: ChannelDriver,
  message: InboundMessage,
) {
  const memberId = yield* authorizeSender(connection, driver, message);
  if (!memberId) return false;
  const parsedCommand = parseChatCommand(message.text);
  // In a shared chat, text that names no session is conversation.
  if (connection.isTeamChannel && parsedCommand.verb === "note" && !parsedCommand.name) return true;
  if (
    (message.sentAt ?? Infinity) <
    (connection.findConnectionEntity()?.state.context.restoredAt ?? 0)
  )
    return true;
  const receiptId = deriveId(connection.address.key, message.id);
  const { replyToken, isButton } = message;
  const sealedReplyToken =
    replyToken && (yield* (yield* SecretCipher).encrypt(connection.id, replyToken));
  const unblockedEvent = {
    type: "channel_line.unblocked",
    id: connection.id,
    sealedReplyToken,
  } as const;
  const receipt = yield* connection.executeCommand(
    recordReceipt(receiptId, connection.id, unblockedEvent),
  );
  if (!receipt) return true;

  const command = {
    ...parsedCommand,
    id: receiptId,
    ...receipt,
    caller: connection.getMemberCaller(memberId),
    canEdit: driver.edit !== undefined,
    isButton: isButton === true,
  };
  const reply = yield* catchProjectionUnavailable(
    executeChatCommand(connection, command),
    (error) => Effect.succeed(createNoticeTopic(`Nothing was done. ${error.message}`)),
  ).pipe(
    Effect.catch((apiError) =>
      STATUS_BY_CODE[apiError.error.code] >= 500
        ? Effect.fail(apiError)
        : Effect.succeed(createNoticeTopic(apiError.error.message)),
    ),
    // A defect in one command must not block the messages that follow it.
    Effect.catchDefect((defect) =>
      Effect.as(
        Effect.logError(
          `Chat command "${command.verb}" failed on channel ${connection.getChannel().id}.`,
          defect,
        ),
        createNoticeTopic("That failed. Try the app."),
      ),
    ),
  );
  const topic =
    reply?.type === "notice" && connection.isTeamChannel ? { ...reply, memberId } : reply;
  yield* connection.executeCommand((aggregate, metadata) => {
    const replyEvents = topic ? connection.createQueuedEvents(aggregate, receiptId, topic) : [];
    return tryRecordEvent(
      ReceiptKind,
      { type: "channel_receipt.handled", id: receiptId },
      ...replyEvents,
    )(aggregate, metadata);
  });
  return true;
});

/**
 * Receives and handles chat messages until interrupted. Returns at once if `driver` is
 * outbound-only.
 */
export const listenForMessages = Effect.fnUntraced(function* (
  connection: ChannelConnection,
  driver: ChannelDriver,
) {
  const startListening = driver.listen;
  if (!startListening) return;
  const runtime = yield* Runtime;
  const runPromise =
    yield* FiberSet.makeRuntimePromise<Effect.Services<ReturnType<typeof handleInboundMessage>>>();
  const listenAttempt = callDriver((signal) =>
    startListening(
      {
        cursor: connection.findConnectionEntity()?.state.context.cursor,
        isTeamChannel: connection.isTeamChannel,
        async onChatMigrated(previousChatId, chatId) {
          await runPromise(migrateChannel(connection.getChannel(), previousChatId, chatId));
        },
        onMessage: (message) =>
          runPromise(
            runtime.withReadScope(() => handleInboundMessage(connection, driver, message)),
          ),
        async onConnected() {
          if (connection.findConnectionEntity()?.state.value === "connected") return;
          await runPromise(connection.recordEvent({ type: "channel_line.connected" }));
        },
        async onCursor(cursor) {
          await runPromise(connection.recordEvent({ type: "channel_line.advanced", cursor }));
        },
      },
      signal,
    ),
  );
  yield* runWithReconnect(connection, listenAttempt);
}, Effect.scoped);
