import { Runtime } from "@holdpoint/actors/Runtime";
import { formatAddressedCommand } from "@holdpoint/channels/chat/formatAddressedCommand";
import { deriveShortName } from "@holdpoint/channels/chat/shortName";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import { isMemberExpired } from "@holdpoint/domain/account/sso/identityMachine";
import { type ChannelEntity, ChannelKind } from "@holdpoint/domain/channel/channelMachine";
import {
  type DeliveryEventData,
  DeliveryKind,
  type DeliveryQueued,
  isRequestTopic,
  type DeliveryTopic,
} from "@holdpoint/domain/channel/outbound/deliveryMachine";
import {
  type ChannelConnectionEventData,
  deriveConnectionId,
  ChannelConnectionKind,
  getChannelAddress,
} from "@holdpoint/domain/channel/connection/connectionMachine";
import { tryRecordEvent } from "@holdpoint/domain/core/commands";
import { type DomainEvent, SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { acceptCommand, type Aggregate, type Command } from "@holdpoint/domain/core/entity";
import { Effect } from "effect";
import { getAccountAggregate } from "../../account/callerAccount.ts";

const MIN_NAME_LENGTH = 4;
const MAX_NAME_LENGTH = 32;
const QUOTED_VERB = /(?<=")(?:(?:answer|show|note)(?= )|status(?="))/g;

/**
 * Returns the reads and commands for the current pairing of `channel`. Each pairing has its own
 * connection id, so a new pairing inherits no connection state.
 */
export const createChannelConnection = Effect.fnUntraced(function* (channel: ChannelEntity) {
  const runtime = yield* Runtime;
  const reader = yield* runtime.getReader;
  const id = deriveConnectionId(channel);
  const address = getChannelAddress(channel);
  const getAggregate = () => reader.getAggregate(address);
  const getAccount = () => getAccountAggregate(reader, channel.account);
  const executeCommand = <Reply>(command: Command<Reply>) =>
    runtime.executeCommand(address, SYSTEM_PRINCIPAL, command);

  const deriveDeliveryName = (cause: string, length = MAX_NAME_LENGTH) =>
    deriveShortName(`${id}/${cause}`, length);

  /** Finds the delivery of this connection whose id is `name` or a prefix of `name`. */
  function findDeliveryByName(name: string) {
    for (let length = MIN_NAME_LENGTH; length <= name.length; length += 2) {
      const delivery = getAggregate().get(DeliveryKind, name.slice(0, length));
      const { lineId, cause = "" } = delivery?.state.context ?? {};
      if (lineId === id && deriveDeliveryName(cause, name.length) === name) return delivery;
    }
    return undefined;
  }

  /**
   * Returns the event that queues a delivery for `cause`, or no event if that delivery exists. On a
   * collision the name is lengthened: a name is never reused, so a late reply cannot match another
   * request.
   */
  function createQueuedEvents(
    aggregate: Aggregate,
    cause: string,
    topic: DeliveryTopic,
  ): DeliveryQueued[] {
    for (let length = isRequestTopic(topic) ? MIN_NAME_LENGTH : MAX_NAME_LENGTH; ; length += 2) {
      const name = deriveDeliveryName(cause, length);
      const existingDelivery = aggregate.get(DeliveryKind, name)?.state.context;
      if (!existingDelivery)
        return [{ type: "channel_delivery.queued", id: name, lineId: id, cause, topic }];
      if (existingDelivery.cause === cause && existingDelivery.lineId === id) return [];
    }
  }

  /** Returns the member `memberId` with their current role, which is viewer if they are inactive. */
  function getMemberCaller(memberId: string): CallerIdentity {
    const member = getAccount().get(MemberKind, memberId)?.state;
    return {
      account: channel.account,
      role: member?.value === "active" ? member.context.role : "viewer",
      principal: { type: "member", id: memberId, name: member?.context.name ?? "" },
      credentialId: channel.id,
    };
  }

  const { memberId, team, service, name: botName } = channel.state.context;
  const isTeamChannel = team !== undefined;

  return {
    id,
    isTeamChannel,
    getMemberCaller,
    address,
    getAggregate,
    getAccount,
    executeCommand,
    createQueuedEvents,
    deriveDeliveryName,
    findDeliveryByName,
    /** Returns the deliveries for `rows` of the `selectUndeliveredPage` query. */
    getDeliveries: (rows: readonly { id: string }[]) =>
      rows.flatMap((row) => getAggregate().get(DeliveryKind, row.id) ?? []),
    getChannel: () => getAccount().get(ChannelKind, channel.id) ?? channel,
    findConnectionEntity: () => getAggregate().get(ChannelConnectionKind, id),
    open: executeCommand(
      tryRecordEvent(ChannelConnectionKind, { type: "channel_line.opened", id }),
    ),
    recordEvent: (event: ChannelConnectionEventData) =>
      executeCommand(tryRecordEvent(ChannelConnectionKind, { ...event, id })),

    recordDeliveryEvent: (
      name: string,
      event: DeliveryEventData,
      ...additionalEvents: DomainEvent[]
    ) => executeCommand(tryRecordEvent(DeliveryKind, { ...event, id: name }, ...additionalEvents)),

    enqueueDelivery: (cause: string, topic: DeliveryTopic) =>
      executeCommand((aggregate) =>
        acceptCommand(undefined, ...createQueuedEvents(aggregate, cause, topic)),
      ),

    /**
     * Returns the identity whose access limits what is sent: the channel's member or, since anyone in
     * a shared chat can read it, a viewer with whom no member has shared a machine.
     */
    getAudience: () => getMemberCaller(isTeamChannel ? channel.id : memberId),

    /** Whether this is a person's own channel, and their single sign-on has expired. */
    isAudienceExpired: () =>
      !isTeamChannel &&
      service !== "webhook" &&
      isMemberExpired(getAccount(), memberId, Date.now()),

    /** Rewrites the quoted commands in Holdpoint's own `text` as a user types them in this channel. */
    formatHint: (text: string) =>
      isTeamChannel
        ? text.replace(QUOTED_VERB, (verb) => formatAddressedCommand(service, botName, verb))
        : text,
  };
});

export type ChannelConnection = Effect.Success<ReturnType<typeof createChannelConnection>>;
