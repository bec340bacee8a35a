import { Runtime } from "@holdpoint/actors/Runtime";
import { runReactor } from "@holdpoint/actors/scheduling/runReactor";
import {
  formatPasskeyAddition,
  formatPasskeyRemoval,
  PASSKEYS_SCREEN_PATH,
} from "@holdpoint/contract/account/passkey/passkeyLabels";
import { announcePasskey } from "@holdpoint/domain/account/passkey/passkeyCommands";
import { type PasskeyEntity, PasskeyKind } from "@holdpoint/domain/account/passkey/passkeyMachine";
import { DAY_MS } from "@holdpoint/domain/core/durations";
import { SETTLED } from "@holdpoint/domain/core/entity";
import { Effect, Layer } from "effect";
import { toPasskeyView } from "../../account/passkey/passkeyViews.ts";
import { sendSecurityAlert } from "./sendSecurityAlert.ts";

// The passkey's name is omitted, because whoever added it chose it.
const sendPasskeyAlert = Effect.fnUntraced(function* (passkey: PasskeyEntity) {
  const account = yield* (yield* Runtime).getAggregate(passkey);
  const view = toPasskeyView(account, passkey);
  yield* sendSecurityAlert({
    address: passkey,
    affectedMemberId: view.memberId,
    claim: announcePasskey(passkey.id),
    createAlert({ state: { context } }) {
      const { removal } = context;
      const message = {
        title: removal ? "A passkey was removed" : "A passkey was added",
        body: removal ? formatPasskeyRemoval({ ...view, removal }) : formatPasskeyAddition(view),
        path: PASSKEYS_SCREEN_PATH,
        tag: passkey.id,
      };
      return { message, ttlMs: DAY_MS };
    },
  });
});

/** Alerts every owner, and the passkey's member, when a passkey is added or removed. */
export const passkeyAlertLayer = Layer.effectDiscard(
  runReactor({
    kind: PasskeyKind,
    hasPendingWork: ({ state }) => !state.hasTag(SETTLED) && !state.context.isAnnounced,
    performWork: sendPasskeyAlert,
  }),
);
