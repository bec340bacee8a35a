import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import { HoldpointError } from "@holdpoint/client/http/HoldpointError";
import { resolveMachineConnection } from "@holdpoint/client/http/resolveMachineConnection";
import { listAgentSessionRecords } from "@holdpoint/harnesses/hand-over/agentSessionRecords";
import { readHostConfig } from "@holdpoint/task-host/config/hostConfig";
import { findResumeCommand } from "@holdpoint/task-host/hand-over/findResumeCommand";
import { statSync } from "node:fs";
import which from "which";
import { createRequestErrorHandler, createRequestTimeoutSignal } from "../machine/requests.ts";
import { TerminalReservation } from "./TerminalReservation.ts";

const MAX_CONCURRENT_REQUESTS = 10;

/** Reads this machine's sessions. Only their labels and states come from the server. */
export async function openSessionCatalog(hostConfigPath: string | undefined) {
  const connection = resolveMachineConnection();
  const client = createNodeClient(connection);
  const config = await readHostConfig(hostConfigPath);
  const records = (await listAgentSessionRecords()).map((record) => ({
    ...record,
    command: findResumeCommand(config, record.agentId, record.agentSessionId),
  }));

  /** Returns no session if it was deleted, or belongs to another server. */
  async function describeSession(record: (typeof records)[number]) {
    const { sessionId, agentSessionId, agentId: agent, directory, updatedAt } = record;
    const view = await client
      .call("GET /v1/sessions/:sessionId/hand-over", {
        params: { sessionId },
        signal: createRequestTimeoutSignal(),
      })
      .catch((error: unknown) =>
        error instanceof HoldpointError && error.status === 404
          ? undefined
          : createRequestErrorHandler(connection.url)(error),
      );
    if (!view) return [];
    const { label, state, owner } = view;
    const openedAt = new Date(updatedAt).toISOString();
    return [{ sessionId, agentSessionId, agent, directory, label, state, owner, openedAt }];
  }

  return {
    /** Lists up to `limit` sessions that have a terminal command, most recently opened first. */
    async listSessions(limit: number) {
      const pendingRecords = records.filter(({ command }) => command);
      const sessions: Awaited<ReturnType<typeof describeSession>> = [];
      while (pendingRecords.length > 0 && sessions.length < limit) {
        const batch = pendingRecords.splice(0, MAX_CONCURRENT_REQUESTS);
        sessions.push(...(await Promise.all(batch.map(describeSession))).flat());
      }
      return sessions.slice(0, limit);
    },

    /** Throws unless the session `id` can be opened, so that nothing is taken from the host in vain. */
    createReservation(id: string) {
      const record = records.find(({ sessionId, agentSessionId }) =>
        [sessionId, agentSessionId].includes(id),
      );
      if (!record)
        throw new Error(
          `No session ${id} has run on this machine. \`holdpoint resume --list\` lists them.`,
        );
      const { command, agentId, directory } = record;
      if (!command) {
        throw new Error(
          `No command opens the ${agentId} session ${record.agentSessionId}. Set agents.${agentId}.resumeCommand in host.json.`,
        );
      }
      const program = which.sync(command.program, { nothrow: true });
      if (!program) throw new Error(`${command.program} is not on the PATH.`);
      if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
        throw new Error(`The session's directory ${directory} no longer exists.`);
      return new TerminalReservation(client, connection.url, record, { ...command, program });
    },
  };
}
