import {
  Bell,
  Building2,
  ChartColumn,
  Compass,
  FingerprintPattern,
  KeyRound,
  type LucideIcon,
  MessageCircle,
  MonitorSmartphone,
  ScrollText,
  Server,
  ShieldCheck,
  SlidersHorizontal,
  Users,
  UsersRound,
} from "lucide-react";
import { type ComponentType, lazy } from "react";

interface SettingsSection {
  /** The section's route is `/settings/<slug>`. */
  readonly slug: string;
  readonly title: string;
  readonly summary: string;
  readonly icon: LucideIcon;
  /** Rendered inside a `PageLayout` that provides the title and the back link. */
  readonly component: ComponentType;
  readonly isOwnerOnly?: boolean;
  /** If true, the section is listed only if the account has a provider for single sign-on. */
  readonly requiresSso?: boolean;
  /** If true, the section is listed only if the account has several members. */
  readonly requiresTeam?: boolean;
}

export const settingsSections: readonly SettingsSection[] = [
  {
    slug: "setup",
    title: "Guided set-up",
    summary: "From an address to a test push on your phone",
    icon: Compass,
    component: lazy(() => import("../setup/SetupSection.tsx")),
  },
  {
    slug: "notifications",
    title: "Notifications",
    summary: "Push, mute and quiet hours",
    icon: Bell,
    component: lazy(() => import("../push/NotificationsSection.tsx")),
  },
  {
    slug: "channels",
    title: "Channels",
    summary: "Telegram, Slack, WeChat, ntfy and webhooks",
    icon: MessageCircle,
    component: lazy(() => import("../channel/ChannelsSection.tsx")),
  },
  {
    slug: "machines",
    title: "Machines",
    summary: "Where your agents run, and who sees them",
    icon: Server,
    component: lazy(() => import("./MachinesSection.tsx")),
  },
  {
    slug: "devices",
    title: "Devices",
    summary: "Browsers, phones and tokens that are signed in",
    icon: MonitorSmartphone,
    component: lazy(() => import("./DevicesSection.tsx")),
  },
  {
    slug: "passkeys",
    title: "Passkeys",
    summary: "Sign in with your fingerprint, face or PIN",
    icon: FingerprintPattern,
    component: lazy(() => import("../passkey/PasskeysSection.tsx")),
  },
  {
    slug: "security",
    title: "Security",
    summary: "Your recovery code, and credentials issued on the server",
    icon: KeyRound,
    component: lazy(() => import("../security/SecuritySection.tsx")),
    isOwnerOnly: true,
  },
  {
    slug: "members",
    title: "Members",
    summary: "People, their roles and invitations",
    icon: Users,
    component: lazy(() => import("./MembersSection.tsx")),
  },
  {
    slug: "rules",
    title: "Rules",
    summary: "What is always allowed, asked about or denied",
    icon: ShieldCheck,
    component: lazy(() => import("../rule/RulesSection.tsx")),
  },
  {
    slug: "insights",
    title: "Insights",
    summary: "How often agents ask, and which prompts a rule could answer",
    icon: ChartColumn,
    component: lazy(() => import("../insights/InsightsSection.tsx")),
  },
  {
    slug: "audit",
    title: "Audit",
    summary: "Who decided, changed or deleted what, and when",
    icon: ScrollText,
    component: lazy(() => import("../audit/AuditSection.tsx")),
    isOwnerOnly: true,
  },
  {
    slug: "preferences",
    title: "Preferences",
    summary: "Send delay and acknowledgements",
    icon: SlidersHorizontal,
    component: lazy(() => import("./PreferencesSection.tsx")),
  },
  // These are last, because they are listed only after a request, and must not move the other rows.
  {
    slug: "groups",
    title: "Groups",
    summary: "Sets of approvers that a rule can require",
    icon: UsersRound,
    component: lazy(() => import("./GroupsSection.tsx")),
    requiresTeam: true,
  },
  {
    slug: "sso",
    title: "Single sign-on",
    summary: "Your account at the provider, and who can join",
    icon: Building2,
    component: lazy(() => import("../sso/SsoSection.tsx")),
    requiresSso: true,
  },
];
