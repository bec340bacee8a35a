import type { AlertView, SubscriptionView } from "@holdpoint/contract/notification/push/PushApi";
import { findVote } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import { listCallGroupNames } from "@holdpoint/domain/approval/quorum/checkpointRequirements";
import { isInGroups } from "@holdpoint/domain/approval/quorum/QuorumTally";
import { canAuthorAccessMachine } from "@holdpoint/domain/approval/rule/ruleScopes";
import type { Aggregate } from "@holdpoint/domain/core/entity";
import { AlertKind, getAlertStatus } from "@holdpoint/domain/notification/push/alertMachine";
import type { SubscriptionEntity } from "@holdpoint/domain/notification/push/subscriptionMachine";
import { findAlertTopic } from "@holdpoint/domain/notification/push/alertTopics";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { createPushMessage } from "./createPushMessage.ts";

export function toSubscriptionView({ id, state }: SubscriptionEntity) {
  const { target, createdAt, confirmedAt, problem } = state.context;
  return omitUndefined<SubscriptionView>({
    subscriptionId: id,
    deviceName: target.deviceName,
    deviceId: target.deviceId,
    service: new URL(target.endpoint).hostname,
    createdAt,
    confirmedAt,
    problem,
  });
}

/** Returns undefined if the alert is in progress, or its member can no longer read its subject. */
export function toAlertView(account: Aggregate, aggregate: Aggregate, id: string) {
  const alert = aggregate.get(AlertKind, id);
  const status = alert && getAlertStatus(alert);
  const topic = alert && findAlertTopic(aggregate, alert.state.context.subject);
  if (!status || !topic) return undefined;
  const { dueAt: at, isReminder, suppression, devices, memberId } = alert.state.context;
  const canRead =
    canAuthorAccessMachine(account, memberId, topic.machineId) ||
    (topic.call && isInGroups(account, listCallGroupNames(topic.call), memberId));
  if (!canRead) return undefined;
  const { title, body, path } = createPushMessage(account, aggregate, topic, alert.state.context);
  return omitUndefined<AlertView>({
    alertId: id,
    at,
    title,
    body,
    path,
    isReminder,
    isSettled:
      !topic.isCurrent ||
      (topic.call !== undefined && findVote(topic.call, memberId) !== undefined),
    status,
    suppression,
    devices,
  });
}
