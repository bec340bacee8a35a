import type {
  PasskeyAssertion,
  PasskeyAttestation,
  PasskeyChallenge,
} from "@holdpoint/contract/account/passkey/Passkey";
import { PASSKEYS_SCREEN_PATH } from "@holdpoint/contract/account/passkey/passkeyLabels";
import {
  type PublicKeyCredentialCreationOptionsJSON,
  type PublicKeyCredentialRequestOptionsJSON,
  startAuthentication,
  startRegistration,
} from "@simplewebauthn/browser";
import { Link } from "wouter";
import { Button } from "../ui/Button.tsx";
import { Sheet } from "../ui/Sheet.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { PasskeySheet, type PromptLabels } from "./PasskeySheet.tsx";

const createCancellationError = () => new Error("No passkey was used, so nothing has changed.");

/** Resolves with the result of `runCeremony`. Rejects if the sheet closes before it succeeds. */
function openPrompt<Result>(
  origin: string,
  labels: PromptLabels,
  runCeremony: () => Promise<Result>,
) {
  return new Promise<Result>((resolve, reject) => {
    openSheet(
      (onClose) => (
        <PasskeySheet
          {...labels}
          origin={origin}
          runCeremony={() => runCeremony().then(resolve).then(onClose)}
          onClose={onClose}
        />
      ),
      () => reject(createCancellationError()),
    );
  });
}

export const requestAssertion = ({ origin, options }: PasskeyChallenge, labels: PromptLabels) =>
  openPrompt(origin, labels, async (): Promise<PasskeyAssertion> => {
    const optionsJSON = options as PublicKeyCredentialRequestOptionsJSON;
    const { id: credentialId, response } = await startAuthentication({ optionsJSON });
    const { clientDataJSON, authenticatorData, signature, userHandle } = response;
    const assertion = { credentialId, clientDataJSON, authenticatorData, signature };
    return userHandle ? { ...assertion, userHandle } : assertion;
  });

export const requestAttestation = ({ origin, options }: PasskeyChallenge, labels: PromptLabels) =>
  openPrompt(origin, labels, async (): Promise<PasskeyAttestation> => {
    const optionsJSON = options as PublicKeyCredentialCreationOptionsJSON;
    const { id: credentialId, response } = await startRegistration({ optionsJSON });
    const { clientDataJSON, attestationObject, transports = [] } = response;
    return { credentialId, clientDataJSON, attestationObject, transports };
  });

/** Displays `reason`, why the member has no passkey that counts. Rejects when the sheet closes. */
export const showSetupPrompt = (reason: string, { subject }: PromptLabels) =>
  new Promise<never>((_, reject) => {
    openSheet(
      (onClose) => (
        <Sheet
          title="A passkey is required"
          subject={subject}
          description={reason}
          onClose={onClose}
        >
          <div className="sheet-actions">
            <Button onClick={onClose}>Close</Button>
            <Link href={PASSKEYS_SCREEN_PATH} className="button" data-variant="primary">
              Open Passkeys
            </Link>
          </div>
        </Sheet>
      ),
      () => reject(createCancellationError()),
    );
  });
