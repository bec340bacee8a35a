// The web app imports this module, so it must import only types from schema modules.
import type { MintAuthorization, MintSubject } from "./Mint.ts";

export const SECURITY_SCREEN_PATH = "/settings/security";

export const formatMintSubject = (subject: MintSubject) =>
  subject.kind === "link" ? "Sign-in link for an owner" : `Token with the ${subject.role} role`;

export function formatMintAuthorization(authorization: MintAuthorization) {
  if (authorization.method === "offline")
    return "Issued without confirmation, while the server was stopped";
  return authorization.method === "device"
    ? `Confirmed by ${authorization.ownerName}`
    : `Issued with the recovery code of ${authorization.ownerName}`;
}
