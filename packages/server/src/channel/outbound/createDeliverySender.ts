import type { ChannelError } from "@holdpoint/channels/ChannelError";
import type { ChannelDriver } from "@holdpoint/channels/ChannelDriver";
import type { ChannelMessage } from "@holdpoint/channels/message/ChannelMessage";
import {
  classifyDeliveryFailure,
  isSafeToResend,
} from "@holdpoint/channels/policy/classifyDeliveryFailure";
import type { DeliveryFailureOutcome } from "@holdpoint/contract/channel/Channel";
import {
  getRequestRevisionKey,
  isRequestTopic,
  type DeliveryEntity,
  type RequestTopic,
} from "@holdpoint/domain/channel/outbound/deliveryMachine";
import { deriveId, hashCanonicalJson } from "@holdpoint/domain/core/digest";
import { Effect, Result, Schedule } from "effect";
import { SecretCipher } from "../../core/SecretCipher.ts";
import { createDeliveryRenderer } from "../rendering/createDeliveryRenderer.ts";
import { callDriver } from "../connection/callDriver.ts";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";
import { migrateChannel } from "../inbound/bindChannel.ts";

const MAX_ATTEMPTS = 3;
const RETRY_DELAY_MS = 5000;

/**
 * The only sender of deliveries. It commits `channel_delivery.started`, sends only if that
 * commit succeeded, and then records the result.
 */
export const createDeliverySender = Effect.fnUntraced(function* (
  connection: ChannelConnection,
  driver: ChannelDriver,
) {
  const cipher = yield* SecretCipher;
  const renderer = yield* createDeliveryRenderer(connection, driver);
  const { name, service } = connection.getChannel().state.context;
  /** The hash of the last page that each pending request shows. A restart costs one extra edit. */
  const pageHashByDeliveryId = new Map<string, string>();

  const getRecipient = Effect.gen(function* () {
    const { sealedReplyToken: encryptedReplyToken, round = 0 } =
      connection.findConnectionEntity()?.state.context ?? {};
    const replyToken =
      encryptedReplyToken && (yield* cipher.decrypt(connection.id, encryptedReplyToken));
    return {
      chatId: connection.getChannel().state.context.binding?.chatId ?? "",
      replyToken,
      round,
    };
  });

  const abandonDelivery = (id: string, outcome: DeliveryFailureOutcome, detail: string) =>
    Effect.andThen(
      Effect.logWarning(
        `Channel ${name} abandoned delivery ${id} with outcome "${outcome}". ${detail}`,
      ),
      connection.recordDeliveryEvent(id, { type: "channel_delivery.gave_up", outcome, detail }),
    );

  /** Replaces the delivery's last message with `page`. An edit is idempotent, so it is retried. */
  const editMessage = Effect.fnUntraced(function* (
    { id, state }: DeliveryEntity,
    page: ChannelMessage,
  ) {
    const [{ edit }, { sent }, pageHash] = [driver, state.context, hashCanonicalJson(page)];
    if (!edit || !sent || pageHashByDeliveryId.get(id) === pageHash) return;
    pageHashByDeliveryId.set(id, pageHash);
    const recipient = yield* getRecipient;
    yield* callDriver(() => edit(recipient, sent.messageId, page)).pipe(
      Effect.tapError(({ retryAfterMs }) => Effect.sleep(retryAfterMs ?? 0)),
      Effect.retry({ times: MAX_ATTEMPTS - 1, schedule: Schedule.spaced("1 second") }),
      Effect.catch(({ message }) =>
        Effect.logWarning(
          `Channel ${name} failed to edit the message of delivery ${id}. ${message}`,
        ),
      ),
    );
  });

  const handleSendFailure = Effect.fnUntraced(function* (
    { id, state }: DeliveryEntity,
    { failure: cause, message: problem, retryAfterMs, migratedChatId }: ChannelError,
    chunksSent: number,
    round: number,
  ) {
    const failure = { cause, chunksSent, retryAfterMs };
    const verdict = classifyDeliveryFailure(
      failure,
      state.context.attempts + 1,
      MAX_ATTEMPTS,
      RETRY_DELAY_MS,
    );
    if (cause === "closed")
      yield* connection.recordEvent({ type: "channel_line.blocked", problem, round });
    yield* connection.recordEvent({ type: "channel_line.send_failed", problem });

    if (cause === "closed" && isSafeToResend(failure)) {
      yield* connection.recordDeliveryEvent(id, {
        type: "channel_delivery.parked",
        detail: problem,
      });
    } else if (verdict.action === "retry") {
      yield* connection.recordDeliveryEvent(id, {
        type: "channel_delivery.deferred",
        waitMs: verdict.waitMs,
      });
    } else yield* abandonDelivery(id, verdict.kind, problem);
    const channel = connection.getChannel();
    const chatId = channel.state.context.binding?.chatId;
    if (chatId && migratedChatId) yield* migrateChannel(channel, chatId, migratedChatId);
    // A rate limit applies to every message of the channel, so the whole outbox waits.
    yield* Effect.sleep(retryAfterMs ?? 0);
  });

  return {
    abandonDelivery,

    sendDelivery: Effect.fnUntraced(function* (delivery: DeliveryEntity) {
      const { id } = delivery;
      const recipient = yield* getRecipient;
      const rendered = yield* renderer.renderPages(delivery);
      if (!rendered)
        return yield* Effect.asVoid(
          connection.recordDeliveryEvent(id, { type: "channel_delivery.closed" }),
        );
      const { pages, isWhole } = rendered;
      if (
        !(yield* connection.recordDeliveryEvent(id, { type: "channel_delivery.started", isWhole }))
      )
        return;
      for (const [index, page] of pages.entries()) {
        const idempotencyKey = `msg_${deriveId(connection.id, id, String(index))}`;
        const sendResult = yield* Effect.result(
          callDriver(() => driver.send(recipient, page, idempotencyKey)),
        );
        if (Result.isFailure(sendResult))
          return yield* handleSendFailure(delivery, sendResult.failure, index, recipient.round);
        const isRecorded = yield* connection.recordDeliveryEvent(
          id,
          index < pages.length - 1
            ? { type: "channel_delivery.chunk_sent" }
            : { type: "channel_delivery.sent", messageId: sendResult.success },
        );
        if (!isRecorded) return;
        if (isRequestTopic(delivery.state.context.topic))
          pageHashByDeliveryId.set(id, hashCanonicalJson(page));
      }
      yield* connection.recordEvent({ type: "channel_line.send_succeeded" });
      if (!driver.listen) yield* connection.recordEvent({ type: "channel_line.connected" });
    }),

    /** Shows the current votes in the message of a pending request, which keeps its buttons. */
    updateRequestMessage: Effect.fnUntraced(function* (delivery: DeliveryEntity) {
      const page = driver.edit && (yield* renderer.renderPages(delivery))?.pages.at(-1);
      if (page) yield* editMessage(delivery, page);
    }),

    /**
     * Reports a request's outcome by editing the original message, which is idempotent. If the
     * driver cannot edit, queues a separate message.
     */
    sendSettlement: Effect.fnUntraced(function* (delivery: DeliveryEntity, topic: RequestTopic) {
      const { id, state } = delivery;
      const { sent, giveUp: abandonment } = state.context;
      if (driver.edit) {
        yield* editMessage(delivery, renderer.renderSettledPage(topic, id));
      } else if (service !== "ntfy" && (sent || abandonment?.outcome === "unknown")) {
        // The cause names the request, so its shortened and full deliveries share one settlement
        // message.
        const cause = `settled/${getRequestRevisionKey(topic)}`;
        yield* connection.enqueueDelivery(cause, { type: "settlement", name: id, of: topic });
      }
      pageHashByDeliveryId.delete(id);
      yield* connection.recordDeliveryEvent(id, { type: "channel_delivery.closed" });
    }),
  };
});
