import type { Client } from "@holdpoint/client/http/createClient";
import type { TeamScope } from "@holdpoint/contract/channel/Channel";
import { createServer, type IncomingMessage } from "node:http";
import { text as readText } from "node:stream/consumers";
import { vi } from "vitest";
import { WebSocketServer } from "ws";
import { reservePort } from "../network/reservePort.ts";
import { listenOnLoopback } from "../network/listenOnLoopback.ts";
import { type MockResponse, MockBot } from "./MockBot.ts";
import { SlackBot } from "./SlackBot.ts";
import { TelegramBot, createTelegramError } from "./TelegramBot.ts";
import { WechatBot } from "./WechatBot.ts";

/** Receives webhook and ntfy requests. */
class WebhookReceiver extends MockBot {
  handleRequest({ headers }: IncomingMessage, text: string) {
    return this.handleSend({ text, buttons: {}, rawRequest: headers }, () => ({ json: {} }));
  }
}

const BOT_CLASSES = {
  telegram: TelegramBot,
  slack: SlackBot,
  wechat: WechatBot,
  receiver: WebhookReceiver,
};

/**
 * Mocks the documented APIs of Telegram, Slack and WeChat, and webhook receivers, on one loopback
 * port.
 */
export class MockChats {
  url = "";
  readonly #bots = new Map<string, MockBot>();
  readonly #server = createServer((request, response) => {
    const closeController = new AbortController();
    response.on("close", () => closeController.abort());
    this.#routeRequest(request, closeController.signal).then(
      ({ status = 200, headers, json, text = JSON.stringify(json) }) =>
        response.writeHead(status, { "content-type": "application/json", ...headers }).end(text),
      () => response.destroy(),
    );
  });
  readonly #webSocketServer = new WebSocketServer({ server: this.#server });
  #nextLoginBot: WechatBot | undefined;

  static async start() {
    const chats = new MockChats();
    chats.url = await listenOnLoopback(chats.#server, await reservePort());
    chats.#webSocketServer.on("connection", (socket, { url = "" }) => {
      const bot = chats.#bots.get(url.slice(1));
      if (bot instanceof SlackBot) bot.acceptSocket(socket);
    });
    return chats;
  }

  /** The environment variables that send all of a server's chat traffic to this mock. */
  get env() {
    return {
      HOLDPOINT_TELEGRAM_API_URL: this.url,
      HOLDPOINT_SLACK_API_URL: `${this.url}/slack/`,
      HOLDPOINT_WECHAT_API_URL: this.url,
    };
  }

  /** Creates a bot of `kind`. A WeChat bot is assigned to the next login request. */
  createBot<Kind extends keyof typeof BOT_CLASSES>(kind: Kind) {
    const bot = new BOT_CLASSES[kind]() as InstanceType<(typeof BOT_CLASSES)[Kind]>;
    this.#bots.set(bot.key, bot);
    if (bot instanceof WechatBot) this.#nextLoginBot = bot;
    return bot;
  }

  /** Adds a chat channel, and binds it to the user "7". */
  async pairChannel(
    owner: Client,
    service: "telegram" | "slack" | "wechat",
    memberFields: { memberId?: string } = {},
  ) {
    // A QR code request does not identify its bot, so WeChat logins start sequentially.
    while (service === "wechat" && this.#nextLoginBot)
      await vi.waitUntil(() => !this.#nextLoginBot, 40_000);
    const bot = this.createBot(service);
    const channel = await owner.call("POST /v1/channels", {
      body: { ...bot.channelConfig, ...memberFields },
    });
    if (bot instanceof WechatBot) bot.isScanned = true;
    bot.sendUserMessage(channel.pairingMessage ?? "help");
    await bot.waitForMessage("Holdpoint is connected");
    return { bot, params: { channelId: channel.channelId } };
  }

  /** Adds a team channel, and binds it to the bot's group. */
  async pairTeamChannel(
    owner: Client,
    service: "telegram" | "slack",
    scope: Partial<TeamScope> = {},
  ) {
    const bot = this.createBot(service);
    const team = { includesSharedMachines: true, groups: [], ...scope };
    const { channelId, pairingMessage = "" } = await owner.call("POST /v1/channels", {
      body: { ...bot.channelConfig, team },
    });
    // Slack's client turns a typed name into a mention.
    bot.sendGroupMessage(pairingMessage.replace("@holdpoint", `<@B${bot.key}>`));
    await bot.waitForMessage("Holdpoint is connected");
    const params = { channelId };

    /** Sends a new link code of `member` as the chat user `from`, and returns the bot's digits. */
    async function claimLink(member: Client, from: string) {
      const { linkMessage } = await member.call("POST /v1/channels/:channelId/link", { params });
      const messageCount = bot.messages.length;
      bot.sendUserMessage(linkMessage, { from });
      return vi.waitUntil(
        () =>
          bot.messages
            .slice(messageCount)
            .find(({ chatId }) => chatId === from || chatId === `D${from}`)
            ?.text.match(/\d{6}/)?.[0],
        40_000,
      );
    }

    async function linkMember(member: Client, from: string) {
      const body = { digits: await claimLink(member, from) };
      await member.call("POST /v1/channels/:channelId/link/confirmation", { params, body });
    }

    return { bot, params, claimLink, linkMember };
  }

  close() {
    this.#webSocketServer.clients.forEach((socket) => socket.terminate());
    this.#server.closeAllConnections();
    this.#server.close();
  }

  /** Listens on the same port again after `close`. */
  async reopen() {
    await listenOnLoopback(this.#server, Number(new URL(this.url).port));
  }

  async #routeRequest(request: IncomingMessage, closeSignal: AbortSignal): Promise<MockResponse> {
    const { pathname, searchParams, host } = new URL(
      request.url ?? "",
      `http://${request.headers.host}`,
    );
    const body = await readText(request);
    const [, firstSegment = "", ...otherSegments] = pathname.split("/");
    const method = otherSegments.at(-1) ?? "";
    if (method === "get_bot_qrcode") {
      const qrcode = this.#nextLoginBot?.key;
      this.#nextLoginBot = undefined;
      return { json: { qrcode, qrcode_img_content: `${this.url}/scan/${qrcode}` } };
    }
    const credential =
      searchParams.get("qrcode") ??
      (/^bot|^\d/.test(firstSegment) ? firstSegment : request.headers.authorization);
    const bot = this.#bots.get(/\d+/.exec(credential ?? "")?.[0] ?? "");
    if (bot instanceof TelegramBot)
      return bot.handleRequest(method, JSON.parse(body || "{}"), closeSignal);
    if (bot instanceof SlackBot) return bot.handleRequest(method, new URLSearchParams(body), host);
    if (bot instanceof WebhookReceiver) return bot.handleRequest(request, body);
    if (bot instanceof WechatBot) {
      return body
        ? bot.handleRequest(method, JSON.parse(body))
        : bot.handleLoginPoll(searchParams, this.url, request.headers.host);
    }
    return firstSegment === "slack"
      ? { json: { ok: false, error: "invalid_auth" } }
      : createTelegramError(401, "Unauthorized");
  }
}
