import { LogOut } from "lucide-react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { useApiMutation, useApiQuery } from "../api/useApiQuery.ts";
import { useRouteParam } from "../app/useRouteParam.ts";
import { listEntries, removeEntry } from "../outbox/outboxStore.ts";
import { disablePush } from "../push/browserSubscription.ts";
import { Button } from "../ui/Button.tsx";
import { PageLayout, ListRow, RowList } from "../ui/layout.tsx";
import { FormSheet } from "../ui/Sheet.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { IconTile } from "../ui/status.tsx";
import { settingsSections } from "./settingsSections.ts";

async function signOut(memberId: string) {
  await disablePush();
  await callApi("POST /v1/sign-out");
  sessionStorage.clear();
  for (const entry of listEntries(memberId)) removeEntry(entry);
  location.assign("/");
}

function SectionList({ sections }: { sections: typeof settingsSections }) {
  const hasSso = useApiQuery("GET /v1/sso").data?.label !== undefined;
  const isTeam = (useApiQuery("GET /v1/members").data?.members.length ?? 0) > 1;
  return (
    <RowList>
      {sections
        .filter(
          ({ requiresSso, requiresTeam }) => (hasSso || !requiresSso) && (isTeam || !requiresTeam),
        )
        .map(({ slug, title, summary, icon }) => (
          <ListRow
            key={slug}
            href={`/settings/${slug}`}
            leading={<IconTile icon={icon} />}
            title={title}
          >
            {summary}
          </ListRow>
        ))}
    </RowList>
  );
}

export default function SettingsScreen() {
  const currentMember = useCurrentMember();
  const signOutMutation = useApiMutation(signOut);
  function handleSignOut() {
    if (listEntries(currentMember.id).length === 0) return signOutMutation.mutate(currentMember.id);
    openSheet((onClose) => (
      <FormSheet
        title="Sign out with unsent messages?"
        description="Signing out deletes them from this browser."
        submitLabel="Delete and sign out"
        isDestructive
        onSubmit={() => signOut(currentMember.id)}
        onClose={onClose}
      />
    ));
  }
  const slug = useRouteParam("section");
  const visibleSections = settingsSections.filter(
    ({ isOwnerOnly }) => currentMember.isOwner || !isOwnerOnly,
  );
  const section = visibleSections.find((candidate) => candidate.slug === slug);
  if (section)
    return (
      <PageLayout title={section.title} backHref="/settings">
        <section.component />
      </PageLayout>
    );
  return (
    <PageLayout title="Settings">
      <SectionList sections={visibleSections} />
      <RowList>
        <ListRow
          title={currentMember.name}
          actions={
            <Button icon={LogOut} onClick={handleSignOut}>
              Sign out
            </Button>
          }
        >
          Signed in as {currentMember.role}
        </ListRow>
      </RowList>
    </PageLayout>
  );
}
