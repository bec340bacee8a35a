import type { PasskeyView } from "@holdpoint/contract/account/passkey/Passkey";
import {
  formatPasskeyAddition,
  formatPasskeyRemoval,
} from "@holdpoint/contract/account/passkey/passkeyLabels";
import { FingerprintPattern } from "lucide-react";
import { EscapedText } from "../call/EscapedText.tsx";
import { ListRow, RowList, Section } from "../ui/layout.tsx";
import { IconTile, MetadataList } from "../ui/status.tsx";
import { RelativeTime } from "../ui/time.tsx";

/** Lists the additions and removals of `passkeys`, newest first. */
export function PasskeyChanges({ passkeys }: { passkeys: readonly PasskeyView[] }) {
  if (passkeys.length === 0) return null;
  const changes = passkeys
    .flatMap((passkey) => [
      { passkey, at: passkey.createdAt, title: formatPasskeyAddition(passkey) },
      ...(passkey.removal
        ? [{ passkey, at: passkey.removal.at, title: formatPasskeyRemoval(passkey) }]
        : []),
    ])
    .toSorted((a, b) => b.at - a.at);
  return (
    <Section title="Recent passkey changes" hint="Remove a passkey in Settings → Passkeys.">
      <RowList>
        {changes.map(({ passkey, at, title }) => (
          <ListRow
            key={`${passkey.passkeyId} ${title}`}
            leading={<IconTile icon={FingerprintPattern} />}
            title={title}
          >
            <MetadataList
              items={[
                <EscapedText key="name" text={`Name: ${passkey.name}`} />,
                <RelativeTime key="time" at={at} />,
              ]}
            />
          </ListRow>
        ))}
      </RowList>
    </Section>
  );
}
