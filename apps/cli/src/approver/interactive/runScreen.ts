import { emitKeypressEvents, type Key } from "node:readline";
import { formatRow, getTerminalWidth, type Row } from "../display/rows.ts";

const DEFAULT_HEIGHT = 24;
const ENTER_ALTERNATE_SCREEN = "\u001B[?1049h\u001B[?25l";
const LEAVE_ALTERNATE_SCREEN = "\u001B[?25h\u001B[?1049l";

export interface ScreenSize {
  readonly width: number;
  readonly height: number;
}

interface ScreenView {
  /** Returns at most `height` rows, none wider than `width`. */
  render(size: ScreenSize): readonly Row[];
  handleKey(key: Key): void;
}

export interface Screen {
  readonly redraw: () => void;
  readonly close: () => void;
  /** Closes the screen, and makes `runScreen` reject. */
  readonly fail: (error: unknown) => void;
  /** Aborts when the screen closes. */
  readonly signal: AbortSignal;
}

export const isInteractive = () =>
  process.stdin.isTTY === true && process.stdout.isTTY === true && process.env.TERM !== "dumb";

/** Displays a full-screen view until it closes, `signal` aborts, or the terminal hangs up. */
export async function runScreen(createView: (screen: Screen) => ScreenView, signal: AbortSignal) {
  const { stdin, stdout } = process;
  const controller = new AbortController();
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  const close = () => {
    controller.abort();
    resolve();
  };
  const fail = (error: unknown) => {
    controller.abort();
    reject(error);
  };

  function redraw() {
    if (controller.signal.aborted) return;
    const rows = view.render({ width: getTerminalWidth(), height: stdout.rows || DEFAULT_HEIGHT });
    stdout.write(`\u001B[H${rows.map((row) => `${formatRow(row)}\u001B[K`).join("\r\n")}\u001B[J`);
  }

  function onKeypress(_text: string | undefined, key: Key) {
    if (key.ctrl && key.name === "c") close();
    if (controller.signal.aborted) return;
    view.handleKey(key);
    redraw();
  }

  if (signal.aborted) return;
  const view = createView({ redraw, close, fail, signal: controller.signal });
  signal.addEventListener("abort", close);
  // These listeners stay, so that a dropped SSH connection cannot end the process during cleanup.
  process.on("SIGHUP", close);
  stdout.on("error", close).on("resize", redraw);
  emitKeypressEvents(stdin);
  stdin.on("error", close).on("end", close).on("keypress", onKeypress).setRawMode(true).resume();
  try {
    stdout.write(ENTER_ALTERNATE_SCREEN);
    redraw();
    await promise;
  } finally {
    stdin.off("keypress", onKeypress).setRawMode(false).pause();
    stdout.write(LEAVE_ALTERNATE_SCREEN);
  }
}
