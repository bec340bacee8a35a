import type { PasskeyView } from "@holdpoint/contract/account/passkey/Passkey";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { FingerprintPattern, Pencil, Plus, Trash2 } from "lucide-react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { useApiQuery } from "../api/useApiQuery.ts";
import { deviceName } from "../device/deviceName.ts";
import { dismissAlert } from "../security/dismissedAlerts.ts";
import { ActionMenu } from "../ui/ActionMenu.tsx";
import { Button } from "../ui/Button.tsx";
import { TextField } from "../ui/fields.tsx";
import { ListRow, RowList, Section } from "../ui/layout.tsx";
import { QueryBoundary } from "../ui/QueryBoundary.tsx";
import { FormSheet, RenameSheet } from "../ui/Sheet.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { Badge, IconTile, MetadataList } from "../ui/status.tsx";
import { formatTime, RelativeTime } from "../ui/time.tsx";
import { showToast } from "../ui/toast.tsx";
import { AddressNotice, canUsePasskeys } from "./AddressNotice.tsx";
import { requestAttestation } from "./passkeyPrompts.tsx";
import { withPasskey } from "./withPasskey.ts";

const CONFIRMATION_LABELS = {
  title: "Confirm with a passkey",
  description:
    "Use a passkey that you already have. If you lost them all, an owner can remove them.",
};

async function addPasskey(name: string) {
  const challenge = await withPasskey(CONFIRMATION_LABELS, (assertion) =>
    callApi("POST /v1/passkeys/challenge", { body: { assertion } }),
  );
  const attestation = await requestAttestation(challenge, {
    title: "Create the passkey",
    description: "Your browser asks where to keep it.",
  });
  const { passkeyId } = await callApi("POST /v1/passkeys", { body: { name, attestation } });
  dismissAlert(`added:${passkeyId}`);
  showToast("Passkey added");
}

async function removePasskey(passkeyId: string) {
  await withPasskey(CONFIRMATION_LABELS, (assertion) =>
    callApi("POST /v1/passkeys/:passkeyId/remove", { params: { passkeyId }, body: { assertion } }),
  );
  dismissAlert(`removed:${passkeyId}`);
}

const openAddSheet = () =>
  openSheet((onClose) => (
    <FormSheet
      title="Add a passkey"
      description="Every owner is told that you added one."
      submitLabel="Add"
      onSubmit={({ name = "" }) => addPasskey(name.trim())}
      onClose={onClose}
    >
      <TextField name="name" label="Name" defaultValue={deviceName} required maxLength={128} />
    </FormSheet>
  ));

function PasskeyRow({ passkey, origin }: { passkey: PasskeyView; origin: string }) {
  const { passkeyId, memberName, relyingPartyId, createdAt, lastUsedAt } = passkey;
  const name = escapeHiddenCharacters(passkey.name);
  const isForOtherHost = relyingPartyId !== new URL(origin).hostname;
  const openRenameSheet = () =>
    openSheet((onClose) => (
      <RenameSheet
        title="Rename the passkey"
        name={passkey.name}
        onRename={(newName) =>
          callApi("PATCH /v1/passkeys/:passkeyId", {
            params: { passkeyId },
            body: { name: newName },
          })
        }
        onClose={onClose}
      />
    ));
  const openRemoveSheet = () =>
    openSheet((onClose) => (
      <FormSheet
        title={`Remove ${name}?`}
        description={`This passkey of ${memberName} stops working at once. Browsers that it signed in stay signed in until you revoke them in Devices.`}
        submitLabel="Remove"
        isDestructive
        onSubmit={() => removePasskey(passkeyId)}
        onClose={onClose}
      />
    ));
  return (
    <ListRow
      leading={<IconTile icon={FingerprintPattern} />}
      title={name}
      badge={isForOtherHost && <Badge tone="warn">Old address</Badge>}
      actions={
        <ActionMenu
          label={`Actions for ${name}`}
          actions={[
            { label: "Rename", icon: Pencil, onSelect: openRenameSheet },
            { label: "Remove", icon: Trash2, onSelect: openRemoveSheet },
          ]}
        />
      }
    >
      <MetadataList
        items={[
          memberName,
          isForOtherHost && `Created for ${relyingPartyId}, and no longer works`,
          lastUsedAt && (
            <>
              Last used <RelativeTime at={lastUsedAt} />
            </>
          ),
          `Added ${formatTime(createdAt)}`,
        ]}
      />
    </ListRow>
  );
}

const PasskeyList = ({ passkeys, origin }: { passkeys: PasskeyView[]; origin: string }) =>
  passkeys.length > 0 && (
    <RowList>
      {passkeys.map((passkey) => (
        <PasskeyRow key={passkey.passkeyId} passkey={passkey} origin={origin} />
      ))}
    </RowList>
  );

export default function PasskeysSection() {
  const { id } = useCurrentMember();
  return (
    <QueryBoundary query={useApiQuery("GET /v1/passkeys")}>
      {({ origin, passkeys }) => {
        const own = passkeys.filter(({ memberId }) => memberId === id);
        const others = passkeys.filter(({ memberId }) => memberId !== id);
        return (
          <>
            <Section
              title="Your passkeys"
              hint="A passkey signs you in without a link or a code, and approves calls whose rule requires one."
            >
              <PasskeyList passkeys={own} origin={origin} />
              {canUsePasskeys(origin) ? (
                <Button icon={Plus} onClick={openAddSheet}>
                  Add a passkey
                </Button>
              ) : (
                <AddressNotice origin={origin} />
              )}
              <p className="muted small">
                Passkeys belong to {new URL(origin).hostname}. If the server's public URL gets
                another host name, they stop working, and each member adds a new one.
              </p>
            </Section>
            {others.length > 0 && (
              <Section title="Other members' passkeys">
                <PasskeyList passkeys={others} origin={origin} />
              </Section>
            )}
          </>
        );
      }}
    </QueryBoundary>
  );
}
