import { browserSupportsWebAuthn } from "@simplewebauthn/browser";
import { Notice } from "../ui/status.tsx";

/** Whether this page can use the passkeys of a server whose relying party is at `origin`. */
export const canUsePasskeys = (origin: string) =>
  location.origin === origin && browserSupportsWebAuthn();

/** Explains why `canUsePasskeys(origin)` is false. */
export function AddressNotice({ origin }: { origin: string }) {
  if (location.origin === origin)
    return <Notice tone="warn">This browser does not support passkeys.</Notice>;
  const link = <a href={`${origin}${location.pathname}`}>{origin}</a>;
  return (
    <Notice tone="warn">
      {new URL(origin).hostname === "localhost" ? (
        <p>
          Passkeys do not work at this address. They need the server's public URL to be an HTTPS
          name, not an IP address or plain HTTP. Until it is, they work only on the server's own
          computer, at {link}.
        </p>
      ) : (
        <p>Passkeys do not work at this address, only at the server's public URL: {link}.</p>
      )}
    </Notice>
  );
}
