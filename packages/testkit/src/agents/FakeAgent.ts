import { randomUUID } from "node:crypto";
import { stopChildProcess } from "../system/cli.ts";
import type { TestMachine } from "./TestMachine.ts";

/** Creates the hook payload fields that describe a Bash tool call. */
export const createBashCall = (command: string, tool_use_id?: string) => ({
  tool_name: "Bash",
  tool_input: { command },
  tool_use_id,
});

/** An idle process that fakes Claude Code, so that a test can fire its hooks in any order. */
export class FakeAgent {
  readonly sessionId: string;
  readonly #machine: TestMachine;
  readonly #process;

  constructor(machine: TestMachine, sessionId: string = randomUUID()) {
    this.sessionId = sessionId;
    this.#machine = machine;
    this.#process = machine.spawn("sleep", ["3600"]);
  }

  /** Starts a hook, and returns its process. */
  startHook(hook_event_name: string, fields: object = {}, ...args: string[]) {
    const payload = {
      session_id: this.sessionId,
      hook_event_name,
      cwd: this.#machine.cwd,
      ...fields,
    };
    const env = {
      CLAUDE_PID: String(this.#process.pid),
      CLAUDE_CODE_ENTRYPOINT: "cli",
    };
    return this.#machine.spawnHook(["claude-code", ...args], payload, env);
  }

  /** Runs a hook and returns its parsed output. Throws its stderr if the exit status is not 0. */
  async fireHook(eventName: string, fields?: object, ...args: string[]) {
    const { status, stdout, stderr } = await this.startHook(eventName, fields, ...args).exited;
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stdout || "{}");
  }

  startWakeHook() {
    return this.startHook("SessionStart", {}, "wake");
  }

  kill() {
    return stopChildProcess(this.#process, "SIGKILL");
  }
}
