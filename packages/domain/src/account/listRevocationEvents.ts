import { ExemptionKind } from "../approval/policy/exemptionMachine.ts";
import { PolicyKind } from "../approval/policy/policyMachine.ts";
import { ChannelKind } from "../channel/channelMachine.ts";
import { LinkKind } from "../channel/link/linkMachine.ts";
import type { DomainEvent } from "../core/commit.ts";
import type { Aggregate, EntityKind } from "../core/entity.ts";
import { SubscriptionKind } from "../notification/push/subscriptionMachine.ts";
import { CredentialKind } from "./credential/credentialMachine.ts";
import { RecoveryCodeKind } from "./credential/recoveryCodeMachine.ts";
import { DeviceKind } from "./device/deviceMachine.ts";
import { MachineKind } from "./machine/machineMachine.ts";
import { MemberKind } from "./member/memberMachine.ts";
import { PasskeyKind } from "./passkey/passkeyMachine.ts";
import { AdmissionKind } from "./sso/admissionMachine.ts";

const REVOCATIONS: readonly (readonly [EntityKind, DomainEvent["type"]])[] = [
  [CredentialKind, "credential.revoked"],
  [RecoveryCodeKind, "recovery_code.revoked"],
  [PasskeyKind, "passkey.revoked"],
  [MachineKind, "machine.revoked"],
  [ChannelKind, "channel.removed"],
  [LinkKind, "channel_link.removed"],
  [DeviceKind, "device.removed"],
  [SubscriptionKind, "subscription.ended"],
  [ExemptionKind, "exemption.revoked"],
  [AdmissionKind, "admission.revoked"],
  [PolicyKind, "policy.lowering_revoked"],
  [MemberKind, "member.removed"],
];

/**
 * Lists the events that revoke every access to `account`, for use when it has lost commits, because
 * any of them may have been a revocation. Rules are not included: sessions hold them too.
 */
export const listRevocationEvents = (account: Aggregate): DomainEvent[] =>
  REVOCATIONS.flatMap(([kind, type]) =>
    account.listUnsettled(kind).map(({ id }) => ({ type, id })),
  );
