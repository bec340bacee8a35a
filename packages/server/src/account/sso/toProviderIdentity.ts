import { normalizeAddress } from "@holdpoint/domain/account/sso/admissionCommands";
import type { ProviderIdentity } from "@holdpoint/domain/account/sso/identityCommands";

const GOOGLE_ISSUER = "https://accounts.google.com/";
const MAX_NAME_LENGTH = 128;
const EMAIL_PATTERN = /^[^\s@]{1,128}@([^\s@]{1,255})$/;
// Some providers encode a boolean claim as a string.
const TRUE_VALUES = new Set<unknown>([true, "true", "1"]);

type Claims = Readonly<Record<string, unknown>>;

/** Entra ID omits `email_verified`. Its `xms_edov` says that the tenant owns the address's domain. */
export const findVerificationClaim = (claims: Claims) => claims.email_verified ?? claims.xms_edov;

function readEmail(issuer: string, claims: Claims) {
  const email = typeof claims.email === "string" ? normalizeAddress(claims.email) : "";
  const domain = EMAIL_PATTERN.exec(email)?.[1];
  if (!domain) return { emailProblem: "The provider sent no valid email address." };
  const verification = findVerificationClaim(claims);
  if (verification === undefined)
    return { emailProblem: `The provider sent ${email} without the email_verified claim.` };
  if (!TRUE_VALUES.has(verification))
    return { emailProblem: `The provider has not verified ${email}.` };
  if (issuer !== GOOGLE_ISSUER) return { email, domain };
  // A personal Google account keeps a verified company address after its holder loses the mailbox.
  if (typeof claims.hd === "string") return { email, domain: normalizeAddress(claims.hd) };
  return domain === "gmail.com"
    ? { email }
    : { emailProblem: `${email} is a personal Google account, not a Google Workspace account.` };
}

/** Reads a person from validated claims. An address and its verification come from one source. */
export function toProviderIdentity(
  { issuer, groupsClaim }: { issuer: string; groupsClaim: string },
  idToken: Claims & { readonly sub: string },
  userInfo: Claims = {},
): ProviderIdentity {
  const usesUserInfo = findVerificationClaim(idToken) === undefined && "email" in userInfo;
  const emailFields = readEmail(issuer, usesUserInfo ? userInfo : idToken);
  const claims = { ...userInfo, ...idToken };
  const name = (typeof claims.name === "string" && claims.name.trim()) || emailFields.email || "";
  return {
    issuer,
    subject: idToken.sub,
    name: Array.from(name).slice(0, MAX_NAME_LENGTH).join(""),
    groups: [claims[groupsClaim]].flat().filter((group) => typeof group === "string"),
    ...emailFields,
  };
}
