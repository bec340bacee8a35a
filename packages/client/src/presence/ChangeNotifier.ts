import { EventEmitter, once } from "node:events";

/** A condition variable: the owner of some state calls `notifyChange` after each mutation. */
export class ChangeNotifier {
  readonly #emitter = new EventEmitter().setMaxListeners(0);

  notifyChange() {
    this.#emitter.emit("change");
  }

  /** Resolves when `condition` returns a truthy value or `signal` aborts. */
  async waitUntil(condition: () => unknown, signal: AbortSignal) {
    while (!signal.aborted && !condition()) await this.waitForChange(signal);
  }

  /** Resolves at the next change, or when `signal` aborts. */
  waitForChange(signal: AbortSignal): Promise<unknown> {
    return once(this.#emitter, "change", { signal }).catch(() => {});
  }
}
