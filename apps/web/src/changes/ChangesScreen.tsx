import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import type { ChangeBase } from "@holdpoint/contract/session/changes/Changes";
import { List, RefreshCw } from "lucide-react";
import { isClientError } from "../api/api.ts";
import { useApiQuery } from "../api/useApiQuery.ts";
import { useRouteParam } from "../app/useRouteParam.ts";
import "../call/diff/diff.css";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import { getSessionRoute } from "../session/getSessionRoute.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { PageLayout } from "../ui/layout.tsx";
import { ErrorAlert, Spinner } from "../ui/QueryBoundary.tsx";
import { SegmentedControl } from "../ui/SegmentedControl.tsx";
import { openSheet } from "../ui/sheetHost.tsx";
import { useDraft } from "../ui/useDraft.ts";
import { ChangeListView } from "./ChangeListView.tsx";
import "./changes.css";
import { useComments } from "./commentStore.ts";
import { ReviewSheet } from "./ReviewSheet.tsx";
import { useChangeList } from "./useChangeList.ts";

const BASE_LABELS: Record<ChangeBase, string> = {
  start: "This session",
  branch: "Branch",
  uncommitted: "Uncommitted",
};

export default function ChangesScreen() {
  const sessionId = useRouteParam("id");
  const [base, setBase] = useDraft<ChangeBase>(`change base ${sessionId}`, "start");
  const { data: session } = useApiQuery("GET /api/v1/agent-sessions/:session_id", {
    params: { session_id: sessionId },
  });
  const { data, error, isFetching, refetch } = useChangeList(sessionId, base);
  // The last list stays readable while the machine is offline, but not after access is lost.
  const list = isClientError(error) && error.status !== 409 ? undefined : data;
  const commentCount = useComments(sessionId).length;
  return (
    <PageLayout
      title={
        <>
          Changes
          <small className="muted truncate">{escapeHiddenCharacters(session?.label ?? "")}</small>
        </>
      }
      backHref={getSessionRoute(sessionId)}
      actions={
        <>
          <IconButton label="Go to the file list" icon={List} onClick={() => scrollTo(0, 0)} />
          <IconButton
            label="Refresh"
            icon={RefreshCw}
            aria-busy={isFetching}
            onClick={() => refetch()}
          />
        </>
      }
    >
      <div className="changes-base">
        <SegmentedControl label="Base" options={BASE_LABELS} value={base} onChange={setBase} />
      </div>
      {!list && (error ? <ErrorAlert error={error} /> : <Spinner />)}
      {list && <ChangeListView key={`${sessionId} ${base}`} {...{ sessionId, base, list }} />}
      <footer className="changes-footer stack">
        {list && <ErrorAlert error={error} />}
        {session && commentCount > 0 && (
          <Button
            variant="primary"
            onClick={() => openSheet((onClose) => <ReviewSheet {...{ session, onClose }} />)}
          >
            Review and send {formatCount(commentCount, "comment")}
          </Button>
        )}
      </footer>
    </PageLayout>
  );
}
