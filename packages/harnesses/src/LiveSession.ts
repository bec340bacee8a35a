import type { SessionCommand } from "@holdpoint/contract/session/message/prompt";
import type { SessionCapability } from "@holdpoint/contract/session/SessionSummary";
import type { TranscriptEntry } from "@holdpoint/contract/session/transcript/TranscriptEntry";

// Installed plugins send and parse these types as JSON, so their names and literals are frozen.

/** A file that the user attached, which the daemon has downloaded. */
export interface PromptAttachment {
  readonly path: string;
  /** PNG, JPEG, GIF or WebP, otherwise `application/octet-stream`. */
  readonly mediaType: string;
}

export interface AgentPrompt {
  readonly type: "prompt";
  readonly messageId: string;
  /** The user's own text. It is empty if the prompt has only attachments. */
  readonly text: string;
  /** `formatPromptText` names those that the agent cannot take directly. */
  readonly attachments: readonly PromptAttachment[];
}

export interface AgentCommand {
  readonly type: "command";
  readonly messageId: string;
  readonly command: SessionCommand;
}

export interface StopInstruction {
  readonly type: "stop";
  /** The agent's id of the stopped turn, as passed to `startTurn` or `continueTurn`. */
  readonly turnId: string;
  readonly reason: string;
}

export type AgentInstruction = AgentPrompt | AgentCommand | StopInstruction;

/**
 * `released` means that the agent certainly did not receive the message, which is then offered
 * again after a delay. `unconfirmed` means that it may have, and the message is never resent.
 */
export type DeliveryOutcome = "handed_off" | "unconfirmed" | "released";

/** The text of the main agent's reply so far. The entry with the same `entryId` replaces it. */
export interface AgentDraft {
  readonly entryId: string;
  /** The whole text, not a delta. An empty text discards the draft. */
  readonly text: string;
}

/** A JSONL file, or a directory of `*.jsonl` files. It need not exist yet. */
export interface TranscriptSource {
  readonly path: string;
  readonly isDirectory?: boolean;
}

export interface TranscriptRowContext {
  readonly filePath: string;
  /** The byte offset of the row, from which to derive an `entryId` if the row has no id. */
  readonly rowOffset: number;
  /** A small JSON object for each file, which the parser may mutate. Stored with the offset. */
  readonly parserState: Record<string, unknown>;
}

/** The entries of a row, which are none for a known internal row, or the row's unknown type. */
export type ParsedTranscriptRow = readonly TranscriptEntry[] | { readonly unknownRowType: string };

/**
 * The operations on a session's conversation. They remain usable after the hook has replied. The
 * transcript methods never throw or wait, and discard their input while transcripts are off.
 */
export interface LiveSessionContext {
  /**
   * Queues unredacted `entries` for upload, in order. A repeated `entryId` is ignored. Set `at` on
   * an entry from the agent's history, so that it is dropped if it predates the user's consent. The
   * daemon sets `messageId` on a `user_message` that has the text of a delivered prompt.
   */
  appendEntries(entries: readonly TranscriptEntry[]): void;
  /** Call it for every chunk: the daemon limits the rate. */
  updateDraft(draft: AgentDraft): void;
  /**
   * Passes each row of `source` to `Adapter.parseTranscriptRow`, also after a daemon restart and
   * shortly after the session's end. Idempotent.
   */
  followTranscript(source: TranscriptSource): void;
  /**
   * Replaces `Adapter.capabilities` for this agent process. With `prompts`, session messages go to
   * `Adapter.sendInstruction` or `waitForInstruction`, and no longer to `takeMessages` or
   * `waitForMessages`. The daemon adds `attachments`, and removes `transcript` while it is off.
   */
  setCapabilities(capabilities: readonly SessionCapability[]): void;
  /**
   * Waits for a stop, which is returned once per turn, or for the next prompt or command, whether
   * the session is busy or idle. Resolves with undefined after `timeoutMs`, when a newer call
   * starts, or when the session ends. Call it again at once: after 15 s without a call, the session
   * falls back to notes until the next call.
   */
  waitForInstruction(options?: { timeoutMs?: number }): Promise<AgentInstruction | undefined>;
  /**
   * Reports the outcome of a prompt or command from `waitForInstruction`, from any session's
   * context. The session's next message is held until then. A stop is not.
   */
  reportDelivery(messageId: string, outcome: DeliveryOutcome): void;
  /** Makes `text` the session's status line, until the result is disposed. */
  showStatus(text: string): Disposable;
  /**
   * Resolves with the status line, which is empty if there is none, when it differs from `shownText`,
   * after `timeoutMs`, or when the session ends.
   */
  waitForStatus(shownText: string, timeoutMs: number): Promise<string>;
  /** True if `path` is a file that the user has attached to a prompt of this session. */
  isAttachment(path: string): boolean;
}
