import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import { HoldpointError } from "@holdpoint/client/http/HoldpointError";
import { UserFacingError } from "@holdpoint/contract/core/UserFacingError";
import { Console, Effect } from "effect";
import { hostname } from "node:os";
import { createRequestErrorHandler, createRequestTimeoutSignal } from "../machine/requests.ts";
import { printResult } from "../printResult.ts";
import { readSecret } from "../readSecret.ts";
import { tryOperation } from "../tryOperation.ts";
import { connectAsMember } from "./connectAsMember.ts";
import { findAgentEvidence } from "./findAgentEvidence.ts";
import { runInteractiveInbox } from "./interactive/runInteractiveInbox.ts";
import { isInteractive } from "./interactive/runScreen.ts";
import {
  discardExposedLogin,
  findStoredLogin,
  getLoginFilePath,
  removeStoredLogin,
  revokeLogin,
  type StoredLogin,
  storeLogin,
} from "./loginStore.ts";
import { runAbortable } from "./runAbortable.ts";

const STORED_LIFETIME_HOURS = 168;
const IN_MEMORY_LIFETIME_HOURS = 12;

interface LoginOptions {
  readonly url: string;
  readonly token: string | undefined;
  readonly lifetimeHours: number | undefined;
  readonly inMemory: boolean;
  readonly allowsAgents: boolean;
  readonly json: boolean;
}

const obtainCode = Effect.fnUntraced(function* ({ url, token }: LoginOptions) {
  if (token) {
    const { call } = yield* tryOperation(() => connectAsMember({ url, token }));
    return (yield* tryOperation(() => call("POST /v1/sign-in-codes"))).code;
  }
  if (process.stdin.isTTY)
    yield* Console.error(`Open ${url}/settings/devices, and choose Add a device.`);
  return yield* readSecret("Sign-in code");
});

const redeemCode = (url: string, code: string, lifetimeHours: number) =>
  createNodeClient({ url })
    .call("POST /v1/sign-in/terminal", {
      body: { code, lifetimeHours, deviceName: `Terminal on ${hostname()}`.slice(0, 128) },
      signal: createRequestTimeoutSignal(),
    })
    .catch((error) => {
      if (error instanceof HoldpointError && error.code === "invalid_request")
        throw new Error("Expected the short code from Settings → Devices, not a link or a token.");
      if (error instanceof HoldpointError && error.status === 401) throw error;
      return createRequestErrorHandler(url)(error);
    });

async function runInMemorySession(login: StoredLogin, signal: AbortSignal) {
  try {
    await runInteractiveInbox(await connectAsMember(login), signal);
  } finally {
    if (await revokeLogin(login)) console.error("Logged out. The credential is revoked.");
    else process.exitCode = 1;
  }
}

export const logIn = Effect.fnUntraced(function* (options: LoginOptions) {
  const { url, allowsAgents, json } = options;
  yield* tryOperation(() => discardExposedLogin());
  const evidence = allowsAgents ? undefined : findAgentEvidence();
  const isInMemory = options.inMemory || evidence !== undefined;
  const explanation = `This machine runs agents (${evidence}), which could approve their own calls with a stored credential.`;
  // This check comes first, so that the code is still unused after a refusal.
  if (isInMemory && (json || !isInteractive())) {
    const message = evidence
      ? `${explanation} Run \`holdpoint login\` in a terminal, without --json, to keep it in memory, or pass --store-where-agents-can-read.`
      : "--in-memory opens the interactive inbox, so it needs a terminal and no --json.";
    return yield* new UserFacingError({ message });
  }
  if (evidence) yield* Console.error(`${explanation}\nYours lasts only until you quit the inbox.`);

  const code = yield* obtainCode(options);
  const lifetimeHours =
    options.lifetimeHours ?? (isInMemory ? IN_MEMORY_LIFETIME_HOURS : STORED_LIFETIME_HOURS);
  const { token, ...profile } = yield* tryOperation(() => redeemCode(url, code, lifetimeHours));
  if (isInMemory)
    return yield* runAbortable((signal) => runInMemorySession({ url, token }, signal));

  yield* tryOperation(async () => {
    const previousLogin = await findStoredLogin();
    try {
      storeLogin({ url, token, allowsAgents });
    } catch (error) {
      await revokeLogin({ url, token });
      throw error;
    }
    if (previousLogin) await revokeLogin(previousLogin);
  });
  const file = getLoginFilePath();
  yield* printResult(
    json,
    { url, ...profile, file },
    `Logged in to ${url} as ${profile.name} (${profile.role}) until ${new Date(profile.expiresAt).toLocaleString()}.\nThe credential is in ${file}. \`holdpoint logout\` revokes it.`,
  );
});

export const logOut = Effect.fnUntraced(function* (json: boolean) {
  const result = yield* tryOperation(removeStoredLogin);
  if (result?.isRevoked === false) process.exitCode = 1;
  const message = result ? `Removed the login to ${result.url}.` : "No login is stored.";
  const tokenNotice = process.env.HOLDPOINT_TOKEN
    ? " HOLDPOINT_TOKEN is unaffected: unset it, or revoke it in Settings → Devices."
    : "";
  yield* printResult(json, { isRevoked: false, ...result }, message + tokenNotice);
});
