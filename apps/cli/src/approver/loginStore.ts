import { getMachinePaths } from "@holdpoint/client/getMachinePaths";
import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import { HoldpointError } from "@holdpoint/client/http/HoldpointError";
import { readFileSync, writeFileSync } from "atomically";
import { Schema } from "effect";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { escapeTerminalText } from "../escapeTerminalText.ts";

const REVOCATION_TIMEOUT_MS = 5000;

/** The content of the login file. Its field names are a stored format. */
const StoredLogin = Schema.Struct({
  url: Schema.String,
  token: Schema.String,
  /** Set if the member passed `--store-where-agents-can-read`. */
  allowsAgents: Schema.optionalKey(Schema.Boolean),
});
export type StoredLogin = typeof StoredLogin.Type;

export const getLoginFilePath = () => join(getMachinePaths().config, "login.json");

export function readStoredLogin(): StoredLogin | undefined {
  const filePath = getLoginFilePath();
  if (!existsSync(filePath)) return undefined;
  try {
    return Schema.decodeUnknownSync(StoredLogin)(JSON.parse(readFileSync(filePath, "utf8")));
  } catch {
    throw new Error(`${filePath} cannot be read. Run \`holdpoint login URL\` again.`);
  }
}

/** Returns undefined for an unreadable login file. */
export const findStoredLogin = () => Promise.try(readStoredLogin).catch(() => undefined);

export const storeLogin = (login: StoredLogin) =>
  writeFileSync(getLoginFilePath(), `${JSON.stringify(login, null, 2)}\n`, { mode: 0o600 });

/** Returns whether the token is now invalid. If it may still be valid, prints how to revoke it. */
export async function revokeLogin({ url, token }: StoredLogin) {
  const isRevoked = await createNodeClient({ url, token })
    .call("POST /v1/sign-out", { signal: AbortSignal.timeout(REVOCATION_TIMEOUT_MS) })
    .then(
      () => true,
      (error) => error instanceof HoldpointError && error.status === 401,
    );
  const warning = `${url} did not confirm the revocation. Revoke this terminal in Settings → Devices.`;
  if (!isRevoked) console.error(escapeTerminalText(warning));
  return isRevoked;
}

/** Deletes the login file, and revokes its token. Returns undefined if it held no login. */
export async function removeStoredLogin() {
  const login = await findStoredLogin();
  rmSync(getLoginFilePath(), { force: true });
  return login && { url: login.url, isRevoked: await revokeLogin(login) };
}

/**
 * Removes the stored login if this machine runs agents, unless the member has accepted that risk.
 * `knownEvidence` replaces the detection of agents.
 */
export async function discardExposedLogin(knownEvidence?: string) {
  if (!existsSync(getLoginFilePath()) || (await findStoredLogin())?.allowsAgents) return;
  const evidence = knownEvidence ?? (await import("./findAgentEvidence.ts")).findAgentEvidence();
  if (!evidence) return;
  await removeStoredLogin();
  console.error(
    `Your stored \`holdpoint login\` was removed, because this machine runs agents (${evidence}) and they could approve their own calls with it. \`holdpoint login URL\` now opens the inbox without storing it.`,
  );
}
