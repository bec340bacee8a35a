import { isChatService, type TeamScope } from "@holdpoint/contract/channel/Channel";
import { createNotFoundError, createApiError } from "@holdpoint/contract/core/ApiError";
import { findGroup } from "../account/group/groupMachine.ts";
import { isActiveMember } from "../account/member/memberMachine.ts";
import { createEntityCommand, tryRecordEvent } from "../core/commands.ts";
import { acceptCommand, type Aggregate, canApplyEvent, type Command } from "../core/entity.ts";
import {
  type ChannelAdded,
  ChannelKind,
  type ChannelConfig,
  type ChannelEvent,
} from "./channelMachine.ts";
import { listLinks } from "./link/linkCommands.ts";
import { createLinkRemovedEvent } from "./link/linkMachine.ts";

const MAX_CHANNELS = 100;

function findUnknownGroupError(account: Aggregate, team: TeamScope | undefined) {
  const name = team?.groups.find((group) => !findGroup(account, group));
  return name === undefined
    ? undefined
    : createApiError("invalid_request", `No group is named ${JSON.stringify(name)}.`);
}

export const addChannel =
  (id: string, config: ChannelConfig): Command<void> =>
  (account) => {
    if (!isActiveMember(account, config.memberId)) return createNotFoundError("member");
    const groupError = findUnknownGroupError(account, config.team);
    if (groupError) return groupError;
    const channels = account.listUnsettled(ChannelKind);
    if (config.botId && channels.some(({ state }) => state.context.botId === config.botId)) {
      return createApiError(
        "already_exists",
        "Another channel already uses this bot. Each chat needs a separate bot.",
      );
    }
    if (channels.length >= MAX_CHANNELS) {
      return createApiError("conflict", `An account is limited to ${MAX_CHANNELS} channels.`);
    }
    const needsPairing = isChatService(config.service);
    const event: ChannelAdded = { type: "channel.added", id, needsPairing, ...config };
    return acceptCommand(undefined, event);
  };

export const setTeamScope = (id: string, team: TeamScope): Command<void> =>
  createEntityCommand(ChannelKind, id, (channel, metadata, account) => {
    const event: ChannelEvent = { type: "channel.scope_changed", id, team };
    return canApplyEvent(channel, event, metadata)
      ? (findUnknownGroupError(account, team) ?? acceptCommand(undefined, event))
      : createNotFoundError("team channel", id);
  });

/** Removes a channel and, in the same commit, its links. Replies whether the channel was active. */
export const removeChannel =
  (id: string): Command<boolean> =>
  (account, metadata) =>
    tryRecordEvent(
      ChannelKind,
      { type: "channel.removed", id },
      ...listLinks(account, id).map(createLinkRemovedEvent),
    )(account, metadata);
