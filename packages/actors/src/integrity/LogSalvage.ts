import {
  type AggregateAddress,
  type Commit,
  COMMIT_FORMAT,
  type DomainEvent,
  OPERATOR_PRINCIPAL,
} from "@holdpoint/domain/core/commit";
import { parseCommit } from "@holdpoint/domain/core/parseCommit";
import { requireApplicableCommit } from "@holdpoint/domain/core/requireApplicableCommit";
import { isAccountKey, type LogDamage } from "@holdpoint/event-log/integrity/LogDamage";
import type { EventLogService } from "@holdpoint/event-log/log/EventLogService";
import { deleteCache } from "@holdpoint/projections/store/openCache";
import { randomUUID } from "node:crypto";
import { EntityStore } from "../state/EntityStore.ts";

const MAX_EVENTS_PER_COMMIT = 100;

export interface SalvagedCommit {
  readonly key: string;
  readonly commit: string;
}

/** Selects the commits of a damaged log that form a valid history, and folds them in a temporary store. */
export class LogSalvage implements Disposable {
  readonly store: EntityStore;
  /** The account of every readable commit. */
  readonly accounts = new Set<string>();
  /** Intact events that were left out, because they follow a lost commit of their aggregate. */
  readonly discardedEvents: (AggregateAddress & { readonly event: DomainEvent })[] = [];
  readonly #log: EventLogService;
  readonly #damage: LogDamage;
  readonly #storePath: string;

  constructor(log: EventLogService, damage: LogDamage, storePath: string) {
    this.#log = log;
    this.#damage = damage;
    this.#storePath = storePath;
    deleteCache(storePath);
    const options = { path: storePath, logId: log.id, onCorruption() {}, isTemporary: true };
    this.store = new EntityStore(options, log.streams);
  }

  /**
   * Yields the salvaged commits. An account keeps every event that its machines still accept, so that
   * later deny rules survive. Any other aggregate ends at its first lost commit, because its entities
   * refer to each other.
   */
  async *readCommits(): AsyncGenerator<SalvagedCommit> {
    const firstLostSeqByKey = new Map<string, number>();
    for (const { key, seq } of this.#damage.lostCommits)
      firstLostSeqByKey.set(key, Math.min(seq, firstLostSeqByKey.get(key) ?? seq));

    for (const stream of this.#log.streams) {
      const isUnattributed = this.#damage.unattributedStreams.includes(stream);
      for await (const { key, seq, text } of this.#log.scanRecords(stream)) {
        if (key === undefined) continue;
        const commit = parseCommit(text);
        const address = { account: commit.account, key };
        this.accounts.add(commit.account);
        const isAfterLoss = () => seq >= (firstLostSeqByKey.get(key) ?? Infinity);
        if (!isAfterLoss() && isUnattributed && !this.#isApplicable(address, commit))
          firstLostSeqByKey.set(key, seq);
        if (!isAfterLoss()) {
          yield this.#applyCommit(key, text);
          continue;
        }
        const events: DomainEvent[] = [];
        for (const event of commit.events) {
          const candidate = { ...commit, events: [...events, event] };
          const isDeletion = event.type === "tombstone.placed";
          if ((isAccountKey(key) || isDeletion) && this.#isApplicable(address, candidate))
            events.push(event);
          else this.discardedEvents.push({ ...address, event });
        }
        if (events.length > 0) yield this.#applyCommit(key, JSON.stringify({ ...commit, events }));
      }
    }
  }

  /** Yields and applies new commits by the operator that hold `events`, with the time `at`. */
  *createCommits(
    { account, key }: AggregateAddress,
    events: readonly DomainEvent[],
    at = Date.now(),
  ) {
    for (let index = 0; index < events.length; index += MAX_EVENTS_PER_COMMIT) {
      const commit: Commit = {
        format: COMMIT_FORMAT,
        commandId: randomUUID(),
        at,
        by: OPERATOR_PRINCIPAL,
        account,
        events: events.slice(index, index + MAX_EVENTS_PER_COMMIT),
      };
      requireApplicableCommit(this.store.getAggregate({ account, key }), commit);
      yield this.#applyCommit(key, JSON.stringify(commit));
    }
  }

  [Symbol.dispose]() {
    this.store.close();
    deleteCache(this.#storePath);
  }

  #isApplicable(address: AggregateAddress, commit: Commit) {
    const aggregate = this.store.getAggregate(address);
    try {
      requireApplicableCommit(aggregate, commit);
      return true;
    } catch {
      return false;
    }
  }

  #applyCommit(key: string, text: string): SalvagedCommit {
    const { store } = this;
    const stream = this.#log.getStreamIndex(key);
    store.applyRecord({ stream, seq: (store.positions[stream] ?? 0) + 1, key, text });
    if (store.isBatchFull) store.flush();
    return { key, commit: text };
  }
}
