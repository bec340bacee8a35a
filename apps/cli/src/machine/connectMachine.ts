import { hostname } from "node:os";
import { discardExposedLogin } from "../approver/loginStore.ts";
import { escapeTerminalText } from "../escapeTerminalText.ts";
import { formatQrCode } from "../formatQrCode.ts";
import { findRegisteredName, requestPairing, verifyAndStoreConnection } from "./requestPairing.ts";

interface ConnectOptions {
  readonly url: string;
  readonly token: string | undefined;
  readonly name: string | undefined;
  readonly json: boolean;
  /** Obtains a token for the machine `name`, instead of pairing. */
  readonly createToken?: (name: string) => Promise<string>;
}

function formatPairingPrompt(code: string, approveUrl: string) {
  const instructions = `Scan this or open the link where you are signed in, and check that it shows ${code}.
You can also type the code in Settings → Machines.
${approveUrl}`;
  return `${formatQrCode(approveUrl)}\n${escapeTerminalText(instructions)}`;
}

/** Keeps a stored token that `url` accepts. Otherwise stores `token`, or obtains a new one. */
async function ensureConnection({ url, token, name, json, createToken }: ConnectOptions) {
  const registeredName = token ? undefined : await findRegisteredName(url);
  if (registeredName && registeredName === (name ?? registeredName))
    return escapeTerminalText(`Already connected to ${url} as ${registeredName}.`);
  const printPairingCode = (code: string, approveUrl: string) =>
    console.log(
      json
        ? escapeTerminalText(JSON.stringify({ code, approveUrl }))
        : formatPairingPrompt(code, approveUrl),
    );
  const machineName = name ?? hostname();
  await verifyAndStoreConnection({
    url,
    token:
      token ??
      (await (createToken?.(machineName) ?? requestPairing(url, machineName, printPairingCode))),
  });
  return `Connected to ${url}.`;
}

/** Connects this machine, and then revokes a member's stored login, which agents could read. */
export async function connectMachine(options: ConnectOptions) {
  const message = await ensureConnection(options);
  await discardExposedLogin();
  return message;
}
