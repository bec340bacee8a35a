import { retryUntilProjectionsAreLive } from "@holdpoint/actors/ProjectionStatus";
import { Runtime, subscribeInScope } from "@holdpoint/actors/Runtime";
import type { ChannelDriver } from "@holdpoint/channels/ChannelDriver";
import { GroupKind } from "@holdpoint/domain/account/group/groupMachine";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import { isChannelReady } from "@holdpoint/domain/channel/channelMachine";
import {
  type DeliveryEntity,
  DeliveryKind,
  isRequestTopic,
  type RequestTopic,
} from "@holdpoint/domain/channel/outbound/deliveryMachine";
import { findOutageReason } from "@holdpoint/domain/channel/connection/connectionMachine";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import type { Entity } from "@holdpoint/domain/core/entity";
import { TombstoneKind } from "@holdpoint/domain/session/erasure/tombstoneMachine";
import { NotificationKind } from "@holdpoint/domain/notification/notificationMachine";
import { QuestionKind } from "@holdpoint/domain/notification/question/questionMachine";
import { Effect, FiberHandle, Latch } from "effect";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";
import { createDeliveryProcessor } from "./createDeliveryProcessor.ts";
import { createDeliveryEnqueuer } from "./createDeliveryEnqueuer.ts";

/** The number of most recent unread notifications that a rescan checks, as after a restart. */
const NOTIFICATION_SCAN_LIMIT = 100;

const toRequestTopic = ({ kind, id, key, state }: Entity): RequestTopic =>
  kind === CheckpointKind.name
    ? { type: "approval", id, key, rev: state.context.rev }
    : { type: "question", id };

/**
 * Queues a delivery for each pending request that alerts the channel, and processes deliveries
 * sequentially. The priority order is: replies to chat commands, other deliveries, new requests,
 * new notifications.
 */
export const runOutbox = Effect.fnUntraced(function* (
  connection: ChannelConnection,
  driver: ChannelDriver,
) {
  const reader = yield* (yield* Runtime).getReader;
  const { enqueueRequest, enqueueNotification } = yield* createDeliveryEnqueuer(connection);
  const processDelivery = yield* createDeliveryProcessor(connection, driver, scheduleDelivery);
  const { account, key } = connection.address;

  const workLatch = Latch.makeUnsafe();
  const [replyDeliveryIds, otherDeliveryIds] = [new Set<string>(), new Set<string>()];
  const changedRequests = new Map<string, RequestTopic>();
  const notificationIds = new Set<string>();
  /** The ids of the unsettled deliveries, by request id. */
  const deliveryIdsByRequest = new Map<string, Set<DeliveryEntity["id"]>>();
  let needsRescan = true;

  function scheduleDelivery({ id, state }: DeliveryEntity) {
    const { topic } = state.context;
    const isReply = isRequestTopic(topic) ? topic.inFull : topic.type !== "notification";
    (isReply ? replyDeliveryIds : otherDeliveryIds).add(id);
    workLatch.openUnsafe();
    if (!isRequestTopic(topic)) return;
    const deliveryIds = deliveryIdsByRequest.get(topic.id) ?? new Set();
    deliveryIdsByRequest.set(topic.id, deliveryIds.add(id));
    if (state.value === "closed" && deliveryIds.delete(id) && deliveryIds.size === 0)
      deliveryIdsByRequest.delete(topic.id);
  }

  function onRequestChange(entity: Entity) {
    if (entity.account !== account) return;
    deliveryIdsByRequest.get(entity.id)?.forEach((id) => otherDeliveryIds.add(id));
    changedRequests.set(entity.id, toRequestTopic(entity));
    workLatch.openUnsafe();
  }

  function onNotificationChange(entity: Entity) {
    if (entity.account !== account) return;
    notificationIds.add(entity.id);
    workLatch.openUnsafe();
  }

  function requestRescan(entity: Entity) {
    if (entity.account !== account) return;
    needsRescan = true;
    workLatch.openUnsafe();
  }

  function rescanEntities() {
    needsRescan = false;
    connection.getAggregate().listUnsettled(DeliveryKind).forEach(scheduleDelivery);
    for (const kind of [CheckpointKind, QuestionKind] as const)
      reader.listUnsettledEntities<Entity["state"]["machine"]>(kind).forEach(onRequestChange);
  }

  const scanNotifications = Effect.sync(() => {
    const { rows } = reader.queryProjection("selectUnreadPage", {
      account,
      limit: NOTIFICATION_SCAN_LIMIT,
    });
    for (const { id } of rows.toReversed()) notificationIds.add(id);
    workLatch.openUnsafe();
  });
  // Approvals and questions are still sent while this scan waits for its projection.
  const notificationScan = yield* FiberHandle.make();

  let lastOutageReason: string | undefined;
  function onAggregateChange(entity: Entity) {
    if (entity.kind === DeliveryKind.name) return scheduleDelivery(entity);
    const outageReason = entity.id === connection.id ? findOutageReason(entity) : lastOutageReason;
    if (lastOutageReason && !outageReason) requestRescan(entity);
    lastOutageReason = outageReason;
  }

  const listeners = {
    [key]: onAggregateChange,
    [CheckpointKind.name]: onRequestChange,
    [QuestionKind.name]: onRequestChange,
    [NotificationKind.name]: onNotificationChange,
    [connection.getChannel().id]: requestRescan,
    [MachineKind.name]: requestRescan,
    [GroupKind.name]: requestRescan,
    [MemberKind.name]: requestRescan,
    [TombstoneKind.name]: requestRescan,
  };
  for (const [topic, listener] of Object.entries(listeners))
    yield* subscribeInScope(topic, listener);
  const connectionEntity = connection.findConnectionEntity();
  if (connectionEntity) onAggregateChange(connectionEntity);

  for (;;) {
    workLatch.closeUnsafe();
    if (needsRescan) {
      rescanEntities();
      yield* FiberHandle.run(notificationScan, retryUntilProjectionsAreLive(scanNotifications));
    }
    const [[replyDeliveryId], [otherDeliveryId], [topic]] = [
      replyDeliveryIds,
      otherDeliveryIds,
      changedRequests.values(),
    ];
    const [notificationId] = notificationIds;
    const id = replyDeliveryId ?? otherDeliveryId;
    if (!isChannelReady(connection.getChannel())) {
      changedRequests.clear();
      notificationIds.clear();
      yield* workLatch.await;
    } else if (id !== undefined) {
      (replyDeliveryId ? replyDeliveryIds : otherDeliveryIds).delete(id);
      const delivery = connection.getAggregate().get(DeliveryKind, id);
      if (delivery) yield* processDelivery(delivery);
    } else if (topic) {
      changedRequests.delete(topic.id);
      yield* enqueueRequest(topic);
    } else if (notificationId !== undefined) {
      notificationIds.delete(notificationId);
      yield* enqueueNotification(notificationId);
    } else yield* workLatch.await;
  }
}, Effect.scoped);
