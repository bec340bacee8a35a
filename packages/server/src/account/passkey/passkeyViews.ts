import type { StateReader } from "@holdpoint/actors/StateReader";
import type { PasskeyView } from "@holdpoint/contract/account/passkey/Passkey";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import { type PasskeyEntity, PasskeyKind } from "@holdpoint/domain/account/passkey/passkeyMachine";
import { DAY_MS } from "@holdpoint/domain/core/durations";
import type { Aggregate } from "@holdpoint/domain/core/entity";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { getAccountAggregate } from "../callerAccount.ts";

const RECENT_CHANGE_MS = 30 * DAY_MS;

export function toPasskeyView(account: Aggregate, { id: passkeyId, state }: PasskeyEntity) {
  const { name, memberId, relyingPartyId, createdAt, lastUsedAt, removal } = state.context;
  const memberName = account.get(MemberKind, memberId)?.state.context.name ?? "";
  return omitUndefined<PasskeyView>({
    passkeyId,
    name,
    memberId,
    memberName,
    relyingPartyId,
    createdAt,
    lastUsedAt,
    removal,
  });
}

/** Lists the passkeys of `account` that a member added or removed within RECENT_CHANGE_MS. */
export const listChangedPasskeys = (reader: StateReader, account: string) =>
  reader
    .listChangedEntities(PasskeyKind, account, [], Number.MAX_SAFE_INTEGER)
    .entities.map((passkey) => toPasskeyView(getAccountAggregate(reader, account), passkey))
    .filter(({ createdAt, removal }) => Date.now() - (removal?.at ?? createdAt) < RECENT_CHANGE_MS);
