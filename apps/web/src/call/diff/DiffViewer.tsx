import { ChevronDown, ChevronUp } from "lucide-react";
import { useMemo, useRef } from "react";
import { IconButton } from "../../ui/Button.tsx";
import "./diff.css";
import type { FileChange } from "@holdpoint/client/presentation/diff/FileDiff";
import { FileDiffView } from "./FileDiffView.tsx";
import { FileSummary, LineCountsView, STATUS_STYLES } from "./FileSummary.tsx";
import { type FileLayout, layOutFile } from "./layOutFile.ts";
import { isLongChange } from "./isLongChange.ts";
import { toFileDiffs } from "@holdpoint/client/presentation/diff/toFileDiffs";
import { useChangeNavigation } from "./useChangeNavigation.ts";

const EAGER_FILE_COUNT = 5;

export interface DiffViewerProps {
  changes: readonly FileChange[];
  /** Renders only the start of the diff, without navigation. */
  isPreview?: boolean;
  /** Set if `changes` holds truncated text, whose line counts would be wrong. */
  isTruncated?: boolean;
  /** If false, omits the totals, the file list and the navigation. */
  hasToolbar?: boolean;
}

const sumFiles = (files: readonly FileLayout[], getValue: (file: FileLayout) => number) =>
  files.reduce((sum, file) => sum + getValue(file), 0);

function DiffTotals({ files }: { files: readonly FileLayout[] }) {
  const deletedCount = sumFiles(files, ({ status }) => Number(status === "deleted"));
  return (
    <span className="diff-totals grow">
      <strong>{files.length.toLocaleString()} files</strong>
      <LineCountsView
        added={sumFiles(files, ({ counts }) => counts.added)}
        removed={sumFiles(files, ({ counts }) => counts.removed)}
      />
      {deletedCount > 0 && <span className="removed-count">{deletedCount} deleted</span>}
    </span>
  );
}

export default function DiffViewer({
  changes,
  isPreview = false,
  isTruncated = false,
  hasToolbar = true,
}: DiffViewerProps) {
  const files = useMemo(() => toFileDiffs(changes).map(layOutFile), [changes]);
  const isLong = useMemo(() => !isPreview && changes.some(isLongChange), [changes, isPreview]);
  const rootRef = useRef<HTMLDivElement>(null);
  const { stopIndex, moveToChange, moveToFile } = useChangeNavigation(rootRef);
  const stopCount = sumFiles(files, (file) => Math.max(1, file.stopCount));
  const hasFileList = hasToolbar && files.length > 1 && !isTruncated;
  const hasNavigation = hasToolbar && isLong && stopCount > 1;
  return (
    <div ref={rootRef} className="diff" data-long={isLong} data-navigation={hasNavigation}>
      {(hasFileList || hasNavigation) && (
        <div className="diff-toolbar">
          {hasFileList ? (
            <DiffTotals files={files} />
          ) : (
            <strong className="grow">{stopCount.toLocaleString()} changes</strong>
          )}
          {hasNavigation && (
            <>
              <output className="muted">{stopIndex >= 0 && `${stopIndex + 1}/${stopCount}`}</output>
              <IconButton
                label="Previous change"
                icon={ChevronUp}
                onClick={() => moveToChange(-1)}
              />
              <IconButton label="Next change" icon={ChevronDown} onClick={() => moveToChange(1)} />
            </>
          )}
        </div>
      )}
      {hasFileList && (
        <nav className="diff-file-list" aria-label="Changed files">
          {files.slice(0, isPreview ? EAGER_FILE_COUNT * 2 : undefined).map((file, index) => (
            <button
              key={index}
              type="button"
              disabled={isPreview}
              data-status={file.status}
              data-tone={STATUS_STYLES[file.status].tone}
              onClick={() => moveToFile(index)}
            >
              <FileSummary file={file} counts={file.counts} />
            </button>
          ))}
        </nav>
      )}
      {files.slice(0, isPreview ? EAGER_FILE_COUNT : undefined).map((file, index) => (
        <FileDiffView
          key={index}
          {...{ file, isPreview }}
          isEager={index < EAGER_FILE_COUNT}
          hasCounts={!isTruncated}
        />
      ))}
    </div>
  );
}
