import { formatRiskReason } from "@holdpoint/contract/approval/formatRiskReason";
import type { CheckpointRequest } from "../../approval/checkpoint/checkpointEvents.ts";
import { CheckpointKind } from "../../approval/checkpoint/CheckpointKind.ts";
import {
  type CheckpointContext,
  type CheckpointEntity,
  getCheckpointStatus,
} from "../../approval/checkpoint/checkpointMachine.ts";
import { isQuestionRequest } from "../../approval/checkpoint/gates.ts";
import { getDeadline } from "../../approval/quorum/checkpointRequirements.ts";
import type { Aggregate, Entity, EntityKind } from "../../core/entity.ts";
import {
  getOwningMachineId,
  isSilentNotification,
  type NotificationEntity,
  NotificationKind,
} from "../notificationMachine.ts";
import { type QuestionEntity, QuestionKind } from "../question/questionMachine.ts";
import { findSession } from "../../session/sessionMachine.ts";

/** The data that a push alert needs about its subject: a checkpoint, notification or question. */
export interface AlertTopic {
  readonly round: number;
  readonly createdAt: number;
  readonly expiresAt?: number;
  readonly machineId: string;
  /** Set if the subject is a checkpoint. */
  readonly call?: CheckpointContext;
  /** Whether the subject still needs an alert. */
  readonly isCurrent: boolean;
  readonly awaitsAnswer: boolean;
  readonly endsTurn: boolean;
  readonly headline: string;
  readonly text: string;
  readonly path: string;
  readonly collapseKey?: string;
  /** The target devices. If absent, all devices are targeted. */
  readonly deviceIds?: readonly string[];
}

interface AlertSource {
  readonly kind: EntityKind;
  findTopic(entity: Entity, aggregate: Aggregate): AlertTopic | undefined;
}

const HEADLINE_BY_GATE = {
  human: "Approval needed",
  irreversible_ask: "Approval needed (cannot be undone)",
  plan_review: "Plan to review",
  resource_limit: "Paused at a limit",
  task_done: "Finished",
};

/** Only the headline of an `irreversible_ask` states a risk, so only its text gives the reason. */
function formatCheckpointText({ gateKind, risk, context, toolName }: CheckpointRequest) {
  const text = risk?.summary ?? context?.lastMessage ?? toolName ?? "";
  const reason = gateKind === "irreversible_ask" && risk && formatRiskReason(risk);
  return reason ? `${text}\n${reason}` : text;
}

// `encodeURIComponent` throws on a lone surrogate in `id`.
const formatSessionPath = (id: string) => `/sessions/${encodeURIComponent(id.toWellFormed())}`;

/** The app path that opens the conversation at its end, with the composer focused. */
export const formatReplyPath = (sessionId: string) => `${formatSessionPath(sessionId)}?reply`;

/** The app path that a notification opens. The kinds `done` and `failed` end a turn. */
export function formatNotificationPath(kind: string | undefined, sessionId: string | undefined) {
  if (!sessionId) return "/";
  return kind === "done" || kind === "failed"
    ? formatReplyPath(sessionId)
    : formatSessionPath(sessionId);
}

const checkpointSource: AlertSource = {
  kind: CheckpointKind,
  findTopic(checkpoint: CheckpointEntity, session) {
    const { ask: request, rev, createdAt } = checkpoint.state.context;
    const { sessionId, machineId = "" } = findSession(session)?.state.context ?? {};
    const endsTurn = request.gateKind === "task_done";
    return {
      round: rev,
      createdAt,
      expiresAt: getDeadline(checkpoint.state.context),
      machineId,
      call: checkpoint.state.context,
      isCurrent: getCheckpointStatus(checkpoint) === "pending",
      awaitsAnswer: !endsTurn,
      endsTurn,
      headline: isQuestionRequest(request) ? "Question" : HEADLINE_BY_GATE[request.gateKind],
      text: formatCheckpointText(request),
      path: endsTurn && sessionId ? formatReplyPath(sessionId) : `/approvals/${checkpoint.id}`,
    };
  },
};

function createNotificationTopic(
  notification: NotificationEntity,
  aggregate: Aggregate,
): AlertTopic {
  const { draft, acceptedAt, retiredAt, readAt } = notification.state.context;
  const { kind, presentation, source, targets, delivery } = draft;
  return {
    round: 0,
    createdAt: acceptedAt,
    expiresAt: delivery && acceptedAt + delivery.ttl_seconds * 1000,
    machineId: getOwningMachineId(notification, aggregate),
    isCurrent: !isSilentNotification(notification) && (retiredAt ?? readAt) === undefined,
    awaitsAnswer: false,
    endsTurn: kind === "done",
    headline: presentation.title,
    text: presentation.summary ?? presentation.subtitle ?? presentation.body ?? "",
    path: formatNotificationPath(kind, source?.session_id ?? undefined),
    collapseKey: delivery?.collapse_key ?? undefined,
    deviceIds: targets?.mode === "selected" ? targets.device_ids : undefined,
  };
}

const notificationSource: AlertSource = {
  kind: NotificationKind,
  findTopic: (notification: NotificationEntity, aggregate) =>
    notification.state.context.draft.reply
      ? undefined
      : createNotificationTopic(notification, aggregate),
};

const questionSource: AlertSource = {
  kind: QuestionKind,
  findTopic({ id, state: { value, context } }: QuestionEntity, aggregate) {
    // A transferred question has no notification in this aggregate. Its source session raised the
    // alert.
    const notification = aggregate.get(NotificationKind, id);
    return (
      notification && {
        ...createNotificationTopic(notification, aggregate),
        expiresAt: context.expiresAt,
        isCurrent: value === "open" && context.retiredAt === undefined,
        awaitsAnswer: true,
        endsTurn: false,
        path: `/questions/${id}`,
      }
    );
  },
};

export const alertSources: readonly AlertSource[] = [
  checkpointSource,
  notificationSource,
  questionSource,
];

export function findAlertTopic(aggregate: Aggregate, subject: { kind: string; id: string }) {
  const alertSource = alertSources.find(({ kind }) => kind.name === subject.kind);
  const entity = alertSource && aggregate.get(alertSource.kind, subject.id);
  return entity && alertSource.findTopic(entity, aggregate);
}
