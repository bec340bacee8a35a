import { RuntimeOperations } from "@holdpoint/actors/RuntimeOperations";
import { Blobs } from "@holdpoint/event-log/blob/Blobs";
import { Eraser } from "@holdpoint/event-log/erasure/Eraser";
import { Buckets } from "@holdpoint/event-log/kv/Buckets";
import { Broadcasts } from "@holdpoint/event-log/live/Broadcasts";
import { EventLog } from "@holdpoint/event-log/log/EventLog";
import { serveReadRelay } from "@holdpoint/event-log/operator/readRelay";
import { Effect, Layer } from "effect";
import { HttpApiBuilder } from "effect/http-api";
import { awayStatusHandlers } from "./account/away-status/awayStatusHandlers.ts";
import { credentialOperatorHandlers } from "./account/credential/credentialOperatorHandlers.ts";
import { Credentials } from "./account/credential/Credentials.ts";
import { guardsLayer } from "./account/credential/guardsLayer.ts";
import { securityHandlers } from "./account/credential/securityHandlers.ts";
import { SignInCookie } from "./account/credential/SignInCookie.ts";
import { signInHandlers } from "./account/credential/signInHandlers.ts";
import { deviceHandlers } from "./account/device/deviceHandlers.ts";
import { Devices } from "./account/device/Devices.ts";
import { CredentialActivityTracker } from "./account/credential/CredentialActivityTracker.ts";
import { machineHandlers } from "./account/machine/machineHandlers.ts";
import { Quorums } from "./approval/quorum/Quorums.ts";
import { voteSettlementWorker } from "./approval/quorum/voteSettlementWorker.ts";
import { groupHandlers } from "./approval/quorum/groupHandlers.ts";
import { memberHandlers } from "./account/member/memberHandlers.ts";
import { Paginator } from "./account/Paginator.ts";
import { pairingCompletionWorker } from "./account/pairing/pairingCompletion.ts";
import { pairingHandlers } from "./account/pairing/pairingHandlers.ts";
import { passkeyHandlers } from "./account/passkey/passkeyHandlers.ts";
import { Passkeys } from "./account/passkey/Passkeys.ts";
import { ssoHandlers } from "./account/sso/ssoHandlers.ts";
import { approvalHandlers } from "./approval/approvalHandlers.ts";
import { Approvals } from "./approval/Approvals.ts";
import { checkpointHandlers } from "./approval/checkpoint/checkpointHandlers.ts";
import { Checkpoints } from "./approval/checkpoint/Checkpoints.ts";
import { orphanedRequestWorker } from "./approval/checkpoint/orphanedRequestWorker.ts";
import { resumeStateErasureWorker } from "./approval/checkpoint/resumeStateErasureWorker.ts";
import { PayloadStore } from "./approval/checkpoint/PayloadStore.ts";
import { CallAnalyzer } from "./approval/checkpoint/CallAnalyzer.ts";
import { ApprovalQueue } from "./approval/queue/ApprovalQueue.ts";
import {
  policyFileHandlers,
  policySchemaHandlers,
} from "./approval/policy/file/policyFileHandlers.ts";
import { policyHandlers } from "./approval/policy/policyHandlers.ts";
import { ruleHandlers } from "./approval/rule/ruleHandlers.ts";
import { PendingCalls } from "./approval/rule/PendingCalls.ts";
import { pendingCallWorker } from "./approval/rule/pendingCallWorker.ts";
import { RuleIndex } from "./approval/rule/RuleIndex.ts";
import { Rules } from "./approval/rule/Rules.ts";
import { channelHandlers } from "./channel/channelHandlers.ts";
import { channelWorkersLayer } from "./channel/channelWorkersLayer.ts";
import { JobRunner } from "./core/JobRunner.ts";
import { SecretCipher } from "./core/SecretCipher.ts";
import { Settings } from "./core/Settings.ts";
import { HistoryIndex } from "./history/index/HistoryIndex.ts";
import { indexUpdateLayer } from "./history/index/indexUpdateLayer.ts";
import { auditHandlers } from "./history/audit/auditHandlers.ts";
import { insightsHandlers } from "./history/insights/insightsHandlers.ts";
import { historyHandlers } from "./history/historyHandlers.ts";
import { Budgets } from "./http/Budgets.ts";
import { Cursors } from "./http/Cursors.ts";
import { annotatedApi } from "./http/annotatedApi.ts";
import { LongPolls } from "./http/LongPolls.ts";
import { ViewWatcher } from "./http/ViewWatcher.ts";
import { webAppLayer } from "./http/webApp.ts";
import { ChangeFeed } from "./notification/change-feed/ChangeFeed.ts";
import { changeFeedHandlers } from "./notification/change-feed/changeFeedHandlers.ts";
import { NotificationViews } from "./notification/NotificationViews.ts";
import { uploadErasureLayer } from "./notification/media/uploadErasureLayer.ts";
import { Media } from "./notification/media/Media.ts";
import { mediaHandlers } from "./notification/media/mediaHandlers.ts";
import { notificationHandlers } from "./notification/notificationHandlers.ts";
import { Notifications } from "./notification/Notifications.ts";
import { MemberActivityTracker } from "./notification/push/MemberActivityTracker.ts";
import { pushKeyManagementLayer } from "./notification/push/pushKeyManagementLayer.ts";
import { mintAlertLayer } from "./notification/push/mintAlertLayer.ts";
import { passkeyAlertLayer } from "./notification/push/passkeyAlertLayer.ts";
import { pushHandlers } from "./notification/push/pushHandlers.ts";
import { PushKeyStore } from "./notification/push/PushKeyStore.ts";
import { PushSender } from "./notification/push/PushSender.ts";
import { runAlertReactors } from "./notification/push/runAlertReactors.ts";
import { alertDeliveryLayer } from "./notification/push/alertDeliveryLayer.ts";
import { questionHandlers } from "./notification/question/questionHandlers.ts";
import { Questions } from "./notification/question/Questions.ts";
import { compatibilityHandlers } from "./operations/compatibilityHandlers.ts";
import { sessionErasureLayer } from "./operations/sessionErasureLayer.ts";
import { healthHandlers } from "./operations/healthHandlers.ts";
import { cacheJobsLayer } from "./operations/cacheJobsLayer.ts";
import { metricsServerLayer } from "./operations/metricsServerLayer.ts";
import { setupHandlers } from "./operations/setupHandlers.ts";
import { createCachedRuntimeLayer, createNatsLayer } from "./operations/storage.ts";
import { handOverHandlers } from "./task/hand-over/handOverHandlers.ts";
import { changesHandlers } from "./session/changes/changesHandlers.ts";
import { machineRequestHandlers } from "./session/machine-request/machineRequestHandlers.ts";
import { MachineRequests } from "./session/machine-request/MachineRequests.ts";
import { retentionSweepLayer } from "./session/erasure/retentionSweepLayer.ts";
import { orphanBlobSweepLayer } from "./session/erasure/orphanBlobSweepLayer.ts";
import { messageHandlers } from "./session/message/messageHandlers.ts";
import { promptHandlers } from "./session/message/promptHandlers.ts";
import { SessionMessages } from "./session/message/SessionMessages.ts";
import { agentSessionHandlers } from "./session/presence/agentSessionHandlers.ts";
import { AgentSessions } from "./session/presence/AgentSessions.ts";
import { DeliveryAttempts } from "./session/presence/DeliveryAttempts.ts";
import { Heartbeats } from "./session/presence/Heartbeats.ts";
import { heartbeatHandlers } from "./session/presence/heartbeatHandlers.ts";
import { Leases } from "./session/presence/Leases.ts";
import { leaseExpiryLayer } from "./session/presence/leaseExpiryLayer.ts";
import { replayHandlers } from "./session/replay/replayHandlers.ts";
import { sessionHandlers } from "./session/sessionHandlers.ts";
import { Sessions } from "./session/Sessions.ts";
import { SegmentImporter, segmentImportWorker } from "./session/transcript/SegmentImporter.ts";
import { TranscriptDrafts } from "./session/transcript/TranscriptDrafts.ts";
import { Transcripts } from "./session/transcript/Transcripts.ts";
import { TranscriptWriter } from "./session/transcript/TranscriptWriter.ts";
import { transcriptHandlers } from "./session/transcript/transcriptHandlers.ts";
import { transferRecoveryLayer } from "./session/transfer/transferRecoveryLayer.ts";
import { Transfers } from "./session/transfer/Transfers.ts";
import { turnHandlers } from "./session/turn/turnHandlers.ts";
import { Turns } from "./session/turn/Turns.ts";
import { TaskHosts } from "./task/TaskHosts.ts";
import { TaskRuns } from "./task/TaskRuns.ts";
import { taskHandlers } from "./task/taskHandlers.ts";
import { Tasks } from "./task/Tasks.ts";
import { worktreeHandlers } from "./task/worktreeHandlers.ts";
import { TaskTranscripts } from "./task/TaskTranscripts.ts";

const natsLayer = Layer.unwrap(Effect.map(Settings, createNatsLayer));
const actorsLayer = Layer.unwrap(
  Effect.map(Settings, ({ dataDir }) => createCachedRuntimeLayer(dataDir)),
);

const infrastructureLayer = Layer.empty.pipe(
  Layer.provideMerge([Cursors.layer, ViewWatcher.layer]),
  Layer.provideMerge([LongPolls.layer, SecretCipher.layer]),
  Layer.provideMerge([Budgets.layer, JobRunner.layer]),
  Layer.provideMerge(actorsLayer),
  Layer.provideMerge([Eraser.layer, Layer.effectDiscard(serveReadRelay)]),
  Layer.provideMerge([Blobs.layer, Broadcasts.layer, Buckets.layer, EventLog.layer]),
  Layer.provideMerge(natsLayer),
);

/** Each `provideMerge` entry may depend on the entries below it. */
export const servicesLayer = Layer.empty.pipe(
  // history
  Layer.provideMerge(HistoryIndex.layer),
  // task
  Layer.provideMerge([TaskRuns.layer, Tasks.layer]),
  Layer.provideMerge([TaskHosts.layer, TaskTranscripts.layer]),
  // notification
  Layer.provideMerge([ChangeFeed.layer, Questions.layer]),
  Layer.provideMerge([NotificationViews.layer, Notifications.layer, PushSender.layer]),
  Layer.provideMerge([MemberActivityTracker.layer, Media.layer, PushKeyStore.layer]),
  // approval
  Layer.provideMerge([Approvals.layer, Checkpoints.layer]),
  Layer.provideMerge([ApprovalQueue.layer, PendingCalls.layer]),
  Layer.provideMerge(Quorums.layer),
  Layer.provideMerge([PayloadStore.layer, Rules.layer]),
  Layer.provideMerge([CallAnalyzer.layer, RuleIndex.layer]),
  // session
  Layer.provideMerge([
    AgentSessions.layer,
    DeliveryAttempts.layer,
    Heartbeats.layer,
    MachineRequests.layer,
    SessionMessages.layer,
    Transcripts.layer,
    Turns.layer,
  ]),
  Layer.provideMerge([
    TranscriptDrafts.layer,
    Layer.provideMerge(SegmentImporter.layer, TranscriptWriter.layer),
  ]),
  Layer.provideMerge([Leases.layer, Transfers.layer, Sessions.layer]),
  // account
  Layer.provideMerge([Credentials.layer, Devices.layer, Paginator.layer, SignInCookie.layer]),
  Layer.provideMerge([CredentialActivityTracker.layer, Passkeys.layer]),
  Layer.provideMerge(infrastructureLayer),
);

const forkWorker = <E, R>(worker: Effect.Effect<void, E, R>) =>
  Layer.effectDiscard(Effect.forkScoped(worker));

/**
 * Background workers. They start after the replica has caught up with the log, so a replay triggers
 * no side effects.
 */
export const workersLayer = Layer.mergeAll(
  credentialOperatorHandlers,
  transferRecoveryLayer,
  pairingCompletionWorker,
  orphanedRequestWorker,
  pendingCallWorker,
  voteSettlementWorker,
  resumeStateErasureWorker,
  retentionSweepLayer,
  orphanBlobSweepLayer,
  sessionErasureLayer,
  segmentImportWorker,
  uploadErasureLayer,
  indexUpdateLayer,
  cacheJobsLayer,
  leaseExpiryLayer,
  channelWorkersLayer,
  metricsServerLayer,
  Layer.provide(
    Layer.mergeAll(
      forkWorker(runAlertReactors),
      alertDeliveryLayer,
      mintAlertLayer,
      passkeyAlertLayer,
    ),
    pushKeyManagementLayer,
  ),
  forkWorker(RuntimeOperations.use((operations) => operations.runTimers)),
);

export const routesLayer = HttpApiBuilder.layer(annotatedApi, {
  openapiPath: "/openapi.json",
}).pipe(
  Layer.provide([
    agentSessionHandlers,
    approvalHandlers,
    heartbeatHandlers,
    changesHandlers,
    handOverHandlers,
    machineRequestHandlers,
    channelHandlers,
    checkpointHandlers,
    changeFeedHandlers,
    compatibilityHandlers,
    deviceHandlers,
    healthHandlers,
    historyHandlers,
    auditHandlers,
    insightsHandlers,
    machineHandlers,
    mediaHandlers,
    memberHandlers,
    groupHandlers,
    messageHandlers,
    notificationHandlers,
    pairingHandlers,
    passkeyHandlers,
    promptHandlers,
    pushHandlers,
    questionHandlers,
    replayHandlers,
    ruleHandlers,
    policyHandlers,
    policyFileHandlers,
    policySchemaHandlers,
    securityHandlers,
    sessionHandlers,
    setupHandlers,
    signInHandlers,
    ssoHandlers,
    taskHandlers,
    worktreeHandlers,
    transcriptHandlers,
    turnHandlers,
    awayStatusHandlers,
  ]),
  Layer.provide(guardsLayer),
  Layer.merge(webAppLayer),
);
