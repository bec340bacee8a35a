import type { EventLog } from "@holdpoint/event-log/log/EventLog";
import type { LogFollower } from "../state/LogFollower.ts";

const BARRIER_TIMEOUT_MS = 3000;
/** A deleted message is never delivered, so after this long a marker replaces the probed position. */
const PROBED_POSITION_TIMEOUT_MS = 250;

interface Round {
  readonly roundNumber: number;
  readonly startedAt: number;
}

interface StreamRounds {
  lastPassed?: Round;
  inFlight?: Round & { readonly result: Promise<boolean> };
  queued?: Promise<boolean>;
}

/**
 * Confirms that this replica has applied every commit that was acknowledged before some moment.
 * Each round finds a position at the end of a stream, and waits for the log follower to reach it.
 */
export class ReadBarrier {
  /** The number of rounds started so far. A round with a higher number starts after this read. */
  roundCount = 0;
  readonly #log: EventLog["Service"];
  readonly #follower: LogFollower;
  readonly #roundsByStream = new Map<number, StreamRounds>();

  constructor(log: EventLog["Service"], follower: LogFollower) {
    this.#log = log;
    this.#follower = follower;
  }

  isRecent(stream: number, maxAgeMs: number) {
    const startedAt = this.#roundsByStream.get(stream)?.lastPassed?.startedAt ?? -Infinity;
    return performance.now() - startedAt < maxAgeMs;
  }

  /** Whether `stream` has passed a round that started after `roundCount` had the value `since`. */
  hasPassed(stream: number, since: number) {
    return (this.#roundsByStream.get(stream)?.lastPassed?.roundNumber ?? 0) > since;
  }

  /**
   * Resolves with true once `hasPassed(stream, since)`, or with false on a timeout or error. Callers
   * for whom the round in flight started too early share the next one.
   */
  waitForStream(stream: number, since = this.roundCount): Promise<boolean> {
    if (this.hasPassed(stream, since)) return Promise.resolve(true);
    const rounds = this.#roundsByStream.getOrInsertComputed(stream, (): StreamRounds => ({}));
    const { inFlight } = rounds;
    if (!inFlight) return this.#startRound(stream, rounds);
    if (inFlight.roundNumber > since) return inFlight.result;
    return (rounds.queued ??= inFlight.result.then(() => {
      rounds.queued = undefined;
      return rounds.inFlight?.result ?? this.#startRound(stream, rounds);
    }));
  }

  #startRound(stream: number, rounds: StreamRounds) {
    const round = { roundNumber: ++this.roundCount, startedAt: performance.now() };
    const finishRound = (hasPassed: boolean) => {
      rounds.inFlight = undefined;
      if (hasPassed) rounds.lastPassed = round;
      return hasPassed;
    };
    const result = this.#reachStreamEnd(stream).then(finishRound, () => finishRound(false));
    rounds.inFlight = { ...round, result };
    return result;
  }

  async #reachStreamEnd(stream: number) {
    const [log, follower] = [this.#log, this.#follower];
    const probe = log.probeStreamEnd(stream);
    const streamEnd = probe && (await probe);
    if (streamEnd && (await follower.waitForPosition(streamEnd, PROBED_POSITION_TIMEOUT_MS)))
      return true;
    const marker = await log.appendMarker(stream, BARRIER_TIMEOUT_MS, true);
    const hasPassed = await follower.waitForPosition(marker, BARRIER_TIMEOUT_MS);
    if (!hasPassed) log.resubscribe(stream);
    void log.deleteMarker(marker);
    return hasPassed;
  }
}
