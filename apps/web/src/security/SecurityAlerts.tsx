import {
  formatMintAuthorization,
  formatMintSubject,
  SECURITY_SCREEN_PATH,
} from "@holdpoint/contract/account/credential/mintLabels";
import type { SecurityView } from "@holdpoint/contract/account/credential/SecurityApi";
import {
  formatPasskeyAddition,
  formatPasskeyRemoval,
  PASSKEYS_SCREEN_PATH,
} from "@holdpoint/contract/account/passkey/passkeyLabels";
import { X } from "lucide-react";
import { useReducer } from "react";
import { Link, useLocation } from "wouter";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { IconButton } from "../ui/Button.tsx";
import { Notice, type Tone } from "../ui/status.tsx";
import { dismissAlert, isAlertDismissed } from "./dismissedAlerts.ts";
import { useSecurityView } from "./useSecurityView.ts";

const ALERT_LIFETIME_MS = 30 * 86_400_000;

interface SecurityAlert {
  readonly id: string;
  readonly tone: Tone;
  readonly text: string;
  readonly href?: string;
}

function* listAlerts(security: SecurityView, memberId: string): Generator<SecurityAlert> {
  for (const { mintId, subject, issued } of security.mints) {
    if (!issued) {
      const text = `${formatMintSubject(subject)} requested on the server.`;
      yield { id: `pending:${mintId}`, tone: "warn", text };
    } else if (Date.now() - issued.at < ALERT_LIFETIME_MS) {
      yield {
        id: `issued:${mintId}`,
        tone: issued.authorization.method === "offline" ? "danger" : "info",
        text: `${formatMintSubject(subject)}. ${formatMintAuthorization(issued.authorization)}.`,
      };
    }
  }
  for (const passkey of security.changedPasskeys) {
    const alert = { tone: "warn", href: PASSKEYS_SCREEN_PATH } as const;
    yield { ...alert, id: `added:${passkey.passkeyId}`, text: formatPasskeyAddition(passkey) };
    if (passkey.removal)
      yield { ...alert, id: `removed:${passkey.passkeyId}`, text: formatPasskeyRemoval(passkey) };
  }
  const { length: credentialCount } = security.unconfirmedCredentials;
  if (credentialCount > 0) {
    const text = `${credentialCount === 1 ? "1 credential was" : `${credentialCount} credentials were`} issued before confirmation was required.`;
    yield { id: `unconfirmed:${memberId}`, tone: "warn", text };
  }
}

/**
 * Displays an owner's alerts above every screen. A dismissal is stored in this browser only, so the
 * holder of a new credential cannot hide its alert from other owners.
 */
export function SecurityAlerts() {
  const { id: memberId } = useCurrentMember();
  const [location] = useLocation();
  const { data: security } = useSecurityView();
  const [, rerender] = useReducer((renderCount: number) => renderCount + 1, 0);
  if (!security || location === SECURITY_SCREEN_PATH) return null;
  const alerts = [...listAlerts(security, memberId)].filter(({ id }) => !isAlertDismissed(id));
  if (alerts.length === 0) return null;

  function handleDismiss(id: string) {
    dismissAlert(id);
    rerender();
  }

  return (
    <aside className="security-alerts stack tight" aria-label="Security alerts" aria-live="polite">
      {alerts.map(({ id, tone, text, href = SECURITY_SCREEN_PATH }) => (
        <Notice key={id} tone={tone}>
          <p>
            {text} <Link href={href}>Review</Link>
          </p>
          <IconButton label="Dismiss" icon={X} onClick={() => handleDismiss(id)} />
        </Notice>
      ))}
    </aside>
  );
}
