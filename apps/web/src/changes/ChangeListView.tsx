import { MAX_LISTED_FILES } from "@holdpoint/contract/session/changes/changeLimits";
import type { ChangeBase, ChangeList } from "@holdpoint/contract/session/changes/Changes";
import { FileCheck } from "lucide-react";
import { useMemo, useState } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { LineCountsView, STATUS_STYLES } from "../call/diff/FileSummary.tsx";
import { EscapedText } from "../call/EscapedText.tsx";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import { Button } from "../ui/Button.tsx";
import { TextField } from "../ui/fields.tsx";
import { EmptyState, Notice } from "../ui/status.tsx";
import { ChangedFileSection, getSectionId } from "./ChangedFileSection.tsx";
import { ChangedFileSummary } from "./ChangedFileSummary.tsx";
import { createPatchLoader } from "./createPatchLoader.ts";
import { keepReadingPosition } from "./keepReadingPosition.ts";

const PAGE_SIZE = 100;
const MIN_FILTERED_FILE_COUNT = 15;

function formatBase({ baseCommit, baseBranch }: ChangeList) {
  if (!baseCommit) return "an empty repository";
  return baseBranch
    ? `${baseBranch} at ${baseCommit.slice(0, 7)}`
    : `commit ${baseCommit.slice(0, 7)}`;
}

interface ChangeListViewProps {
  sessionId: string;
  base: ChangeBase;
  list: ChangeList;
}

export function ChangeListView({ sessionId, base, list }: ChangeListViewProps) {
  const { files, unlistedFileCount } = list;
  const { canAct } = useCurrentMember();
  const loadPatch = useMemo(() => createPatchLoader(sessionId, base), [sessionId, base]);
  const [filterText, setFilterText] = useState("");
  const [shownCount, setShownCount] = useState(PAGE_SIZE);
  const comparison = (
    <p className="muted small">
      Compared with <EscapedText text={formatBase(list)} />.
      {canAct && files.length > 0 && " Select a line to comment on it."}
    </p>
  );
  if (files.length === 0)
    return (
      <EmptyState icon={FileCheck} title="No changes">
        {comparison}
      </EmptyState>
    );

  const matchingFiles = files.filter(({ path }) =>
    path.toLowerCase().includes(filterText.trim().toLowerCase()),
  );
  const shownFiles = matchingFiles.slice(0, shownCount);
  const showMoreButton = matchingFiles.length > shownCount && (
    <Button variant="quiet" onClick={() => setShownCount(shownCount + PAGE_SIZE)}>
      Show more ({formatCount(matchingFiles.length - shownCount, "file")} left)
    </Button>
  );
  return (
    <div className="changes-layout">
      <div className="diff changes-index">
        <header className="stack tight">
          <div className="diff-totals">
            <strong>{formatCount(files.length, "file")}</strong>
            <LineCountsView
              added={files.reduce((sum, file) => sum + file.addedLineCount, 0)}
              removed={files.reduce((sum, file) => sum + file.removedLineCount, 0)}
            />
          </div>
          {comparison}
          {(files.length >= MIN_FILTERED_FILE_COUNT || filterText) && (
            <TextField
              type="search"
              label="Filter by path"
              isLabelHidden
              placeholder="Filter by path"
              value={filterText}
              onChange={({ target }) => setFilterText(target.value)}
            />
          )}
        </header>
        <nav className="diff-file-list" aria-label="Changed files">
          {shownFiles.map((file) => (
            <button
              key={file.fileId}
              type="button"
              data-status={file.status}
              data-tone={STATUS_STYLES[file.status].tone}
              onClick={() => document.getElementById(getSectionId(file))?.scrollIntoView()}
            >
              <ChangedFileSummary file={file} />
            </button>
          ))}
          {shownFiles.length === 0 && <p className="file-notice muted">No path matches.</p>}
          {showMoreButton}
        </nav>
      </div>
      <div ref={keepReadingPosition} className="changed-files stack">
        {unlistedFileCount > 0 && (
          <Notice tone="warn">
            The list omits {formatCount(unlistedFileCount, "more file")}. It holds at most{" "}
            {MAX_LISTED_FILES.toLocaleString()}, tracked files first.
          </Notice>
        )}
        {shownFiles.map((file) => (
          <ChangedFileSection key={file.fileId} {...{ sessionId, file, loadPatch }} />
        ))}
        {showMoreButton}
      </div>
    </div>
  );
}
