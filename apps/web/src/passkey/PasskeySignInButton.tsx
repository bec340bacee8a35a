import { FingerprintPattern } from "lucide-react";
import { completeSignIn } from "../account/signIn.ts";
import { callApi } from "../api/api.ts";
import { useApiMutation } from "../api/useApiQuery.ts";
import { deviceName } from "../device/deviceName.ts";
import { Button } from "../ui/Button.tsx";
import { SheetHost } from "../ui/sheetHost.tsx";

async function signInWithPasskey() {
  const [{ requestAssertion }, challenge] = await Promise.all([
    import("./passkeyPrompts.tsx"),
    callApi("POST /v1/sign-in/passkey/challenge"),
  ]);
  const assertion = await requestAssertion(challenge, {
    title: "Sign in with a passkey",
    description: "If you have none yet, sign in with a code, and add one in Settings → Passkeys.",
  });
  completeSignIn(await callApi("POST /v1/sign-in/passkey", { body: { assertion, deviceName } }));
}

export function PasskeySignInButton() {
  const { mutate, isPending } = useApiMutation(signInWithPasskey);
  return (
    <>
      <Button icon={FingerprintPattern} disabled={isPending} onClick={() => mutate()}>
        Use a passkey
      </Button>
      <SheetHost />
    </>
  );
}
