import { Runtime } from "@holdpoint/actors/Runtime";
import { EXPIRED_SIGN_ON_ALERT } from "@holdpoint/contract/account/sso/ssoLabels";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import type {
  PushMessage,
  PushSendResult,
  PushSubscriptionRequest,
} from "@holdpoint/contract/notification/push/PushApi";
import { createInvalidFieldError } from "@holdpoint/contract/core/ApiError";
import { CredentialKind } from "@holdpoint/domain/account/credential/credentialMachine";
import { SYSTEM_PRINCIPAL } from "@holdpoint/domain/core/commit";
import { recordPushResult } from "@holdpoint/domain/notification/push/subscriptionCommands";
import type { SubscriptionEntity } from "@holdpoint/domain/notification/push/subscriptionMachine";
import { Context, Effect, Layer } from "effect";
import { encrypt, generateRequestDetails } from "web-push";
import { ServerUrls } from "../../http/ServerUrls.ts";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { Settings } from "../../core/Settings.ts";
import { type PushAttemptResult, postPush } from "./postPush.ts";
import { PushKeyStore } from "./PushKeyStore.ts";
import { getDefaultContact, isPushService } from "./pushServices.ts";

const UNKNOWN_SERVICE_MESSAGE =
  "This is not a known push service. An operator can add it with --push-origins";

const STALE_KEY_RESULT: PushAttemptResult = {
  status: "failed",
  problem: "The server has new push keys. Open the app on that device.",
};

const EXPIRED_SIGN_IN_RESULT: PushAttemptResult = {
  status: "failed",
  problem: "That device has not signed in for 30 days.",
  isGone: true,
};

/** Keeps only the ids of `message`, for a device whose member may have left the organisation. */
const omitContent = ({ path, tag, alertId }: PushMessage): PushMessage => ({
  ...EXPIRED_SIGN_ON_ALERT,
  path,
  tag,
  alertId,
});

const make = Effect.gen(function* () {
  const runtime = yield* Runtime;
  const keys = yield* PushKeyStore;
  const { pushOrigins = [], pushContact } = yield* Settings;
  const subject = pushContact ?? getDefaultContact((yield* ServerUrls).publicUrl);

  return {
    /** Rejects a subscription with an unknown push service or unusable encryption keys. */
    validateSubscription: Effect.fnUntraced(function* ({
      endpoint,
      keys: { p256dh, auth },
    }: PushSubscriptionRequest) {
      if (!isPushService(endpoint, pushOrigins)) {
        return yield* Effect.fail(createInvalidFieldError("endpoint", UNKNOWN_SERVICE_MESSAGE));
      }
      yield* Effect.try({
        try: () => encrypt(p256dh, auth, "trial", "aes128gcm"),
        catch: (cause) => createInvalidFieldError("keys", getErrorMessage(cause)),
      });
    }),

    /**
     * Returns the send function, or fails if this replica cannot decrypt the signing key. Run this
     * before recording the intent to send.
     */
    prepareSend: Effect.gen(function* () {
      const vapidDetails = { ...(yield* keys.getKeyPair), subject };
      const reader = yield* runtime.getReader;

      function postToSubscription(
        { state }: SubscriptionEntity,
        message: PushMessage,
        TTL: number,
      ) {
        const { target } = state.context;
        if (target.serverKey !== vapidDetails.publicKey) return Effect.succeed(STALE_KEY_RESULT);
        if (!isPushService(target.endpoint, pushOrigins)) {
          return Effect.succeed<PushAttemptResult>({
            status: "failed",
            problem: `${UNKNOWN_SERVICE_MESSAGE}.`,
          });
        }
        const options = { vapidDetails, TTL, urgency: "high" } as const;
        return postPush(generateRequestDetails(target, JSON.stringify(message), options));
      }

      return Effect.fnUntraced(function* (
        subscription: SubscriptionEntity,
        message: PushMessage,
        ttlSeconds: number,
      ) {
        const { credentialId } = subscription.state.context.target;
        const credential = reader
          .getAggregate(subscription)
          .get(CredentialKind, credentialId)?.state;
        const payload = credential?.value === "valid" ? message : omitContent(message);
        const result =
          (credential?.context.expiresAt ?? Infinity) <= Date.now()
            ? EXPIRED_SIGN_IN_RESULT
            : yield* postToSubscription(subscription, payload, ttlSeconds);
        yield* Effect.ignore(
          runtime.executeCommand(
            subscription,
            SYSTEM_PRINCIPAL,
            recordPushResult(subscription.id, result),
          ),
        );
        return omitUndefined<PushSendResult>({ status: result.status, problem: result.problem });
      });
    }),
  };
});

/** Encrypts, signs and sends push messages, and records each result on the subscription. */
export class PushSender extends Context.Service<PushSender, Effect.Success<typeof make>>()(
  "holdpoint/PushSender",
) {
  static readonly layer = Layer.effect(PushSender, make);
}
