import type { HoldpointError } from "@holdpoint/client/http/HoldpointError";
import { fetchCurrentMember, handleSignInLink } from "../account/signIn.ts";
import { callApi } from "../api/api.ts";
import { ErrorAlert } from "../ui/QueryBoundary.tsx";
import { DoneButton, Sheet } from "../ui/Sheet.tsx";
import { openSheet } from "../ui/sheetHost.tsx";

/** Navigates to the provider, which later redirects to the page that `completeSso` handles. */
export async function startSso(route: "POST /v1/sso/sign-in" | "POST /v1/sso/link") {
  const returnPath = location.pathname + location.search + location.hash;
  location.assign((await callApi(route, { body: { returnPath } })).authorizationUrl);
}

/** Handles the provider's redirect. Resolves with the error that the sign-in screen must display. */
export async function completeSso(query: string) {
  try {
    const { returnUrl, secret } = await callApi("POST /v1/sso/callback", { body: { query } });
    history.replaceState(null, "", returnUrl);
    if (secret) await handleSignInLink(`#${secret}`);
    return null;
  } catch (cause) {
    const error = cause as HoldpointError;
    const { returnUrl } = (error.details ?? {}) as { returnUrl?: string };
    if (returnUrl) history.replaceState(null, "", returnUrl);
    if (!(await fetchCurrentMember().catch(() => null))) return error;
    openSheet((onClose) => (
      <Sheet title="Single sign-on failed" onClose={onClose}>
        <ErrorAlert error={error} />
        <DoneButton onClose={onClose} />
      </Sheet>
    ));
    return null;
  }
}
