import { type Client, createClient } from "@holdpoint/client/http/createClient";
import type { Role } from "@holdpoint/contract/core/access";
import { DEFAULT_ACCOUNT } from "@holdpoint/contract/core/defaultAccount";
import { getNatsPaths } from "@holdpoint/event-log/embedded/getNatsPaths";
import { stopOrphanedNats } from "@holdpoint/event-log/embedded/stopOrphanedNats";
import { connectAsOperator } from "@holdpoint/event-log/operator/connectAsOperator";
import { sendOperatorCommand } from "@holdpoint/event-log/operator/operatorChannel";
import { Effect } from "effect";
import type { ChildProcess } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  type CliOptions,
  stopChildProcess,
  waitForReadyMessage,
  spawnCli,
  createTempDirectory,
} from "../system/cli.ts";
import { reservePort } from "../network/reservePort.ts";
import { resolveNatsServerPath } from "../nats/resolveNatsServerPath.ts";

export interface TestServerOptions {
  readonly args?: readonly string[];
  readonly env?: Record<string, string>;
  readonly nats?: string;
  readonly command?: CliOptions["command"];
}

export interface TestClient extends Client {
  readonly token: string;
}

/**
 * Runs the built `holdpoint serve` in a child process, with a temporary data directory and real
 * NATS.
 */
export class TestServer {
  readonly home = createTempDirectory();
  readonly dataDir = join(this.home, "data");
  url = "";
  signInUrl = "";
  /** The accumulated stderr output of the server. */
  log = "";
  readonly #options: TestServerOptions;
  readonly #ownersByAccount = new Map<string, TestClient>();
  #signedInOwner: Promise<TestClient> | undefined;
  #child: ChildProcess | undefined;

  constructor(options: TestServerOptions = {}) {
    this.#options = options;
  }

  static start(options?: TestServerOptions) {
    return new TestServer(options).start();
  }

  get pid() {
    return this.#child?.pid;
  }

  get natsPid() {
    return Number.parseInt(readFileSync(getNatsPaths(this.dataDir).pid, "utf8"));
  }

  /** The flags with which an operator command connects to this server. */
  get operatorFlags() {
    const { nats } = this.#options;
    return ["--data-dir", this.dataDir, ...(nats ? ["--nats", nats] : [])];
  }

  /** Starts the server. A restart reuses the data directory and the port. */
  async start() {
    const { args = [], env, command } = this.#options;
    const port = this.url ? new URL(this.url).port : String(await reservePort());
    const child = spawnCli(["serve", "--json", "--port", port, ...this.operatorFlags, ...args], {
      command,
      env: { HOME: this.home, HOLDPOINT_NATS_SERVER: await resolveNatsServerPath(), ...env },
    });
    this.#child = child;
    child.stderr.on("data", (chunk) => (this.log += chunk));
    const readyMessage = await waitForReadyMessage(
      child,
      () => `The server did not start: ${this.log}`,
    );
    return Object.assign(this, readyMessage as { url: string; signInUrl: string });
  }

  async stop(signal: NodeJS.Signals = "SIGTERM") {
    if (this.#child) await stopChildProcess(this.#child, signal);
  }

  sendSignal(signal: NodeJS.Signals) {
    this.#child?.kill(signal);
  }

  kill() {
    return this.stop("SIGKILL");
  }

  /** Stops the server and its embedded nats-server, and deletes its files. */
  async dispose() {
    await this.stop();
    await Effect.runPromise(stopOrphanedNats(getNatsPaths(this.dataDir)));
    rmSync(this.home, { recursive: true, force: true });
  }

  /**
   * Creates a member or a machine with `role`, and returns its client. Once a browser has signed
   * in, an operator needs confirmation, so an owner invites the member instead.
   */
  async createRoleClient(
    role: Role,
    { account = DEFAULT_ACCOUNT, name = role }: { account?: string; name?: string } = {},
  ) {
    const token = await sendOperatorCommand("createToken", { role, account, name })
      .pipe(
        Effect.map((reply) => reply.token),
        Effect.provide(connectAsOperator({ dataDir: this.dataDir, nats: this.#options.nats })),
        Effect.runPromise,
      )
      .catch(async (error: Error) => {
        const owner = this.#ownersByAccount.get(account);
        if (role === "machine" || !owner || !error.message.includes("confirmation")) throw error;
        const invitation = await owner.call("POST /v1/members", { body: { name, role } });
        return (await this.redeemSignInLink(invitation.signInUrl)).token;
      });
    const client = this.createTokenClient(token);
    if (role === "owner") this.#ownersByAccount.getOrInsert(account, client);
    return client;
  }

  /** Signs in as a browser does, and returns a client that sends the cookie's token. */
  async redeemSignInLink(signInUrl: string) {
    const response = await fetch(`${this.url}/v1/sign-in`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ secret: new URL(signInUrl).hash.slice(1) }),
    });
    const [, token] = /=([^;]+)/.exec(response.headers.get("set-cookie") ?? "") ?? [];
    if (!token) throw new Error(`Sign-in failed with ${response.status}: ${await response.text()}`);
    return this.createTokenClient(token);
  }

  /** Returns a signed-in client of the default account's first owner. The first call signs in. */
  getSignedInOwner() {
    this.#signedInOwner ??= this.redeemSignInLink(this.signInUrl).then((owner) => {
      this.#ownersByAccount.set(DEFAULT_ACCOUNT, owner);
      return owner;
    });
    return this.#signedInOwner;
  }

  createTokenClient(token: string): TestClient {
    return { ...createClient({ url: this.url, token }), token };
  }
}
