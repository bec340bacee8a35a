import { parseToolCall } from "@holdpoint/call-analysis/parseToolCall";
import {
  type SessionEvaluator,
  type SessionResult,
  createSessionEvaluator,
} from "@holdpoint/call-analysis/policy/createSessionEvaluator";
import {
  type MachineConnection,
  resolveMachineConnection,
} from "@holdpoint/client/http/resolveMachineConnection";
import { PolicyCache } from "@holdpoint/client/policy/PolicyCache";
import { PATH_LOOKUPS } from "@holdpoint/client/policy/pathLookups";
import { resolveRealPath } from "@holdpoint/client/policy/resolveRealPath";
import { ChangeNotifier } from "@holdpoint/client/presence/ChangeNotifier";
import { formatApprovers } from "@holdpoint/client/presentation/quorumLabels";
import type { MachinePolicy } from "@holdpoint/contract/approval/policy/Policy";
import { needsVotes } from "@holdpoint/contract/approval/quorum/requirements";
import type { AgentToolCall } from "@holdpoint/harnesses/Adapter";
import type { PolicyStatus } from "@holdpoint/harnesses/canary/canaryCall";
import { logError } from "@holdpoint/harnesses/hook/logError";
import { statSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { hashToolCall } from "../approval/ToolCallTracker.ts";
import type { ServerConnection } from "../http/ServerConnection.ts";
import type { SupervisedSession } from "../session/SupervisedSession.ts";
import { getPathContext } from "./pathContext.ts";

/** Relative to the daemon's working directory. The name is part of the stored format. */
const POLICY_FILE = "policy.json";

/** `requirement` describes who must approve, if the agent's own prompt cannot. */
type CheckResult = SessionResult & { readonly requirement?: string };

interface SessionPolicy {
  readonly source: MachinePolicy;
  readonly turnId: string | undefined;
  readonly evaluateCall: SessionEvaluator;
  /** The requirements that the server reported and `source` lacks, keyed by `hashToolCall`. */
  readonly serverRequirements: Map<string, string>;
}

/** Evaluates tool calls against the cached policy of the server that the machine is connected to. */
export class PolicyChecker {
  /** Notified when the result of `evaluateCall` may have changed. */
  readonly changes = new ChangeNotifier();
  readonly #call: ServerConnection["callOnce"];
  readonly #sessionPolicies = new WeakMap<SupervisedSession, SessionPolicy>();
  #current: { readonly connection: MachineConnection; readonly cache: PolicyCache } | undefined;

  constructor(call: ServerConnection["callOnce"]) {
    this.#call = call;
  }

  get isServerOutdated() {
    return this.#current?.cache.isServerOutdated ?? false;
  }

  /** Rejects if the policy is unknown. */
  async getPolicy() {
    return this.#getCache().getPolicy();
  }

  async getStatus(): Promise<PolicyStatus> {
    const { version, rules } = await this.getPolicy();
    const storedAt = statSync(POLICY_FILE, { throwIfNoEntry: false })?.mtimeMs;
    return { version, ruleCount: rules.length, storedAt, isServerOutdated: this.isServerOutdated };
  }

  /** Starts following the policy, unless the machine is not connected. */
  start() {
    try {
      this.#getCache();
    } catch (error) {
      logError(error);
    }
  }

  /** Fetches the policy now. Returns false if the server did not confirm it. */
  async refreshPolicy() {
    return this.#getCache().refresh();
  }

  /** Makes `call` ask with `requirement`, until the policy changes or the turn ends. */
  recordServerRequirement(session: SupervisedSession, call: AgentToolCall, requirement: string) {
    this.#sessionPolicies.get(session)?.serverRequirements.set(hashToolCall(call), requirement);
    this.changes.notifyChange();
  }

  /** Has no side effect on `session`. Rejects if the policy is unknown. */
  async evaluateCall(session: SupervisedSession, call: AgentToolCall): Promise<CheckResult> {
    const [policy] = await Promise.all([this.#getCache().getPolicy(), session.details.identified]);
    const { evaluateCall, serverRequirements } = this.#getSessionPolicy(session, policy);
    const context = { ...getPathContext(session.state, call), ...PATH_LOOKUPS };
    const result = evaluateCall(parseToolCall(call.toolName, call.input, context));
    const voteRules = result.requirementRules?.filter(needsVotes) ?? [];
    const requirement =
      (serverRequirements.size > 0 && serverRequirements.get(hashToolCall(call))) ||
      (voteRules.length > 0 && formatApprovers(voteRules));
    if (!requirement || result.type === "deny") return result;
    return {
      reason: "A rule requires approval for this call",
      ...result,
      type: "ask",
      requirement,
    };
  }

  /** Replaces the cache after `holdpoint connect`. Throws if the machine is not connected. */
  #getCache() {
    const connection = resolveMachineConnection();
    if (!this.#current || !isDeepStrictEqual(connection, this.#current.connection)) {
      this.#current?.cache.close();
      const call = ((...request: Parameters<ServerConnection["callOnce"]>) =>
        // Otherwise the next poll would store another server's policy under this connection.
        isDeepStrictEqual(resolveMachineConnection(), connection)
          ? this.#call(...request)
          : Promise.reject(
              new Error("The connection has changed."),
            )) as ServerConnection["callOnce"];
      const onChange = () => this.changes.notifyChange();
      const options = { filePath: POLICY_FILE, connection, call, onError: logError, onChange };
      this.#current = { connection, cache: new PolicyCache(options) };
    }
    return this.#current.cache;
  }

  /** Compiles again for each turn, because the links in a rule's directory may have changed. */
  #getSessionPolicy(session: SupervisedSession, source: MachinePolicy) {
    const { repository, turn } = session.state;
    const cachedPolicy = this.#sessionPolicies.get(session);
    if (cachedPolicy?.source === source && cachedPolicy.turnId === turn?.id) return cachedPolicy;
    const scope = {
      sessionId: session.id,
      project: repository?.project,
      projectRoot: repository?.projectRoot,
    };
    const sessionPolicy: SessionPolicy = {
      source,
      turnId: turn?.id,
      evaluateCall: createSessionEvaluator(source, scope, resolveRealPath),
      serverRequirements: new Map(),
    };
    this.#sessionPolicies.set(session, sessionPolicy);
    return sessionPolicy;
  }
}
