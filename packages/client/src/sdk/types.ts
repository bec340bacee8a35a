// The SDK's public types. This file has no imports, so users need no other package's types.

export interface ConnectOptions {
  /** The server's URL. Defaults to HOLDPOINT_URL, then to the URL stored by `holdpoint connect`. */
  readonly url?: string;
  /**
   * A machine token. Defaults to HOLDPOINT_TOKEN, then to the one stored by `holdpoint connect`.
   */
  readonly token?: string;
  /** 1 to 128 characters. By default, each `connect` call creates a new session. */
  readonly sessionId?: string;
  /** The session's display name in the app. */
  readonly label?: string;
  readonly project?: string;
  /** Called once per outage, with the first error. Pending requests continue to retry. */
  readonly onUnreachable?: (error: Error) => void;
  readonly onReachable?: () => void;
}

export interface WaitOptions {
  /** Aborting withdraws the request and rejects the promise with the signal's reason. */
  readonly signal?: AbortSignal;
  /** The maximum time to wait for a response. Applies even if the server is unreachable. */
  readonly timeoutMs?: number;
}

export interface ApprovalOptions extends WaitOptions {
  /** Requires a human decision: no rule can approve the call. */
  readonly irreversible?: boolean;
  /** The agent's reason for the call, displayed with the approval request. */
  readonly reason?: string;
  /** The call's working directory, displayed with the approval request. */
  readonly cwd?: string;
  /**
   * An idempotency key, unique within the session. A repeated request with the same key resumes the
   * existing one, even from another process, and the call is granted at most once.
   */
  readonly key?: string;
  /** The name of a group whose members must approve, in addition to what the rules require. */
  readonly group?: string;
  /** The minimum number of distinct members who must approve, 1 to 20. A rule can require more. */
  readonly requiredApprovalCount?: number;
  /** If false, the input cannot be edited. True does not override a rule. */
  readonly allowEdits?: boolean;
  /** Called once, if the request has to wait for a member. */
  readonly onPending?: (request: PendingRequest) => void;
}

export interface PendingRequest {
  /** The request's page in the app. */
  readonly url: string;
  /** Who must approve, such as "2 approvals from sre". Absent if any one approver can. */
  readonly requirement?: string;
  /** Why the current members cannot meet the requirement, such as an unknown group. */
  readonly warning?: string;
}

export interface Granted<Input> {
  readonly approved: true;
  /** The approved input. Use it instead of the original, which the approver may have edited. */
  readonly input: Input;
  readonly edited: boolean;
  /** The names of the members or the rule that approved the call, oldest first. */
  readonly approvedBy: readonly string[];
  /** The messages sent to the agent while the request was pending. */
  readonly notes: readonly string[];
  /**
   * Reports the execution outcome, which is displayed as "unconfirmed" until then. Never rejects.
   */
  report(outcome: "executed" | "failed", detail?: string): Promise<void>;
}

export interface Refused {
  readonly approved: false;
  /** `spent` means that an earlier request with the same `key` already claimed the approval. */
  readonly status: "denied" | "unanswered" | "spent";
  /** An explanation that is suitable for a model. */
  readonly reason: string;
  /** The name of the member who denied the call. */
  readonly deniedBy?: string;
  readonly notes: readonly string[];
}

export type Approval<Input> = Granted<Input> | Refused;

export interface Image {
  /** The image data, at most 10 MiB. */
  readonly bytes: Uint8Array;
  readonly type: "image/png" | "image/jpeg" | "image/gif";
  readonly alt?: string;
}

export interface NotifyOptions {
  /** The body text, in Markdown. */
  readonly body?: string;
  readonly images?: readonly Image[];
  readonly kind?: "update" | "done" | "failed" | "blocked";
  readonly signal?: AbortSignal;
}

export interface AskOptions extends WaitOptions, Pick<NotifyOptions, "body" | "images"> {
  /** 2 to 6 labels of at most 40 characters each. A free-text answer is always allowed too. */
  readonly choices?: readonly string[];
  readonly multiple?: boolean;
}

export interface Answer {
  /** The selected choices, in the order of `AskOptions.choices`. */
  readonly choices: readonly string[];
  /** The free-text answer, if any. */
  readonly text?: string;
}

export interface NotesOptions {
  /** The maximum time to wait if no note is pending. Default: 0. */
  readonly waitMs?: number;
  readonly signal?: AbortSignal;
}

export interface TranscriptItem {
  readonly kind:
    | "user_message"
    | "assistant_message"
    | "tool_call"
    | "tool_result"
    | "subagent"
    | "task_list"
    | "usage"
    | "notice";
  /** An idempotency key, unique within the session. Default: a random id. */
  readonly entryId?: string;
  /** A message in Markdown, a tool's output or a notice. */
  readonly text?: string | Uint8Array;
  /** Links a `tool_result` to its `tool_call`. */
  readonly toolCallId?: string;
  readonly toolName?: string;
  readonly input?: unknown;
  readonly isError?: boolean;
  /** The subagent that produced the entry, or that a `subagent` entry describes. */
  readonly subagentId?: string;
  /** The new status of the subagent of a `subagent` entry. */
  readonly status?: "started" | "completed" | "failed" | "stopped";
  /** The complete list of a `task_list` entry. */
  readonly tasks?: readonly {
    readonly text: string;
    readonly status: "pending" | "in_progress" | "completed";
  }[];
  /** The tokens used since the previous `usage` entry. */
  readonly usage?: {
    readonly inputTokens?: number;
    readonly outputTokens?: number;
    readonly cacheReadTokens?: number;
    readonly cacheWriteTokens?: number;
  };
  readonly model?: string;
}

export interface Session {
  readonly sessionId: string;

  /**
   * Wraps `tool` so that each call waits for approval of its first argument, which must be
   * JSON-serializable. If approved, `tool` runs once with the approved input. Otherwise the call
   * rejects with `NotApproved`.
   */
  gate<Input, Rest extends unknown[], Output>(
    name: string,
    tool: (input: Input, ...rest: Rest) => Output,
    options?: ApprovalOptions | ((input: Input, ...rest: Rest) => ApprovalOptions),
  ): (input: Input, ...rest: Rest) => Promise<Awaited<Output>>;

  /** Waits for approval of an action that the caller executes and reports itself. */
  requestApproval<Input>(
    name: string,
    input: Input,
    options?: ApprovalOptions,
  ): Promise<Approval<Input>>;

  /**
   * Sends `question` (at most 240 characters) and waits up to three days for the answer. Resolves
   * to undefined on a timeout or a dismissal.
   */
  ask(question: string, options?: AskOptions): Promise<Answer | undefined>;

  /** Sends a notification. Resolves when the server has stored it. */
  notify(title: string, options?: NotifyOptions): Promise<void>;

  /**
   * Returns the notes sent to the agent since the previous call, each at most once. From the first
   * call until `close`, the session is displayed as running and keeps the process alive.
   */
  notes(options?: NotesOptions): Promise<string[]>;

  /**
   * Adds `entries` to the conversation that members see, redacted and truncated. Resolves when the
   * server has stored them. Do not mutate an entry's `input` until then.
   */
  appendTranscript(entries: TranscriptItem | readonly TranscriptItem[]): Promise<void>;

  /** Ends the session. Required after `notes` has been called. */
  close(): Promise<void>;

  /**
   * Runs `work` as a turn that can be stopped from the app. A stop aborts `signal` and cancels the
   * pending requests that `work` made.
   */
  turn<Output>(work: (signal: AbortSignal) => Output): Promise<Awaited<Output>>;
}
