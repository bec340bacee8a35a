import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import { runReactor } from "@holdpoint/actors/scheduling/runReactor";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { createAlertLevelFinder } from "@holdpoint/domain/approval/quorum/alertRecipients";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { NotificationKind } from "@holdpoint/domain/notification/notificationMachine";
import {
  claimOrSuppressAlert,
  reportAlert,
} from "@holdpoint/domain/notification/push/alertCommands";
import { type AlertEntity, AlertKind } from "@holdpoint/domain/notification/push/alertMachine";
import { getPushPreferences } from "@holdpoint/domain/notification/push/preferencesMachine";
import {
  isAlertTarget,
  listMemberSubscriptions,
} from "@holdpoint/domain/notification/push/subscriptionCommands";
import { type AlertTopic, findAlertTopic } from "@holdpoint/domain/notification/push/alertTopics";
import { Effect, Layer } from "effect";
import { createDeliveryTokens } from "../deliveries.ts";
import { MemberActivityTracker } from "./MemberActivityTracker.ts";
import { createPushMessage } from "./createPushMessage.ts";
import { PushSender } from "./PushSender.ts";

const MAX_TTL_SECONDS = 86_400;

const getTtlSeconds = ({ expiresAt = Infinity }: AlertTopic) =>
  Math.max(0, Math.min(MAX_TTL_SECONDS, Math.ceil((expiresAt - Date.now()) / 1000)));

/**
 * Evaluates a due alert, and sends it only if this replica's command recorded the intent to send.
 */
const sendAlert = Effect.fnUntraced(function* (alert: AlertEntity, reader: StateReader) {
  const runtime = yield* Runtime;
  const { memberId, subject, level = 0 } = alert.state.context;
  const sendPush = yield* (yield* PushSender).prepareSend;
  const seenAt = yield* (yield* MemberActivityTracker).getLastSeenAt(memberId);

  const account = yield* runtime.getAggregate(getAccountAddress(alert.account));
  const aggregate = reader.getAggregate(alert);
  const currentTopic = findAlertTopic(aggregate, subject);
  const targets = listMemberSubscriptions(account, memberId).filter(
    (subscription) => currentTopic && isAlertTarget(account, subscription, currentTopic),
  );
  const currentLevel =
    currentTopic &&
    createAlertLevelFinder(account, currentTopic.machineId, currentTopic.call)(memberId);
  const preferences = getPushPreferences(account, memberId);
  const evaluateCommand = claimOrSuppressAlert(alert.id, {
    preferences,
    seenAt,
    hasDevice: targets.length > 0,
    isObsolete: currentLevel !== level,
  });
  const topic = yield* runtime.executeCommand(alert, SYSTEM_PRINCIPAL, evaluateCommand);
  if (!topic) return;

  const message = {
    ...createPushMessage(account, aggregate, topic, alert.state.context),
    alertId: alert.id,
  };
  const notification = aggregate.get(NotificationKind, subject.id);
  const devices = yield* Effect.forEach(
    targets,
    (target) => {
      const { deviceId, deviceName } = target.state.context.target;
      const delivery = notification && createDeliveryTokens(notification, deviceId);
      const sendEffect = sendPush(target, { ...message, delivery }, getTtlSeconds(topic));
      return Effect.map(sendEffect, (result) => ({ deviceName, ...result }));
    },
    { concurrency: "unbounded" },
  );
  yield* runtime.executeCommand(alert, SYSTEM_PRINCIPAL, reportAlert(alert.id, devices));
});

export const alertDeliveryLayer = Layer.effectDiscard(
  runReactor({
    kind: AlertKind,
    hasPendingWork: ({ state }) => state.value === "due",
    performWork: sendAlert,
  }),
);
