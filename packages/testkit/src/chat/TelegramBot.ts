import { type MockResponse, MockBot } from "./MockBot.ts";

interface TelegramRequest {
  readonly chat_id?: string;
  readonly text?: string;
  readonly message_id?: number;
  readonly offset?: number;
  readonly timeout?: number;
  readonly reply_markup?: { inline_keyboard: { text: string; callback_data: string }[][] };
}

const createOkResponse = (result: unknown): MockResponse => ({ json: { ok: true, result } });

export const createTelegramError = (
  status: number,
  description: string,
  parameters?: object,
): MockResponse => ({
  status,
  json: { ok: false, error_code: status, description, parameters },
});

const CONFLICT_RESPONSE = createTelegramError(
  409,
  "Conflict: terminated by other getUpdates request",
);
const HTML_TAG_PATTERN = /<\/?(b|code|pre)>/g;

const createGroup = (id: string) => ({
  id: +id,
  type: id.startsWith("-100") ? "supergroup" : "group",
  title: "Platform",
});

function parseContent(request: TelegramRequest) {
  const untaggedText = (request.text ?? "").replace(HTML_TAG_PATTERN, "");
  const text = untaggedText
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&amp;", "&");
  const buttonList = request.reply_markup?.inline_keyboard.flat() ?? [];
  const buttons = Object.fromEntries(
    buttonList.map((button) => [button.text, button.callback_data]),
  );
  const isValid =
    !/[<>]|&(?!lt;|gt;|amp;)/.test(untaggedText) &&
    text.length <= 4096 &&
    buttonList.every((button) => Buffer.byteLength(button.callback_data) <= 64);
  return isValid ? { chatId: request.chat_id, text, buttons, rawRequest: request } : undefined;
}

export class TelegramBot extends MockBot {
  readonly channelConfig = {
    service: "telegram",
    botToken: `${this.key}:secret-${this.key}`,
  } as const;
  /** While true, each poll fails with 409, as if another program were polling. */
  hasPollConflict = false;
  /** The number of polls that were terminated by a concurrent poll. */
  supersededPollCount = 0;
  answeredCallbackCount = 0;
  /** The id of the group that `sendGroupMessage` and `pressGroupButton` use by default. */
  groupId = "-500";
  readonly #migratedIdByChatId = new Map<string | undefined, number>();
  #updates: { update_id: number }[] = [];
  #lastUpdateId = 0;
  #activePollSignal: AbortSignal | undefined;

  sendUserMessage(text: string, { from = "7", id = String(this.#lastUpdateId + 1) } = {}) {
    const [user, chat] = [
      { id: +from, first_name: "User" },
      { id: +from, type: "private" },
    ];
    this.#enqueueUpdate({ message: { message_id: +id, from: user, chat, text } });
  }

  pressButton(data: string, { from = "7" } = {}) {
    const message = { chat: { id: +from, type: "private" } };
    this.#enqueueUpdate({
      callback_query: { id: String(this.#lastUpdateId), from: { id: +from }, message, data },
    });
  }

  /** Sends `text` in a group. `fields` are added to the message. */
  sendGroupMessage(text: string, { from = "7", chatId = this.groupId, ...fields } = {}) {
    const [user, chat] = [
      { id: +from, is_bot: false, first_name: `User ${from}` },
      createGroup(chatId),
    ];
    const message_id = this.#lastUpdateId + 1;
    this.#enqueueUpdate({ message: { message_id, from: user, chat, text, ...fields } });
  }

  /** Formats `command` as a user addresses it to this bot in a group. */
  formatAddressedCommand(command: string) {
    return command.replace(/^\w+/, (verb) => `/${verb}@bot${this.key}`);
  }

  pressGroupButton(data: string, { from = "7", chatId = this.groupId } = {}) {
    const message = { chat: createGroup(chatId) };
    this.#enqueueUpdate({
      callback_query: { id: String(this.#lastUpdateId), from: { id: +from }, message, data },
    });
  }

  /** Turns the group into a supergroup. Without `isAnnounced`, the service message has expired. */
  migrateGroup(supergroupId: string, isAnnounced: boolean) {
    this.#migratedIdByChatId.set(this.groupId, +supergroupId);
    const message = { chat: createGroup(this.groupId), migrate_to_chat_id: +supergroupId };
    if (isAnnounced) this.#enqueueUpdate({ message });
    this.groupId = supergroupId;
  }

  async handleRequest(
    method: string,
    request: TelegramRequest,
    closeSignal: AbortSignal,
  ): Promise<MockResponse> {
    if (method === "getMe")
      return createOkResponse({ id: +this.key, is_bot: true, username: `bot${this.key}` });
    if (method === "getUpdates") return this.#getUpdates(request, closeSignal);
    if (method === "answerCallbackQuery") this.answeredCallbackCount++;
    if (request.text === undefined) return createOkResponse(true);
    const migrate_to_chat_id = this.#migratedIdByChatId.get(request.chat_id);
    if (migrate_to_chat_id) {
      const description = "Bad Request: group chat was upgraded to a supergroup chat";
      return createTelegramError(400, description, { migrate_to_chat_id });
    }
    const content = parseContent(request);
    if (!content) return createTelegramError(400, "Bad Request: can't parse entities, or too long");
    if (method === "sendMessage")
      return this.handleSend(content, (id) => createOkResponse({ message_id: +id }));
    return createOkResponse(
      Object.assign(this.messages[(request.message_id ?? 0) - 1] ?? {}, content) && true,
    );
  }

  #enqueueUpdate(update: object) {
    this.#updates.push({ update_id: ++this.#lastUpdateId, ...update });
    this.wakePollers();
  }

  async #getUpdates({ offset = 0, timeout = 0 }: TelegramRequest, closeSignal: AbortSignal) {
    if (this.hasPollConflict) return CONFLICT_RESPONSE;
    this.#activePollSignal = closeSignal;
    this.wakePollers();
    this.#updates = this.#updates.filter(({ update_id }) => update_id >= offset);
    if (this.#updates.length === 0) await this.waitForUpdate(timeout * 1000);
    if (this.#activePollSignal !== closeSignal && !closeSignal.aborted) this.supersededPollCount++;
    return this.#activePollSignal !== closeSignal || this.hasPollConflict
      ? CONFLICT_RESPONSE
      : createOkResponse(this.#updates);
  }
}
