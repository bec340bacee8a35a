// The part of Claude Code's mod API that the mod uses. Claude Code publishes no package of types.

export interface ConversationMessage {
  readonly toolResults?: readonly {
    readonly result?: {
      readonly backgroundedByTurnAbort?: boolean;
      readonly backgroundTaskId?: string;
      readonly taskType?: string;
      readonly taskId?: string;
    };
  }[];
}

export interface AgentInfo {
  readonly id: string;
  readonly kind: string;
  readonly taskStatus: string;
}

export interface SessionInfo {
  /** The `prompt_id` of the hooks, which is Holdpoint's turn id. */
  readonly promptId?: string;
  readonly state?: { readonly status: "busy" | "waiting" | "idle" };
}

export interface ModApi {
  readonly agent: { list(): Promise<readonly AgentInfo[]> };
  readonly clock: { sleep(delayMs: number): Promise<void> };
  readonly command: { run(request: { command: string; args?: string }): Promise<unknown> };
  readonly http: {
    fetch(
      url: string,
      init: { method: string; body: string; socketPath: string; timeoutMs: number },
    ): Promise<{ ok: boolean; text: string }>;
  };
  readonly process: {
    run(argv: string[], init: { stdin: string; timeoutMs: number }): Promise<{ stdout: string }>;
  };
  readonly prompt: {
    submit(prompt: { text: string; asUser: true; wait: false }): Promise<{ drop?: string }>;
  };
  readonly session: {
    id(): Promise<string>;
    info(): Promise<SessionInfo>;
    messages(range: { last: number }): Promise<readonly ConversationMessage[]>;
  };
  /** It skips every permission check, so its type admits only `TaskStop`. */
  readonly tool: { call(call: { tool: "TaskStop"; task_id: string }): Promise<unknown> };
  readonly turn: { abort(turn: { turnId: string }): Promise<void> };
  readonly ui: { status(text: string | undefined): unknown };
}

export interface TurnEvent {
  readonly turnId: string;
  /** Absent for the main agent. */
  readonly agentId?: string;
}

export interface StepChunk {
  readonly kind: string;
  /** The index of the content block in the model's response. */
  readonly index?: number;
  readonly text?: string;
}

export interface ToolResultEvent {
  readonly message: { readonly content: readonly { readonly content?: unknown }[] };
}

type Handler<Event> = ($: ModApi, event: Event, next: (event: Event) => unknown) => unknown;

type StepHandler = (
  $: ModApi,
  event: TurnEvent,
  next: (event: TurnEvent) => AsyncIterable<StepChunk> & { readonly result: Promise<unknown> },
) => AsyncGenerator<StepChunk, unknown>;

export interface RegisterHandler {
  (name: "session.start", handler: Handler<{ readonly isInteractive: boolean }>): unknown;
  (name: "turn.start" | "turn.complete", handler: Handler<TurnEvent>): unknown;
  (
    name: "session.append",
    filter: { readonly door: "tool-result" },
    handler: Handler<ToolResultEvent>,
  ): unknown;
  (name: "turn.step", handler: StepHandler): unknown;
}
