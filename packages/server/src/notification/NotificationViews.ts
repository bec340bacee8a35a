import type { NotificationListStatus } from "@holdpoint/contract/notification/NotificationsApi";
import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { NotificationDraft } from "@holdpoint/contract/notification/NotificationDraft";
import type {
  NotificationContent,
  NotificationView,
} from "@holdpoint/contract/notification/NotificationView";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import { MessageKind } from "@holdpoint/domain/session/message/MessageKind";
import {
  type NotificationEntity,
  NotificationKind,
} from "@holdpoint/domain/notification/notificationMachine";
import { findEditBlockingReason } from "@holdpoint/domain/notification/question/answerCommands";
import {
  getQuestionPhase,
  type QuestionEntity,
  QuestionKind,
  getQuestionStatus,
} from "@holdpoint/domain/notification/question/questionMachine";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { Context, Effect, Layer } from "effect";
import { getAccountAggregate } from "../account/callerAccount.ts";
import { Leases } from "../session/presence/Leases.ts";
import { type PageRequest, Paginator } from "../account/Paginator.ts";
import { Media } from "./media/Media.ts";
import { computeRevision, toRedactedAcknowledgementView } from "../session/message/messageViews.ts";
import { Transfers } from "../session/transfer/Transfers.ts";
import { toReplyView, getRedactedQuestions } from "./question/replyViews.ts";
import {
  toMemberAnswerVersion,
  toEditAnswerVersions,
  toHarnessAnswerVersion,
  redactReplyAnswers,
} from "./question/versionViews.ts";
import { Sessions } from "../session/Sessions.ts";
import { formatTimestamp, formatTimestampOrNull } from "../core/timestamps.ts";
import { findDeliveryId } from "./deliveries.ts";

const DAY_SECONDS = 86_400;

/** The retention that the protocol guarantees. A notification is kept as long as its session. */
const RETENTION_MS = 3 * DAY_SECONDS * 1000;

export interface NotificationListRequest extends PageRequest {
  readonly status?: NotificationListStatus;
  readonly session_id?: string;
  readonly device_id?: string;
}

/**
 * Falls back to the first 240 characters of `subtitle` or `body`: older drafts have no `summary`.
 */
export const getDraftSummary = ({
  presentation: { summary, subtitle, body = "" },
}: NotificationDraft) =>
  summary ?? /^.{0,240}/u.exec((subtitle ?? body).replace(/[\s\p{Cc}]+/gu, " ").trim())?.[0] ?? "";

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const sessions = yield* Sessions;
  const leases = yield* Leases;
  const media = yield* Media;
  const transfers = yield* Transfers;
  const readPage = (yield* Paginator).createListPaginator("notifications");

  const listAnswerEdits = (reader: StateReader, { account, state }: QuestionEntity) =>
    state.context.edits.flatMap(
      ({ id }) => transfers.findCurrentCopy(reader, MessageKind, account, id) ?? [],
    );

  /** Returns the replies and harness answers in sequence order, followed by the late edits. */
  function listAnswerVersions(
    reader: StateReader,
    notification: NotificationEntity,
    question: QuestionEntity,
  ) {
    const questions = getRedactedQuestions(notification);
    const { replies, harnessAnswers } = question.state.context;
    const submissions = [...replies, ...harnessAnswers].toSorted((a, b) => a.seq - b.seq);
    return [
      ...submissions.map((reply) =>
        replies.includes(reply)
          ? toMemberAnswerVersion(question, reply, questions)
          : toHarnessAnswerVersion(redactReplyAnswers(reply), questions),
      ),
      ...listAnswerEdits(reader, question).flatMap((edit) => toEditAnswerVersions(edit, questions)),
    ];
  }

  const isAnswerEditable = (reader: StateReader, question: QuestionEntity) =>
    !findEditBlockingReason(
      question,
      reader.getAggregate(question),
      leases.getExpiryTime,
      Date.now(),
    );

  function toHistoryItem(
    reader: StateReader,
    notification: NotificationEntity,
    deviceId?: string,
  ): NotificationView {
    const { id, account, state } = notification;
    const { draft, acceptedAt, machineId, ...context } = state.context;
    const { body, ...presentation } = draft.presentation;
    const question = draft.reply && transfers.findCurrentCopy(reader, QuestionKind, account, id);
    const questionContext = question?.state.context;
    const latestReply = questionContext?.replies.at(-1);
    const phase = question && getQuestionPhase(question);
    const session = sessions.findByAddress(reader, notification)?.state.context;

    const machine = getAccountAggregate(reader, account).get(MachineKind, machineId);
    // A question is deleted with the session that it was transferred to; report it as withdrawn.
    const status = question ? getQuestionStatus(question) : draft.reply ? "withdrawn" : null;
    const edits = question ? listAnswerEdits(reader, question) : [];
    const resolvedBy =
      (edits.at(-1)?.state.context ?? latestReply)?.sender.name ?? questionContext?.dismissedBy;
    return {
      request_id: id,
      revision: computeRevision(notification, ...(question ? [question, ...edits] : [])),
      accepted_at: formatTimestamp(acceptedAt),
      native_expires_at: formatTimestamp(
        acceptedAt + (draft.delivery?.ttl_seconds ?? DAY_SECONDS) * 1000,
      ),
      retained_until: formatTimestamp(acceptedAt + RETENTION_MS),
      insertable: true,
      has_body: body !== undefined,
      draft: { ...draft, presentation: { ...presentation, summary: getDraftSummary(draft) } },
      agent_acknowledgement_required: context.acknowledgementRequired,
      answer_versions: question ? listAnswerVersions(reader, notification, question) : [],
      project_name: draft.project ?? null,
      delivery_id: findDeliveryId(notification, deviceId),
      reply_expires_at: formatTimestampOrNull(questionContext?.expiresAt),
      retired_at: formatTimestampOrNull(questionContext?.retiredAt ?? context.retiredAt),
      latest_reply: latestReply
        ? {
            ...toReplyView(notification, latestReply, getRedactedQuestions(notification)),
            client_reply_id: latestReply.clientId,
          }
        : null,
      agent_acknowledgement: toRedactedAcknowledgementView(questionContext?.acknowledgement),
      session_id: session?.sessionId ?? null,
      session_label: session?.details.label ?? null,
      machine_name: machine?.state.context.name ?? "",
      read_at: formatTimestampOrNull(context.readAt),
      question_status: status,
      ...(resolvedBy !== undefined && { resolved_by: resolvedBy }),
      hand_off:
        phase === "claimed" || phase === "handed_off" || phase === "unconfirmed" ? phase : null,
      answer_editable: question !== undefined && isAnswerEditable(reader, question),
    };
  }

  return {
    toHistoryItem,
    listAnswerVersions,

    toContentView: (notification: NotificationEntity): NotificationContent => ({
      request_id: notification.id,
      summary: getDraftSummary(notification.state.context.draft),
      body: notification.state.context.draft.presentation.body ?? null,
      questions: getRedactedQuestions(notification),
      media: media.toImageViews(notification),
    }),

    /** Returns a page of notifications, newest first. */
    list: Effect.fnUntraced(function* (caller: CallerIdentity, request: NotificationListRequest) {
      const { account } = caller;
      const { status, session_id: sessionId, device_id: deviceId } = request;
      const key = sessionId === undefined ? undefined : getSessionAddress(account, sessionId).key;
      const reader = yield* runtime.getReader;
      const { rows, ...pagination } = yield* readPage(reader, caller, request, (query) =>
        status === "open"
          ? reader.queryProjection("selectOpenQuestionPage", query, key)
          : reader.queryProjection("selectInboxPage", query, { status, key }),
      );
      const notifications = rows.flatMap(
        (row) => reader.getAggregate({ account, key: row.key }).get(NotificationKind, row.id) ?? [],
      );
      return {
        entries: notifications.map((notification) => toHistoryItem(reader, notification, deviceId)),
        ...pagination,
      };
    }),
  };
});

/** Builds and lists the redacted notification views that members read. */
export class NotificationViews extends Context.Service<
  NotificationViews,
  Effect.Success<typeof make>
>()("holdpoint/NotificationViews") {
  static readonly layer = Layer.effect(NotificationViews, make);
}
