import {
  createInvalidFieldError,
  createNotFoundError,
  type ApiError,
  createApiError,
} from "@holdpoint/contract/core/ApiError";
import { CredentialKind, isRevokedByExpiry } from "../../account/credential/credentialMachine.ts";
import { DeviceKind } from "../../account/device/deviceMachine.ts";
import { hashCanonicalJson, deriveId } from "../../core/digest.ts";
import {
  acceptCommand,
  type AcceptedResult,
  type Aggregate,
  type Command,
} from "../../core/entity.ts";
import {
  type PushTarget,
  type SubscriptionEntity,
  type SubscriptionEvent,
  SubscriptionKind,
} from "./subscriptionMachine.ts";
import type { AlertTopic } from "./alertTopics.ts";

const MAX_SUBSCRIPTIONS_PER_MEMBER = 20;

function hasOwnDevice(account: Aggregate, { deviceId, memberId }: PushTarget) {
  if (deviceId === undefined) return true;
  const device = account.get(DeviceKind, deviceId)?.state;
  return device?.value === "active" && device.context.memberId === memberId;
}

function isUsable(account: Aggregate, { state: { value, context } }: SubscriptionEntity) {
  const credential = account.get(CredentialKind, context.target.credentialId);
  return (
    value === "active" &&
    (credential?.state.value === "valid" || isRevokedByExpiry(credential)) &&
    hasOwnDevice(account, context.target)
  );
}

/** Whether an alert of `topic` for the subscription's member is sent to this subscription. */
export function isAlertTarget(
  account: Aggregate,
  subscription: SubscriptionEntity,
  topic: AlertTopic,
) {
  const { deviceId = "" } = subscription.state.context.target;
  return isUsable(account, subscription) && (topic.deviceIds?.includes(deviceId) ?? true);
}

export const listMemberSubscriptions = (account: Aggregate, memberId: string) =>
  account
    .listUnsettled(SubscriptionKind)
    .filter(
      (candidate) =>
        candidate.state.context.target.memberId === memberId && isUsable(account, candidate),
    );

/** Idempotent. Replies with the subscription id. */
export const savePushSubscription =
  (target: PushTarget): Command<string> =>
  (account) => {
    if (!hasOwnDevice(account, target))
      return createInvalidFieldError("deviceId", "Expected the id of one of your active devices");
    const id = `sub_${deriveId(account.key, target.endpoint)}`;
    const subscriptionState = account.get(SubscriptionKind, id)?.state;
    if (
      subscriptionState?.value === "active" &&
      hashCanonicalJson(subscriptionState.context.target) === hashCanonicalJson(target)
    ) {
      return acceptCommand(id);
    }
    const otherSubscriptions = listMemberSubscriptions(account, target.memberId).filter(
      (candidate) => candidate.id !== id,
    );
    if (otherSubscriptions.length >= MAX_SUBSCRIPTIONS_PER_MEMBER) {
      return createApiError(
        "conflict",
        `Push is limited to ${MAX_SUBSCRIPTIONS_PER_MEMBER} devices. Remove one first.`,
      );
    }
    const event: SubscriptionEvent = { type: "subscription.saved", id, target };
    return acceptCommand(id, event);
  };

const createOwnSubscriptionCommand =
  <Reply>(
    id: string,
    handler: (subscription: SubscriptionEntity) => AcceptedResult<Reply> | ApiError,
  ): Command<Reply> =>
  (account, { by }) => {
    const subscription = listMemberSubscriptions(account, by.id).find(
      (candidate) => candidate.id === id,
    );
    return subscription ? handler(subscription) : createNotFoundError("subscription", id);
  };

export const endPushSubscription = (id: string) =>
  createOwnSubscriptionCommand(id, () =>
    acceptCommand(undefined, { type: "subscription.ended", id }),
  );

export const startPushTest = (id: string, confirmationHash: string) =>
  createOwnSubscriptionCommand(id, (subscription) => {
    const event: SubscriptionEvent = { type: "subscription.tested", id, confirmationHash };
    return acceptCommand(subscription, event);
  });

export const confirmPushTest = (id: string, confirmationHash: string) =>
  createOwnSubscriptionCommand(id, ({ state }) =>
    state.context.confirmationHash === confirmationHash
      ? acceptCommand(undefined, { type: "subscription.confirmed", id })
      : createInvalidFieldError(
          "confirmation",
          "Expected the confirmation of the latest test push",
        ),
  );

/**
 * Records a send result only if it is a change: the endpoint no longer exists (`isGone`), or
 * `problem` differs from the stored value.
 */
export const recordPushResult =
  (id: string, { problem, isGone }: { problem?: string; isGone?: boolean }): Command<void> =>
  (account) => {
    const state = account.get(SubscriptionKind, id)?.state;
    const event: SubscriptionEvent = isGone
      ? { type: "subscription.ended", id }
      : { type: "subscription.used", id, problem };
    const hasChanged = state?.value === "active" && (isGone || state.context.problem !== problem);
    return hasChanged ? acceptCommand(undefined, event) : acceptCommand(undefined);
  };
