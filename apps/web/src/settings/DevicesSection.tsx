import type { CredentialView } from "@holdpoint/contract/account/member/MembersApi";
import { KeyRound, Link2, MonitorSmartphone, SquareTerminal } from "lucide-react";
import { AddDeviceButton } from "../account/AddDeviceButton.tsx";
import { callApi } from "../api/api.ts";
import { useApiQuery } from "../api/useApiQuery.ts";
import { ConfirmButton } from "../ui/ConfirmButton.tsx";
import { ListRow, RowList, Section } from "../ui/layout.tsx";
import { QueryBoundary } from "../ui/QueryBoundary.tsx";
import { Badge, MetadataList, IconTile } from "../ui/status.tsx";
import { formatTime, RelativeTime } from "../ui/time.tsx";

const CREDENTIAL_KINDS = {
  browser: { icon: MonitorSmartphone, name: "Browser" },
  token: { icon: KeyRound, name: "API token" },
  terminal: { icon: SquareTerminal, name: "Terminal" },
  link: { icon: Link2, name: "Unused sign-in link" },
};

export function CredentialRow({ credential }: { credential: CredentialView }) {
  const { credentialId, kind, deviceName, memberName, createdAt, lastSeenAt, current } = credential;
  const expiresAt = kind === "terminal" ? credential.expiresAt : undefined;
  const title = deviceName ?? CREDENTIAL_KINDS[kind].name;
  // Two sign-ins can have the same browser, member and minute.
  const shortId = credentialId.slice(-4);
  return (
    <ListRow
      leading={<IconTile icon={CREDENTIAL_KINDS[kind].icon} />}
      title={title}
      badge={current && <Badge tone="success">This one</Badge>}
      actions={
        !current && (
          <ConfirmButton
            label="Revoke"
            title={`Revoke ${title}?`}
            description={`${memberName}, ID ${shortId}. It stops working at once.`}
            onConfirm={() =>
              callApi("DELETE /v1/credentials/:credentialId", { params: { credentialId } })
            }
          />
        )
      }
    >
      <MetadataList
        items={[
          memberName,
          lastSeenAt && (
            <>
              Last seen <RelativeTime at={lastSeenAt} />
            </>
          ),
          `${kind === "browser" ? "Signed in" : "Created"} ${formatTime(createdAt)}`,
          expiresAt && `Expires ${formatTime(expiresAt)}`,
          `ID ${shortId}`,
        ]}
      />
    </ListRow>
  );
}

export default function DevicesSection() {
  // A browser is listed once, as a sign-in.
  const devices =
    useApiQuery("GET /api/v1/devices").data?.devices.filter(({ platform }) => platform !== "web") ??
    [];
  return (
    <>
      <Section
        title="Sign-ins"
        hint="A browser's sign-in renews itself with use."
        actions={<AddDeviceButton />}
      >
        <QueryBoundary query={useApiQuery("GET /v1/credentials")}>
          {({ credentials }) => (
            <RowList>
              {credentials.map((credential) => (
                <CredentialRow key={credential.credentialId} credential={credential} />
              ))}
            </RowList>
          )}
        </QueryBoundary>
      </Section>
      {devices.length > 0 && (
        <Section title="Other apps" hint="Native apps that receive notifications with a token.">
          <RowList>
            {devices.map(({ device_id, display_name, last_seen_at, status_message }) => (
              <ListRow
                key={device_id}
                leading={<IconTile icon={MonitorSmartphone} />}
                title={display_name}
                actions={
                  <ConfirmButton
                    label="Remove"
                    title={`Remove ${display_name}?`}
                    description="It gets no more alerts. To lock it out, revoke its sign-in too."
                    onConfirm={() =>
                      callApi("DELETE /api/v1/devices/:device_id", { params: { device_id } })
                    }
                  />
                }
              >
                <MetadataList
                  items={[
                    <>
                      Last seen <RelativeTime at={last_seen_at} />
                    </>,
                    `ID ${device_id.slice(-4)}`,
                    status_message,
                  ]}
                />
              </ListRow>
            ))}
          </RowList>
        </Section>
      )}
    </>
  );
}
