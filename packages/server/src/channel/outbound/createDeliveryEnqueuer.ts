import { isAwaySince } from "@holdpoint/domain/account/away-status/awayStatusMachine";
import { CHANNEL_PAIRING_LIFETIME_MS } from "@holdpoint/domain/channel/channelMachine";
import {
  getRequestRevisionKey,
  type RequestTopic,
} from "@holdpoint/domain/channel/outbound/deliveryMachine";
import { Effect } from "effect";
import {
  createNotificationFinder,
  isTooFrequentForChannels,
  shouldForwardNotification,
} from "../rendering/notifications.ts";
import { createRequestFinder } from "../rendering/requests.ts";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";
import { createChannelAudience } from "../connection/createChannelAudience.ts";

/**
 * Returns functions that queue a delivery for a pending request or a recent notification, provided
 * that the channel is alerted to it.
 */
export const createDeliveryEnqueuer = Effect.fnUntraced(function* (connection: ChannelConnection) {
  const findRequest = yield* createRequestFinder;
  const findNotification = yield* createNotificationFinder;
  const { findAlertLevel } = yield* createChannelAudience(connection);
  const { account } = connection.address;
  const { pairingEndsAt } = connection.getChannel().state.context;

  function enqueueRequest(topic: RequestTopic) {
    const request = findRequest(account, topic);
    const level = request && !request.outcome ? findAlertLevel(request) : undefined;
    if (level === undefined) return Effect.void;
    const revisionKey = getRequestRevisionKey(topic);
    return connection.enqueueDelivery(level === 0 ? revisionKey : `${revisionKey}/${level}`, topic);
  }

  function enqueueNotification(notificationId: string) {
    const match = findNotification(account, notificationId);
    if (
      !match ||
      !shouldForwardNotification(match.notification, Date.now()) ||
      findAlertLevel(match) === undefined
    )
      return Effect.void;
    const { acceptedAt } = match.notification.state.context;
    const isUserAway = isAwaySince(connection.getAccount(), match.machineId, acceptedAt);
    if (isTooFrequentForChannels(match.notification, isUserAway)) return Effect.void;
    const { restoredAt = 0 } = connection.findConnectionEntity()?.state.context ?? {};
    const minAcceptedAt = Math.max(pairingEndsAt - CHANNEL_PAIRING_LIFETIME_MS, restoredAt);
    if (acceptedAt < minAcceptedAt) return Effect.void;
    return connection.enqueueDelivery(notificationId, { type: "notification", notificationId });
  }

  return { enqueueRequest, enqueueNotification };
});
