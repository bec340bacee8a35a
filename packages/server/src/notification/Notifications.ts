import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { NotificationDraft } from "@holdpoint/contract/notification/NotificationDraft";
import type { SubmitNotificationRequest } from "@holdpoint/contract/notification/NotificationsApi";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import { deriveAddress } from "@holdpoint/domain/core/commit";
import { hashCanonicalJson, deriveId } from "@holdpoint/domain/core/digest";
import {
  idempotencyConflictError,
  recordNotificationEvents,
  sendNotification,
} from "@holdpoint/domain/notification/notificationCommands";
import {
  getOwningMachineId,
  type NotificationEntity,
  NotificationKind,
} from "@holdpoint/domain/notification/notificationMachine";
import { reserveKey } from "@holdpoint/domain/notification/reservationMachine";
import { closeIfUnanswered } from "@holdpoint/domain/notification/question/questionCommands";
import { QuestionKind } from "@holdpoint/domain/notification/question/questionMachine";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { Context, Effect, Layer } from "effect";
import { generateId } from "../account/secrets.ts";
import { Devices, unknownDeviceError } from "../account/device/Devices.ts";
import { Media } from "./media/Media.ts";
import { Transfers } from "../session/transfer/Transfers.ts";
import { JobRunner } from "../core/JobRunner.ts";
import { requireFound } from "../core/requireFound.ts";
import { Sessions } from "../session/Sessions.ts";
import { toReceiptView } from "./receiptViews.ts";
import { redactDraft } from "./notificationJobs.ts";
import { canAccessMachine } from "../account/machine/machineAccess.ts";

/** Returns undefined unless `draft` retires a notification by its `collapse_key`. */
const findLastWithCollapseKey = (
  reader: StateReader,
  { account, principal }: CallerIdentity,
  { lifecycle, delivery }: NotificationDraft,
) =>
  lifecycle?.tier === "done" && lifecycle.retires_request_id === undefined && delivery?.collapse_key
    ? reader.queryProjection(
        "findLatestByCollapseKey",
        account,
        principal.id,
        delivery.collapse_key,
      )
    : undefined;

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const sessions = yield* Sessions;
  const devices = yield* Devices;
  const media = yield* Media;
  const jobRunner = yield* JobRunner;
  const transfers = yield* Transfers;

  const isVisible = (
    reader: StateReader,
    caller: CallerIdentity,
    notification: NotificationEntity,
  ) =>
    notification.account === caller.account &&
    canAccessMachine(
      reader,
      caller,
      getOwningMachineId(notification, reader.getAggregate(notification)),
    );

  const findNotification = (caller: CallerIdentity, id: string) =>
    Effect.flatMap(runtime.getReader, (reader) =>
      runtime.findEntity(NotificationKind, id, (candidate) => isVisible(reader, caller, candidate)),
    );

  const requireNotification = (
    caller: CallerIdentity,
    id: string,
  ): Effect.Effect<NotificationEntity, ApiError> =>
    Effect.flatMap(findNotification(caller, id), requireFound("notification", id));

  /** Binds the idempotency key to one request id and one aggregate, uniquely within the account. */
  const reserveRequestId = Effect.fnUntraced(function* (
    { account, principal }: CallerIdentity,
    submission: SubmitNotificationRequest,
  ) {
    const { idempotency_key: idempotencyKey, request_id: requestedId, draft } = submission;
    const sessionId = draft.source?.session_id;
    const keyId = deriveId(account, idempotencyKey);
    const address =
      sessionId === undefined
        ? deriveAddress(account, "notification", keyId)
        : getSessionAddress(account, sessionId);
    const command = reserveKey({
      requestId: requestedId ?? generateId("req"),
      keyId,
      home: address.key,
    });
    if (requestedId !== undefined) {
      const idReservation = yield* runtime.executeCommand(
        deriveAddress(account, "request", requestedId),
        principal,
        command,
      );
      const reader = yield* runtime.getReader;
      const existingNotification = reader.findEntity(
        NotificationKind,
        requestedId,
        (candidate) => candidate.account === account,
      );
      // A server-generated id has no reservation, so check for an existing notification too.
      const isIdInUse = existingNotification && existingNotification.state.context.keyId !== keyId;
      if (isIdInUse || (!existingNotification && idReservation.keyId !== keyId))
        return yield* Effect.fail(idempotencyConflictError);
    }
    const keyReservation = yield* runtime.executeCommand(
      deriveAddress(account, "request-key", keyId),
      principal,
      command,
    );
    if (keyReservation.home !== address.key) return yield* Effect.fail(idempotencyConflictError);
    return { id: keyReservation.requestId, keyId, address };
  });

  function resolveRecipients(
    reader: StateReader,
    caller: CallerIdentity,
    { targets, lifecycle }: NotificationDraft,
  ) {
    const visibleDevices = devices.listVisibleDevices(reader, caller);
    const selectedIds = targets?.mode === "selected" ? new Set(targets.device_ids) : undefined;
    const recipients = visibleDevices.filter(({ id }) => selectedIds?.has(id) ?? true);
    if (selectedIds && recipients.length < selectedIds.size && lifecycle?.tier !== "done") {
      return Effect.fail(unknownDeviceError);
    }
    return Effect.succeed(
      recipients.map(({ id, state }) => ({
        deviceId: id,
        name: state.context.profile.display_name,
      })),
    );
  }

  /**
   * Handles a draft of tier `done`: retires the notification identified by `retires_request_id`, or
   * else the latest notification with the same `collapse_key`.
   */
  const retireSuperseded = Effect.fnUntraced(function* (
    caller: CallerIdentity,
    { lifecycle }: NotificationDraft,
    acceptedAt: number,
    lastWithCollapseKey: { id: string; at: number } | undefined,
  ) {
    const { account, principal } = caller;
    const reader = yield* runtime.getReader;
    // A replayed request must not retire a notification accepted after `acceptedAt`.
    const id =
      lifecycle?.retires_request_id ??
      (lastWithCollapseKey && lastWithCollapseKey.at <= acceptedAt ? lastWithCollapseKey.id : "");
    const supersededNotification = yield* findNotification(caller, id);
    if (!supersededNotification) return;
    yield* runtime.executeCommand(
      supersededNotification,
      principal,
      recordNotificationEvents([{ type: "notification.retired", id }]),
    );
    if (transfers.findCurrentCopy(reader, QuestionKind, account, id)) {
      yield* transfers.executeCommand(
        caller,
        QuestionKind,
        id,
        closeIfUnanswered(id, lifecycle?.state),
      );
    }
  });

  return {
    isVisible,
    requireNotification,

    /** Returns the notifications that are visible to `caller`, in the order of `ids`. */
    findByIds: (caller: CallerIdentity, ids: readonly string[]) =>
      Effect.map(runtime.getReader, (reader) =>
        ids.flatMap(
          (id) =>
            reader.findEntity(NotificationKind, id, (candidate) =>
              isVisible(reader, caller, candidate),
            ) ?? [],
        ),
      ),

    /**
     * `supportsAcknowledgement` is true if the agent will acknowledge the answer that it receives.
     */
    submit: Effect.fnUntraced(function* (
      caller: CallerIdentity,
      submission: SubmitNotificationRequest,
      supportsAcknowledgement: boolean,
    ) {
      const { draft } = submission;
      const redactedDraft = yield* jobRunner.run(redactDraft, JSON.stringify(draft).length, draft);
      const { id, keyId, address } = yield* reserveRequestId(caller, submission);
      const reader = yield* runtime.getReader;
      // A replayed request succeeds even if a device or upload that it references has been deleted.
      const existingNotification = reader.getAggregate(address).get(NotificationKind, id)
        ?.state.context;
      const isAcknowledgementRequired = supportsAcknowledgement && draft.reply !== undefined;
      const { agent_acknowledgement_text_enabled: isTextEnabled } = devices.getPreferences(
        reader,
        caller.account,
      );
      const command = sendNotification(id, {
        draft: redactedDraft,
        keyId,
        hash: hashCanonicalJson({ salt: submission.idempotency_key, draft }),
        exact: draft.reply?.questions ?? [],
        secret: generateId("sig"),
        recipients: existingNotification ? [] : yield* resolveRecipients(reader, caller, draft),
        images: existingNotification ? [] : yield* media.copyDraftImages(caller, draft, address),
        acknowledgementRequired: isAcknowledgementRequired,
        acknowledgementTextRequired: isAcknowledgementRequired && isTextEnabled,
      });
      // The query can be refused, so it precedes the commit.
      const lastWithCollapseKey = findLastWithCollapseKey(reader, caller, draft);
      const sessionId = draft.source?.session_id;
      const { replayed } = yield* sessionId === undefined
        ? runtime.executeCommand(address, caller.principal, command)
        : sessions.executeAsMachine(caller, sessionId, command);
      const notification = yield* requireNotification(caller, id);
      if (draft.lifecycle?.tier === "done")
        yield* retireSuperseded(
          caller,
          draft,
          notification.state.context.acceptedAt,
          lastWithCollapseKey,
        );
      return toReceiptView(notification, replayed);
    }),
  };
});

/** Accepts notifications from agents, and looks them up subject to the caller's visibility. */
export class Notifications extends Context.Service<Notifications, Effect.Success<typeof make>>()(
  "holdpoint/Notifications",
) {
  static readonly layer = Layer.effect(Notifications, make);
}
