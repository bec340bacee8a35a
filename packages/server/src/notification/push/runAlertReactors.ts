import { Runtime } from "@holdpoint/actors/Runtime";
import { runReactor } from "@holdpoint/actors/scheduling/runReactor";
import { createAlertLevelFinder } from "@holdpoint/domain/approval/quorum/alertRecipients";
import { getEscalationTime } from "@holdpoint/domain/approval/quorum/escalation";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import type { Entity } from "@holdpoint/domain/core/entity";
import {
  deriveAlertId,
  raiseAlerts as raise,
} from "@holdpoint/domain/notification/push/alertCommands";
import { AlertKind } from "@holdpoint/domain/notification/push/alertMachine";
import { getPushPreferences } from "@holdpoint/domain/notification/push/preferencesMachine";
import { isAlertTarget } from "@holdpoint/domain/notification/push/subscriptionCommands";
import {
  type SubscriptionEntity,
  SubscriptionKind,
} from "@holdpoint/domain/notification/push/subscriptionMachine";
import { alertSources, findAlertTopic } from "@holdpoint/domain/notification/push/alertTopics";
import { Effect, Latch } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";

/** Raises an alert for each subscribed member when an entity starts to require attention. */
export const runAlertReactors = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const subscriptionsByAccount = new Map<string, Map<string, SubscriptionEntity>>();
  const firstSubscriptionLatch = Latch.makeUnsafe();

  function trackSubscription(subscription: SubscriptionEntity) {
    const accountSubscriptions = subscriptionsByAccount.getOrInsert(
      subscription.account,
      new Map(),
    );
    if (subscription.state.value === "active")
      accountSubscriptions.set(subscription.id, subscription);
    else accountSubscriptions.delete(subscription.id);
    firstSubscriptionLatch.openUnsafe();
  }

  function findRaiseCommand(entity: Entity) {
    const subscriptions = subscriptionsByAccount.get(entity.account);
    if (!subscriptions?.size) return undefined;
    const aggregate = reader.getAggregate(entity);
    const topic = findAlertTopic(aggregate, entity);
    if (!topic?.isCurrent) return undefined;
    const account = getAccountAggregate(reader, entity.account);
    const subject = { kind: entity.kind, id: entity.id, round: topic.round };
    const findLevel = createAlertLevelFinder(account, topic.machineId, topic.call);
    const levelByMemberId = new Map<string, number>();
    for (const subscription of subscriptions.values()) {
      const {
        createdAt,
        target: { memberId },
      } = subscription.state.context;
      const level = findLevel(memberId);
      if (
        level !== undefined &&
        createdAt <= getEscalationTime(topic.createdAt, level) &&
        isAlertTarget(account, subscription, topic) &&
        !aggregate.get(AlertKind, deriveAlertId(entity.key, subject, memberId, false, level))
      )
        levelByMemberId.set(memberId, level);
    }
    const members = Array.from(levelByMemberId, ([memberId, level]) => ({
      memberId,
      level,
      graceSeconds: getPushPreferences(account, memberId).graceSeconds,
    }));
    return members.length > 0 ? raise(subject, members) : undefined;
  }

  const reader = yield* runtime.followEntities(SubscriptionKind, trackSubscription);

  // Start the reactors only once a subscription exists; until then, checkpoints have no listener.
  yield* firstSubscriptionLatch.await;
  for (const { kind } of alertSources) {
    yield* runReactor({
      kind,
      hasPendingWork: (entity) => findRaiseCommand(entity) !== undefined,
      performWork(entity) {
        const command = findRaiseCommand(entity);
        return command ? runtime.executeCommand(entity, SYSTEM_PRINCIPAL, command) : Effect.void;
      },
    });
  }
});
