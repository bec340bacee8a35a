import { Runtime } from "@holdpoint/actors/Runtime";
import { formatAddressedCommand } from "@holdpoint/channels/chat/formatAddressedCommand";
import type { ChannelMessage } from "@holdpoint/channels/message/ChannelMessage";
import { DeliveryKind } from "@holdpoint/domain/channel/outbound/deliveryMachine";
import { Effect } from "effect";
import { ApprovalQueue } from "../../approval/queue/ApprovalQueue.ts";
import { ServerUrls } from "../../http/ServerUrls.ts";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";
import { listNamedSessions } from "./listNamedSessions.ts";
import { toUndeliveredView } from "./toUndeliveredView.ts";

const MAX_LISTED_ITEMS = 6;
const MAX_COUNTED_APPROVALS = 99;

const HELP_MESSAGE: ChannelMessage = {
  title: "Holdpoint is connected",
  parts: [
    "Each request has a name, such as K7F2.",
    "approve NAME, always NAME, deny NAME [reason]",
    "answer NAME 1, or answer NAME your own words",
    "show NAME: the whole of a shortened request",
    "status: your sessions and their names",
    "use SESSION: after this, plain text is a note to it",
    "note SESSION text, stop [SESSION]",
    "history: messages that did not reach you",
  ].map((text) => ({ text })),
};

const TEAM_COMMANDS = [
  "approve NAME",
  "deny NAME [reason]",
  "answer NAME 1, or your own words",
  "show NAME",
  "status",
  "note SESSION text",
  "stop SESSION",
  "history",
];

export function renderHelpMessage(
  connection: ChannelConnection,
  publicUrl: string,
): ChannelMessage {
  if (!connection.isTeamChannel) return HELP_MESSAGE;
  const { service, name } = connection.getChannel().state.context;
  return {
    title: HELP_MESSAGE.title,
    parts: [
      {
        text: "Each request has a name, such as K7F2. Press its buttons, or send:",
        quote: TEAM_COMMANDS.map((command) => formatAddressedCommand(service, name, command)).join(
          "\n",
        ),
      },
      { text: "Only linked members can act. Link your chat account here:" },
    ],
    url: `${publicUrl}/settings/channels`,
  };
}

function countPostedApprovals(connection: ChannelConnection) {
  const topics = connection
    .getAggregate()
    .listUnsettled(DeliveryKind)
    .map(({ state }) => state.context.topic);
  return new Set(topics.flatMap((topic) => (topic.type === "approval" ? topic.id : []))).size;
}

export const renderStatusMessage = Effect.fnUntraced(function* (connection: ChannelConnection) {
  const sessions = (yield* listNamedSessions(connection)).slice(0, MAX_LISTED_ITEMS);
  const reader = yield* (yield* Runtime).getReader;
  const { checkpoints, next } = (yield* ApprovalQueue).selectPage(
    reader,
    connection.getAudience(),
    undefined,
    MAX_COUNTED_APPROVALS,
  );
  const approvalCount = connection.isTeamChannel
    ? countPostedApprovals(connection)
    : `${checkpoints.length}${next ? "+" : ""}`;
  const selectedSessionKey = connection.findConnectionEntity()?.state.context.sessionKey;
  return {
    title: "Status",
    parts: [
      { text: `Approvals waiting: ${approvalCount}` },
      ...sessions.map(({ name, key, label, machine_name, presence }) => ({
        text: `${name}${key === selectedSessionKey ? " (chosen)" : ""}, ${presence.state.replaceAll("_", " ")}:`,
        quote: `${label} on ${machine_name}`,
      })),
    ],
    url: (yield* ServerUrls).publicUrl,
    buttons: connection.isTeamChannel
      ? []
      : sessions.map(({ name }) => ({ label: `Use ${name}`, command: `use ${name}` })),
  } satisfies ChannelMessage;
});

export const renderHistoryMessage = Effect.fnUntraced(function* (connection: ChannelConnection) {
  const { publicUrl } = yield* ServerUrls;
  const query = { account: connection.address.account, limit: MAX_LISTED_ITEMS };
  const { rows, next } = yield* (yield* Runtime).queryProjection(
    "selectUndeliveredPage",
    query,
    connection.address.key,
  );
  const parts = connection
    .getDeliveries(rows)
    .map(toUndeliveredView)
    .map(({ at, about, outcome, detail, path, sentAt }) => ({
      text: `${new Date(at).toISOString().slice(0, 16)}Z ${about}, ${outcome}${sentAt ? ", sent later" : ""} ${path ? publicUrl + path : ""}`,
      quote: detail,
    }));
  return {
    title: parts.length > 0 ? "Messages that may not have reached you" : "No message was given up",
    parts: next ? [...parts, { text: "The app lists the older ones." }] : parts,
    url: next && `${publicUrl}/settings/channels`,
  } satisfies ChannelMessage;
});
