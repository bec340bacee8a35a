import { Runtime } from "@holdpoint/actors/Runtime";
import type { PushMessage } from "@holdpoint/contract/notification/push/PushApi";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import { type AggregateAddress, SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import type { Command } from "@holdpoint/domain/core/entity";
import { listMemberSubscriptions } from "@holdpoint/domain/notification/push/subscriptionCommands";
import { Effect } from "effect";
import { PushSender } from "./PushSender.ts";

interface SecurityAlert<Claimed> {
  /** The account's aggregate. */
  readonly address: AggregateAddress;
  /** A member who is alerted in addition to the owners. */
  readonly affectedMemberId?: string;
  /** Replies with undefined if another replica has claimed the alert. */
  readonly claim: Command<Claimed | undefined>;
  createAlert(claimed: Claimed): { message: PushMessage; ttlMs: number };
}

/** Claims an alert and pushes it to every owner. Quiet hours do not apply. */
export const sendSecurityAlert = Effect.fnUntraced(function* <Claimed>(
  alert: SecurityAlert<Claimed>,
) {
  const runtime = yield* Runtime;
  const account = yield* runtime.getAggregate(alert.address);
  const subscriptions = account
    .listUnsettled(MemberKind)
    .filter(({ id, state }) => state.context.role === "owner" || id === alert.affectedMemberId)
    .flatMap(({ id }) => listMemberSubscriptions(account, id));
  const sendPush = subscriptions.length > 0 && (yield* (yield* PushSender).prepareSend);
  const claimed = yield* runtime.executeCommand(alert.address, SYSTEM_PRINCIPAL, alert.claim);
  if (!claimed || !sendPush) return;
  const { message, ttlMs } = alert.createAlert(claimed);
  const ttlSeconds = Math.max(0, Math.ceil(ttlMs / 1000));
  yield* Effect.forEach(
    subscriptions,
    (subscription) => sendPush(subscription, message, ttlSeconds),
    { concurrency: "unbounded" },
  );
});
