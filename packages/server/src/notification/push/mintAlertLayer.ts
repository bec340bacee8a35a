import { runReactor } from "@holdpoint/actors/scheduling/runReactor";
import {
  formatMintAuthorization,
  formatMintSubject,
  SECURITY_SCREEN_PATH,
} from "@holdpoint/contract/account/credential/mintLabels";
import type { PushMessage } from "@holdpoint/contract/notification/push/PushApi";
import { type MintEntity, MintKind } from "@holdpoint/domain/account/credential/mintMachine";
import { announceMint } from "@holdpoint/domain/account/credential/mintCommands";
import { DAY_MS } from "@holdpoint/domain/core/durations";
import { SETTLED } from "@holdpoint/domain/core/entity";
import { Layer } from "effect";
import { sendSecurityAlert } from "./sendSecurityAlert.ts";

// The token's name is omitted, because the requester chooses it.
function createMintMessage({ id, state }: MintEntity): PushMessage {
  const { subject, code, issued } = state.context;
  const detail = issued ? formatMintAuthorization(issued.authorization) : `Code ${code}`;
  return {
    title: issued ? "A credential was issued" : "Confirm a new credential",
    body: `${formatMintSubject(subject)}. ${detail}.`,
    path: SECURITY_SCREEN_PATH,
    tag: id,
  };
}

const sendMintAlert = (mint: MintEntity) =>
  sendSecurityAlert({
    address: mint,
    claim: announceMint(mint.id),
    createAlert(claimedMint) {
      const { issued, expiresAt } = claimedMint.state.context;
      const ttlMs = issued ? DAY_MS : expiresAt - Date.now();
      return { message: createMintMessage(claimedMint), ttlMs };
    },
  });

/** Alerts every owner when a mint is requested and when it is issued. Quiet hours do not apply. */
export const mintAlertLayer = Layer.effectDiscard(
  runReactor({
    kind: MintKind,
    hasPendingWork: ({ state }) => !state.hasTag(SETTLED) && !state.context.isAnnounced,
    performWork: sendMintAlert,
  }),
);
