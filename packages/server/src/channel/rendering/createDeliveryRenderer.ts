import { catchProjectionUnavailable } from "@holdpoint/actors/ProjectionStatus";
import { Runtime } from "@holdpoint/actors/Runtime";
import type { ChannelDriver } from "@holdpoint/channels/ChannelDriver";
import type { ChannelMessage, MessagePart } from "@holdpoint/channels/message/ChannelMessage";
import { splitIntoPages, createPageMessages } from "@holdpoint/channels/message/pagination";
import { EXPIRED_SIGN_ON_ALERT } from "@holdpoint/contract/account/sso/ssoLabels";
import type { ApprovalView } from "@holdpoint/contract/approval/ApprovalView";
import { APPROVER_ROLES } from "@holdpoint/contract/core/access";
import { isChatService } from "@holdpoint/contract/channel/Channel";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import {
  type DeliveryEntity,
  isRequestTopic,
  type RequestTopic,
  type DeliveryTopic,
} from "@holdpoint/domain/channel/outbound/deliveryMachine";
import { Effect, Option } from "effect";
import { ApprovalQueue } from "../../approval/queue/ApprovalQueue.ts";
import { Approvals } from "../../approval/Approvals.ts";
import { ServerUrls } from "../../http/ServerUrls.ts";
import { Sessions } from "../../session/Sessions.ts";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";
import { createChannelAudience } from "../connection/createChannelAudience.ts";
import { MAX_CHAT_INPUT_BYTES, renderApprovalCard } from "./approvalCard.ts";
import { type ChatCard, getRequestPath, createSessionPart } from "./ChatCard.ts";
import {
  shouldForwardNotification,
  createNotificationFinder,
  renderNotificationMessage,
} from "./notifications.ts";
import { renderQuestionCard } from "./questionCard.ts";
import { renderHelpMessage, renderHistoryMessage, renderStatusMessage } from "./reports.ts";
import { createRequestFinder } from "./requests.ts";
import { createEscalationParts, createVoteParts } from "./quorumParts.ts";

/** WeChat accepts about ten bot messages for each message from the user. */
const MAX_PAGES = 6;

const ID_FIELD_BY_TOPIC_TYPE = { approval: "checkpointId", question: "requestId" };

/** Renders deliveries as pages for one channel, from the current state at the time of sending. */
export const createDeliveryRenderer = Effect.fnUntraced(function* (
  connection: ChannelConnection,
  { pageSize, edit }: ChannelDriver,
) {
  const [approvals, queue, sessions] = [yield* Approvals, yield* ApprovalQueue, yield* Sessions];
  const reader = yield* (yield* Runtime).getReader;
  const { publicUrl } = yield* ServerUrls;
  const findRequest = yield* createRequestFinder;
  const findNotification = yield* createNotificationFinder;
  const { account } = connection.address;
  const acceptsCommands = isChatService(connection.getChannel().state.context.service);

  const { canShow } = yield* createChannelAudience(connection);

  function layOutParts(parts: readonly MessagePart[], maxPages: number) {
    // A quote truncated to this length still exceeds `maxPages`, so `isWhole` is false for it.
    const maxQuoteLength = pageSize * maxPages + 1;
    const escapedParts = parts.map(({ text, quote }) => ({
      text,
      quote: quote && escapeHiddenCharacters(quote.slice(0, maxQuoteLength)),
    }));
    return splitIntoPages(escapedParts, pageSize, maxPages);
  }

  function findSessionSummary(key: string | undefined) {
    const session =
      key === undefined ? undefined : sessions.findByAddress(reader, { account, key });
    return session && sessions.isVisible(reader, connection.getAudience(), session)
      ? sessions.toSummary(reader, session)
      : undefined;
  }

  function renderCard(
    topic: RequestTopic,
    name: string,
    fullApproval?: ApprovalView,
  ): ChatCard | undefined {
    const request = findRequest(account, topic);
    if (!request || !canShow(request)) return undefined;
    if (request.notification)
      return renderQuestionCard(
        request.notification,
        findSessionSummary(request.notification.key),
        name,
      );
    const row = queue.findRow(reader, request.checkpoint, connection.getAudience());
    const fullInput = fullApproval && {
      input: fullApproval.input,
      inputTruncated: fullApproval.inputTruncated,
    };
    return row && renderApprovalCard({ ...row, ...fullInput }, name);
  }

  const renderRequest = Effect.fnUntraced(function* (
    topic: RequestTopic,
    name: string,
    cause: string,
  ) {
    let approvalMessage = renderCard(topic, name);
    if (approvalMessage?.isPreview && topic.inFull) {
      // If the full input is unreadable, the preview is sent, so that other deliveries are not
      // blocked. A team channel is in no group, so an owner's role reads the input, and nothing else.
      const fullApproval = yield* Effect.option(
        approvals.getApproval(
          { ...connection.getAudience(), role: "owner" },
          topic.id,
          MAX_CHAT_INPUT_BYTES,
        ),
      );
      if (Option.isSome(fullApproval))
        approvalMessage = renderCard(topic, name, fullApproval.value);
    }
    if (!approvalMessage) return undefined;
    const layout = layOutParts(
      approvalMessage.parts,
      topic.inFull || (approvalMessage.isReply && acceptsCommands) ? MAX_PAGES : 1,
    );
    const isWhole = layout.isWhole && !approvalMessage.isPreview;
    const pages = isWhole ? layout.pages : layout.pages.slice(0, 1);
    const canShowInFull = acceptsCommands && !topic.inFull;
    const canAct =
      acceptsCommands &&
      (connection.isTeamChannel || APPROVER_ROLES.includes(connection.getAudience().role));
    const denyButtons = approvalMessage.buttons.filter(({ command }) => command.startsWith("deny"));
    const buttons = [
      ...(!isWhole && canShowInFull ? [{ label: "Show all", command: `show ${name}` }] : []),
      ...(canAct ? (isWhole ? approvalMessage.buttons : denyButtons) : []),
    ].map(({ label, command }) => ({
      label,
      // Buttons carry the full-length name: after a restore or the channel's removal, a short name
      // may identify a different request.
      command: edit ? command.replace(name, connection.deriveDeliveryName(cause)) : command,
    }));
    const footer = !isWhole
      ? `Shortened: this is only the start. ${canShowInFull ? "Read" : "Open the link to read"} the whole before you decide.`
      : canAct && (approvalMessage.hint ?? `Request ${name}`);
    pages
      .at(-1)
      ?.push(
        ...createEscalationParts(approvalMessage.quorum),
        ...(acceptsCommands ? createVoteParts(approvalMessage.quorum) : []),
        ...(footer ? [{ text: connection.formatHint(footer) }] : []),
      );
    const event = {
      type: `${topic.type}.requested`,
      data: { ...approvalMessage.data, shortened: !isWhole },
    };
    const url = publicUrl + (approvalMessage.path ?? getRequestPath(topic));
    return {
      pages: createPageMessages({ title: approvalMessage.title, url, buttons, event }, pages),
      isWhole,
    };
  });

  function renderNotification(id: string) {
    const match = findNotification(account, id);
    if (!match || !shouldForwardNotification(match.notification, Date.now())) return undefined;
    if (!canShow(match)) return undefined;
    const session = findSessionSummary(match.notification.key);
    const message = renderNotificationMessage(match.notification, session, publicUrl);
    const { pages, isWhole } = layOutParts(message.parts, 1);
    if (!isWhole) pages[0]?.push({ text: "Shortened." });
    return { pages: createPageMessages(message, pages), isWhole };
  }

  /** Replaces a request or a notification while the member's single sign-on is expired. */
  function renderSignInPrompt(path: string) {
    const { title, body: text } = EXPIRED_SIGN_ON_ALERT;
    const message = { title, url: publicUrl + path };
    return { pages: createPageMessages(message, [[{ text }]]), isWhole: false };
  }

  function isPending(topic: RequestTopic) {
    const request = findRequest(account, topic);
    return request !== undefined && request.outcome === undefined;
  }

  function formatOutcome(topic: RequestTopic) {
    const request = findRequest(account, topic);
    if (connection.isAudienceExpired()) return "Sign in again to see it";
    if (request && !canShow(request))
      return connection.isTeamChannel
        ? "No longer shared with this chat"
        : "No longer shared with you";
    return request?.outcome ?? "Deleted";
  }

  const renderReply = Effect.fnUntraced(function* (
    topic: Exclude<DeliveryTopic, RequestTopic | { type: "notification" }>,
  ) {
    switch (topic.type) {
      case "help":
        return renderHelpMessage(connection, publicUrl);
      case "status":
        return yield* renderStatusMessage(connection);
      case "history":
        return yield* renderHistoryMessage(connection);
      case "notice": {
        const session = findSessionSummary(topic.sessionKey);
        const member = topic.memberId && connection.getMemberCaller(topic.memberId).principal;
        const parts = [
          ...(member ? [{ text: "Reply to:", quote: member.name }] : []),
          ...(session ? [createSessionPart(session)] : []),
        ];
        return { title: connection.formatHint(topic.text), parts };
      }
      case "settlement":
        if (isPending(topic.of)) {
          const quorum = renderCard(topic.of, topic.name)?.quorum;
          return { title: `${topic.name} is still pending`, parts: createVoteParts(quorum) };
        }
        return {
          title: acceptsCommands ? `${topic.name} is settled` : "Settled",
          parts: [{ text: "Outcome:", quote: formatOutcome(topic.of) }],
          url: acceptsCommands ? undefined : publicUrl + getRequestPath(topic.of),
          event: {
            type: `${topic.of.type}.settled`,
            data: renderCard(topic.of, topic.name)?.data ?? {
              [ID_FIELD_BY_TOPIC_TYPE[topic.of.type]]: topic.of.id,
            },
          },
        };
    }
  });

  return {
    /** Returns undefined if the content is deleted, outdated or inaccessible to the member. */
    renderPages: Effect.fnUntraced(function* ({ id, state: { context } }: DeliveryEntity) {
      const isExpired = connection.isAudienceExpired();
      if (isRequestTopic(context.topic))
        return isExpired
          ? renderSignInPrompt(getRequestPath(context.topic))
          : yield* renderRequest(context.topic, id, context.cause);
      if (context.topic.type === "notification")
        return isExpired
          ? renderSignInPrompt("/")
          : renderNotification(context.topic.notificationId);
      // A reply that cannot be rendered would block every request behind it in the outbox.
      const message: ChannelMessage = yield* catchProjectionUnavailable(
        renderReply(context.topic),
        (error) => Effect.succeed({ title: "Not available now", parts: [{ text: error.message }] }),
      );
      const { pages, isWhole } = layOutParts(message.parts, MAX_PAGES);
      return { pages: createPageMessages(message, pages), isWhole };
    }),

    /** Renders the page, without buttons, that replaces a request's message once it is settled. */
    renderSettledPage(topic: RequestTopic, name: string): ChannelMessage {
      const outcome = { text: "Outcome:", quote: formatOutcome(topic) };
      const approvalMessage = renderCard(topic, name);
      const { pages, isWhole } = layOutParts([outcome, ...(approvalMessage?.parts ?? [])], 1);
      const parts = [
        ...(pages[0] ?? []),
        ...(isWhole && !approvalMessage?.isPreview ? [] : [{ text: "Shortened." }]),
      ];
      return {
        title: `${name} is settled`,
        parts,
        url: approvalMessage && publicUrl + (approvalMessage.path ?? getRequestPath(topic)),
      };
    },
  };
});
