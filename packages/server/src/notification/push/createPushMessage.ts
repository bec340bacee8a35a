import type { PushMessage } from "@holdpoint/contract/notification/push/PushApi";
import { getSessionName } from "@holdpoint/contract/session/SessionSummary";
import { canAuthorAccessMachine } from "@holdpoint/domain/approval/rule/ruleScopes";
import { deriveId } from "@holdpoint/domain/core/digest";
import type { Aggregate } from "@holdpoint/domain/core/entity";
import type { AlertPlan } from "@holdpoint/domain/notification/push/alertMachine";
import type { AlertTopic } from "@holdpoint/domain/notification/push/alertTopics";
import { findSession } from "@holdpoint/domain/session/sessionMachine";
import { redactText } from "@holdpoint/call-analysis/redaction/redaction";

// These limits keep a message within the Web Push payload limit of 3,993 bytes, even with the
// longest path and 6 bytes of JSON per character.
const MAX_NAME_LENGTH = 64;
const MAX_BODY_LENGTH = 200;

/** Redacts before truncating, since a truncated secret would not be recognised. */
function redactAndTruncate(text: string, maxLength: number) {
  const characters = [...redactText(text)];
  return characters.slice(0, maxLength).join("") + (characters.length > maxLength ? "…" : "");
}

export function createPushMessage(
  account: Aggregate,
  aggregate: Aggregate,
  topic: AlertTopic,
  { memberId, isReminder, level }: AlertPlan,
): PushMessage {
  const details = findSession(aggregate)?.state.context.details;
  // A member of the call's group reads the call, but not the session's label or last message.
  const isSessionHidden = !canAuthorAccessMachine(account, memberId, topic.machineId);
  const name =
    getSessionName({ ...details, ...(isSessionHidden && { label: undefined }) }) ?? "An agent";
  const { risk, toolName = "" } = topic.call?.ask ?? {};
  const text = isSessionHidden && risk?.summary === undefined ? toolName : topic.text;
  const headline = level ? `Escalated: ${topic.headline}` : topic.headline;
  return {
    title: `${redactAndTruncate(name, MAX_NAME_LENGTH)}: ${isReminder ? "Still waiting" : redactAndTruncate(headline, MAX_NAME_LENGTH)}`,
    body: redactAndTruncate(text, MAX_BODY_LENGTH),
    path: topic.path,
    tag: deriveId(aggregate.account, topic.collapseKey ?? aggregate.key),
  };
}
