import { Runtime } from "@holdpoint/actors/Runtime";
import {
  type ChannelEntity,
  type ChannelEvent,
  ChannelKind,
  type ChatBinding,
} from "@holdpoint/domain/channel/channelMachine";
import { tryRecordEvent } from "@holdpoint/domain/core/commands";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { Effect } from "effect";

const applySystemEvent = (channel: ChannelEntity, event: ChannelEvent) =>
  Effect.flatMap(Runtime, (runtime) =>
    runtime.executeCommand(channel, SYSTEM_PRINCIPAL, tryRecordEvent(ChannelKind, event)),
  );

/** Moves `channel` to `chatId`, if it is bound to `previousChatId`. This restarts its worker. */
export const migrateChannel = (channel: ChannelEntity, previousChatId: string, chatId: string) =>
  applySystemEvent(channel, { type: "channel.migrated", id: channel.id, previousChatId, chatId });

/** Binds `channel` to a chat. Returns false if the pairing is no longer open. */
export function bindChannel(
  channel: ChannelEntity,
  binding: ChatBinding,
  encryptedCredentials?: string,
) {
  const { generation } = channel.state.context;
  const boundEvent: ChannelEvent = {
    type: "channel.bound",
    id: channel.id,
    generation,
    binding,
    sealedCredentials: encryptedCredentials,
  };
  return applySystemEvent(channel, boundEvent);
}
