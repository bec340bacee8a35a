import { WebAuthnAbortService } from "@simplewebauthn/browser";
import { FingerprintPattern } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { Button } from "../ui/Button.tsx";
import { ErrorAlert } from "../ui/QueryBoundary.tsx";
import { Sheet } from "../ui/Sheet.tsx";
import { AddressNotice, canUsePasskeys } from "./AddressNotice.tsx";

export interface PromptLabels {
  readonly title: string;
  readonly subject?: string;
  readonly description?: string;
}

interface PasskeySheetProps extends PromptLabels {
  origin: string;
  /** Must call the WebAuthn API before its first `await`. */
  runCeremony: () => Promise<void>;
  onClose: () => void;
}

const MESSAGE_BY_ERROR_NAME: Record<string, string> = {
  NotAllowedError:
    "No passkey was used. The prompt was cancelled or timed out, or this device has no matching passkey or could not verify you.",
  InvalidStateError: "This device or password manager already has a passkey of yours.",
};

/**
 * Starts the ceremony at once if the gesture that opened the sheet is still active. Safari can
 * refuse a ceremony that follows a request, so the button starts it directly in a new gesture.
 */
export function PasskeySheet({ origin, runCeremony, ...sheetProps }: PasskeySheetProps) {
  const [error, setError] = useState<Error | null>(null);
  const isSupported = canUsePasskeys(origin);

  const startCeremony = () =>
    runCeremony().catch((cause: Error) => {
      // A newer ceremony aborts the previous one.
      if (cause.name !== "AbortError")
        setError(new Error(MESSAGE_BY_ERROR_NAME[cause.name] ?? cause.message, { cause }));
    });

  const startIfActivated = useEffectEvent(() => {
    if (isSupported && navigator.userActivation?.isActive) void startCeremony();
  });
  useEffect(() => {
    startIfActivated();
    return () => WebAuthnAbortService.cancelCeremony();
  }, []);

  return (
    <Sheet {...sheetProps}>
      {isSupported ? <ErrorAlert error={error} /> : <AddressNotice origin={origin} />}
      <div className="sheet-actions">
        <Button onClick={sheetProps.onClose}>Cancel</Button>
        {isSupported && (
          <Button variant="primary" icon={FingerprintPattern} onClick={startCeremony}>
            {error ? "Try again" : "Continue"}
          </Button>
        )}
      </div>
    </Sheet>
  );
}
