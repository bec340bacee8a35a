import type { ChannelDriver } from "@holdpoint/channels/ChannelDriver";
import { planParkedDelivery } from "@holdpoint/channels/policy/planParkedDelivery";
import {
  type DeliveryEntity,
  isRequestTopic,
} from "@holdpoint/domain/channel/outbound/deliveryMachine";
import { findOutageReason } from "@holdpoint/domain/channel/connection/connectionMachine";
import { Effect, FiberMap } from "effect";
import { Settings } from "../../core/Settings.ts";
import { createRequestFinder } from "../rendering/requests.ts";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";
import { createChannelAudience } from "../connection/createChannelAudience.ts";
import { createDeliverySender } from "./createDeliverySender.ts";

const RECHECK_INTERVAL_MS = 30_000;

/**
 * Returns a function that performs the next step of a delivery: send, park, abandon, update or close.
 * `scheduleDelivery` is called when a deferred or parked delivery is due for a recheck.
 */
export const createDeliveryProcessor = Effect.fnUntraced(function* (
  connection: ChannelConnection,
  driver: ChannelDriver,
  scheduleDelivery: (delivery: DeliveryEntity) => void,
) {
  const parkTimeoutMs = (yield* Settings).channelParkSeconds * 1000;
  const sender = yield* createDeliverySender(connection, driver);
  const findRequest = yield* createRequestFinder;
  const { findAlertLevel } = yield* createChannelAudience(connection);
  const timers = yield* FiberMap.make<string>();
  const { account } = connection.address;

  const scheduleRecheck = (delivery: DeliveryEntity, delayMs: number) =>
    FiberMap.run(
      timers,
      delivery.id,
      Effect.delay(
        Effect.sync(() => scheduleDelivery(delivery)),
        delayMs,
      ),
    );

  return Effect.fnUntraced(function* (delivery: DeliveryEntity) {
    const { id, state } = delivery;
    const { topic, lineId, chunksSent, notBefore, parking } = state.context;
    const closeDelivery = connection.recordDeliveryEvent(id, { type: "channel_delivery.closed" });
    if (state.value === "closed") return;
    // Each send is awaited, so this state means that a worker stopped before recording the result.
    if (state.value === "sending") {
      const detail = "The server stopped while it was being sent.";
      return yield* sender.abandonDelivery(id, chunksSent > 0 ? "partial" : "unknown", detail);
    }
    if (lineId !== connection.id) return yield* closeDelivery;
    const request = isRequestTopic(topic) ? findRequest(account, topic) : undefined;
    const isStale = isRequestTopic(topic) && (!request || request.outcome !== undefined);
    const connectionEntity = connection.findConnectionEntity();
    const outageReason = connectionEntity && findOutageReason(connectionEntity);
    if (state.value === "over") {
      if (!isRequestTopic(topic) || (outageReason && driver.edit)) return;
      if (isStale) yield* sender.sendSettlement(delivery, topic);
      else if (request?.needsVotes) yield* sender.updateRequestMessage(delivery);
      return;
    }
    // A member who has voted in the meantime is not alerted.
    const isUnneeded = request && !("inFull" in topic) && findAlertLevel(request) === undefined;
    if (isStale || isUnneeded) return yield* closeDelivery;
    if (!outageReason) {
      const waitMs = notBefore - Date.now();
      return yield* waitMs > 0 ? scheduleRecheck(delivery, waitMs) : sender.sendDelivery(delivery);
    }
    if (state.value === "stranded") return;
    if (state.value === "queued") {
      return yield* connection.recordDeliveryEvent(id, {
        type: "channel_delivery.parked",
        detail: outageReason,
      });
    }
    const plan = planParkedDelivery(parking?.since, Date.now(), parkTimeoutMs, RECHECK_INTERVAL_MS);
    yield* plan.action === "wait"
      ? scheduleRecheck(delivery, plan.recheckMs)
      : sender.abandonDelivery(id, "exhausted", outageReason);
  });
});
