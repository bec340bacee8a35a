import type { Client } from "@holdpoint/client/http/createClient";
import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { registerTestDevice } from "@holdpoint/testkit/api/sessions";
import { EventEmitter, on, once } from "node:events";
import pRetry from "p-retry";

const WAIT_SECONDS = 25;

/**
 * Creates an approver that subscribes to the same streams as the web app and responds immediately.
 */
export async function createScriptedApprover(owner: Client, signal: AbortSignal) {
  const device = await registerTestDevice(owner);
  const frames = new EventEmitter();
  owner
    .streamQueue(({ event, data }) => frames.emit(event, data), { signal })
    .catch((error: unknown) => signal.aborted || frames.emit("error", error));
  await once(frames, "synced");
  await owner.call("PUT /api/v1/account/preferences", { body: { send_delay_seconds: 0 } });

  const seenIds = new Set<string>();

  /** Skips a request that is sent again because it has a new vote. */
  async function waitForNextRequest(sessionId: string) {
    for await (const [approval] of on(frames, "pending") as AsyncIterable<[PendingApproval]>) {
      if (approval.sessionId !== sessionId || seenIds.has(approval.checkpointId)) continue;
      seenIds.add(approval.checkpointId);
      return approval;
    }
    throw new Error("The approval stream ended.");
  }

  return {
    waitForNextRequest,

    /** Waits for the session's next approval request, fetches its details and approves it. */
    async approveNextRequest(sessionId: string, edit?: { command: string }) {
      const approval = await waitForNextRequest(sessionId);
      const { checkpointId: id, boundCallId = "", boundInputHash = "" } = approval;
      await owner.call("GET /v1/approvals/:id", { params: { id } });
      await owner.call("POST /v1/approvals/:id/decide", {
        params: { id },
        body: { decision: "approve", boundCallId, boundInputHash, updatedInput: edit },
      });
    },

    /** Subscribes to the change feed and returns a function that answers the next question. */
    async watchForQuestion() {
      const fetchChanges = (query: object) =>
        owner.call("GET /api/v1/companion/changes", { query });
      let page = await fetchChanges({ from: "now" });
      return async (text: string) => {
        for (;;) {
          page = await fetchChanges({ cursor: page.next_cursor, wait_seconds: WAIT_SECONDS });
          const openNotification = page.notifications.find(
            (notification) => notification.question_status === "open",
          );
          const [question] = openNotification?.draft.reply?.questions ?? [];
          if (openNotification && question)
            return device.postReply(openNotification.request_id, [
              { question_id: question.id, text },
            ]);
        }
      };
    },

    /** Retries because a session accepts notes only after its agent starts listening. */
    sendNote: (sessionId: string, text: string) =>
      pRetry(() => device.postNote(sessionId, text), { minTimeout: 50 }),

    /** Waits until the session has a running turn and returns a function that aborts it. */
    async waitForRunningTurn(sessionId: string) {
      for (let lastVersion: string | undefined; ;) {
        const { turn, version } = await owner.call("GET /v1/sessions/:sessionId/turn", {
          params: { sessionId },
          query: { after: lastVersion, waitSeconds: WAIT_SECONDS },
        });
        if (turn?.status === "running") {
          const params = { sessionId, turnId: turn.turnId };
          return () => owner.call("POST /v1/sessions/:sessionId/turns/:turnId/abort", { params });
        }
        lastVersion = version;
      }
    },
  };
}
