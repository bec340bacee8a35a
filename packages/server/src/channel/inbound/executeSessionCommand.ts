import { Runtime } from "@holdpoint/actors/Runtime";
import type { ChatCommand } from "@holdpoint/channels/chat/parseChatCommand";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import { NoteBody } from "@holdpoint/contract/session/message/MessagesApi";
import type { ReceiptContext } from "@holdpoint/domain/channel/inbound/receiptMachine";
import { findHostedTask } from "@holdpoint/domain/task/TaskKind";
import { findActiveTurn } from "@holdpoint/domain/session/turn/turnCommands";
import { Effect, Schema } from "effect";
import { SessionMessages } from "../../session/message/SessionMessages.ts";
import { Sessions } from "../../session/Sessions.ts";
import { Tasks } from "../../task/Tasks.ts";
import { Turns } from "../../session/turn/Turns.ts";
import { listNamedSessions } from "../rendering/listNamedSessions.ts";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";

const findSessionKeyByName = (connection: ChannelConnection, name: string) =>
  Effect.map(listNamedSessions(connection), (sessions) => {
    const matches = sessions.filter((session) => session.name === name);
    return matches.length === 1 ? matches[0]?.key : undefined;
  });

/** Executes a `use`, `note` or `stop` command, and returns the text of the reply. */
export const executeSessionCommand = Effect.fnUntraced(function* (
  connection: ChannelConnection,
  {
    verb,
    name,
    text,
    id,
    caller,
    receivedAt,
    sessionKey: selectedSessionKey,
  }: ChatCommand & ReceiptContext & { id: string; caller: CallerIdentity },
) {
  if (verb === "use" && connection.isTeamChannel) {
    return {
      text: 'A shared chat selects no session. Send "note SESSION text".',
      sessionKey: undefined,
    };
  }
  const [runtime, sessions] = [yield* Runtime, yield* Sessions];
  const reader = yield* runtime.getReader;
  const sessionKey = name ? yield* findSessionKeyByName(connection, name) : selectedSessionKey;
  const session = sessionKey
    ? sessions.findByAddress(reader, { account: caller.account, key: sessionKey })
    : undefined;
  if (!session || !sessions.isVisible(reader, caller, session)) {
    return { text: 'Choose a session first: "status" lists them.', sessionKey: undefined };
  }
  const { sessionId } = session.state.context;
  const createReply = (replyText: string) => ({ text: replyText, sessionKey });

  if (verb === "use") {
    yield* connection.recordEvent({ type: "channel_line.session_chosen", sessionKey: session.key });
    return createReply(
      'What you write now goes to this session as a note, and "stop" stops its turn.',
    );
  }
  if (verb === "note") {
    if (!Schema.is(NoteBody)(text))
      return createReply("Not sent: a note has 1 to 4,000 characters.");
    if (findHostedTask(reader.getAggregate(session))) {
      yield* (yield* Tasks).sendMessage(caller, sessionId, { messageId: id, text });
      return createReply("Sent to the task as a follow-up.");
    }
    yield* (yield* SessionMessages).sendNote(caller, sessionId, {
      client_message_id: id,
      body: text,
    });
    return createReply("Note queued. The app shows when the agent has it.");
  }
  // A `stop` that is redelivered after a crash must not abort a turn that started after
  // `receivedAt`.
  const turn = findActiveTurn(reader.getAggregate(session))?.state.context;
  if (!turn || turn.startedAt > receivedAt) return createReply("Nothing is running.");
  const { send } = yield* (yield* Turns).abort(caller, sessionId, turn.turnId);
  return createReply(send ? "Asked the agent to stop." : "That turn is stopping or has ended.");
});
