import { deriveShortName } from "@holdpoint/channels/chat/shortName";
import { MAX_PAGE_SIZE } from "@holdpoint/contract/core/limits";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import { Effect } from "effect";
import { AgentSessions } from "../../session/presence/AgentSessions.ts";
import type { ChannelConnection } from "../connection/ChannelConnection.ts";

const SESSION_NAME_LENGTH = 6;

/**
 * Lists the most recently active sessions that the channel may show, each with its short name for chat commands.
 */
export const listNamedSessions = Effect.fnUntraced(function* (connection: ChannelConnection) {
  if (connection.getChannel().state.context.team?.includesSharedMachines === false) return [];
  const caller = connection.getAudience();
  const { agent_sessions } = yield* (yield* AgentSessions).list(caller, { limit: MAX_PAGE_SIZE });
  return agent_sessions.map((session) => {
    const { key } = getSessionAddress(caller.account, session.session_id);
    return { ...session, key, name: deriveShortName(key, SESSION_NAME_LENGTH) };
  });
});
