import { Runtime } from "@holdpoint/actors/Runtime";
import type { StateReader } from "@holdpoint/actors/StateReader";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { ChangeFeedPage } from "@holdpoint/contract/notification/change-feed/ChangeFeedApi";
import { CredentialKind } from "@holdpoint/domain/account/credential/credentialMachine";
import { MintKind } from "@holdpoint/domain/account/credential/mintMachine";
import { RecoveryCodeKind } from "@holdpoint/domain/account/credential/recoveryCodeMachine";
import { PasskeyKind } from "@holdpoint/domain/account/passkey/passkeyMachine";
import { DeviceKind } from "@holdpoint/domain/account/device/deviceMachine";
import { MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import { TurnKind } from "@holdpoint/domain/session/turn/turnMachine";
import { PresenceKind } from "@holdpoint/domain/session/presence/presenceMachine";
import type { Entity, EntityKind } from "@holdpoint/domain/core/entity";
import { TombstoneKind } from "@holdpoint/domain/session/erasure/tombstoneMachine";
import { MessageKind } from "@holdpoint/domain/session/message/MessageKind";
import {
  isSilentNotification,
  NotificationKind,
} from "@holdpoint/domain/notification/notificationMachine";
import { QuestionKind } from "@holdpoint/domain/notification/question/questionMachine";
import { SessionKind } from "@holdpoint/domain/session/sessionMachine";
import { TranscriptKind } from "@holdpoint/domain/session/transcript/transcriptMachine";
import { Context, Effect, Layer, Schema } from "effect";
import { AgentSessions } from "../../session/presence/AgentSessions.ts";
import { Leases } from "../../session/presence/Leases.ts";
import { Cursors, StreamPositionsSchema } from "../../http/Cursors.ts";
import { LongPolls } from "../../http/LongPolls.ts";
import { DEFAULT_PAGE_SIZE, type PageRequest } from "../../account/Paginator.ts";
import { SessionMessages } from "../../session/message/SessionMessages.ts";
import { NotificationViews } from "../NotificationViews.ts";
import { Notifications } from "../Notifications.ts";
import { Sessions } from "../../session/Sessions.ts";
import {
  getReportDelayMs,
  readTranscriptChanges,
  TranscriptFeedPosition,
} from "./readTranscriptChanges.ts";

const FEED_KINDS: readonly EntityKind[] = [
  MessageKind,
  NotificationKind,
  QuestionKind,
  SessionKind,
  PresenceKind,
  TombstoneKind,
];

const ACCOUNT_KINDS = [
  MemberKind,
  MachineKind,
  DeviceKind,
  CredentialKind,
  MintKind,
  RecoveryCodeKind,
  PasskeyKind,
];

/** Starts with FEED_KINDS, because a cursor identifies a kind by its index. */
const EXTENDED_FEED_KINDS: readonly EntityKind[] = [...FEED_KINDS, TurnKind, ...ACCOUNT_KINDS];

/** The lease bucket's revision, the log positions for each kind of `getFeedKinds`, and with `extended` the position in the transcripts. */
const FeedPosition = Schema.Tuple([
  Schema.Natural,
  Schema.Array(StreamPositionsSchema),
  Schema.optionalKey(TranscriptFeedPosition),
]);
type FeedPosition = typeof FeedPosition.Type;

interface ChangesRequest extends PageRequest {
  readonly device_id?: string;
  readonly wait_seconds?: number;
  readonly from?: "now";
  readonly extended?: boolean;
}

const getFeedKinds = ({ extended }: ChangesRequest) =>
  extended ? EXTENDED_FEED_KINDS : FEED_KINDS;

const isEmptyPage = (changes: ChangeFeedPage) =>
  !changes.has_more &&
  !changes.sessions_deleted &&
  !changes.account_changed &&
  changes.notifications.length + changes.session_messages.length + changes.agent_sessions.length ===
    0;

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const sessions = yield* Sessions;
  const agentSessions = yield* AgentSessions;
  const notifications = yield* Notifications;
  const messages = yield* SessionMessages;
  const notificationViews = yield* NotificationViews;
  const leases = yield* Leases;
  const longPolls = yield* LongPolls;
  const cursors = (yield* Cursors).createCodec("changes", FeedPosition);

  const getStateVersion = (reader: StateReader) =>
    `${leases.getRevision()}/${reader.getPositions().join()}`;

  function readChanges(
    reader: StateReader,
    caller: CallerIdentity,
    [revision, since, transcriptPosition = [0, []]]: FeedPosition,
    request: ChangesRequest,
  ) {
    const { account } = caller;

    const { limit = DEFAULT_PAGE_SIZE } = request;
    const messagePage = messages.listChangedSince(reader, caller, since[0] ?? [], limit);
    const pages = getFeedKinds(request).map((kind, index) =>
      kind === MessageKind
        ? messagePage
        : reader.listChangedEntities(kind, account, since[index] ?? [], limit),
    );
    const listChangedEntities = (...kinds: EntityKind[]): Entity[] =>
      kinds.flatMap((kind) => pages[EXTENDED_FEED_KINDS.indexOf(kind)]?.entities ?? []);
    const activity = leases.getActivityChanges(account, revision);
    const transcripts = request.extended
      ? readTranscriptChanges(reader, account, transcriptPosition)
      : undefined;

    const requestIds = new Set([
      ...listChangedEntities(NotificationKind, QuestionKind).map(({ id }) => id),
      ...messagePage.entities.flatMap(({ state: { context } }) =>
        context.content.kind === "answer_edit" ? context.content.requestId : [],
      ),
    ]);
    const historyItems = [...requestIds].flatMap((id) => {
      const notification = reader.findEntity(NotificationKind, id, (candidate) =>
        notifications.isVisible(reader, caller, candidate),
      );
      return notification && !isSilentNotification(notification)
        ? notificationViews.toHistoryItem(reader, notification, request.device_id)
        : [];
    });
    const changedAddresses = [
      ...listChangedEntities(SessionKind, PresenceKind, NotificationKind, MessageKind, TurnKind),
      ...activity.sessions,
      ...(transcripts?.sessions ?? []),
    ];
    const sessionViews = [...new Set(changedAddresses.map(({ key }) => key))].flatMap((key) => {
      const session = sessions.findByAddress(reader, { account, key });
      return session && sessions.isVisible(reader, caller, session)
        ? agentSessions.toView(reader, session)
        : [];
    });

    const basePosition = [activity.revision, pages.map(({ positions }) => positions)] as const;
    const position: FeedPosition = transcripts
      ? [...basePosition, transcripts.position]
      : basePosition;
    const changes: ChangeFeedPage = {
      notifications: historyItems,
      session_messages: messagePage.entities.map((message) => messages.toView(reader, message)),
      presence:
        sessionViews.length > 0
          ? sessionViews.map(({ session_id, presence }) => ({ session_id, presence }))
          : null,
      agent_sessions: sessionViews,
      sessions_deleted: listChangedEntities(TombstoneKind).some(({ key }) =>
        key.startsWith("session."),
      ),
      ...(listChangedEntities(...ACCOUNT_KINDS).length > 0 && { account_changed: true }),
      next_cursor: cursors.encode(account, position),
      has_more: pages.some(({ hasMore }) => hasMore),
    };
    const deferredMs = transcripts?.isDeferred ? getReportDelayMs(transcriptPosition) : undefined;
    return { changes, position, deferredMs, stateVersion: getStateVersion(reader) };
  }

  /** Returns whether the account changed within `timeoutMs`. */
  function waitForChange(
    reader: StateReader,
    account: string,
    kinds: readonly EntityKind[],
    lastStateVersion: string,
    timeoutMs: number,
  ) {
    let hasChanged = timeoutMs > 0 && getStateVersion(reader) !== lastStateVersion;
    const subscribe = (wake: () => void) => {
      const onChange = () => {
        hasChanged = true;
        wake();
      };
      const unsubscribers = kinds.map(({ name }) =>
        runtime.subscribeToChanges(name, (entity) => entity.account === account && onChange()),
      );
      unsubscribers.push(leases.subscribeToActivity(account, onChange));
      return () => unsubscribers.forEach((unsubscribe) => unsubscribe());
    };
    return Effect.map(
      longPolls.waitUntil(() => hasChanged, subscribe, timeoutMs),
      () => hasChanged,
    );
  }

  const getInitialPosition = (reader: StateReader, request: ChangesRequest): FeedPosition =>
    request.from
      ? [
          leases.getRevision(),
          getFeedKinds(request).map(() => reader.getPositions()),
          [0, reader.getPositions()],
        ]
      : [0, []];

  return {
    pollChanges: Effect.fnUntraced(function* (caller: CallerIdentity, request: ChangesRequest) {
      const { account } = caller;
      const { cursor, wait_seconds: waitSeconds = 0 } = request;
      const deadline = performance.now() + waitSeconds * 1000;
      const reader = yield* runtime.getReader;
      const startPosition = cursor
        ? yield* cursors.decode(account, cursor)
        : getInitialPosition(reader, request);
      let latestPage = readChanges(reader, caller, startPosition, request);
      // Keep waiting if none of the changes is visible to `caller`.
      while (isEmptyPage(latestPage.changes)) {
        const { stateVersion, deferredMs } = latestPage;
        const remainingMs = deadline - performance.now();
        const kinds = getFeedKinds(request).concat(
          request.extended && deferredMs === undefined ? TranscriptKind : [],
        );
        const timeoutMs = Math.min(remainingMs, deferredMs ?? Infinity);
        const hasChanged = yield* waitForChange(reader, account, kinds, stateVersion, timeoutMs);
        latestPage = readChanges(reader, caller, latestPage.position, request);
        if (!hasChanged && (timeoutMs === remainingMs || longPolls.isDraining())) break;
      }
      return latestPage.changes;
    }),
  };
});

/** The long-polled feed of changes to an account's notifications, messages and sessions. */
export class ChangeFeed extends Context.Service<ChangeFeed, Effect.Success<typeof make>>()(
  "holdpoint/ChangeFeed",
) {
  static readonly layer = Layer.effect(ChangeFeed, make);
}
