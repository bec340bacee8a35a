import { Runtime } from "@holdpoint/actors/Runtime";
import type { ChannelCredentials } from "@holdpoint/channels/ChannelDriver";
import { formatAddressedCommand } from "@holdpoint/channels/chat/formatAddressedCommand";
import { loadDriver } from "@holdpoint/channels/loadDriver";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import {
  type ChannelService,
  type ChannelWithSecrets,
  isChatService,
} from "@holdpoint/contract/channel/Channel";
import type { AddChannelRequest } from "@holdpoint/contract/channel/ChannelsApi";
import { createNotFoundError, createApiError } from "@holdpoint/contract/core/ApiError";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { addChannel } from "@holdpoint/domain/channel/channelCommands";
import {
  type ChannelEntity,
  type ChannelEvent,
  ChannelKind,
} from "@holdpoint/domain/channel/channelMachine";
import { tryRecordEvent } from "@holdpoint/domain/core/commands";
import { computeSha256Hex } from "@holdpoint/domain/core/digest";
import type { Command } from "@holdpoint/domain/core/entity";
import { Effect } from "effect";
import { randomBytes } from "node:crypto";
import { generateId } from "../account/secrets.ts";
import { omitUndefined } from "../core/omitUndefined.ts";
import { Settings } from "../core/Settings.ts";
import { toChannelView } from "./toChannelView.ts";
import { callDriver } from "./connection/callDriver.ts";
import { encryptCredentials } from "./connection/credentials.ts";

/** An owner can access every channel of the account, and other members team channels and their own. */
export const createChannelAccessFilter =
  ({ account, role, principal }: CallerIdentity) =>
  (channel: ChannelEntity) =>
    channel.account === account &&
    (role === "owner" ||
      channel.state.context.team !== undefined ||
      channel.state.context.memberId === principal.id);

export const requireChannel = Effect.fnUntraced(function* (caller: CallerIdentity, id: string) {
  const channel = yield* (yield* Runtime).findEntity(
    ChannelKind,
    id,
    createChannelAccessFilter(caller),
  );
  return channel?.state.matches("active")
    ? channel
    : yield* Effect.fail(createNotFoundError("channel", id));
});

export const generateChatCode = () => randomBytes(10).toString("hex");

/** Returns the Telegram link that sends `code` to the bot, in a direct chat or in a group. */
export const formatStartUrl = (
  { service, name }: { service: ChannelService; name: string },
  parameter: "start" | "startgroup",
  code: string | undefined,
) => (service === "telegram" ? `https://t.me/${name.slice(1)}?${parameter}=${code}` : undefined);

/**
 * Returns undefined for outbound-only services, and for WeChat, whose QR login identifies the user.
 */
const generatePairingCode = (service: ChannelService) =>
  isChatService(service) && service !== "wechat" ? generateChatCode() : undefined;

const createSetupView = Effect.fnUntraced(function* (
  caller: CallerIdentity,
  id: string,
  pairingCode?: string,
  signingSecret?: string,
) {
  const view = yield* toChannelView(caller, yield* requireChannel(caller, id));
  const command = `pair ${pairingCode}`;
  return omitUndefined<ChannelWithSecrets>({
    ...view,
    pairingMessage:
      pairingCode &&
      (view.team ? formatAddressedCommand(view.service, view.name, command) : command),
    pairingUrl: formatStartUrl(view, view.team ? "startgroup" : "start", pairingCode),
    signingSecret,
  });
});

/**
 * Verifies the credentials with the service, then stores the channel. Only this response contains
 * the pairing code and the webhook signing secret.
 */
export const createChannel = Effect.fnUntraced(function* (
  caller: CallerIdentity,
  request: AddChannelRequest,
) {
  const { memberId, team, ...serviceConfig } = { team: undefined, ...request };
  if (team && memberId) {
    return yield* Effect.fail(
      createApiError(
        "invalid_request",
        "A team channel serves no single member, so omit memberId.",
      ),
    );
  }
  const [id, pairingCode, settings] = [
    generateId("chn"),
    generatePairingCode(serviceConfig.service),
    yield* Settings,
  ];
  const signingSecret = `whsec_${randomBytes(32).toString("base64")}`;
  const credentials: ChannelCredentials =
    serviceConfig.service === "webhook" ? { ...serviceConfig, signingSecret } : serviceConfig;
  const identity = yield* callDriver(async () =>
    (await loadDriver(credentials, settings)).identify(),
  ).pipe(Effect.mapError(({ message }) => createApiError("invalid_request", message)));
  const command = addChannel(id, {
    ...identity,
    service: serviceConfig.service,
    memberId: memberId ?? caller.principal.id,
    ...(team && { team }),
    sealedCredentials: yield* encryptCredentials(id, credentials),
    pairingHash: pairingCode && computeSha256Hex(pairingCode),
  });
  yield* (yield* Runtime).executeCommand(
    getAccountAddress(caller.account),
    caller.principal,
    command,
  );
  return yield* createSetupView(
    caller,
    id,
    pairingCode,
    serviceConfig.service === "webhook" ? signingSecret : undefined,
  );
});

/** Runs `command` on the account's aggregate, if the caller can access the channel `id`. */
export const executeChannelCommand = Effect.fnUntraced(function* <Reply>(
  caller: CallerIdentity,
  id: string,
  command: Command<Reply>,
) {
  const channel = yield* requireChannel(caller, id);
  return yield* (yield* Runtime).executeCommand(channel, caller.principal, command);
});

/** Unbinds the chat channel `id` from its chat user, and starts a new pairing. */
export const resetPairing = Effect.fnUntraced(function* (caller: CallerIdentity, id: string) {
  const pairingCode = generatePairingCode(
    (yield* requireChannel(caller, id)).state.context.service,
  );
  const event: ChannelEvent = {
    type: "channel.unbound",
    id,
    pairingHash: pairingCode && computeSha256Hex(pairingCode),
  };
  const isApplied = yield* executeChannelCommand(caller, id, tryRecordEvent(ChannelKind, event));
  if (!isApplied)
    return yield* Effect.fail(
      createApiError("conflict", `Channel ${id} is not a chat channel, so it cannot be paired.`),
    );
  return yield* createSetupView(caller, id, pairingCode);
});
