import type { Channel, ChannelLink } from "@holdpoint/contract/channel/Channel";
import { ListFilter, Unlink } from "lucide-react";
import { useCurrentMember } from "../../account/useCurrentMember.ts";
import { callApi } from "../../api/api.ts";
import { invalidateApiQueries, useApiMutation } from "../../api/useApiQuery.ts";
import { FormSheet } from "../../ui/Sheet.tsx";
import { openSheet } from "../../ui/sheetHost.tsx";
import { LinkAccountSheet } from "./LinkAccountSheet.tsx";
import { readTeamScope, TeamScopeFields } from "./TeamScopeFields.tsx";

/** Returns the caller's link in `channel`, the mutation that starts one, and the menu items. */
export function useTeamChannelActions({ channelId, name, team, links = [] }: Channel) {
  const { id: ownId, isOwner } = useCurrentMember();
  const params = { channelId };
  const confirmedLinks = links.filter(({ status }) => status === "linked");

  const linkMutation = useApiMutation(async () => {
    const initialCode = await callApi("POST /v1/channels/:channelId/link", { params });
    // The sheet reports a link that the list lacks as expired.
    await invalidateApiQueries();
    openSheet((onClose) => (
      <LinkAccountSheet botName={name} {...{ channelId, initialCode, onClose }} />
    ));
  });

  const openScopeSheet = () =>
    openSheet((onClose) => (
      <FormSheet
        title={`What ${name} posts`}
        submitLabel="Save"
        onSubmit={(values) =>
          callApi("PUT /v1/channels/:channelId/team", { params, body: readTeamScope(values) })
        }
        onClose={onClose}
      >
        <TeamScopeFields scope={team} />
      </FormSheet>
    ));

  const openUnlinkSheet = ({ memberId, memberName, userName }: ChannelLink) =>
    openSheet((onClose) => (
      <FormSheet
        title={`Unlink ${userName}?`}
        description={`This chat account no longer acts as ${memberName}.`}
        submitLabel="Unlink"
        isDestructive
        onSubmit={() =>
          callApi("DELETE /v1/channels/:channelId/links/:memberId", {
            params: { channelId, memberId },
          })
        }
        onClose={onClose}
      />
    ));

  return {
    ownLink: confirmedLinks.find(({ memberId }) => memberId === ownId),
    linkMutation,
    menuActions: [
      isOwner &&
        team !== undefined && {
          label: "What is posted",
          icon: ListFilter,
          onSelect: openScopeSheet,
        },
      ...confirmedLinks.map((link) => ({
        label: link.memberId === ownId ? "Unlink my account" : `Unlink ${link.memberName}`,
        icon: Unlink,
        onSelect: () => openUnlinkSheet(link),
      })),
    ],
  };
}
