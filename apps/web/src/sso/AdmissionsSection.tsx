import { formatNames } from "@holdpoint/client/presentation/quorumLabels";
import type {
  AdmissionTerms,
  AdmissionView,
  UnlinkedMemberView,
} from "@holdpoint/contract/account/sso/SsoApi";
import { useState } from "react";
import { callApi } from "../api/api.ts";
import { ROLE_LABELS } from "../settings/RoleChoices.tsx";
import { Button } from "../ui/Button.tsx";
import { ConfirmButton } from "../ui/ConfirmButton.tsx";
import { noAutocorrectProps, SelectField, TextField } from "../ui/fields.tsx";
import { ListRow, RowList, Section } from "../ui/layout.tsx";
import { FormSheet } from "../ui/Sheet.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { MetadataList, Notice } from "../ui/status.tsx";
import { formatTime } from "../ui/time.tsx";

const KIND_LABELS = {
  email: "One person",
  domain: "Everyone in a domain",
  group: "Everyone in a group",
};
const VALUE_LABELS = {
  email: "Email address",
  domain: "Email domain",
  group: "Group at the provider",
};

const NEW_MEMBER = "new";

interface UnlinkedMemberProps {
  readonly unlinkedMembers: readonly UnlinkedMemberView[];
}

function UnlinkedVoterNotice({ unlinkedMembers }: UnlinkedMemberProps) {
  const voters = unlinkedMembers.filter(({ role }) => role !== "viewer");
  return (
    voters.length > 0 && (
      <Notice tone="warn">
        A domain or a group admits only viewers until these members link their account or you admit
        their address, so that nobody gets a second vote: {formatNames(voters)}.
      </Notice>
    )
  );
}

function AdmissionSheet({
  unlinkedMembers,
  onClose,
}: UnlinkedMemberProps & { onClose: () => void }) {
  const [kind, setKind] = useState<AdmissionTerms["kind"]>("email");
  const isInvitation = kind === "email";
  const [selectedId, setSelectedId] = useState("");
  const existingMember = unlinkedMembers.find(
    ({ memberId }) => isInvitation && memberId === selectedId,
  );
  const memberOptions = {
    "": "Choose…",
    [NEW_MEMBER]: "A new member",
    ...Object.fromEntries(unlinkedMembers.map(({ memberId, name }) => [memberId, name])),
  };
  const submitAdmission = (values: object) =>
    callApi("PUT /v1/sso/admissions", {
      body: {
        ...(values as AdmissionTerms),
        ...(existingMember && { memberId: existingMember.memberId, role: existingMember.role }),
      },
    });
  const roleOptions = Object.entries(ROLE_LABELS)
    .filter(([role]) => isInvitation || role !== "owner")
    .map(([role, [label]]) => [role, label]);
  return (
    <FormSheet
      title="Admit people"
      description={`Holdpoint sends no email. Tell them to sign in at ${location.origin}.`}
      submitLabel="Admit"
      onSubmit={submitAdmission}
      onClose={onClose}
    >
      <SelectField
        name="kind"
        label="Who"
        options={KIND_LABELS}
        onChange={({ target }) => setKind(target.value as typeof kind)}
      />
      <TextField
        name="value"
        label={VALUE_LABELS[kind]}
        required
        maxLength={256}
        {...noAutocorrectProps}
      />
      {isInvitation && unlinkedMembers.length > 0 && (
        <SelectField
          label="Signs in as"
          hint="Choose the person's existing member, if any, so that they keep one vote."
          required
          options={memberOptions}
          value={selectedId}
          onChange={({ target }) => setSelectedId(target.value)}
        />
      )}
      {!existingMember && (
        <SelectField
          key={kind}
          name="role"
          label="Role"
          options={Object.fromEntries(roleOptions)}
          defaultValue={isInvitation ? "approver" : "viewer"}
        />
      )}
      {!isInvitation && <UnlinkedVoterNotice unlinkedMembers={unlinkedMembers} />}
    </FormSheet>
  );
}

export const AdmissionsSection = ({
  admissions,
  unlinkedMembers,
}: UnlinkedMemberProps & { admissions: readonly AdmissionView[] }) => (
  <Section title="Who can join" hint="Only the people listed here, with a verified email address.">
    {admissions.some(({ kind, role }) => kind !== "email" && role !== "viewer") && (
      <UnlinkedVoterNotice unlinkedMembers={unlinkedMembers} />
    )}
    {admissions.length > 0 && (
      <RowList>
        {admissions.map(({ admissionId, kind, value, role, memberId, expiresAt }) => (
          <ListRow
            key={admissionId}
            title={value}
            actions={
              <ConfirmButton
                label="Delete"
                title={`Stop admitting ${value}?`}
                description="Anyone who has already joined stays a member."
                onConfirm={() =>
                  callApi("DELETE /v1/sso/admissions/:admissionId", { params: { admissionId } })
                }
              />
            }
          >
            <MetadataList
              items={[
                memberId ? "An existing member" : KIND_LABELS[kind],
                ROLE_LABELS[role][0],
                expiresAt && `Until ${formatTime(expiresAt)}`,
              ]}
            />
          </ListRow>
        ))}
      </RowList>
    )}
    <div>
      <Button
        variant="primary"
        onClick={() =>
          openSheet((onClose) => (
            <AdmissionSheet unlinkedMembers={unlinkedMembers} onClose={onClose} />
          ))
        }
      >
        Admit people
      </Button>
    </div>
  </Section>
);
