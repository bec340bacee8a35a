import { Api, GrammyError, HttpError } from "grammy";
import { ChannelError, createHttpStatusError, createTransportError } from "../ChannelError.ts";
import { type ChannelDriver, SEND_TIMEOUT_MS } from "../ChannelDriver.ts";
import { escapeMarkup } from "../message/escapeMarkup.ts";
import { isInline, type ChannelMessage, type MessagePart } from "../message/ChannelMessage.ts";
import { findMigration, toInboundMessage } from "./telegramUpdates.ts";

const POLL_TIMEOUT_SECONDS = 25;

function throwChannelError(error: unknown): never {
  if (!(error instanceof GrammyError)) {
    throw createTransportError("Telegram", error instanceof HttpError ? error.error : error);
  }
  const { error_code: status, description, parameters } = error;
  const message = `Telegram answered ${status}: ${description}`;
  if (status === 401 || status === 403) throw new ChannelError("closed", message);
  const channelError = createHttpStatusError(message, status, parameters.retry_after);
  channelError.migratedChatId = parameters.migrate_to_chat_id?.toString();
  throw channelError;
}

const isNotModifiedError = (error: unknown) =>
  error instanceof GrammyError && error.description.includes("message is not modified");

// Quotes use <code> or <pre>, because elsewhere Telegram links @names, /commands and URLs.
function formatPartHtml(part: MessagePart) {
  const [text, quote] = [escapeMarkup(part.text ?? ""), escapeMarkup(part.quote ?? "")];
  if (!quote) return text;
  return isInline(part)
    ? `${text} <code>${quote}</code>`
    : `${text && `${text}\n`}<pre>${quote}</pre>`;
}

// `url` is sent as text, because Telegram rejects a URL button that points to localhost.
const formatMessageHtml = ({ title, parts, url }: ChannelMessage) =>
  [`<b>${escapeMarkup(title)}</b>`, ...parts.map(formatPartHtml), escapeMarkup(url ?? "")].join(
    "\n",
  );

function createSendOptions({ buttons = [] }: ChannelMessage) {
  const keyboardButtons = buttons.map(({ label, command }) => ({
    text: label,
    callback_data: command,
  }));
  return {
    parse_mode: "HTML",
    link_preview_options: { is_disabled: true },
    reply_markup: {
      inline_keyboard:
        keyboardButtons.length === 2
          ? [keyboardButtons]
          : keyboardButtons.map((button) => [button]),
    },
  } as const;
}

/**
 * Replaces grammY's node-fetch, which ignores the global dispatcher and so the proxy. `init.signal`
 * is a polyfill, which the global `fetch` rejects.
 */
function fetchForGrammy(url: string, init: RequestInit) {
  const controller = new AbortController();
  if (init.signal?.aborted) controller.abort();
  init.signal?.addEventListener("abort", () => controller.abort());
  return fetch(url, { ...init, signal: controller.signal });
}

export function createTelegramDriver(
  { botToken }: { botToken: string },
  apiUrl: URL | undefined,
): ChannelDriver {
  const createApiClient = (timeoutSeconds: number) =>
    new Api(botToken, {
      apiRoot: apiUrl?.href.replace(/\/$/, ""),
      timeoutSeconds,
      fetch: fetchForGrammy,
    });
  const api = createApiClient(SEND_TIMEOUT_MS / 1000);

  return {
    pageSize: 3200,

    async identify() {
      const { id, username } = await api.getMe().catch(throwChannelError);
      return { name: `@${username}`, botId: String(id) };
    },

    async send({ chatId }, page) {
      const sentMessage = await api
        .sendMessage(chatId, formatMessageHtml(page), createSendOptions(page))
        .catch(throwChannelError);
      return String(sentMessage.message_id);
    },

    async edit({ chatId }, messageId, page) {
      await api
        .editMessageText(
          chatId,
          Number(messageId),
          formatMessageHtml(page),
          createSendOptions(page),
        )
        .catch((error: unknown) => isNotModifiedError(error) || throwChannelError(error));
    },

    // `bot.start()` would hide poll failures from the channel's health, and acknowledge unhandled
    // updates.
    async listen(handler, signal) {
      const pollingApi = createApiClient(POLL_TIMEOUT_SECONDS + 15);
      // grammY declares this parameter with the type of an AbortSignal polyfill.
      const abortSignal = signal as Parameters<Api["getMe"]>[0];
      await api.deleteWebhook({}, abortSignal).catch(throwChannelError);
      const bot = handler.isTeamChannel
        ? await api.getMe(abortSignal).catch(throwChannelError)
        : undefined;
      for (let offset = 0, timeout = 1; !signal.aborted; timeout = POLL_TIMEOUT_SECONDS) {
        const updates = await pollingApi
          .getUpdates(
            { offset, timeout, allowed_updates: ["message", "callback_query"] },
            abortSignal,
          )
          .catch(throwChannelError);
        await handler.onConnected();
        // Update ids restart after a week of inactivity, so each offset is used for one poll only.
        offset = 0;
        for (const update of updates) {
          const migration = bot && findMigration(update);
          if (migration) await handler.onChatMigrated(migration.previousChatId, migration.chatId);
          const inboundMessage = toInboundMessage(update, bot?.username);
          const isAuthorized = inboundMessage && (await handler.onMessage(inboundMessage));
          // The response only stops the button's spinner, and Telegram rejects it for an expired
          // query.
          const callbackQueryId = isAuthorized && update.callback_query?.id;
          if (callbackQueryId) void api.answerCallbackQuery(callbackQueryId).catch(() => {});
          offset = update.update_id + 1;
        }
      }
    },
  };
}
