import type { IdentityView } from "@holdpoint/contract/account/sso/SsoApi";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { useApiQuery } from "../api/useApiQuery.ts";
import { Button } from "../ui/Button.tsx";
import { ConfirmButton } from "../ui/ConfirmButton.tsx";
import { Form } from "../ui/Form.tsx";
import { ListRow, RowList, Section } from "../ui/layout.tsx";
import { QueryBoundary } from "../ui/QueryBoundary.tsx";
import { formatTime } from "../ui/time.tsx";
import { AdmissionsSection } from "./AdmissionsSection.tsx";
import { startSso } from "./ssoFlow.tsx";

const formatIdentity = ({ email, subject }: IdentityView) =>
  escapeHiddenCharacters(email ?? subject);

const OwnIdentitySection = ({ label, identity }: { label: string; identity?: IdentityView }) => (
  <Section
    title="Your account"
    hint={
      identity
        ? `Linked to ${formatIdentity(identity)}. Sign in with ${label} again by ${formatTime(identity.expiresAt)}, or your devices are signed out, your chats cannot act, and your alerts have no content.`
        : `Link your ${label} account to sign in with it as the member that you are now. Your devices then stay signed in only while you sign in with ${label} regularly.`
    }
  >
    <Form onSubmit={() => startSso("POST /v1/sso/link")}>
      <div>
        <Button type="submit">{identity ? "Sign in again now" : `Link ${label} account`}</Button>
      </div>
    </Form>
  </Section>
);

const IdentityRow = ({ identity }: { identity: IdentityView }) => (
  <ListRow
    title={identity.memberName}
    actions={
      <ConfirmButton
        label="Unlink"
        title={`Unlink ${formatIdentity(identity)}?`}
        description="The member is signed out everywhere except this browser, and needs a sign-in link to come back and link an account."
        onConfirm={() =>
          callApi("DELETE /v1/sso/identities/:identityId", {
            params: { identityId: identity.identityId },
          })
        }
      />
    }
  >
    {formatIdentity(identity)}
  </ListRow>
);

export default function SsoSection() {
  const { id, isOwner } = useCurrentMember();
  return (
    <QueryBoundary query={useApiQuery("GET /v1/sso")}>
      {({ label, identities, admissions, unlinkedMembers = [] }) =>
        label === undefined ? (
          <p className="muted">Single sign-on is not configured.</p>
        ) : (
          <>
            <OwnIdentitySection
              label={label}
              identity={identities.find(({ memberId }) => memberId === id)}
            />
            {isOwner && (
              <AdmissionsSection admissions={admissions} unlinkedMembers={unlinkedMembers} />
            )}
            {isOwner && identities.length > 0 && (
              <Section title="Linked members">
                <RowList>
                  {identities.map((identity) => (
                    <IdentityRow key={identity.identityId} identity={identity} />
                  ))}
                </RowList>
              </Section>
            )}
          </>
        )
      }
    </QueryBoundary>
  );
}
