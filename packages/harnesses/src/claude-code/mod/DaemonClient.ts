import type { ModHost } from "./createModHost.ts";
import { MOD_ARGUMENT, type ModCall, type ModEndpoint, type ModReply } from "./modProtocol.ts";

const HARNESS_NAME = "claude-code";
const REQUEST_TIMEOUT_MS = 30_000;

const getTimeoutMs = (call: ModCall) =>
  REQUEST_TIMEOUT_MS + ("timeoutMs" in call ? call.timeoutMs : 0);

/** Sends the mod's calls to the agent daemon, for the session that is current at each call. */
export class DaemonClient {
  readonly #host: ModHost;
  readonly #launcherPath: string;
  #endpoint: ModEndpoint | undefined;

  constructor(host: ModHost, launcherPath: string) {
    this.#host = host;
    this.#launcherPath = launcherPath;
  }

  /** If the socket fails, it uses the launcher, which starts the daemon and waits for it. */
  async send(call: ModCall) {
    this.#endpoint ??= (await this.#sendToLauncher({ method: "connect" })).endpoint;
    return this.sendToSocket(call).catch(() => this.#sendToLauncher(call));
  }

  /** Starts no process, so it suits frequent calls that may be lost. */
  async sendToSocket(call: ModCall) {
    if (!this.#endpoint) throw new Error("The socket path of the agent daemon is unknown.");
    const { socketPath, pid: parentPid } = this.#endpoint;
    const input = await this.#serialize(call);
    const body = JSON.stringify({ harness: HARNESS_NAME, args: [MOD_ARGUMENT], parentPid, input });
    const { ok, text } = await this.#host.postToSocket(socketPath, body, getTimeoutMs(call));
    if (!ok) throw new Error(`The agent daemon refused the call ${call.method}: ${text}`);
    return JSON.parse(text) as ModReply;
  }

  async #sendToLauncher(call: ModCall) {
    const argv = [this.#launcherPath, HARNESS_NAME, MOD_ARGUMENT];
    const input = await this.#serialize(call);
    const { stdout } = await this.#host.runProcess(argv, input, getTimeoutMs(call));
    return JSON.parse(stdout) as ModReply;
  }

  async #serialize(call: ModCall) {
    return JSON.stringify({ ...call, sessionId: await this.#host.getSessionId() });
  }
}
