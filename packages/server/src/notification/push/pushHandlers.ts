import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller } from "@holdpoint/contract/core/access";
import { createNotFoundError } from "@holdpoint/contract/core/ApiError";
import { computeSha256Hex } from "@holdpoint/domain/core/digest";
import {
  getPushPreferences,
  setPushPreferences,
} from "@holdpoint/domain/notification/push/preferencesMachine";
import {
  startPushTest,
  confirmPushTest,
  savePushSubscription,
  listMemberSubscriptions,
  endPushSubscription,
} from "@holdpoint/domain/notification/push/subscriptionCommands";
import { SubscriptionKind } from "@holdpoint/domain/notification/push/subscriptionMachine";
import { Effect } from "effect";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { randomUUID } from "node:crypto";
import { bindCallerAccount, getAccountAggregate } from "../../account/callerAccount.ts";
import { createRateLimiter } from "../../http/rateLimit.ts";
import { Paginator } from "../../account/Paginator.ts";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { MemberActivityTracker } from "./MemberActivityTracker.ts";
import { PushKeyStore } from "./PushKeyStore.ts";
import { PushSender } from "./PushSender.ts";
import { toAlertView, toSubscriptionView } from "./pushViews.ts";

const TEST_MESSAGE = {
  title: "Holdpoint",
  body: "Push works on this device.",
  path: "/settings",
  tag: "test",
};
const TEST_TTL_SECONDS = 60;

export const pushHandlers = defineHandlers(
  "push",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const keys = yield* PushKeyStore;
    const sender = yield* PushSender;
    const activityTracker = yield* MemberActivityTracker;
    const readPage = (yield* Paginator).createListPaginator("alerts");
    const account = bindCallerAccount(runtime);
    const testRateLimiter = createRateLimiter("test pushes", 20);

    return handlers.handleAll({
      status: Effect.fnUntraced(function* () {
        const [accountAggregate, { principal }] = [yield* account.getAggregate, yield* Caller];
        return omitUndefined({
          publicKey: yield* keys.getPublicKey,
          problem: yield* Effect.match(keys.getKeyPair, {
            onFailure: ({ error }) => error.message,
            onSuccess: () => undefined,
          }),
          preferences: getPushPreferences(accountAggregate, principal.id),
          subscriptions: listMemberSubscriptions(accountAggregate, principal.id).map(
            toSubscriptionView,
          ),
        });
      }),

      setPreferences: ({ payload }) => account.executeCommand(() => setPushPreferences(payload)),

      subscribe: Effect.fnUntraced(function* ({ payload }) {
        yield* sender.validateSubscription(payload);
        const { expirationTime: _, ...subscriptionFields } = payload;
        const serverKey = yield* keys.getPublicKey;
        const id = yield* account.executeCommand(({ principal, credentialId }) =>
          savePushSubscription({
            ...subscriptionFields,
            serverKey,
            memberId: principal.id,
            credentialId,
          }),
        );
        const subscription = (yield* account.getAggregate).get(SubscriptionKind, id);
        return toSubscriptionView(
          subscription ?? (yield* Effect.fail(createNotFoundError("subscription"))),
        );
      }),

      unsubscribe: ({ params }) =>
        account.executeCommand(() => endPushSubscription(params.subscriptionId)),

      test: Effect.fnUntraced(function* ({ params: { subscriptionId } }) {
        yield* testRateLimiter.consume((yield* Caller).principal.id);
        const sendPush = yield* sender.prepareSend;
        const confirmation = randomUUID();
        const target = yield* account.executeCommand(() =>
          startPushTest(subscriptionId, computeSha256Hex(confirmation)),
        );
        const message = { ...TEST_MESSAGE, test: { subscriptionId, confirmation } };
        return yield* sendPush(target, message, TEST_TTL_SECONDS);
      }),

      confirm: ({ params, payload }) =>
        account.executeCommand(() =>
          confirmPushTest(params.subscriptionId, computeSha256Hex(payload.confirmation)),
        ),

      seen: () => Caller.use(({ principal }) => activityTracker.markSeen(principal.id)),

      history: Effect.fnUntraced(function* ({ query }) {
        const caller = yield* Caller;
        const reader = yield* runtime.getReader;
        // A group's member is alerted to calls of any machine, so `toAlertView` checks the access.
        const { rows, next_cursor } = yield* readPage(reader, caller, query, (pageQuery) =>
          reader.queryProjection(
            "selectAlertPage",
            { ...pageQuery, machineIds: undefined },
            caller.principal.id,
          ),
        );
        const account = getAccountAggregate(reader, caller.account);
        const alerts = rows.flatMap(
          ({ id, key }) =>
            toAlertView(account, reader.getAggregate({ account: caller.account, key }), id) ?? [],
        );
        return omitUndefined({ alerts, nextCursor: next_cursor ?? undefined });
      }),
    });
  }),
);
