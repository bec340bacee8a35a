import type { ChannelService, ChannelWithSecrets } from "@holdpoint/contract/channel/Channel";
import { SLACK_MANIFEST, SLACK_TEAM_MANIFEST } from "@holdpoint/contract/channel/slackManifest";
import type { RouteRequest } from "@holdpoint/client/http/routes";
import { useState } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { createAndVerify } from "../api/submission.ts";
import { useApiQuery } from "../api/useApiQuery.ts";
import { CopyableText } from "../ui/CopyableText.tsx";
import { SelectField, TextField, noAutocorrectProps } from "../ui/fields.tsx";
import type { FormValues } from "../ui/Form.tsx";
import { FormSheet } from "../ui/Sheet.tsx";
import { showToast } from "../ui/toast.tsx";
import { SERVICE_FORMS } from "./serviceForms.ts";
import { readTeamScope, TeamScopeFields } from "./team/TeamScopeFields.tsx";

type CreateChannelBody = RouteRequest<"POST /v1/channels">["body"];

const SERVICE_TITLES = Object.fromEntries(
  Object.entries(SERVICE_FORMS).map(([service, { title }]) => [service, title]),
);

const TEAM_OPTION = "team";

const LOST_SECRET_MESSAGE =
  "The webhook was added, but the reply with its signing secret was lost. To get a secret, remove the webhook and add a new one.";

export function AddChannelSheet({
  onAdded,
  onClose,
}: {
  onAdded: (channel: ChannelWithSecrets) => void;
  onClose: () => void;
}) {
  const [service, setService] = useState<ChannelService>("telegram");
  const { id: ownId } = useCurrentMember();
  const [selectedRecipient, setSelectedRecipient] = useState(ownId);
  const canServeTeam = service === "telegram" || service === "slack";
  const recipient = selectedRecipient === TEAM_OPTION && !canServeTeam ? ownId : selectedRecipient;
  const isTeam = recipient === TEAM_OPTION;
  const members = useApiQuery("GET /v1/members").data?.members ?? [];
  const { instructions, fields } = SERVICE_FORMS[service];

  async function addChannel(values: FormValues) {
    const fieldEntries = fields.map(({ name }) => [name, values[name]?.trim() || undefined]);
    const body: CreateChannelBody = {
      service,
      ...(isTeam ? { team: readTeamScope(values) } : { memberId: recipient }),
      ...Object.fromEntries(fieldEntries),
    };
    const setup = await createAndVerify<ChannelWithSecrets | null>({
      create: () => callApi("POST /v1/channels", { body }),
      listMatchingIds: async () =>
        (await callApi("GET /v1/channels")).channels
          .filter((channel) => channel.service === service)
          .map(({ channelId }) => channelId),
      recover: async (channelId) =>
        service === "webhook" || service === "ntfy"
          ? null
          : callApi("POST /v1/channels/:channelId/pairing", { params: { channelId } }),
    });
    if (setup) onAdded(setup);
    else showToast(service === "webhook" ? LOST_SECRET_MESSAGE : "Channel added");
  }

  return (
    <FormSheet
      title="Add a channel"
      draftKey="new channel"
      submitLabel="Add"
      onSubmit={addChannel}
      onClose={onClose}
    >
      <SelectField
        label="Service"
        hint={instructions}
        options={SERVICE_TITLES}
        value={service}
        onChange={({ target }) => setService(target.value as ChannelService)}
      />
      {members.length > 1 && (
        <SelectField
          label="For"
          hint={
            isTeam
              ? "Each person in the chat acts as the member whom they have linked."
              : "It carries this member's alerts, and a chat acts with their role."
          }
          options={{
            ...Object.fromEntries(members.map((member) => [member.memberId, member.name])),
            ...(canServeTeam && { [TEAM_OPTION]: "The team, in a shared chat" }),
          }}
          value={recipient}
          onChange={({ target }) => setSelectedRecipient(target.value)}
        />
      )}
      {service === "slack" && (
        <CopyableText text={JSON.stringify(isTeam ? SLACK_TEAM_MANIFEST : SLACK_MANIFEST)} />
      )}
      {fields.map(({ name, label, isSecret, isOptional }) => (
        <TextField
          key={service + name}
          {...noAutocorrectProps}
          {...{ name, label }}
          type={isSecret ? "password" : "url"}
          required={!isOptional}
        />
      ))}
      {isTeam && <TeamScopeFields />}
    </FormSheet>
  );
}
