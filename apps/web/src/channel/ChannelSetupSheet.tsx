import type { Channel, ChannelWithSecrets } from "@holdpoint/contract/channel/Channel";
import { useState } from "react";
import { callApi } from "../api/api.ts";
import { sendAndVerify } from "../api/submission.ts";
import { Button } from "../ui/Button.tsx";
import { CopyableText } from "../ui/CopyableText.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form } from "../ui/Form.tsx";
import { Spinner } from "../ui/QueryBoundary.tsx";
import { QrCode } from "../ui/QrCode.tsx";
import { DoneButton, Sheet } from "../ui/Sheet.tsx";
import { Notice } from "../ui/status.tsx";
import { SERVICE_FORMS } from "./serviceForms.ts";
import { TelegramLink } from "./TelegramLink.tsx";

async function submitDigits(channelId: string, digits: string) {
  const request = { params: { channelId }, body: { digits } };
  const isApplied = await sendAndVerify(
    () => callApi("POST /v1/channels/:channelId/digits", request).then(() => true),
    async (isResponseLost) => {
      const { channels } = await callApi("GET /v1/channels");
      const channel = channels.find((candidate) => candidate.channelId === channelId);
      return channel?.login?.needsDigits ? undefined : isResponseLost && channel !== undefined;
    },
  );
  if (!isApplied) throw new Error("Not applied. This login no longer waits for digits.");
}

function WechatLogin({ channel: { channelId, login } }: { channel: Channel }) {
  if (!login) return <Spinner />;
  if (!login.needsDigits) {
    return (
      <>
        <p>Scan this with WeChat. Whoever scans it is bound.</p>
        <QrCode text={login.qr} label="WeChat login code" />
      </>
    );
  }
  return (
    <Form
      onSubmit={({ digits = "" }) => submitDigits(channelId, digits.trim())}
      footer={
        <Button type="submit" variant="primary">
          Confirm
        </Button>
      }
    >
      <TextField name="digits" label="The digits that WeChat shows" inputMode="numeric" required />
    </Form>
  );
}

function SetupInstructions({ setup, channel }: { setup: ChannelWithSecrets; channel: Channel }) {
  const { pairingMessage, pairingUrl, signingSecret, service } = setup;
  if (signingSecret) {
    return (
      <>
        <p>Check each request against this signing secret. It is not shown again.</p>
        <CopyableText text={signingSecret} />
      </>
    );
  }
  if (service === "ntfy")
    return <Notice tone="success">Added. Subscribe to the topic in ntfy.</Notice>;
  if (channel.boundTo) {
    return (
      <Notice tone="success">
        Bound to {channel.boundTo}.
        {channel.team && " Each member can now link their chat account in Settings → Channels."}
        {service === "wechat" && " Now send the bot any message, so that it may reply."}
      </Notice>
    );
  }
  if (channel.problem) return <Notice tone="danger">{channel.problem}</Notice>;
  if (!pairingMessage) return <WechatLogin channel={channel} />;
  return (
    <>
      <p>
        {channel.team
          ? `Add ${channel.name} to the team's chat. Within 15 minutes, send this there.`
          : `Within 15 minutes, send this to ${channel.name} as a direct message. Whoever sends it is bound.`}
      </p>
      <CopyableText text={pairingMessage} />
      {pairingUrl && <TelegramLink url={pairingUrl} label="Pairing link" />}
    </>
  );
}

interface ChannelSetupSheetProps {
  /** Contains the values that the server returns only once. */
  setup: ChannelWithSecrets;
  /** The current state. Undefined until the list has the channel, and after its removal. */
  channel: Channel | undefined;
  onClose: () => void;
}

export function ChannelSetupSheet({ setup, channel, onClose }: ChannelSetupSheetProps) {
  const [wasListed, setWasListed] = useState(false);
  if (channel && !wasListed) setWasListed(true);
  return (
    <Sheet
      title={`${SERVICE_FORMS[setup.service].title} for ${setup.team ? "the team" : setup.memberName}`}
      onClose={onClose}
    >
      {wasListed && !channel ? (
        <Notice tone="warn">This channel was removed.</Notice>
      ) : (
        <SetupInstructions setup={setup} channel={channel ?? setup} />
      )}
      <DoneButton onClose={onClose} />
    </Sheet>
  );
}
