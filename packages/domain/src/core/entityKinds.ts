import { AccountKind } from "../account/accountMachine.ts";
import { CredentialKind } from "../account/credential/credentialMachine.ts";
import { MintKind } from "../account/credential/mintMachine.ts";
import { RecoveryCodeKind } from "../account/credential/recoveryCodeMachine.ts";
import { GroupKind } from "../account/group/groupMachine.ts";
import { PasskeyKind } from "../account/passkey/passkeyMachine.ts";
import { MachineKind } from "../account/machine/machineMachine.ts";
import { MemberKind } from "../account/member/memberMachine.ts";
import { AttemptKind } from "../session/presence/attemptMachine.ts";
import { PresenceKind } from "../session/presence/presenceMachine.ts";
import { DeviceKind } from "../account/device/deviceMachine.ts";
import { PreferencesKind } from "../account/device/preferencesMachine.ts";
import { UploadKind } from "../notification/media/uploadMachine.ts";
import { AttachmentKind } from "../session/message/attachmentMachine.ts";
import { MessageKind } from "../session/message/MessageKind.ts";
import { NotificationKind } from "../notification/notificationMachine.ts";
import { ReservationKind } from "../notification/reservationMachine.ts";
import { QuestionKind } from "../notification/question/questionMachine.ts";
import { ChannelKind } from "../channel/channelMachine.ts";
import { DeliveryKind } from "../channel/outbound/deliveryMachine.ts";
import { ChannelConnectionKind } from "../channel/connection/connectionMachine.ts";
import { LinkKind } from "../channel/link/linkMachine.ts";
import { ReceiptKind } from "../channel/inbound/receiptMachine.ts";
import { CheckpointKind } from "../approval/checkpoint/CheckpointKind.ts";
import { DisposalKind } from "../approval/checkpoint/disposalMachine.ts";
import { ParkKind } from "../approval/checkpoint/parkMachine.ts";
import type { EntityKind } from "./entity.ts";
import { TombstoneKind } from "../session/erasure/tombstoneMachine.ts";
import { AdmissionKind } from "../account/sso/admissionMachine.ts";
import { IdentityKind } from "../account/sso/identityMachine.ts";
import { PairingKind } from "../account/pairing/pairingMachine.ts";
import { ExemptionKind } from "../approval/policy/exemptionMachine.ts";
import { PolicyKind } from "../approval/policy/policyMachine.ts";
import { RuleKind } from "../approval/rule/ruleMachine.ts";
import { AlertKind } from "../notification/push/alertMachine.ts";
import { PushPreferencesKind } from "../notification/push/preferencesMachine.ts";
import { PushKeysKind } from "../notification/push/pushKeysMachine.ts";
import { SubscriptionKind } from "../notification/push/subscriptionMachine.ts";
import { SessionKind } from "../session/sessionMachine.ts";
import { TurnKind } from "../session/turn/turnMachine.ts";
import { AwayStatusKind } from "../account/away-status/awayStatusMachine.ts";
import { SegmentKind } from "../task/segmentMachine.ts";
import { TaskKind } from "../task/TaskKind.ts";
import { TranscriptEntryKind } from "../session/transcript/entryMachine.ts";
import { TranscriptKeyKind } from "../session/transcript/transcriptKeyMachine.ts";
import { TranscriptKind } from "../session/transcript/transcriptMachine.ts";

/**
 * Increment this when a machine's states or context change shape. Caches are then rebuilt from the
 * log.
 */
export const SNAPSHOT_VERSION = 2;

export const entityKinds: readonly EntityKind[] = [
  AccountKind,
  AttemptKind,
  PresenceKind,
  DeviceKind,
  PreferencesKind,
  UploadKind,
  MessageKind,
  AttachmentKind,
  NotificationKind,
  ReservationKind,
  QuestionKind,
  ChannelKind,
  DeliveryKind,
  ChannelConnectionKind,
  ReceiptKind,
  LinkKind,
  CheckpointKind,
  CredentialKind,
  MintKind,
  RecoveryCodeKind,
  PasskeyKind,
  DisposalKind,
  MachineKind,
  MemberKind,
  GroupKind,
  SubscriptionKind,
  PushPreferencesKind,
  PushKeysKind,
  AlertKind,
  TombstoneKind,
  PairingKind,
  AdmissionKind,
  IdentityKind,
  ParkKind,
  RuleKind,
  ExemptionKind,
  PolicyKind,
  SessionKind,
  SegmentKind,
  TaskKind,
  TurnKind,
  AwayStatusKind,
  TranscriptKind,
  TranscriptEntryKind,
  TranscriptKeyKind,
];

const kindsByName = new Map(entityKinds.map((kind) => [kind.name, kind]));

const kindsByEventType = new Map<string, EntityKind>(
  entityKinds.flatMap((kind) =>
    [kind.createdBy, ...kind.machine.events].map((type) => [type, kind] as const),
  ),
);

export function getKindByName(name: string): EntityKind {
  const kind = kindsByName.get(name);
  if (!kind) throw new Error(`Unsupported entity kind "${name}" in this release.`);
  return kind;
}

export function getEventKind(event: { readonly type: string }): EntityKind {
  const kind = kindsByEventType.get(event.type);
  if (!kind) throw new Error(`Unsupported event type "${event.type}" in this release.`);
  return kind;
}
