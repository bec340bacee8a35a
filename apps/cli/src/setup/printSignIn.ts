import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import { DEFAULT_ACCOUNT } from "@holdpoint/contract/core/defaultAccount";
import { isLoopbackUrl } from "@holdpoint/proxy/proxySettings";
import { Console, Effect } from "effect";
import { formatQrCode } from "../formatQrCode.ts";
import { createRequestTimeoutSignal } from "../machine/requests.ts";
import { mintCredential } from "../operator/mintCredential.ts";
import { formatSignInHint } from "../serve/hints.ts";
import { tryOperation } from "../tryOperation.ts";
import { findRunningServer, type RunningServer } from "./serverService.ts";
import type { SetupContext } from "./SetupContext.ts";
import { readSetupState, updateSetupState } from "./setupState.ts";

const isLinkValid = ({ localUrl }: RunningServer, secret: string) =>
  createNodeClient({ url: localUrl })
    .call("POST /v1/sign-in/preview", { body: { secret }, signal: createRequestTimeoutSignal() })
    .then(
      () => true,
      () => false,
    );

/**
 * Returns the owner's sign-in link, which is that of the previous run while it is valid. Returns
 * undefined once a browser has signed in, because a link then needs an owner's confirmation.
 */
export const findSignInUrl = Effect.fnUntraced(function* (target: RunningServer) {
  const server = yield* Effect.promise(() => findRunningServer(target));
  if (server?.isAccountProtected !== false) return undefined;
  const { signInSecret } = yield* tryOperation(readSetupState);
  if (signInSecret && (yield* Effect.promise(() => isLinkValid(server, signInSecret))))
    return `${server.publicUrl}/sign-in#${signInSecret}`;
  // If a browser signs in just now, the request expires instead of waiting for its confirmation.
  const options = {
    ...server,
    account: DEFAULT_ACCOUNT,
    useRecoveryCode: false,
    timeoutSeconds: 1,
  };
  const signInUrl = yield* mintCredential(options, { kind: "link" });
  yield* tryOperation(() => updateSetupState({ signInSecret: new URL(signInUrl).hash.slice(1) }));
  return signInUrl;
});

interface SignInOptions {
  readonly url: string;
  readonly signInUrl: string | undefined;
  /** Set if the server is this user's own. */
  readonly dataDir: string | undefined;
}

/** A loopback URL gets no QR code, because a phone would resolve it to itself. */
export const printSignIn = Effect.fnUntraced(function* (
  { print }: SetupContext,
  { url, signInUrl, dataDir }: SignInOptions,
) {
  const isLocal = isLoopbackUrl(url);
  if (!isLocal) yield* Console.log(`\n${formatQrCode(signInUrl ?? url)}`);
  const action = isLocal ? "\nOpen this link on this computer" : "Scan this with your phone";
  if (signInUrl) {
    return yield* print(`${action} to sign in as the owner. It works once, so keep it private:
  ${signInUrl}
Then turn on alerts in Settings → Guided set-up, and start your agent as usual.`);
  }
  yield* print(`${action} to open the app:
  ${url}
To sign in there, get a code from a signed-in device: Settings → Guided set-up → Add a device.${dataDir ? `\n${formatSignInHint(dataDir)}` : ""}`);
});
