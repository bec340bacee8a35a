import { randomUUID } from "node:crypto";
import type { WebSocket } from "ws";
import { type MockResponse, MockBot } from "./MockBot.ts";

interface BlockElement {
  readonly type: string;
  readonly text?: string | { text: string };
  readonly url?: string;
  readonly value?: string;
  readonly elements?: BlockElement[];
}

const TEAM_ID: string = "T1";

const listLeafElements = (element: BlockElement): BlockElement[] =>
  element.elements?.flatMap(listLeafElements) ?? [element];

function parseContent(form: URLSearchParams) {
  const blocks: BlockElement[] = JSON.parse(form.get("blocks") ?? "[]");
  const leaves = blocks.flatMap(listLeafElements);
  const texts = leaves.flatMap(({ text, url }) => (typeof text === "string" ? text : (url ?? [])));
  const buttonEntries = leaves.flatMap(({ text, value = "" }) =>
    typeof text === "object" ? [[text.text, value] as const] : [],
  );
  const isValid =
    blocks.length <= 50 &&
    texts.every((text) => text.length > 0 && text.length <= 3000) &&
    buttonEntries.every(([label, value]) => label.length <= 75 && value.length <= 2000);
  const rawRequest = Object.fromEntries(form);
  const chatId = rawRequest.channel;
  return isValid
    ? { chatId, text: texts.join("\n"), buttons: Object.fromEntries(buttonEntries), rawRequest }
    : undefined;
}

export class SlackBot extends MockBot {
  readonly channelConfig = {
    service: "slack",
    botToken: `xoxb-${this.key}`,
    appToken: `xapp-${this.key}`,
  } as const;
  /**
   * Serialized envelopes by id, until they are acknowledged. They are resent on each new socket.
   */
  readonly unacknowledgedEnvelopes = new Map<string, string>();
  /** The id of the channel that `sendGroupMessage` and `pressGroupButton` use by default. */
  readonly groupId: string = "C500";
  #socket: WebSocket | undefined;

  sendUserMessage(unescapedText: string, { from = "7", id = randomUUID() as string } = {}) {
    const text = unescapedText
      .replaceAll("&", "&amp;")
      .replaceAll("<", "&lt;")
      .replaceAll(">", "&gt;");
    const event = {
      type: "message",
      channel_type: "im",
      channel: `D${from}`,
      user: `U${from}`,
      text,
      ts: id,
    };
    this.#sendEnvelope("events_api", { team_id: TEAM_ID, event_id: `Ev${id}`, event });
  }

  /**
   * Sends Slack-encoded `text` in a channel. The bot receives it only if it mentions the bot.
   * `fields` are added to the event.
   */
  sendGroupMessage(text: string, { from = "7", chatId = this.groupId, ...fields } = {}) {
    if (!text.includes(`<@B${this.key}>`)) return;
    const event = {
      type: "app_mention",
      channel: chatId,
      user: `U${from}`,
      text,
      ts: randomUUID(),
    };
    this.#sendEnvelope("events_api", {
      team_id: TEAM_ID,
      event: { ...event, team: TEAM_ID, ...fields },
    });
  }

  /** Formats `command` as a user addresses it to this bot in a channel. */
  formatAddressedCommand(command: string) {
    return `<@B${this.key}> ${command}`;
  }

  pressButton(value: string, { from = "7" } = {}) {
    this.pressGroupButton(value, { from, chatId: `D${from}` });
  }

  pressGroupButton(
    value: string,
    { from = "7", chatId = this.groupId, userTeamId = TEAM_ID } = {},
  ) {
    this.#sendEnvelope("interactive", {
      type: "block_actions",
      team: { id: TEAM_ID },
      user: { id: `U${from}`, team_id: userTeamId },
      channel: { id: chatId },
      actions: [{ value, action_ts: randomUUID() }],
    });
  }

  /** Asks the client to reconnect, as Slack does every few hours. */
  requestSocketRefresh() {
    this.#socket?.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
    this.#socket = undefined;
  }

  acceptSocket(socket: WebSocket) {
    this.#socket = socket;
    socket.on("error", () => {});
    socket.on("message", (ack) =>
      this.unacknowledgedEnvelopes.delete(JSON.parse(String(ack)).envelope_id),
    );
    socket.send(JSON.stringify({ type: "hello" }));
    this.unacknowledgedEnvelopes.forEach((envelope) => socket.send(envelope));
  }

  handleRequest(
    method: string,
    form: URLSearchParams,
    host: string,
  ): MockResponse | Promise<MockResponse> {
    const createOkResponse = (fields: object) => ({ json: { ok: true, ...fields } });
    if (method === "auth.test")
      return createOkResponse({
        user: "holdpoint",
        user_id: `B${this.key}`,
        team: "Team",
        team_id: TEAM_ID,
      });
    if (method === "apps.connections.open")
      return createOkResponse({ url: `ws://${host}/${this.key}` });
    const content = parseContent(form);
    if (!content) return { json: { ok: false, error: "invalid_blocks" } };
    if (method === "chat.postMessage")
      return this.handleSend(content, (ts) => createOkResponse({ ts }));
    Object.assign(this.messages[Number(form.get("ts")) - 1] ?? {}, content);
    return createOkResponse({});
  }

  #sendEnvelope(type: string, payload: object) {
    const envelope_id = randomUUID();
    const envelope = JSON.stringify({ type, envelope_id, payload });
    this.unacknowledgedEnvelopes.set(envelope_id, envelope);
    this.#socket?.send(envelope);
  }
}
