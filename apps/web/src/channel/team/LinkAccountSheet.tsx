import type { RouteResponse } from "@holdpoint/client/http/routes";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useCurrentMember } from "../../account/useCurrentMember.ts";
import { callApi } from "../../api/api.ts";
import { createQueryOptions } from "../../api/useApiQuery.ts";
import { Button } from "../../ui/Button.tsx";
import { CopyableText } from "../../ui/CopyableText.tsx";
import { TextField } from "../../ui/fields.tsx";
import { Form } from "../../ui/Form.tsx";
import { DoneButton, Sheet } from "../../ui/Sheet.tsx";
import { Notice } from "../../ui/status.tsx";
import { TelegramLink } from "../TelegramLink.tsx";

type LinkCode = RouteResponse<"POST /v1/channels/:channelId/link">;

interface LinkAccountSheetProps {
  channelId: string;
  botName: string;
  initialCode: LinkCode;
  onClose: () => void;
}

export function LinkAccountSheet({
  channelId,
  botName,
  initialCode,
  onClose,
}: LinkAccountSheetProps) {
  const [code, setCode] = useState(initialCode);
  const { id: memberId } = useCurrentMember();
  const params = { channelId };
  const { data } = useQuery({ ...createQueryOptions("GET /v1/channels"), refetchInterval: 1000 });
  const link = data?.channels
    .find((channel) => channel.channelId === channelId)
    ?.links?.find((candidate) => candidate.memberId === memberId);

  const confirmLink = (digits: string) =>
    callApi("POST /v1/channels/:channelId/link/confirmation", { params, body: { digits } });

  return (
    <Sheet title="Link your chat account" onClose={onClose}>
      {!link && <Notice tone="warn">This code has expired or was cancelled.</Notice>}
      {link?.status === "requested" && (
        <>
          <p>Within 15 minutes, send this to {botName} as a direct message.</p>
          <CopyableText text={code.linkMessage} />
          {code.linkUrl && <TelegramLink url={code.linkUrl} label="Link code" />}
        </>
      )}
      {link?.status === "claimed" && (
        <Form
          onSubmit={({ digits = "" }) => confirmLink(digits.trim())}
          footer={
            <Button type="submit" variant="primary">
              Link
            </Button>
          }
        >
          <TextField
            name="digits"
            label="The digits that the bot sent you"
            hint={`${link.userName} sent the code. If that is not you, get a new code.`}
            inputMode="numeric"
            required
          />
        </Form>
      )}
      {link?.status === "linked" ? (
        <Notice tone="success">Linked. {link.userName} now acts as you in the chat.</Notice>
      ) : (
        <Form
          onSubmit={() => callApi("POST /v1/channels/:channelId/link", { params }).then(setCode)}
          footer={<Button type="submit">Get a new code</Button>}
        />
      )}
      <DoneButton onClose={onClose} />
    </Sheet>
  );
}
