import type { AgentDraft, DeliveryOutcome } from "../../LiveSession.ts";

// An installed mod may be older than the daemon, so these names and literals are frozen.

/** The launcher argument of the mod's requests. */
export const MOD_ARGUMENT = "mod";

export const MOD_COMMANDS = ["compact", "clear", "plan"] as const;

export type ModCall =
  | { readonly method: "connect" }
  | { readonly method: "poll"; readonly timeoutMs: number }
  | { readonly method: "status"; readonly shownText: string; readonly timeoutMs: number }
  | { readonly method: "draft"; readonly draft: AgentDraft }
  | { readonly method: "delivery"; readonly messageId: string; readonly outcome: DeliveryOutcome }
  | { readonly method: "stopped"; readonly turnId: string };

export type ModMessage = { readonly messageId: string } & (
  | { readonly type: "prompt"; readonly text: string }
  | { readonly type: "command"; readonly command: string; readonly args?: string }
);

export type ModInstruction = ModMessage | { readonly type: "stop"; readonly turnId: string };

/** The daemon's HTTP socket, and the pid of Claude Code, which the mod API does not expose. */
export interface ModEndpoint {
  readonly socketPath: string;
  readonly pid: number;
}

export interface ModReply {
  /** True if the hooks have not yet registered the session, or have ended it. */
  readonly isUnknownSession?: true;
  readonly endpoint?: ModEndpoint;
  readonly instruction?: ModInstruction;
  /** The line to show below the prompt. An empty one clears it. */
  readonly status?: string;
}
