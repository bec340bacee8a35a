import { FileMinus, FileOutput, FilePen, FilePlus, Files, type LucideIcon } from "lucide-react";
import { Badge, type Tone } from "../../ui/status.tsx";
import { ProjectPath } from "../ProjectPath.tsx";
import type { FileDiff } from "@holdpoint/client/presentation/diff/FileDiff";

export const STATUS_STYLES: Record<
  FileDiff["status"],
  { icon: LucideIcon; tone: Tone; label?: string }
> = {
  modified: { icon: FilePen, tone: "neutral" },
  added: { icon: FilePlus, tone: "success", label: "New" },
  written: { icon: FilePlus, tone: "info", label: "Whole file" },
  deleted: { icon: FileMinus, tone: "danger", label: "Deleted" },
  moved: { icon: FileOutput, tone: "warn", label: "Moved" },
  copied: { icon: Files, tone: "info", label: "Copied" },
};

export interface LineCounts {
  readonly added: number;
  readonly removed: number;
}

/** Omits a zero, because a patch can delete a file without listing its lines. */
export const LineCountsView = ({ added, removed }: LineCounts) => (
  <span className="diff-counts">
    {added > 0 && <span className="added-count">+{added.toLocaleString()}</span>}{" "}
    {removed > 0 && <span className="removed-count">−{removed.toLocaleString()}</span>}
  </span>
);

interface FileSummaryProps {
  file: Omit<FileDiff, "lines">;
  counts: LineCounts | undefined;
}

export function FileSummary({ file, counts }: FileSummaryProps) {
  const { icon: Icon, tone, label } = STATUS_STYLES[file.status];
  return (
    <>
      <Icon />
      <span className="diff-path grow">
        {file.oldPath !== undefined && (
          <span className="muted">
            <ProjectPath path={file.oldPath} />
            {" → "}
          </span>
        )}
        {file.path === undefined ? "Changes" : <ProjectPath path={file.path} />}
      </span>
      {label && <Badge tone={tone}>{label}</Badge>}
      {counts && counts.added + counts.removed > 0 && <LineCountsView {...counts} />}
    </>
  );
}
