import { HoldpointError, isProjectionUnavailable } from "@holdpoint/client/http/HoldpointError";
import { waitUnlessAborted } from "@holdpoint/client/waitUnlessAborted";
import type {
  ApprovalView,
  PendingApproval,
  QueueFrame,
} from "@holdpoint/contract/approval/ApprovalView";
import { createRequestTimeoutSignal } from "../machine/requests.ts";
import type { MemberConnection } from "./connectAsMember.ts";
import { selectByPrefix } from "./selectByPrefix.ts";

// The server sends a heartbeat every five seconds.
const IDLE_TIMEOUT_MS = 12_000;
const RECONNECT_DELAY_MS = 1000;
const CHECKPOINT_ID_PATTERN = /^cp_[\w-]{22}$/;

/** The pending approvals by checkpoint id. */
export type ApprovalQueue = Map<string, PendingApproval>;

function applyFrame(queue: ApprovalQueue, { event, data }: QueueFrame) {
  if (event === "reset") queue.clear();
  if (event === "settled") queue.delete(data.checkpointId);
  if (event === "pending") queue.set(data.checkpointId, data);
}

/** Returns the pending approvals, by descending severity and then oldest first. */
export async function listPendingApprovals({ streamQueue, rethrowRequestError }: MemberConnection) {
  const queue: ApprovalQueue = new Map();
  const options = { once: true, signal: createRequestTimeoutSignal() };
  await streamQueue((frame) => applyFrame(queue, frame), options).catch(rethrowRequestError);
  return [...queue.values()];
}

/** Returns the approval `checkpointId` with its whole input. */
export async function fetchApproval({ call }: MemberConnection, checkpointId: string) {
  const approval = await call("GET /v1/approvals/:id", { params: { id: checkpointId } });
  // The route also accepts a session id, which an agent chooses.
  if (approval.checkpointId !== checkpointId) throw new Error(`No such approval: ${checkpointId}.`);
  return approval;
}

/** Returns `row` with its whole input, or undefined if it was deleted in the meantime. */
export const expandQueueRow = async (
  connection: MemberConnection,
  row: PendingApproval,
): Promise<ApprovalView | undefined> =>
  row.inputTruncated ? findApproval(connection, row.checkpointId) : { ...row, status: "pending" };

/** Like `fetchApproval`, but returns undefined if it is deleted or no longer shared. */
export const findApproval = (connection: MemberConnection, checkpointId: string) =>
  fetchApproval(connection, checkpointId).catch((error) =>
    error instanceof HoldpointError && error.status === 404 ? undefined : Promise.reject(error),
  );

/** Returns no ids while History is unavailable, so that a pending call can still be decided. */
const listRecentIds = ({ call }: MemberConnection) =>
  call("GET /v1/history", { query: { limit: 100 } }).then(
    ({ entries }) => entries.filter(({ kind }) => kind !== "question").map(({ id }) => id),
    (error) => (isProjectionUnavailable(error) ? [] : Promise.reject(error)),
  );

/** Resolves an id or a prefix. A prefix also matches recent history, to report who decided. */
export async function resolveApproval(connection: MemberConnection, idOrPrefix: string) {
  if (CHECKPOINT_ID_PATTERN.test(idOrPrefix)) return fetchApproval(connection, idOrPrefix);
  const pendingApprovals = await listPendingApprovals(connection);
  const ids = [
    ...pendingApprovals.map(({ checkpointId }) => checkpointId),
    ...(await listRecentIds(connection)),
  ];
  return fetchApproval(connection, selectByPrefix(ids, idOrPrefix, "waiting or recent request"));
}

interface QueueListener {
  /** Called whenever `queue` is current, also if it is unchanged. */
  readonly onSync: (queue: ReadonlyMap<string, PendingApproval>) => void;
  /** Called once per outage. */
  readonly onDisconnect: () => void;
}

/** Follows the queue until `signal` aborts. Reconnects, and rejects only if access is refused. */
export async function followQueue(
  { streamQueue, rethrowRequestError }: MemberConnection,
  { onSync, onDisconnect }: QueueListener,
  signal: AbortSignal,
) {
  const queue: ApprovalQueue = new Map();
  let lastEventId: string | undefined;
  let isConnected = true;
  let isPolling = false;
  while (!signal.aborted) {
    const idleController = new AbortController();
    const idleTimer = setTimeout(() => idleController.abort(), IDLE_TIMEOUT_MS);
    const frames: QueueFrame[] = [];
    let hasFrame = false;
    const onFrame = (frame: QueueFrame) => {
      idleTimer.refresh();
      hasFrame = true;
      frames.push(frame);
      if (frame.event !== "synced") return;
      for (const receivedFrame of frames.splice(0)) applyFrame(queue, receivedFrame);
      [lastEventId, isConnected] = [frame.id, true];
      onSync(queue);
    };
    try {
      const requestSignal = AbortSignal.any([signal, idleController.signal]);
      await streamQueue(onFrame, { lastEventId, once: isPolling, signal: requestSignal });
    } catch (error) {
      if (signal.aborted) return;
      const status = error instanceof HoldpointError ? error.status : undefined;
      if (status === 401 || status === 403) rethrowRequestError(error);
      // The server rejects a cursor from before a backup restore.
      if (status === 422) lastEventId = undefined;
      // A proxy that buffers responses delivers frames only from a response that ends.
      isPolling = idleController.signal.aborted && !hasFrame && !isPolling;
      if (isConnected) onDisconnect();
      isConnected = false;
    } finally {
      clearTimeout(idleTimer);
    }
    await waitUnlessAborted(RECONNECT_DELAY_MS, signal);
  }
}
