import { Runtime } from "@holdpoint/actors/Runtime";
import type { Channel, ChannelLink } from "@holdpoint/contract/channel/Channel";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { listLinks } from "@holdpoint/domain/channel/link/linkCommands";
import { type ChannelEntity, isChannelReady } from "@holdpoint/domain/channel/channelMachine";
import { Effect } from "effect";
import { omitUndefined } from "../core/omitUndefined.ts";
import { SecretCipher } from "../core/SecretCipher.ts";
import { decryptCredentials } from "./connection/credentials.ts";
import { type ChannelConnection, createChannelConnection } from "./connection/ChannelConnection.ts";

const listLinkViews = ({ role, principal }: CallerIdentity, connection: ChannelConnection) =>
  listLinks(connection.getAccount(), connection.getChannel().id).flatMap(
    ({ state: { value, context } }) =>
      value !== "removed" && (role === "owner" || context.memberId === principal.id)
        ? omitUndefined<ChannelLink>({
            memberId: context.memberId,
            memberName: connection.getMemberCaller(context.memberId).principal.name,
            status: value,
            userName: context.claim?.userName,
          })
        : [],
  );

export const toChannelView = Effect.fnUntraced(function* (
  caller: CallerIdentity,
  channel: ChannelEntity,
) {
  const { service, name, memberId, binding, createdAt, pairingEndsAt, needsPairing, team } =
    channel.state.context;
  const connection = yield* createChannelConnection(channel);
  const reader = yield* (yield* Runtime).getReader;
  const { value, context } = connection.findConnectionEntity()?.state ?? {};
  const decryptionError = yield* Effect.match(decryptCredentials(channel), {
    onFailure: ({ error }) => error.message,
    onSuccess: () => undefined,
  });
  const isPairing = !isChannelReady(channel);
  const problem =
    isPairing && Date.now() >= pairingEndsAt
      ? "The time to pair has run out. Pair the channel again."
      : (decryptionError ??
        context?.failure?.problem ??
        context?.block ??
        context?.lastSend?.problem);
  const sendHealth = context?.lastSend ? "working" : "untested";
  const pairedHealth = needsPairing && value !== "connected" ? "connecting" : sendHealth;
  const qrText =
    isPairing &&
    !problem &&
    context?.sealedQr &&
    (yield* (yield* SecretCipher).decrypt(connection.id, context.sealedQr));
  return omitUndefined<Channel>({
    channelId: channel.id,
    service,
    name,
    memberId,
    memberName: connection.getMemberCaller(memberId).principal.name,
    team,
    links: team && listLinkViews(caller, connection),
    boundTo: binding?.userName,
    health: problem ? "degraded" : isPairing ? "pairing" : pairedHealth,
    problem,
    login: qrText ? { qr: qrText, needsDigits: context.needsDigits } : undefined,
    undeliveredCount: reader.canQuery("countUndelivered")
      ? reader.queryProjection("countUndelivered", connection.address.key)
      : undefined,
    createdAt,
  });
});
