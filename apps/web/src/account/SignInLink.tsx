import { useApiQuery } from "../api/useApiQuery.ts";
import { CopyableText } from "../ui/CopyableText.tsx";
import { QrCode } from "../ui/QrCode.tsx";
import { Notice } from "../ui/status.tsx";
import { formatTime } from "../ui/time.tsx";

export interface IssuedSignInLink {
  readonly signInUrl: string;
  readonly expiresAt: number;
  readonly code?: string;
}

/**
 * Displays a sign-in link. A `localhost` URL gets no QR code, because a phone would resolve it to
 * itself.
 */
export function SignInLink({ link: { signInUrl, expiresAt, code } }: { link: IssuedSignInLink }) {
  const { data: serverSetup } = useApiQuery("GET /v1/setup");
  return (
    <>
      {serverSetup?.isLocalhost === false && (
        <QrCode text={signInUrl} label="QR code of the sign-in link" />
      )}
      {serverSetup?.isLocalhost && (
        <Notice tone="warn">
          This link works only on the server's own computer. Other devices need it to have a public
          address.
        </Notice>
      )}
      <CopyableText text={signInUrl} />
      {code && (
        <>
          <p className="muted small">
            Or type this on the sign-in page. The Home Screen app on an iPhone needs it, because
            links open in Safari. <code>holdpoint login</code> also asks for it.
          </p>
          <p className="pairing-code">{code}</p>
        </>
      )}
      <p className="muted small">
        {code ? "The link and the code together work" : "Works"} once, until {formatTime(expiresAt)}
        .
      </p>
    </>
  );
}
