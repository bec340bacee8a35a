import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";

interface JsonRpcMessage {
  readonly id?: number | string;
  readonly method?: string;
  readonly params?: unknown;
  readonly result?: unknown;
  readonly error?: { readonly message: string };
}

const REQUEST_TIMEOUT_MS = 20_000;

/** The app-server replied with an error, so the request had no effect. */
export class AppServerError extends Error {}

/**
 * A JSON-RPC client of the Codex app-server. Emits server requests and notifications by method
 * name.
 */
export class AppServerClient extends EventEmitter {
  readonly #sendLine: (line: string) => void;
  readonly #disconnect: () => void;
  readonly #closeController = new AbortController();
  #lastRequestId = 0;

  constructor(sendLine: (line: string) => void, disconnect: () => void) {
    super();
    this.#sendLine = sendLine;
    this.#disconnect = disconnect;
  }

  /** Connects to the Codex daemon, which runs terminal sessions. Rejects if it is not running. */
  static async connectToDaemon(codexHome: string) {
    const { WebSocket } = await import("ws");
    const socketPath = join(codexHome, "app-server-control", "app-server-control.sock");
    const socket = new WebSocket("ws://localhost/", {
      createConnection: () => connect(socketPath),
      perMessageDeflate: false,
      handshakeTimeout: REQUEST_TIMEOUT_MS,
    });
    const client = new AppServerClient(
      (line) => socket.send(line),
      () => socket.terminate(),
    );
    socket.on("message", (line) => client.#handleLine(String(line)));
    socket.on("error", (error) => client.close(error)).on("close", () => client.close());
    await once(socket, "open");
    return client.#initialize();
  }

  /** Spawns an app-server process, which is killed when the client closes. */
  static spawn(program: string, env = process.env) {
    const child = spawn(program, ["app-server"], { env, stdio: ["pipe", "pipe", "ignore"] });
    const client = new AppServerClient(
      (line) => child.stdin.write(`${line}\n`),
      () => child.kill(),
    );
    createInterface(child.stdout).on("line", (line) => client.#handleLine(line));
    child.stdin.on("error", () => {});
    child.on("error", (error) => client.close(error)).on("close", () => client.close());
    return client.#initialize();
  }

  get closeSignal() {
    return this.#closeController.signal;
  }

  async request<Result>(method: string, params: object) {
    this.closeSignal.throwIfAborted();
    const id = ++this.#lastRequestId;
    using _timer = setTimeout(
      () =>
        this.close(
          new Error(`Codex app-server request ${method} timed out after ${REQUEST_TIMEOUT_MS} ms.`),
        ),
      REQUEST_TIMEOUT_MS,
    );
    this.#sendLine(JSON.stringify({ id, method, params }));
    const [reply] = (await once(this, `reply ${id}`, { signal: this.closeSignal }).catch(() =>
      Promise.reject(this.closeSignal.reason),
    )) as [JsonRpcMessage];
    if (reply.error) throw new AppServerError(reply.error.message);
    return reply.result as Result;
  }

  respond(id: JsonRpcMessage["id"], result: object) {
    this.#sendLine(JSON.stringify({ id, result }));
  }

  close(reason = new Error("The connection to the Codex app-server closed.")) {
    if (this.closeSignal.aborted) return;
    this.#closeController.abort(reason);
    this.#disconnect();
  }

  [Symbol.dispose]() {
    this.close();
  }

  #handleLine(line: string) {
    try {
      const message = JSON.parse(line) as JsonRpcMessage;
      if (!message.method) this.emit(`reply ${message.id}`, message);
      // EventEmitter throws on an "error" event that has no listener.
      else if (message.method !== "error") this.emit(message.method, message.params, message.id);
    } catch (error) {
      this.close(error as Error);
    }
  }

  async #initialize() {
    await this.request("initialize", {
      clientInfo: { name: "holdpoint", version: "1" },
      capabilities: { experimentalApi: true },
    });
    this.#sendLine(JSON.stringify({ method: "initialized" }));
    return this;
  }
}
