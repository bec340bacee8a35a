import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { vi } from "vitest";
import { createTempDirectory } from "./cli.ts";
import { listDescendantProcesses, sendSignalToProcess } from "./processes.ts";
import type { TestMachine } from "../agents/TestMachine.ts";
import { resolveTmuxPath } from "./resolveTmuxPath.ts";

const SCREEN_TIMEOUT_MS = 40_000;
// The interval is long, because if the first key press was only slow to render, a second one would
// reach the next screen.
const KEY_RETRY_INTERVAL_MS = 8000;

/** Runs a program's terminal interface in a dedicated tmux server. */
export class TestTerminal {
  readonly #machine: TestMachine;
  readonly #tmuxPath: string;
  readonly #socketPath = join(createTempDirectory(), "tmux");

  private constructor(machine: TestMachine, tmuxExecutable: string) {
    this.#machine = machine;
    this.#tmuxPath = tmuxExecutable;
  }

  static async start(machine: TestMachine, command: readonly string[]) {
    const terminal = new TestTerminal(machine, await resolveTmuxPath());
    const remainOnExitArgs = ["set-option", "remain-on-exit", "on"];
    terminal.#runTmux(
      "new-session",
      "-d",
      "-x",
      "160",
      "-y",
      "60",
      "--",
      ...command,
      ";",
      ...remainOnExitArgs,
    );
    return terminal;
  }

  get screen() {
    return this.#runTmux("capture-pane", "-p", "-J", "-S", "-200");
  }

  waitForText(text: string) {
    return this.#waitForScreen(`"${text}"`, (screen) => screen.includes(text));
  }

  waitForTextToClear(text: string) {
    return this.#waitForScreen(`"${text}" to disappear`, (screen) => !screen.includes(text));
  }

  /** Does not read the screen, where tmux does not always print its notice of the exit. */
  waitForExit() {
    const hasExited = () => this.#runTmux("display", "-p", "#{pane_dead}").trim() === "1";
    return this.#waitForScreen("the program to exit", hasExited);
  }

  /** Types `line` without submitting it, and waits until it is displayed. */
  async typeText(line: string) {
    // A tip or an earlier prompt may already contain `line`.
    const findMatchingRows = (screen: string) =>
      screen.split("\n").filter((row) => row.includes(line));
    const previousRows = findMatchingRows(this.screen);
    this.#runTmux("send-keys", "-l", line);
    await this.#waitForScreen(`the input "${line}"`, (screen) => {
      const rows = findMatchingRows(screen);
      return rows.length > previousRows.length || rows.some((row) => !previousRows.includes(row));
    });
  }

  /** Presses `key`, which is one of tmux's key names. */
  pressKey(key: string) {
    this.#runTmux("send-keys", key);
  }

  /** Presses Enter once `line` is displayed. Sent together, they would be treated as a paste. */
  async submitLine(line: string) {
    await this.typeText(line);
    this.pressKey("Enter");
  }

  /** Waits for the dialog that contains `text`, and presses `key` until `text` disappears. */
  async answerDialog(text: string, key: string) {
    await this.waitForText(text);
    // Agents ignore keys briefly after a dialog appears, and do not indicate when that period ends.
    let pressedAt = -Infinity;
    await this.#waitForScreen(`"${text}" to disappear`, (screen) => {
      if (!screen.includes(text)) return true;
      if (performance.now() - pressedAt < KEY_RETRY_INTERVAL_MS) return false;
      pressedAt = performance.now();
      this.pressKey(key);
      return false;
    });
  }

  /** Closes the terminal without killing the program, as a dropped SSH connection does. */
  hangUp() {
    this.#runTmux("kill-server");
  }

  close() {
    const [pid, isDead] = this.#runTmux("display", "-p", "#{pane_pid} #{pane_dead}")
      .split(" ")
      .map(Number);
    // After SIGHUP alone, the program would continue to write files for some time.
    if (pid && !isDead)
      for (const target of [...listDescendantProcesses(pid), { pid }])
        sendSignalToProcess(target.pid, "SIGKILL");
    this.#runTmux("kill-server");
  }

  async #waitForScreen(description: string, predicate: (screen: string) => boolean) {
    const assertScreen = () => {
      const { screen } = this;
      if (!predicate(screen))
        throw new Error(
          `Timed out after ${SCREEN_TIMEOUT_MS} ms waiting for ${description}. Screen:\n${screen}`,
        );
    };
    await vi.waitFor(assertScreen, { timeout: SCREEN_TIMEOUT_MS, interval: 150 });
  }

  #runTmux(...args: string[]) {
    const { env, cwd } = this.#machine;
    const isolationArgs = ["-S", this.#socketPath, "-f", "/dev/null"];
    return execFileSync(this.#tmuxPath, [...isolationArgs, ...args], {
      env,
      cwd,
      encoding: "utf8",
    });
  }
}
