import type { AgentSession } from "@holdpoint/contract/session/presence/AgentSessionsApi";
import type { SessionStateFilter } from "@holdpoint/contract/session/sessionState";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { Bot } from "lucide-react";
import { callApi } from "../api/api.ts";
import { getNextCursor, usePagedQuery } from "../api/usePagedQuery.ts";
import { noAutocorrectProps, SelectField, TextField } from "../ui/fields.tsx";
import { Form } from "../ui/Form.tsx";
import { PageLayout, ListRow } from "../ui/layout.tsx";
import { PagedRows } from "../ui/PagedRows.tsx";
import { SegmentedControl } from "../ui/SegmentedControl.tsx";
import { Badge, MetadataList, IconTile, StatusBadge } from "../ui/status.tsx";
import { RelativeTime } from "../ui/time.tsx";
import { ActivitySummary } from "./ActivitySummary.tsx";
import {
  CODING_AGENT_NAMES,
  formatEnforcementItems,
  needsEnforcementRepair,
} from "./enforcementLabels.ts";
import { EnforcementWarning, UnenforcedBadge } from "./EnforcementWarning.tsx";
import { SESSION_STATE_LABELS } from "./presenceLabels.ts";
import { getSessionRoute } from "./getSessionRoute.ts";
import { sortWorkingSessions } from "./sortWorkingSessions.ts";
import { EmptySessions } from "./EmptySessions.tsx";
import { useSessionFilter, VIEW_LABELS } from "./useSessionFilter.ts";

// More warnings would fill the screen of a phone.
const MAX_EXPANDED_WARNING_COUNT = 2;

// A session's activity changes without an event in the change feed.
const ACTIVITY_POLL_INTERVAL_MS = 2000;

const STATE_FILTER_LABELS = {
  all: "Any state",
  waiting: SESSION_STATE_LABELS.waiting[0],
  working: SESSION_STATE_LABELS.working[0],
  idle: SESSION_STATE_LABELS.idle[0],
  out_of_reach: SESSION_STATE_LABELS.out_of_reach[0],
  past: "Ended or inactive",
};

function SessionRow({ session }: { session: AgentSession }) {
  const { session_id, label, project, harness = "", machine_name, last_activity_at } = session;
  const stateLabel = SESSION_STATE_LABELS[session.state];
  return (
    <ListRow
      href={getSessionRoute(session_id)}
      leading={<IconTile icon={Bot} tone={stateLabel[1]} />}
      title={<span className="clamped">{escapeHiddenCharacters(label)}</span>}
      badge={<StatusBadge status={stateLabel} />}
    >
      {session.activity && <ActivitySummary activity={session.activity} />}
      <MetadataList
        items={[
          project && <strong>{escapeHiddenCharacters(project)}</strong>,
          CODING_AGENT_NAMES.get(harness) ?? escapeHiddenCharacters(harness),
          escapeHiddenCharacters(machine_name),
          ...formatEnforcementItems(session),
          last_activity_at && <RelativeTime key="at" at={last_activity_at} />,
        ]}
      />
      {needsEnforcementRepair(session) && <UnenforcedBadge />}
    </ListRow>
  );
}

/** Displays one warning for each machine and agent that has an unenforced session in `sessions`. */
function EnforcementWarnings({ sessions }: { sessions: readonly AgentSession[] }) {
  const sessionByInstallation = new Map(
    sessions
      .filter(needsEnforcementRepair)
      .map((session) => [`${session.machine_id} ${session.harness}`, session]),
  );
  const warnings = [...sessionByInstallation].map(([key, { harness = "", machine_name }]) => (
    <EnforcementWarning key={key} harness={harness} machineName={machine_name} />
  ));
  if (warnings.length <= MAX_EXPANDED_WARNING_COUNT) return warnings;
  return (
    <details className="disclosure">
      <summary>
        <Badge tone="danger">{warnings.length} agents do not enforce rules</Badge>
      </summary>
      <div className="stack">{warnings}</div>
    </details>
  );
}

export default function SessionsScreen() {
  const filter = useSessionFilter();
  const { view, state, q, updateFilter } = filter;
  const query = {
    archived: view === "archived",
    state: view === "current" && state === "all" ? "current" : state,
    q: q.trim() || undefined,
    limit: 50,
  } as const;
  const sessionsQuery = usePagedQuery(
    ["GET /api/v1/agent-sessions", query],
    async (cursor) => {
      const page = await callApi("GET /api/v1/agent-sessions", { query: { ...query, cursor } });
      return [sortWorkingSessions(page.agent_sessions), getNextCursor(page)];
    },
    ACTIVITY_POLL_INTERVAL_MS,
  );
  return (
    <PageLayout title="Sessions">
      <Form className="session-filters" onSubmit={() => sessionsQuery.refetch()}>
        <SegmentedControl
          label="Which sessions"
          options={VIEW_LABELS}
          value={view}
          onChange={(view) => updateFilter({ view, state: "all" })}
        />
        <TextField
          type="search"
          label="Search sessions"
          placeholder="Search"
          isLabelHidden
          maxLength={256}
          value={q}
          onChange={({ target }) => updateFilter({ q: target.value })}
          {...noAutocorrectProps}
        />
        <SelectField
          label="State"
          isLabelHidden
          options={STATE_FILTER_LABELS}
          value={state}
          onChange={({ target }) =>
            updateFilter({
              state: target.value as SessionStateFilter,
              view: view === "current" && target.value === "past" ? "all" : view,
            })
          }
        />
      </Form>
      <EnforcementWarnings sessions={sessionsQuery.data ?? []} />
      <PagedRows query={sessionsQuery} emptyState={<EmptySessions {...filter} />}>
        {(session) => <SessionRow key={session.session_id} session={session} />}
      </PagedRows>
    </PageLayout>
  );
}
