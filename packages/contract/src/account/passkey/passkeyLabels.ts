// The web app imports this module, so it must import only types from schema modules.
import type { PasskeyView } from "./Passkey.ts";

export const PASSKEYS_SCREEN_PATH = "/settings/passkeys";

export const formatPasskeyAddition = ({ memberName }: PasskeyView) =>
  `A passkey was added for ${memberName}.`;

export const formatPasskeyRemoval = ({ memberName, removal }: PasskeyView) =>
  `${removal?.memberName} removed a passkey of ${memberName}.`;
