import type {
  Channel,
  ChannelHealth,
  ChannelWithSecrets,
} from "@holdpoint/contract/channel/Channel";
import { useQuery } from "@tanstack/react-query";
import { Link2, MailWarning, MessageCircle, Plus, Send, Trash2 } from "lucide-react";
import { useState } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { createQueryOptions, useApiMutation } from "../api/useApiQuery.ts";
import { ActionMenu } from "../ui/ActionMenu.tsx";
import { Button } from "../ui/Button.tsx";
import { ListRow, RowList } from "../ui/layout.tsx";
import { QueryBoundary } from "../ui/QueryBoundary.tsx";
import { FormSheet } from "../ui/Sheet.tsx";
import {
  EmptyState,
  MetadataList,
  IconTile,
  StatusBadge,
  type StatusLabel,
} from "../ui/status.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { useSheet } from "../ui/useSheet.ts";
import { AddChannelSheet } from "./AddChannelSheet.tsx";
import { SERVICE_FORMS } from "./serviceForms.ts";
import { ChannelSetupSheet } from "./ChannelSetupSheet.tsx";
import { useTeamChannelActions } from "./team/useTeamChannelActions.tsx";
import { UndeliveredSheet } from "./UndeliveredSheet.tsx";

const HEALTH_LABELS: Record<ChannelHealth, StatusLabel> = {
  pairing: ["Not paired", "warn"],
  connecting: ["Connecting", "info"],
  untested: ["Not tested", "info"],
  working: ["Working", "success"],
  degraded: ["Degraded", "danger"],
};

function ChannelRow({
  channel,
  onSetup,
}: {
  channel: Channel;
  onSetup: (setup: ChannelWithSecrets) => void;
}) {
  const {
    channelId,
    service,
    name,
    memberName,
    boundTo,
    health,
    problem,
    undeliveredCount = 0,
  } = channel;
  const { isOwner } = useCurrentMember();
  const { ownLink, linkMutation, menuActions } = useTeamChannelActions(channel);
  const request = { params: { channelId } };
  const testMutation = useApiMutation(
    () => callApi("POST /v1/channels/:channelId/test", request),
    "Test message queued",
  );
  const isChat = service !== "ntfy" && service !== "webhook";
  const openPairSheet = () =>
    openSheet((onClose) => (
      <FormSheet
        title={`Pair ${name} again?`}
        description="A chat that is bound now stops working at once."
        submitLabel="Pair again"
        onSubmit={() => callApi("POST /v1/channels/:channelId/pairing", request).then(onSetup)}
        onClose={onClose}
      />
    ));
  const openRemoveSheet = () =>
    openSheet((onClose) => (
      <FormSheet
        title={`Remove ${name}?`}
        description="Nothing more is sent to it, or taken from it."
        submitLabel="Remove"
        isDestructive
        onSubmit={() => callApi("DELETE /v1/channels/:channelId", request)}
        onClose={onClose}
      />
    ));
  const openUndeliveredSheet = () =>
    openSheet((onClose) => <UndeliveredSheet channel={channel} onClose={onClose} />);
  return (
    <ListRow
      leading={<IconTile icon={isChat ? MessageCircle : Send} tone={HEALTH_LABELS[health][1]} />}
      title={name}
      badge={<StatusBadge status={HEALTH_LABELS[health]} />}
      actions={
        <ActionMenu
          label={`Actions for ${name}`}
          actions={[
            undeliveredCount > 0 && {
              label: "Undelivered messages",
              icon: MailWarning,
              onSelect: openUndeliveredSheet,
            },
            ...menuActions,
            isOwner && { label: "Send a test", icon: Send, onSelect: () => testMutation.mutate() },
            isOwner && isChat && { label: "Pair again", icon: Link2, onSelect: openPairSheet },
            isOwner && {
              label: "Remove",
              icon: Trash2,
              onSelect: openRemoveSheet,
              isDestructive: true,
            },
          ]}
        />
      }
    >
      <MetadataList
        items={[
          SERVICE_FORMS[service].title,
          channel.team
            ? `Team chat${boundTo ? ` ${boundTo}` : ""}`
            : boundTo
              ? `${boundTo} acts as ${memberName}`
              : `For ${memberName}`,
          ownLink !== undefined && `${ownLink.userName} acts as you`,
          undeliveredCount > 0 && `${undeliveredCount} undelivered`,
        ]}
      />
      {problem && <p>{problem}</p>}
      {channel.team && !ownLink && (
        <div>
          <Button
            icon={Link2}
            disabled={linkMutation.isPending}
            onClick={() => linkMutation.mutate()}
          >
            Link my account
          </Button>
        </div>
      )}
    </ListRow>
  );
}

export default function ChannelsSection() {
  const { isOwner } = useCurrentMember();
  const addSheet = useSheet<"add">();
  const [setup, setSetup] = useState<ChannelWithSecrets>();
  const query = useQuery({
    ...createQueryOptions("GET /v1/channels"),
    refetchInterval: setup ? 1000 : 3000,
  });
  const currentChannel = query.data?.channels.find(
    ({ channelId }) => channelId === setup?.channelId,
  );
  return (
    <>
      <QueryBoundary query={query}>
        {({ channels }) =>
          channels.length === 0 ? (
            <EmptyState icon={MessageCircle} title="No channels yet">
              <p>
                {isOwner ? "Add" : "An owner can add"} a chat to approve, answer and steer from, or
                an address for alerts.
              </p>
            </EmptyState>
          ) : (
            <RowList>
              {channels.map((channel) => (
                <ChannelRow key={channel.channelId} channel={channel} onSetup={setSetup} />
              ))}
            </RowList>
          )
        }
      </QueryBoundary>
      {isOwner && (
        <div>
          <Button variant="primary" icon={Plus} onClick={addSheet.createOpenHandler("add")}>
            Add a channel
          </Button>
        </div>
      )}
      {addSheet.openSheetName && <AddChannelSheet onAdded={setSetup} onClose={addSheet.onClose} />}
      {setup && (
        <ChannelSetupSheet
          setup={setup}
          channel={currentChannel}
          onClose={() => setSetup(undefined)}
        />
      )}
    </>
  );
}
