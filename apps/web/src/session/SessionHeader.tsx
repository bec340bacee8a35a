import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import type { AgentSession } from "@holdpoint/contract/session/presence/AgentSessionsApi";
import type { Task } from "@holdpoint/contract/task/Task";
import { ChevronLeft, FileDiff, GitBranch } from "lucide-react";
import { Link, useLocation } from "wouter";
import { useInboxItems } from "../inbox/useInboxItems.tsx";
import { getTaskStatusLabel } from "../task/taskLabels.ts";
import { Badge, MetadataList } from "../ui/status.tsx";
import { CODING_AGENT_NAMES, formatEnforcementItems } from "./enforcementLabels.ts";
import { getSessionRoute } from "./getSessionRoute.ts";
import { SESSION_STATE_LABELS } from "./presenceLabels.ts";
import { SessionMenu } from "./SessionMenu.tsx";

/** Counts the other sessions' requests, because the screen hides the navigation on a phone. */
function BackLink({ sessionId }: { sessionId: string }) {
  const [location] = useLocation();
  const otherCount =
    useInboxItems()?.filter((item) => item.sessionId !== sessionId && !item.isAwaitingOthers)
      .length ?? 0;
  return (
    <Link
      href={location.startsWith("/tasks/") ? "/tasks" : "/sessions"}
      className="button icon back"
      data-variant="quiet"
      aria-label={otherCount > 0 ? `Back, ${otherCount} waiting elsewhere` : "Back"}
    >
      <ChevronLeft />
      {otherCount > 0 && <span className="count">{otherCount}</span>}
    </Link>
  );
}

export function SessionHeader({ session, task }: { session: AgentSession; task?: Task }) {
  const { session_id: sessionId, label, project, harness = "", machine_name } = session;
  const [stateText, tone] = task ? getTaskStatusLabel(task) : SESSION_STATE_LABELS[session.state];
  const agentName = CODING_AGENT_NAMES.get(harness);
  return (
    <header className="session-header">
      <BackLink sessionId={sessionId} />
      <div className="grow">
        <h1 className="truncate">{escapeHiddenCharacters(label)}</h1>
        <MetadataList
          items={[
            <output key="state" className="session-state" data-tone={tone}>
              {stateText}
            </output>,
            project && escapeHiddenCharacters(project),
            agentName,
            escapeHiddenCharacters(machine_name),
            ...formatEnforcementItems(session),
          ]}
        />
        {task?.branch && (
          <p className="session-branch muted">
            <GitBranch aria-label="Branch" />
            <span className="truncate">{escapeHiddenCharacters(task.branch)}</span>
          </p>
        )}
      </div>
      {session.archived && <Badge>Archived</Badge>}
      {(agentName || harness === "hosted") && (
        <Link
          href={`${getSessionRoute(sessionId)}/changes`}
          className="button changes-link"
          data-variant="quiet"
        >
          <FileDiff />
          <span>Changes</span>
        </Link>
      )}
      <SessionMenu session={session} task={task} />
    </header>
  );
}
