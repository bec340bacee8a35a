import { formatNames } from "@holdpoint/client/presentation/quorumLabels";
import type { Group } from "@holdpoint/contract/account/group/Group";
import type { MemberView } from "@holdpoint/contract/account/member/MembersApi";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { Pencil, Plus, Trash2, UsersRound } from "lucide-react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { useApiQuery } from "../api/useApiQuery.ts";
import { ActionMenu } from "../ui/ActionMenu.tsx";
import { Button } from "../ui/Button.tsx";
import { ChoiceField, noAutocorrectProps, TextField } from "../ui/fields.tsx";
import { ListRow, RowList } from "../ui/layout.tsx";
import { QueryBoundary } from "../ui/QueryBoundary.tsx";
import { FormSheet } from "../ui/Sheet.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { EmptyState, IconTile } from "../ui/status.tsx";

interface GroupProps {
  group: Group;
  members: readonly MemberView[];
}

/** Opens the form that changes the members of `group`, or that creates a group if it is undefined. */
function openGroupSheet(members: readonly MemberView[], group?: Group) {
  function saveGroup({ name = "", ...values }: Record<string, string>) {
    const memberIds = members.map(({ memberId }) => memberId).filter((id) => values[id]);
    return group
      ? callApi("PATCH /v1/groups/:groupId", {
          params: { groupId: group.groupId },
          body: { memberIds },
        })
      : callApi("POST /v1/groups", { body: { name: name.trim(), memberIds } });
  }
  openSheet((onClose) => (
    <FormSheet
      title={group ? `Members of ${escapeHiddenCharacters(group.name)}` : "New group"}
      description={group && "A change applies to waiting calls too."}
      submitLabel={group ? "Save" : "Create group"}
      draftKey={group ? undefined : "new group"}
      onSubmit={saveGroup}
      onClose={onClose}
    >
      {!group && (
        <TextField
          name="name"
          label="Name"
          hint="Rules and scripts refer to it, so it cannot be changed."
          required
          maxLength={64}
          {...noAutocorrectProps}
        />
      )}
      <fieldset className="stack tight" aria-label="Members">
        {members.map(({ memberId, name, role }) => (
          <ChoiceField
            key={memberId}
            name={memberId}
            defaultChecked={group?.memberIds.includes(memberId)}
            description={role === "viewer" && "A viewer cannot approve."}
          >
            {escapeHiddenCharacters(name)}
          </ChoiceField>
        ))}
      </fieldset>
    </FormSheet>
  ));
}

function GroupRow({ group, members }: GroupProps) {
  const { isOwner } = useCurrentMember();
  const { groupId, memberIds } = group;
  const name = escapeHiddenCharacters(group.name);
  const openDeleteSheet = () =>
    openSheet((onClose) => (
      <FormSheet
        title={`Delete ${name}?`}
        description="A script that asks for this group can no longer be approved."
        submitLabel="Delete"
        isDestructive
        onSubmit={() => callApi("DELETE /v1/groups/:groupId", { params: { groupId } })}
        onClose={onClose}
      />
    ));
  const actions = [
    { label: "Change members", icon: Pencil, onSelect: () => openGroupSheet(members, group) },
    { label: "Delete", icon: Trash2, onSelect: openDeleteSheet, isDestructive: true },
  ];
  return (
    <ListRow
      leading={<IconTile icon={UsersRound} />}
      title={name}
      actions={isOwner && <ActionMenu label={`Actions for ${name}`} actions={actions} />}
    >
      {formatNames(
        members.filter(({ memberId }) => memberIds.includes(memberId)),
        Infinity,
      ) || "No members"}
    </ListRow>
  );
}

export default function GroupsSection() {
  const { isOwner } = useCurrentMember();
  const groupsQuery = useApiQuery("GET /v1/groups");
  return (
    <QueryBoundary query={useApiQuery("GET /v1/members")}>
      {({ members }) => (
        <>
          <QueryBoundary query={groupsQuery}>
            {({ groups }) =>
              groups.length === 0 ? (
                <EmptyState icon={UsersRound} title="No groups">
                  <p>An ask rule can name a group. Only its members can then approve the call.</p>
                </EmptyState>
              ) : (
                <RowList>
                  {groups.map((group) => (
                    <GroupRow key={group.groupId} group={group} members={members} />
                  ))}
                </RowList>
              )
            }
          </QueryBoundary>
          {isOwner && (
            <div>
              <Button variant="primary" icon={Plus} onClick={() => openGroupSheet(members)}>
                New group
              </Button>
            </div>
          )}
        </>
      )}
    </QueryBoundary>
  );
}
