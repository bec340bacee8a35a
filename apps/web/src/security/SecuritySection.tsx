import {
  formatMintAuthorization,
  formatMintSubject,
} from "@holdpoint/contract/account/credential/mintLabels";
import type { MintView } from "@holdpoint/contract/account/credential/SecurityApi";
import { KeyRound, TriangleAlert } from "lucide-react";
import { EscapedText } from "../call/EscapedText.tsx";
import { CredentialRow } from "../settings/DevicesSection.tsx";
import { ListRow, RowList, Section } from "../ui/layout.tsx";
import { QueryBoundary } from "../ui/QueryBoundary.tsx";
import { IconTile, MetadataList } from "../ui/status.tsx";
import { RelativeTime } from "../ui/time.tsx";
import { PasskeyChanges } from "../passkey/PasskeyChanges.tsx";
import { PendingMintCard } from "./PendingMintCard.tsx";
import { RecoveryCodeSection } from "./RecoveryCodeSection.tsx";
import { useSecurityView } from "./useSecurityView.ts";

function IssuedMintRow({ mint: { subject, issued } }: { mint: MintView }) {
  if (!issued) return null;
  const isOffline = issued.authorization.method === "offline";
  return (
    <ListRow
      leading={
        isOffline ? <IconTile icon={TriangleAlert} tone="danger" /> : <IconTile icon={KeyRound} />
      }
      title={formatMintSubject(subject)}
    >
      <p>{formatMintAuthorization(issued.authorization)}</p>
      <MetadataList
        items={[
          subject.kind === "token" && <EscapedText text={`Name: ${subject.name}`} />,
          <RelativeTime key="time" at={issued.at} />,
        ]}
      />
    </ListRow>
  );
}

export default function SecuritySection() {
  return (
    <QueryBoundary query={useSecurityView()}>
      {({ mints, unconfirmedCredentials, recoveryCodes, changedPasskeys }) => (
        <>
          {/* Oldest first, so that a new request does not move the one being compared. */}
          {mints
            .filter(({ issued }) => !issued)
            .toReversed()
            .map((mint) => (
              <PendingMintCard key={mint.mintId} mint={mint} />
            ))}
          {unconfirmedCredentials.length > 0 && (
            <Section
              title="Issued without confirmation"
              hint="Any process with access to the server's data could have created these. Revoke those that you do not recognise."
            >
              <RowList>
                {unconfirmedCredentials.map((credential) => (
                  <CredentialRow key={credential.credentialId} credential={credential} />
                ))}
              </RowList>
            </Section>
          )}
          <RecoveryCodeSection recoveryCodes={recoveryCodes} />
          <PasskeyChanges passkeys={changedPasskeys} />
          {mints.some(({ issued }) => issued) && (
            <Section title="Issued on the server" hint="Revoke a credential in Settings → Devices.">
              <RowList>
                {mints.map((mint) => (
                  <IssuedMintRow key={mint.mintId} mint={mint} />
                ))}
              </RowList>
            </Section>
          )}
        </>
      )}
    </QueryBoundary>
  );
}
