import { createNodeClient } from "@holdpoint/client/http/createNodeClient";
import { withRetry } from "@holdpoint/client/http/withRetry";
import { serveMachineRequests } from "@holdpoint/client/machine-request/serveMachineRequests";
import { PolicyCache } from "@holdpoint/client/policy/PolicyCache";
import { findWorkingTrees } from "@holdpoint/client/policy/readRepositoryIdentity";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { MAX_WAIT_SECONDS } from "@holdpoint/contract/core/limits";
import { createChangeHandlers } from "@holdpoint/git-views/createChangeHandlers";
import { setImmediate, setTimeout as delay } from "node:timers/promises";
import pLimit from "p-limit";
import { createAgentProber } from "./acp/agent/probeAgents.ts";
import { getTaskChangeSource } from "./changes/getTaskChangeSource.ts";
import { hasRunHostExited } from "./run/runIds.ts";
import { type ActiveRun, startRun } from "./run/startRun.ts";
import type { TaskHostContext } from "./RunContext.ts";
import { superviseRunner } from "./runner/superviseRunner.ts";
import { createWorktreeHandlers } from "./worktree/createWorktreeHandlers.ts";

const MAX_CONCURRENT_RUNS = 4;
const SHUTDOWN_TIMEOUT_MS = 10_000;

interface TaskHostOptions extends Omit<TaskHostContext, "client" | "policyCache" | "runner"> {
  readonly url: string;
  /** Absent if the host runs without the Claude Agent SDK. */
  readonly runnerArgs?: readonly string[];
  log(message: string): void;
}

/**
 * Offers `options.directories` and the machine's agents, and runs the tasks that are started. The
 * host keeps no state on disk, except for worktrees.
 */
export function startTaskHost({ url, runnerArgs, log, ...options }: TaskHostOptions) {
  const closeController = new AbortController();
  const { signal } = closeController;
  const connection = { url, token: options.token };
  const client = createNodeClient(connection);
  const policyCache = new PolicyCache({ connection, call: client.call });
  const host: TaskHostContext = {
    ...options,
    client,
    policyCache,
    runner: runnerArgs && superviseRunner(runnerArgs, log),
  };
  const call = withRetry(client, {
    signal,
    onUnreachable: (error) => log(`Cannot reach ${url} (${error.message}). Retrying.`),
    onReachable: () => log("The server is reachable again."),
  });
  const changeHandlers = createChangeHandlers((request) => getTaskChangeSource(host, request));
  const limitConcurrency = pLimit(MAX_CONCURRENT_RUNS);
  const queuedSessionIds = new Set<string>();
  const activeRuns = new Set<ActiveRun>();

  function enqueueTask(sessionId: string) {
    if (queuedSessionIds.has(sessionId)) return;
    queuedSessionIds.add(sessionId);
    void limitConcurrency(async () => {
      queuedSessionIds.delete(sessionId);
      if (signal.aborted) return;
      const slotReleased = Promise.withResolvers<void>();
      const run = startRun(host, sessionId, slotReleased.resolve);
      activeRuns.add(run);
      const completion = run.completion
        .catch((error: unknown) => log(`${sessionId}: ${getErrorMessage(error)}`))
        .finally(() => activeRuns.delete(run));
      await Promise.race([completion, slotReleased.promise]);
    });
  }

  async function pollForWork() {
    for (let lastVersion: string | undefined; ;) {
      const query = { after: lastVersion, waitSeconds: MAX_WAIT_SECONDS };
      const { runnable, running, version } = await call("GET /v1/host/work", { query });
      lastVersion = version;
      for (const run of activeRuns) {
        const listedRun = running.find(({ runId }) => runId === run.runId);
        if (listedRun?.stop) run.interrupt("stopped");
        // The task was deleted, the lease expired, or the claim is newer than this list. The
        // heartbeat's response distinguishes these cases.
        if (!listedRun) run.sendHeartbeat();
      }
      runnable.forEach(enqueueTask);
      // The claims are sent before the next poll, which would occupy the open connection.
      if (runnable.length > 0) await setImmediate();
      for (const { sessionId, runId } of running.filter((run) => hasRunHostExited(run.runId))) {
        // If this fails, the lease expires.
        await call("DELETE /v1/tasks/:sessionId/runs/:runId", {
          params: { sessionId, runId },
        }).catch(() => undefined);
      }
    }
  }

  const { directories, agents } = options;
  const probeNewAgents = createAgentProber(agents, directories[0] ?? ".", signal, log);
  // One request at a time, so that an older offer cannot replace a newer one.
  const limitRegistrations = pLimit(1);
  const registerOffer = () =>
    limitRegistrations(() =>
      call("PUT /v1/host", {
        body: {
          folders: directories,
          repositoryFolders: directories.filter(findWorkingTrees),
          agents: agents.listOfferedAgents(),
          hasAgentSdk: runnerArgs !== undefined,
        },
      }),
    );

  async function renewRegistration(renewIntervalMs: number) {
    // A failed update is repeated by the next renewal.
    agents.onChange = () =>
      limitRegistrations.pendingCount === 0 && void registerOffer().catch(() => undefined);
    for (;;) {
      void probeNewAgents();
      await delay(renewIntervalMs, undefined, { signal }).then(registerOffer);
    }
  }

  async function close() {
    closeController.abort();
    const deregistrationRequest = {
      body: { folders: [] },
      signal: AbortSignal.timeout(SHUTDOWN_TIMEOUT_MS / 5),
    };
    using _shutdownTimer = setTimeout(
      () =>
        activeRuns.forEach((run) =>
          run.abandon(
            new Error(
              `Reporting the end of run ${run.runId} timed out after ${SHUTDOWN_TIMEOUT_MS} ms.`,
            ),
          ),
        ),
      SHUTDOWN_TIMEOUT_MS,
    );
    for (const run of activeRuns) run.interrupt("shutdown");
    const runCompletions = Array.from(activeRuns, ({ completion }) => completion);
    await Promise.allSettled([
      client.call("PUT /v1/host", deregistrationRequest),
      changeHandlers.close(),
      probeNewAgents(),
      ...runCompletions,
    ]);
    policyCache.close();
    await host.runner?.close();
  }

  return {
    close,

    /** Never resolves. Rejects if the runner fails to start or the server rejects this machine. */
    async serve(onReady: () => void) {
      await host.runner?.connect(signal);
      const { renewMs: renewIntervalMs } = await registerOffer();
      void serveMachineRequests({
        call: client.call,
        process: "host",
        handlers: { ...changeHandlers.handlers, ...createWorktreeHandlers(host) },
        signal,
        onError: (error) => log(`Cannot reply to the server: ${getErrorMessage(error)}`),
      });
      onReady();
      await Promise.race([pollForWork(), renewRegistration(renewIntervalMs)]);
    },
  };
}
