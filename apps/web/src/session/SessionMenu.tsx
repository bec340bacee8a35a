import type { AgentSession } from "@holdpoint/contract/session/presence/AgentSessionsApi";
import type { Task } from "@holdpoint/contract/task/Task";
import { Archive, ArchiveRestore, GitBranch, Info, Pencil, Rewind, Trash2 } from "lucide-react";
import { useLocation } from "wouter";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { useApiMutation } from "../api/useApiQuery.ts";
import { openRemoveWorktreeSheet } from "../task/worktree/RemoveWorktreeSheet.tsx";
import { ActionMenu } from "../ui/ActionMenu.tsx";
import { FormSheet, RenameSheet } from "../ui/Sheet.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { Notice } from "../ui/status.tsx";
import { getSessionRoute } from "./getSessionRoute.ts";
import { SessionDetailsSheet } from "./SessionDetailsSheet.tsx";

export function SessionMenu({ session, task }: { session: AgentSession; task?: Task }) {
  const { session_id, label, archived } = session;
  const { canAct, isOwner } = useCurrentMember();
  const [, navigate] = useLocation();
  const params = { sessionId: session_id };
  const archiveMutation = useApiMutation(() =>
    callApi("PATCH /v1/sessions/:sessionId", { params, body: { archived: !archived } }),
  );
  const openRenameSheet = () =>
    openSheet((onClose) => (
      <RenameSheet
        title="Rename this session"
        name={label}
        onRename={(label) => callApi("PATCH /v1/sessions/:sessionId", { params, body: { label } })}
        onClose={onClose}
      />
    ));
  const openDeleteSheet = () =>
    openSheet((onClose) => (
      <FormSheet
        title="Delete this session?"
        description="Its requests, decisions, messages and history are erased for good, and a call that is waiting will not run. Backups keep their copy."
        submitLabel="Delete"
        isDestructive
        onSubmit={() =>
          callApi("DELETE /v1/sessions/:sessionId", { params }).then(() => navigate("/sessions"))
        }
        onClose={onClose}
      >
        {task?.settings.worktree && (
          <Notice>
            Its worktree and branch stay on the machine. You can remove them in Tasks → Worktrees.
          </Notice>
        )}
      </FormSheet>
    ));
  return (
    <ActionMenu
      label="Session actions"
      actions={[
        {
          label: "Details",
          icon: Info,
          onSelect: () =>
            openSheet((onClose) => <SessionDetailsSheet {...{ session, task, onClose }} />),
        },
        {
          label: "Replay",
          icon: Rewind,
          onSelect: () => navigate(`${getSessionRoute(session_id)}/replay`),
        },
        canAct && { label: "Rename", icon: Pencil, onSelect: openRenameSheet },
        canAct && {
          label: archived ? "Unarchive" : "Archive",
          icon: archived ? ArchiveRestore : Archive,
          onSelect: () => archiveMutation.mutate(),
        },
        canAct &&
          task?.settings.worktree && {
            label: "Remove worktree",
            icon: GitBranch,
            onSelect: () =>
              openRemoveWorktreeSheet({
                machineId: session.machine_id,
                sessionId: session_id,
                label,
              }),
          },
        isOwner && {
          label: "Delete",
          icon: Trash2,
          onSelect: openDeleteSheet,
          isDestructive: true,
        },
      ]}
    />
  );
}
