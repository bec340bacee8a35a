import type { CredentialView } from "@holdpoint/contract/account/member/MembersApi";
import type { CallerIdentity } from "@holdpoint/contract/core/access";
import type { CredentialEntity } from "@holdpoint/domain/account/credential/credentialMachine";
import { MemberKind } from "@holdpoint/domain/account/member/memberMachine";
import type { Aggregate } from "@holdpoint/domain/core/entity";
import { omitUndefined } from "../../core/omitUndefined.ts";

export const toCredentialView = (
  account: Aggregate,
  caller: CallerIdentity,
  { id, state: { context } }: CredentialEntity,
) =>
  omitUndefined<CredentialView>({
    credentialId: id,
    memberId: context.memberId,
    memberName: account.get(MemberKind, context.memberId)?.state.context.name ?? "",
    kind: context.isTerminal ? "terminal" : context.purpose,
    deviceName: context.deviceName,
    createdAt: context.createdAt,
    expiresAt: context.expiresAt,
    current: id === caller.credentialId,
  });
