import { createProxyDispatcher } from "@holdpoint/proxy/createProxyDispatcher";
import { isProxyConfigured } from "@holdpoint/proxy/proxySettings";
import { SocketModeClient } from "@slack/socket-mode";
import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
} from "@slack/web-api";
import { ChannelError, createHttpStatusError, createTransportError } from "../ChannelError.ts";
import { type ChannelDriver, SEND_TIMEOUT_MS } from "../ChannelDriver.ts";
import { toSlackContent } from "./slackBlocks.ts";
import { type SlackPayload, toInboundMessage } from "./slackPayloads.ts";

const AUTH_ERROR_CODES = /^(invalid_auth|not_authed|account_inactive|token_\w+|missing_scope)$/;
const INDETERMINATE_ERROR_CODES =
  /^(fatal_error|internal_error|request_timeout|service_unavailable)$/;

function throwChannelError(error: unknown): never {
  if (error instanceof WebAPIRateLimitedError) {
    throw new ChannelError("rejected", "Slack asks for fewer messages.", error.retryAfter);
  }
  if (error instanceof WebAPIHTTPError) {
    throw createHttpStatusError(`Slack answered ${error.statusCode}.`, error.statusCode);
  }
  if (!(error instanceof WebAPIPlatformError)) {
    throw createTransportError(
      "Slack",
      error instanceof WebAPIRequestError ? error.original : error,
    );
  }
  // For a non-JSON response, `error.data.error` is the entire body and the result is unknown.
  const code = /^\w{1,64}$/.test(error.data.error) ? error.data.error : "internal_error";
  const cause = INDETERMINATE_ERROR_CODES.test(code) ? "unconfirmed" : "rejected";
  throw new ChannelError(AUTH_ERROR_CODES.test(code) ? "closed" : cause, `Slack answered ${code}.`);
}

// The Slack libraries log to stdout by default. Errors are reported in the channel's health
// instead.
const noop = () => {};
const logger: Logger = {
  debug: noop,
  info: noop,
  warn: noop,
  error: noop,
  setLevel: noop,
  setName: noop,
  getLevel: () => LogLevel.ERROR,
};

interface SocketEnvelope {
  ack(): Promise<void>;
  readonly body?: SlackPayload;
}

export function createSlackDriver(
  { botToken, appToken }: { botToken: string; appToken: string },
  apiUrl: URL | undefined,
): ChannelDriver {
  // By default the client retries a failed call for 30 minutes, which can post a message twice.
  const clientOptions = {
    slackApiUrl: apiUrl?.href,
    timeout: SEND_TIMEOUT_MS,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
  };
  const webClient = new WebClient(botToken, { ...clientOptions, logger });

  return {
    pageSize: 2800,

    async identify() {
      const { user, user_id, team } = await webClient.auth.test().catch(throwChannelError);
      return { name: `@${user} in ${team}`, botId: user_id };
    },

    async send({ chatId }, page) {
      const message = { ...toSlackContent(page), unfurl_links: false, unfurl_media: false };
      const { ts } = await webClient.chat
        .postMessage({ channel: chatId, ...message })
        .catch(throwChannelError);
      return ts ?? "";
    },

    async edit({ chatId }, ts, page) {
      await webClient.chat
        .update({ channel: chatId, ts, ...toSlackContent(page) })
        .catch(throwChannelError);
    },

    async listen(handler, signal) {
      const installation = handler.isTeamChannel
        ? await webClient.auth.test().catch(throwChannelError)
        : undefined;
      if (signal.aborted) return;
      // Automatic reconnection would hide outages from the channel's health, and causes unhandled
      // rejections.
      const socket = new SocketModeClient({
        appToken,
        clientOptions: { ...clientOptions },
        logger,
        autoReconnectEnabled: false,
        // The client's default dispatcher ignores the global one, and also uses only HTTP/1.1.
        dispatcher: isProxyConfigured()
          ? createProxyDispatcher({ allowH2: false, proxyTunnel: true })
          : undefined,
      });
      let handlerChain = Promise.resolve();
      const { promise: connectionEnded, resolve, reject } = Promise.withResolvers<void>();
      try {
        signal.addEventListener("abort", () => resolve());
        socket.on("slack_event", ({ ack, body }: SocketEnvelope) => {
          handlerChain = handlerChain.then(async () => {
            const inboundMessage = body && toInboundMessage(body, installation);
            if (inboundMessage && !signal.aborted) await handler.onMessage(inboundMessage);
            if (!signal.aborted) await ack();
          });
          handlerChain.catch(reject);
        });
        socket
          .start()
          .catch(throwChannelError)
          .then(() => {
            // Slack closes each socket after a few hours, and expects the client to reconnect.
            socket.once("disconnected", () => resolve());
            return handler.onConnected();
          })
          .catch(reject);
        await connectionEnded;
        await handlerChain;
      } finally {
        await socket.disconnect();
      }
    },
  };
}
