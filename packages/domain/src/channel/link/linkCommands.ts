import { createApiError, createNotFoundError } from "@holdpoint/contract/core/ApiError";
import { isActiveMember } from "../../account/member/memberMachine.ts";
import { deriveId } from "../../core/digest.ts";
import { acceptCommand, type Aggregate, canApplyEvent, type Command } from "../../core/entity.ts";
import { ChannelKind } from "../channelMachine.ts";
import {
  createLinkRemovedEvent,
  type LinkEvent,
  LinkKind,
  type LinkRequested,
} from "./linkMachine.ts";

export const hashLinkDigits = (linkId: string, digits: string) => deriveId(linkId, digits);

/** Lists the links of a channel that are confirmed or in progress, at most one for each member. */
export const listLinks = (account: Aggregate, channelId: string) =>
  account.listUnsettled(LinkKind).filter(({ state }) => state.context.channelId === channelId);

const listMemberLinks = (account: Aggregate, channelId: string, memberId: string) =>
  listLinks(account, channelId).filter(({ state }) => state.context.memberId === memberId);

/** Returns the id of the member as whom the chat user `userId` acts in the channel, if any. */
export const findLinkedMemberId = (account: Aggregate, channelId: string, userId: string) =>
  listLinks(account, channelId).find(
    ({ state }) => state.value === "linked" && state.context.claim?.userId === userId,
  )?.state.context.memberId;

/** Starts a link, which replaces the member's unconfirmed link in the same channel. */
export const requestLink =
  (request: Omit<LinkRequested, "type">): Command<void> =>
  (account) => {
    const { channelId, memberId } = request;
    if (!isActiveMember(account, memberId)) return createNotFoundError("member", memberId);
    const channel = account.get(ChannelKind, channelId)?.state;
    if (!channel?.matches("active") || !channel.context.team)
      return createNotFoundError("team channel", channelId);
    const links = listMemberLinks(account, channelId, memberId);
    if (links.some(({ state }) => state.value === "linked")) {
      return createApiError(
        "already_exists",
        `You have a linked chat account in channel ${channelId}. Unlink it first.`,
      );
    }
    const event: LinkRequested = { type: "channel_link.requested", ...request };
    return acceptCommand(undefined, ...links.map(createLinkRemovedEvent), event);
  };

/** Completes the link of the command's principal, if `digits` are those that the bot sent. */
export const confirmLink =
  (channelId: string, digits: string): Command<void> =>
  (account, metadata) => {
    const [link] = listMemberLinks(account, channelId, metadata.by.id);
    const claim = link?.state.context.claim;
    const notPendingError = createApiError(
      "not_pending",
      `No link in channel ${channelId} is waiting for digits. Get a new code and send it to the bot.`,
    );
    if (!link || !claim) return notPendingError;
    if (claim.digitsHash !== hashLinkDigits(link.id, digits))
      return createApiError("invalid_request", "These are not the digits that the bot sent.");
    if (link.state.value === "linked") return acceptCommand(undefined);
    if (findLinkedMemberId(account, channelId, claim.userId)) {
      return createApiError(
        "already_exists",
        `The chat account ${claim.userName} is linked to another member.`,
      );
    }
    const event: LinkEvent = { type: "channel_link.confirmed", id: link.id };
    return canApplyEvent(link, event, metadata) ? acceptCommand(undefined, event) : notPendingError;
  };

/** Removes the member's link in the channel. Idempotent. */
export const removeLink =
  (channelId: string, memberId: string): Command<void> =>
  (account) =>
    acceptCommand(
      undefined,
      ...listMemberLinks(account, channelId, memberId).map(createLinkRemovedEvent),
    );
