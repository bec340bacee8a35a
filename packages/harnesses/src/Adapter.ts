import type { SessionCapability } from "@holdpoint/contract/session/SessionSummary";
import type { TurnEndStatus } from "@holdpoint/contract/session/turn/turnState";
import type { HookReply, HookRequest } from "./hook/protocol.ts";
import type {
  AgentCommand,
  AgentPrompt,
  DeliveryOutcome,
  LiveSessionContext,
  ParsedTranscriptRow,
  TranscriptRowContext,
} from "./LiveSession.ts";

/** The agent-specific part of an integration. The agent daemon implements the shared behaviour. */
export interface Adapter {
  /** The NAME in `holdpoint install NAME`. */
  readonly name: string;
  readonly title: string;
  /** The agent's executable name, which `holdpoint connect` uses to detect the agent. */
  readonly program: string;
  /**
   * The releases that the agent tests install: one per supported major version, in ascending order.
   * `holdpoint doctor` compares the installed release with them.
   */
  readonly testedVersions: readonly [string, ...string[]];
  /** The first release that has what enforcement needs. Defaults to `testedVersions[0]`. */
  readonly minimumVersion?: string;
  /** The capabilities of a session that has not called `HookContext.setCapabilities`. */
  readonly capabilities: readonly SessionCapability[];
  /** Runs in the daemon, and translates one hook invocation into calls on its `HookContext`. */
  handleHook(hook: HookInvocation): Promise<HookReply | undefined>;
  /** Handles the `payload` of a routine hook that was spooled, and so does not wait for a reply. */
  handleSpooledHook?(context: HookContext, payload: unknown): void;
  /**
   * Parses the `payload` of a pre-tool hook, without side effects. If the policy has no opinion on
   * the call, the daemon tracks it and the hook exits without starting Node or calling `handleHook`.
   * Returns undefined for a hook that always needs `handleHook`.
   */
  parsePreToolHook?(payload: unknown): PreToolHookInput | undefined;
  /** One process outlives its sessions, and reads a session's history again when it next uses it. */
  readonly reloadsHistory?: boolean;
  /** The agent truncates a longer hook reply, so session messages are spread over several. */
  readonly maxHookReplyBytes?: number;
  /**
   * Sends `messageText` to an idle session, for an agent that has no blocking hook to deliver it.
   */
  wakeSession?(sessionIdentity: SessionIdentity, messageText: string): Promise<void>;
  /**
   * Delivers a prompt or command, one at a time, to a busy or idle session that has the capability
   * `prompts`. For an agent that cannot call `waitForInstruction`. A rejection is `unconfirmed`.
   */
  sendInstruction?(
    session: { readonly identity: SessionIdentity; readonly activeTurnId?: string },
    instruction: AgentPrompt | AgentCommand,
  ): Promise<DeliveryOutcome>;
  /**
   * Converts one JSON row of a file in `HookContext.followTranscript`. Set `at` on every entry. If
   * it throws, the row is skipped.
   */
  parseTranscriptRow?(row: unknown, context: TranscriptRowContext): ParsedTranscriptRow;
  /**
   * Configures the agent, and returns the path of the configured file.
   *
   * `launcherPath` is stable across upgrades. Run with the adapter's name and optional arguments,
   * the launcher passes the JSON on its stdin to `handleHook`, then prints and exits as the reply
   * specifies. If it gets no reply, it exits with 1, or with 2 for the argument `check`.
   */
  install(launcherPath: string): string;
  uninstall(launcherPath: string): string;
  isInstalled(launcherPath: string): boolean;
  /**
   * Sends the canary call through the installed hook or plugin, as the agent would. Resolves with
   * the reason if the reply blocks the call in the agent's own format, and otherwise undefined.
   */
  sendCanaryCall(): Promise<string | undefined>;
  /** Finds user settings that prevent the agent from loading the hooks. Does not run the agent. */
  findBlockingSettings?(): DiagnosticFinding[];
  /** Returns findings for `holdpoint doctor`, in addition to the result of `isInstalled`. */
  diagnose?(launcherPath: string): DiagnosticFinding[] | Promise<DiagnosticFinding[]>;
}

export interface DiagnosticFinding {
  readonly ok: boolean;
  readonly message: string;
  readonly fix?: string;
}

export interface AttachOptions {
  /** `identity.cwd` does not replace the `cwd` of a running session. */
  readonly keepsCwd?: boolean;
  /** The process has just read the session's history from the agent's own files. */
  readonly hasLoadedHistory?: boolean;
}

export interface HookInvocation extends Pick<HookRequest, "args" | "env" | "parentPid"> {
  readonly payload: unknown;
  /**
   * Returns the context for the session in `identity`, and registers the session if it is new.
   * Throws a `SessionRefusal` if a host has, or has advanced, the session.
   */
  attachSession(identity: SessionIdentity, options?: AttachOptions): HookContext;
  /** Returns the context of a session that is running in the process `pid`, and never starts one. */
  findSession(identity: Pick<SessionIdentity, "sessionId" | "pid">): HookContext | undefined;
}

/** Installed plugins send this as JSON, so its field names are frozen. */
export interface SessionIdentity {
  readonly sessionId: string;
  readonly cwd: string;
  /** The agent process. The session ends when this process exits. */
  readonly pid: number;
  /** Data for `Adapter.wakeSession`. The daemon stores it on disk. */
  readonly wakeWith?: Record<string, string>;
}

export interface AgentToolCall {
  readonly toolName: string;
  readonly input: unknown;
  /** If absent, the call is matched by `toolName` and `input`. */
  readonly callId?: string;
  readonly subagentId?: string;
  /** The working directory of this call. Default: the `cwd` of the session. */
  readonly cwd?: string;
}

export interface PreToolHookInput extends Pick<EnforcementReport, "permissionMode"> {
  readonly call: AgentToolCall;
  /** The turn that the hook would start. `handleHook` is called unless that turn is active. */
  readonly turnId?: string;
}

/** Installed plugins parse this as JSON, so its field names and literals are frozen. */
export type PolicyVerdict =
  /** `reason` is the complete message for the model. */
  | { type: "deny"; reason: string }
  /**
   * The call needs an approval. Pass `reason` as `ApprovalParams.askReason`. With `waitNotice`, the
   * terminal must show that line instead of a prompt.
   */
  | { type: "ask"; reason: string; waitNotice?: string }
  /** The agent's own permission settings decide. */
  | { type: "none" };

/** Installed plugins send this as JSON, so its field names and literals are frozen. */
export interface EnforcementReport {
  /** The agent's own name for its permission mode. If absent, the last reported mode is kept. */
  readonly permissionMode?: string;
  readonly enforcement: "enforced" | "outdated_hooks";
}

/** Installed plugins send this as JSON, so its field names, inherited ones included, are frozen. */
export interface ApprovalParams extends AgentToolCall {
  readonly gateKind?: "human" | "plan_review";
  /** The latest assistant message, shown with the approval. */
  readonly lastMessage?: string;
  /** The agent's timeout for the hook. The call is denied shortly before it expires. */
  readonly limitMs?: number;
  /**
   * True if the agent shows no prompt while the hook blocks. Approval is then requested only while
   * the user is away.
   */
  readonly hidesLocalPrompt?: boolean;
  /**
   * The reason of an `ask` verdict, passed by a pre-tool hook that waits for the decision itself.
   * The away status is then ignored, and the answer `local` does not permit the call. A permission
   * hook omits it: the daemon adds the reason, or answers `allow` if the call is already approved.
   */
  readonly askReason?: string;
  /** Whether the agent's own prompt can also approve the call. Default: true without `askReason`. */
  readonly hasLocalPrompt?: boolean;
  /** The input that the pre-tool hook received, if the agent gives its permission hook more. */
  readonly preToolInput?: unknown;
  /** Set by `HookContext.offerRetry`. */
  readonly isRetryOffer?: true;
}

/** A call that the agent has refused. `askReason` gives the agent's reason. */
export type RetryOfferParams = ApprovalParams & { readonly askReason: string };

/** Installed plugins parse this as JSON, so its field names and literals are frozen. */
export type ApprovalAnswer =
  /** If `edited` is true, `input` is the edited input. `answer` is the reply to a question. */
  | { type: "allow"; input: unknown; edited: boolean; answer?: unknown }
  | { type: "deny"; reason: string }
  /** Deny the call and end the turn. */
  | { type: "stop"; reason: string }
  /** No decision. The agent falls back to its local prompt; without one, the call must not run. */
  | { type: "local" };

/**
 * The operations of one hook on its session. The adapter must include any returned text for the
 * model in the reply of that hook.
 */
export interface HookContext extends LiveSessionContext {
  /** Idempotent for the active `turnId`. Pass `prompt` only if the user typed it. */
  startTurn(turnId: string, prompt?: string): void;
  /**
   * Keeps the turn active after the main agent has replied, while `subagentIds` still run. Session
   * messages are delivered as if the session were idle.
   */
  pauseTurn(subagentIds: readonly string[], lastMessage?: string): void;
  /** For a prompt that the agent generated: renames the active turn to `turnId`, or starts a turn. */
  continueTurn(turnId: string): void;
  /** Ends the active turn. Has no effect if `turnId` identifies an earlier turn. */
  endTurn(ending: TurnEndStatus, lastMessage?: string, turnId?: string): void;
  /** Returns the reason if a stop was requested. Call `endTurn("aborted")` when the turn stops. */
  getStopReason(): string | undefined;
  /** Returns the reason, once, if a stop was requested while `subagentId` was running. */
  takeSubagentStopReason(subagentId: string): string | undefined;
  /**
   * Resolves with the reason when a stop is requested, or with undefined if the turn ends first. If
   * another hook has yet to start `turnId`, it first waits for that turn to start.
   */
  waitForStop(turnId?: string): Promise<string | undefined>;
  startToolCall(call: AgentToolCall): void;
  /**
   * Evaluates the cached rules, without a request, and records a denial in History. Rejects if it
   * cannot evaluate them, and the call must then not run.
   */
  checkToolCall(call: AgentToolCall): Promise<PolicyVerdict>;
  /** Updates the session's details. A session that never calls it is `outdated_hooks`. */
  reportEnforcement(report: EnforcementReport): void;
  /** Raises an alert that the agent waits at its terminal. `text` says what it waits for. */
  notifyWaiting(text: string): void;
  /** Waits for a decision, which may take days. */
  requestApproval(params: ApprovalParams): Promise<ApprovalAnswer>;
  /**
   * Shows a refused call as an approval, which stays open until the user's next prompt. The hook must
   * run in the background. `takeMessages` and `waitForMessages` return the decision for the model.
   */
  offerRetry(params: RetryOfferParams): Promise<void>;
  /** Returns true, once per approved offer, if `call` has that offer's input and `cwd`. */
  claimRetry(call: AgentToolCall): boolean;
  /** Closes the approval request of `call`. Returns any steers and edit notice for the model. */
  finishToolCall(
    call: AgentToolCall,
    result: "executed" | "failed" | "not_run",
  ): string | undefined;
  /**
   * Claims the queued session messages that fit in `Adapter.maxHookReplyBytes`, together with what
   * `finishToolCall` has returned. They count as delivered once the hook has printed its
   * reply.
   */
  takeMessages(): Promise<string | undefined>;
  /**
   * Like `takeMessages`, but waits for a message and, unless `evenIfBusy`, for the session to be
   * idle. Resolves with undefined when a newer hook starts waiting.
   */
  waitForMessages(options?: { evenIfBusy?: boolean }): Promise<string | undefined>;
  /** Returns a one-line warning for the terminal, once per outage or API error. */
  takeWarning(): string | undefined;
  /**
   * With `continued`, the next session of the same process is the successor. A `stopped` session
   * may resume.
   */
  endSession(endReason: "closed" | "continued" | "stopped"): void;
}
