import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller } from "@holdpoint/contract/core/access";
import { createApiError } from "@holdpoint/contract/core/ApiError";
import { removeChannel, setTeamScope } from "@holdpoint/domain/channel/channelCommands";
import { ChannelKind, isChannelReady } from "@holdpoint/domain/channel/channelMachine";
import { Effect } from "effect";
import { defineHandlers } from "../http/handlerGroups.ts";
import { randomUUID } from "node:crypto";
import { getAccountAggregate } from "../account/callerAccount.ts";
import { Paginator } from "../account/Paginator.ts";
import { omitUndefined } from "../core/omitUndefined.ts";
import type { SecretCipher } from "../core/SecretCipher.ts";
import type { Settings } from "../core/Settings.ts";
import {
  executeChannelCommand,
  resetPairing,
  requireChannel,
  createChannelAccessFilter,
  createChannel,
} from "./channelSetup.ts";
import { finishLink, startLink, removeMemberLink } from "./channelLinks.ts";
import { toChannelView } from "./toChannelView.ts";
import { toUndeliveredView } from "./rendering/toUndeliveredView.ts";
import { createChannelConnection } from "./connection/ChannelConnection.ts";

const requireConnection = (id: string) =>
  Caller.use((caller) => Effect.flatMap(requireChannel(caller, id), createChannelConnection));

export const channelHandlers = defineHandlers(
  "channels",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const readPage = (yield* Paginator).createListPaginator("undelivered");
    const services = yield* Effect.context<Runtime | SecretCipher | Settings>();
    const provideServices = Effect.provideContext(services);

    return handlers.handleAll({
      list: Effect.fnUntraced(function* () {
        const caller = yield* Caller;
        const reader = yield* runtime.getReader;
        const channels = getAccountAggregate(reader, caller.account).listUnsettled(ChannelKind);
        const views = yield* Effect.forEach(
          channels.filter(createChannelAccessFilter(caller)),
          (channel) => toChannelView(caller, channel),
        );
        return { channels: views };
      }, provideServices),
      undelivered: Effect.fnUntraced(function* ({ params, query }) {
        const connection = yield* provideServices(requireConnection(params.channelId));
        const reader = yield* runtime.getReader;
        const { rows, next_cursor } = yield* readPage(reader, yield* Caller, query, (pageQuery) =>
          reader.queryProjection("selectUndeliveredPage", pageQuery, connection.address.key),
        );

        return omitUndefined({
          undelivered: connection.getDeliveries(rows).map(toUndeliveredView),
          nextCursor: next_cursor ?? undefined,
        });
      }),
      add: ({ payload }) => Caller.use((caller) => provideServices(createChannel(caller, payload))),
      pairAgain: ({ params }) =>
        Caller.use((caller) => provideServices(resetPairing(caller, params.channelId))),
      enterDigits: Effect.fnUntraced(function* ({ params, payload: { digits } }) {
        const connection = yield* provideServices(requireConnection(params.channelId));
        if (yield* connection.recordEvent({ type: "channel_line.digits_entered", digits })) return;
        return yield* Effect.fail(
          createApiError(
            "not_pending",
            `The login of channel ${params.channelId} is not waiting for a verification code.`,
          ),
        );
      }),
      test: Effect.fnUntraced(function* ({ params }) {
        const connection = yield* provideServices(requireConnection(params.channelId));
        if (!isChannelReady(connection.getChannel()))
          return yield* Effect.fail(
            createApiError(
              "conflict",
              `Channel ${params.channelId} is not paired. Pair it before sending a test message.`,
            ),
          );
        yield* connection.recordEvent({ type: "channel_line.unblocked" });
        yield* connection.enqueueDelivery(randomUUID(), {
          type: "notice",
          text: "This is a test from Holdpoint.",
        });
      }),
      remove: Effect.fnUntraced(function* ({ params: { channelId: id } }) {
        yield* executeChannelCommand(yield* Caller, id, removeChannel(id));
      }, provideServices),
      setTeamScope: ({ params: { channelId: id }, payload }) =>
        Caller.use((caller) =>
          provideServices(executeChannelCommand(caller, id, setTeamScope(id, payload))),
        ),
      requestLink: ({ params }) =>
        Caller.use((caller) => provideServices(startLink(caller, params.channelId))),
      confirmLink: ({ params, payload }) =>
        Caller.use((caller) =>
          provideServices(finishLink(caller, params.channelId, payload.digits)),
        ),
      removeLink: ({ params }) =>
        Caller.use((caller) =>
          provideServices(removeMemberLink(caller, params.channelId, params.memberId)),
        ),
    });
  }),
);
