import { isIP } from "node:net";
import type { ServerUrls } from "../../http/ServerUrls.ts";

export interface RelyingParty {
  readonly id: string;
  readonly origin: string;
}

/**
 * WebAuthn needs a domain name and a secure context, so the public URL is the relying party if it
 * has both, and `localhost` otherwise. There is only one, so that a second origin cannot be used to
 * add a passkey without the confirmation of an existing one.
 */
export function getRelyingParty({ publicUrl, localUrl }: ServerUrls["Service"]): RelyingParty {
  const { protocol, hostname, origin } = new URL(publicUrl);
  const isDomain = !isIP(hostname) && !hostname.startsWith("[");
  if (isDomain && (protocol === "https:" || hostname === "localhost"))
    return { id: hostname, origin };
  return { id: "localhost", origin: new URL(`http://localhost:${new URL(localUrl).port}`).origin };
}
