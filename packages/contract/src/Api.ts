import { HttpApi, OpenApi } from "effect/http-api";
import { MachinesApi } from "./account/machine/MachinesApi.ts";
import { GroupsApi } from "./account/group/GroupsApi.ts";
import { MembersApi } from "./account/member/MembersApi.ts";
import { SecurityApi } from "./account/credential/SecurityApi.ts";
import { PasskeysApi } from "./account/passkey/PasskeysApi.ts";
import { SignInApi } from "./account/credential/SignInApi.ts";
import { SsoApi } from "./account/sso/SsoApi.ts";
import { ApprovalsApi } from "./approval/ApprovalsApi.ts";
import { AgentSessionsApi } from "./session/presence/AgentSessionsApi.ts";
import { HeartbeatApi } from "./session/presence/HeartbeatApi.ts";
import { HandOverApi } from "./session/hand-over/HandOverApi.ts";
import { ChangesApi } from "./session/changes/ChangesApi.ts";
import { MachineRequestsApi } from "./session/machine-request/MachineRequestsApi.ts";
import { ChannelsApi } from "./channel/ChannelsApi.ts";
import { CheckpointsApi } from "./approval/checkpoint/CheckpointsApi.ts";
import { ChangeFeedApi } from "./notification/change-feed/ChangeFeedApi.ts";
import { CompatibilityApi } from "./operations/CompatibilityApi.ts";
import { DevicesApi } from "./account/device/DevicesApi.ts";
import { HealthApi } from "./operations/HealthApi.ts";
import { AuditApi } from "./history/AuditApi.ts";
import { InsightsApi } from "./history/InsightsApi.ts";
import { HistoryApi } from "./history/HistoryApi.ts";
import { MediaApi } from "./notification/media/MediaApi.ts";
import { MessagesApi } from "./session/message/MessagesApi.ts";
import { NotificationsApi } from "./notification/NotificationsApi.ts";
import { QuestionsApi } from "./notification/question/QuestionsApi.ts";
import { PairingsApi } from "./account/pairing/PairingsApi.ts";
import { PolicyApi } from "./approval/policy/PolicyApi.ts";
import { PolicyFileApi, PolicySchemaApi } from "./approval/policy/PolicyFileApi.ts";
import { PromptsApi } from "./session/message/PromptsApi.ts";
import { PushApi } from "./notification/push/PushApi.ts";
import { ReplayApi } from "./session/replay/ReplayApi.ts";
import { RulesApi } from "./approval/rule/RulesApi.ts";
import { SessionsApi } from "./session/SessionsApi.ts";
import { SetupApi } from "./operations/SetupApi.ts";
import { HostApi } from "./task/HostApi.ts";
import { TasksApi } from "./task/TasksApi.ts";
import { WorktreesApi } from "./task/WorktreesApi.ts";
import { TranscriptApi } from "./session/transcript/TranscriptApi.ts";
import { TurnsApi } from "./session/turn/TurnsApi.ts";
import { AwayStatusApi } from "./account/away-status/AwayStatusApi.ts";

export class Api extends HttpApi.make("holdpoint")
  .add(ApprovalsApi)
  .add(
    AgentSessionsApi,
    HeartbeatApi,
    ChangeFeedApi,
    CompatibilityApi,
    DevicesApi,
    MediaApi,
    MessagesApi,
    NotificationsApi,
    QuestionsApi,
  )
  .add(ChangesApi, MachineRequestsApi, HandOverApi)
  .add(ChannelsApi)
  .add(CheckpointsApi)
  .add(PasskeysApi)
  .add(HealthApi)
  .add(ReplayApi)
  .add(RulesApi, PolicyApi)
  .add(PolicyFileApi, PolicySchemaApi)
  .add(SessionsApi, TranscriptApi)
  .add(SecurityApi, SetupApi, SignInApi)
  .add(HistoryApi, AuditApi, InsightsApi)
  .add(PushApi)
  .add(MachinesApi)
  .add(MembersApi, GroupsApi)
  .add(TurnsApi, PromptsApi)
  .add(AwayStatusApi)
  .add(HostApi, TasksApi, WorktreesApi)
  .add(PairingsApi, SsoApi)
  // Unknown payload keys are rejected: ignoring a misspelled `updatedInput` would approve the
  // original input.
  .annotate(HttpApi.PayloadParseOptions, { onExcessProperty: "error" })
  .annotateMerge(OpenApi.annotations({ title: "Holdpoint", version: "1" })) {}
