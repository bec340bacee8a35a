import type { CallerProfile } from "@holdpoint/contract/account/credential/SignInApi";
import { callApi, isClientError, queryClient } from "../api/api.ts";
import { deviceName } from "../device/deviceName.ts";
import { clearCachedDeviceId } from "../device/deviceRegistration.ts";
import { showToast } from "../ui/toast.tsx";

/** Resolves with null if this browser is not signed in. */
export const fetchCurrentMember = () =>
  callApi("GET /v1/me").catch((error) =>
    isClientError(error) && error.status === 401 ? null : Promise.reject(error),
  );

/** Signs in with `codeOrLink`: a typed code, or a sign-in link whose URL fragment is the secret. */
export async function signIn(codeOrLink: string) {
  const [code = "", secret] = codeOrLink.trim().split("#");
  const currentMember = await (secret
    ? callApi("POST /v1/sign-in", { body: { secret, deviceName } })
    : callApi("POST /v1/sign-in/code", { body: { code, deviceName } }));
  completeSignIn(currentMember);
}

/** Displays the app for `currentMember`, whose cookie the browser has just received. */
export function completeSignIn(currentMember: CallerProfile) {
  queryClient.removeQueries({ queryKey: ["api"] });
  // A device is bound to the sign-in that registered it.
  clearCachedDeviceId();
  queryClient.setQueryData(["me"], currentMember);
}

/** A signed-in browser redeems the link only for another member, and only after a confirmation. */
export async function handleSignInLink(hash: string) {
  const currentMember = await fetchCurrentMember();
  if (!currentMember) return signIn(hash);
  const linkMember = await callApi("POST /v1/sign-in/preview", {
    body: { secret: hash.slice(1) },
  }).catch((error: Error) => void showToast(error.message));
  if (!linkMember) return;
  if (linkMember.id === currentMember.id)
    return void showToast(
      `You are already signed in as ${currentMember.name}. The link is still unused.`,
    );
  const { openSwitchMemberSheet } = await import("./openSwitchMemberSheet.tsx");
  openSwitchMemberSheet(currentMember, linkMember, () => signIn(hash));
}

/**
 * Handles the sign-in link in the current URL, if there is one. Resolves with the error on failure,
 * and otherwise with null.
 */
export async function redeemSignInLink() {
  const { pathname, search, hash } = location;
  if (pathname === "/sign-in/sso") {
    history.replaceState(null, "", "/");
    return import("../sso/ssoFlow.tsx")
      .then(({ completeSso }) => completeSso(search))
      .catch((error: Error) => error);
  }
  if (pathname !== "/sign-in") return null;
  history.replaceState(null, "", "/");
  return hash
    ? handleSignInLink(hash).then(
        () => null,
        (error: Error) => error,
      )
    : null;
}
