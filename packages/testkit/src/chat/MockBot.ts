import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { vi } from "vitest";

export interface MockResponse {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly json?: unknown;
  /** A raw response body that replaces `json`. */
  readonly text?: string;
}

export interface MockChatMessage {
  readonly id: string;
  /** The chat to which the message was sent, on a service that has several. */
  readonly chatId?: string;
  /** The text as displayed, without markup. */
  text: string;
  /** Maps each button's label to its command. */
  buttons: Record<string, string>;
  /** The request as the service received it. */
  rawRequest: unknown;
}

/**
 * A `MockResponse` is returned without storing the message. "pass" handles the send normally.
 * "hang" and "reset" store the message, and then never respond or reset the connection.
 */
export type SendFault = MockResponse | "pass" | "hang" | "reset";

/** One bot or address of a mock service. Each send consumes the first item of `faults`, if any. */
export class MockBot {
  readonly key = String(randomBytes(5).readUIntBE(0, 5));
  readonly messages: MockChatMessage[] = [];
  readonly faults: SendFault[] = [];
  sendCallCount = 0;
  readonly #updateEmitter = new EventEmitter();

  /** Waits up to 40 s for a message that contains `text`, and returns the latest match. */
  waitForMessage(text: string) {
    return vi.waitFor(() => {
      const match = this.listMessagesContaining(text).at(-1);
      if (match) return match;
      throw new Error(
        `No message contains "${text}". Received: ${this.messages.map((message) => message.text).join("\n--\n")}`,
      );
    }, 40_000);
  }

  listMessagesContaining(text: string) {
    return this.messages.filter((message) => message.text.includes(text));
  }

  protected handleSend(
    content: Omit<MockChatMessage, "id">,
    createResponse: (id: string) => MockResponse,
  ): MockResponse | Promise<MockResponse> {
    this.sendCallCount++;
    const fault = this.faults.shift();
    if (typeof fault === "object") return fault;
    const id = String(this.messages.length + 1);
    this.messages.push({ id, ...content });
    if (fault === "reset") throw new Error("Injected connection reset.");
    return fault === "hang" ? new Promise(() => {}) : createResponse(id);
  }

  protected wakePollers() {
    this.#updateEmitter.emit("news");
  }

  /** Resolves at the next `wakePollers` call or after `timeoutMs`, to implement a long poll. */
  protected async waitForUpdate(timeoutMs: number) {
    await once(this.#updateEmitter, "news", { signal: AbortSignal.timeout(timeoutMs) }).catch(
      () => {},
    );
  }
}
