import type { ModApi } from "./modTypes.ts";

export type ModHost = ReturnType<typeof createModHost>;

/** Wraps every call on `$`, because Claude Code refuses to load a mod that stores `$` itself. */
export function createModHost($: ModApi) {
  return {
    sleep: (delayMs: number) => $.clock.sleep(delayMs),
    getSessionId: () => $.session.id(),
    getSessionInfo: () => $.session.info(),
    listMessages: (last: number) => $.session.messages({ last }),
    listAgents: () => $.agent.list(),
    submitPrompt: (text: string) => $.prompt.submit({ text, asUser: true, wait: false }),
    runCommand: (command: string, args?: string) => $.command.run({ command, args }),
    abortTurn: (turnId: string) => $.turn.abort({ turnId }),
    stopTask: (taskId: string) => $.tool.call({ tool: "TaskStop", task_id: taskId }),
    showStatus: (text: string) => $.ui.status(text || undefined),
    runProcess: (argv: string[], stdin: string, timeoutMs: number) =>
      $.process.run(argv, { stdin, timeoutMs }),
    postToSocket: (socketPath: string, body: string, timeoutMs: number) =>
      $.http.fetch("http://localhost/", { method: "POST", socketPath, body, timeoutMs }),
  };
}
