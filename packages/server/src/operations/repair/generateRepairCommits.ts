import type { LogSalvage, SalvagedCommit } from "@holdpoint/actors/integrity/LogSalvage";
import { isApiError } from "@holdpoint/contract/core/ApiError";
import { recoverAccount } from "@holdpoint/domain/account/credential/mintCommands";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import { listRevocationEvents } from "@holdpoint/domain/account/listRevocationEvents";
import { RuleKind } from "@holdpoint/domain/approval/rule/ruleMachine";
import { type AggregateAddress, OPERATOR_PRINCIPAL } from "@holdpoint/domain/core/commit";
import {
  createTombstoneEvent,
  findTombstone,
} from "@holdpoint/domain/session/erasure/tombstoneMachine";
import { findSession } from "@holdpoint/domain/session/sessionMachine";
import { type LogDamage, hasTombstoneEvent } from "@holdpoint/event-log/integrity/LogDamage";
import type { EventLogService } from "@holdpoint/event-log/log/EventLogService";
import { generateId, generateToken } from "../../account/secrets.ts";

const listUniqueAddresses = (addresses: readonly AggregateAddress[]) => [
  ...new Map(addresses.map(({ account, key }) => [key, { account, key }])).values(),
];

/** Decides what to revoke and to erase, once `salvage` has read the log. */
export function planRepair(log: EventLogService, damage: LogDamage, salvage: LogSalvage) {
  const { lostCommits, lostBlobs, unattributedStreams } = damage;
  const { store, accounts, discardedEvents } = salvage;
  const incompleteAggregates = listUniqueAddresses([...lostCommits, ...discardedEvents]);
  const incompleteKeys = new Set(incompleteAggregates.map(({ key }) => key));
  const mayBeIncomplete = (key: string) =>
    incompleteKeys.has(key) || unattributedStreams.includes(log.getStreamIndex(key));
  // Pairings and the push keys have the empty account.
  const revokedAccounts = [
    ...new Set([...accounts, ...lostCommits.map(({ account }) => account)]),
  ].filter((account) => account !== "" && mayBeIncomplete(getAccountAddress(account).key));
  const lostErasures = listUniqueAddresses([
    ...lostCommits.filter(hasTombstoneEvent),
    ...discardedEvents.filter(({ event }) => event.type.startsWith("tombstone.")),
  ]).filter((address) => !findTombstone(store.getAggregate(address)));
  const damagedAggregates = listUniqueAddresses([...incompleteAggregates, ...lostBlobs]).map(
    (address) => ({
      ...address,
      sessionId: findSession(store.getAggregate(address))?.state.context.sessionId,
    }),
  );
  return { mayBeIncomplete, revokedAccounts, lostErasures, damagedAggregates };
}

/** Yields the commits that repeat each lost deletion, and revoke whatever a lost commit may have revoked. */
export function* generateRepairCommits(
  salvage: LogSalvage,
  { mayBeIncomplete, revokedAccounts, lostErasures }: ReturnType<typeof planRepair>,
): Generator<SalvagedCommit> {
  const { store } = salvage;
  for (const address of lostErasures)
    yield* salvage.createCommits(address, [createTombstoneEvent(address)]);
  for (const rule of store.listUnsettled(RuleKind)) {
    const isAffected = mayBeIncomplete(rule.key) || revokedAccounts.includes(rule.account);
    if (isAffected && rule.state.context.effect === "allow")
      yield* salvage.createCommits(rule, [{ type: "rule.revoked", id: rule.id }]);
  }
  for (const address of revokedAccounts.map(getAccountAddress)) {
    yield* salvage.createCommits(address, listRevocationEvents(store.getAggregate(address)));
    // The mint keeps the account protected even if its sign-ins were lost, and is shown to its
    // owners. Its link is discarded, because the restore that follows revokes every link.
    const command = recoverAccount(generateToken("member"), generateId("mem"));
    const at = Date.now();
    const result = command(store.getAggregate(address), { at, by: OPERATOR_PRINCIPAL });
    if (isApiError(result)) throw new Error(result.error.message);
    yield* salvage.createCommits(address, result.events, at);
  }
}
