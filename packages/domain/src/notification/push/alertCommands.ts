import type {
  AlertView,
  PushPreferences,
  SuppressionReason,
} from "@holdpoint/contract/notification/push/PushApi";
import { tryRecordEvent } from "../../core/commands.ts";
import { deriveId } from "../../core/digest.ts";
import { acceptCommand, type Aggregate, type Command } from "../../core/entity.ts";
import { findLatestTurn } from "../../session/turn/turnCommands.ts";
import { type AlertEvent, AlertKind, type AlertPlan, type AlertRaised } from "./alertMachine.ts";
import { findQuietPeriod } from "./quietPeriod.ts";
import { type AlertTopic, findAlertTopic } from "./alertTopics.ts";

type AlertSubject = AlertPlan["subject"];

export const deriveAlertId = (
  aggregateKey: string,
  subject: AlertSubject,
  memberId: string,
  isReminder = false,
  level = 0,
) => {
  const round = level === 0 ? String(subject.round) : `${subject.round}/${level}`;
  return `alr_${deriveId(aggregateKey, subject.id, round, memberId, String(isReminder))}`;
};

const createRaisedEvent = (aggregateKey: string, plan: AlertPlan, dueAt: number): AlertRaised => ({
  type: "alert.raised",
  id: deriveAlertId(aggregateKey, plan.subject, plan.memberId, plan.isReminder, plan.level),
  plan,
  dueAt,
});

/**
 * Raises one alert per member, due after that member's `graceSeconds`. Alert ids are derived from
 * `subject`, so the command is idempotent and every replica may run it.
 */
export const raiseAlerts =
  (
    subject: AlertSubject,
    members: readonly { memberId: string; graceSeconds: number; level?: number }[],
  ): Command<void> =>
  (aggregate, { at }) => {
    const topic = findAlertTopic(aggregate, subject);
    if (!topic) return acceptCommand(undefined);
    const since = subject.round === 0 ? topic.createdAt : at;
    const events = members.map(({ memberId, graceSeconds, level }) =>
      createRaisedEvent(
        aggregate.key,
        { memberId, subject, since, isReminder: false, ...(level ? { since: at, level } : {}) },
        at + graceSeconds * 1000,
      ),
    );
    return acceptCommand(undefined, ...events.filter(({ id }) => !aggregate.get(AlertKind, id)));
  };

/** The member's state that is stored outside the alert's aggregate. */
export interface AlertRecipient {
  readonly preferences: PushPreferences;
  readonly seenAt: number;
  readonly hasDevice: boolean;
  /** Whether the member is no longer alerted at the alert's level, as after their vote. */
  readonly isObsolete?: boolean;
}

function isShortTurnEnd(
  session: Aggregate,
  topic: AlertTopic,
  { shortTurnSeconds }: PushPreferences,
) {
  const startedAt = findLatestTurn(session)?.state.context.startedAt ?? -Infinity;
  return topic.endsTurn && topic.createdAt - startedAt < shortTurnSeconds * 1000;
}

/**
 * Suppresses a due alert or records the intent to send it, and schedules its single reminder. Only
 * the caller whose intent was recorded receives the topic, and may send.
 */
export const claimOrSuppressAlert =
  (
    id: string,
    { preferences, seenAt, hasDevice, isObsolete }: AlertRecipient,
  ): Command<AlertTopic | undefined> =>
  (aggregate, { at }) => {
    const alert = aggregate.get(AlertKind, id);
    if (alert?.state.value !== "due") return acceptCommand(undefined);
    const { memberId, subject, since, isReminder, level } = alert.state.context;
    const createSuppressedEvent = (suppression: SuppressionReason): AlertEvent => ({
      type: "alert.suppressed",
      id,
      suppression,
    });

    const topic = findAlertTopic(aggregate, subject);
    if (!topic?.isCurrent || topic.round !== subject.round) {
      return acceptCommand(
        undefined,
        isReminder ? { type: "alert.dropped", id } : createSuppressedEvent("settled"),
      );
    }
    if (isObsolete) return acceptCommand(undefined, { type: "alert.dropped", id });
    if (!hasDevice) return acceptCommand(undefined, createSuppressedEvent("no_device"));
    if (isShortTurnEnd(aggregate, topic, preferences))
      return acceptCommand(undefined, createSuppressedEvent("short_turn"));

    const remindAt = at + preferences.reminderSeconds * 1000;
    const reminderPlan = { memberId, subject, since, isReminder: true, ...(level && { level }) };
    const reminderEvents =
      topic.awaitsAnswer && !isReminder && remindAt > at
        ? [
            createRaisedEvent(
              aggregate.key,
              reminderPlan,
              findQuietPeriod(preferences, remindAt)?.until ?? remindAt,
            ),
          ]
        : [];
    // An unattended open app keeps updating `seenAt`, so `seenAt` never suppresses a reminder.
    const isSeen = !isReminder && seenAt >= since;
    const suppression = isSeen ? "seen" : findQuietPeriod(preferences, at)?.reason;
    return suppression
      ? acceptCommand(undefined, createSuppressedEvent(suppression), ...reminderEvents)
      : acceptCommand(topic, { type: "alert.claimed", id }, ...reminderEvents);
  };

export function reportAlert(id: string, devices: AlertView["devices"]) {
  const event: AlertEvent = { type: "alert.reported", id, devices };
  return tryRecordEvent(AlertKind, event);
}
