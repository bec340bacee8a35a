import { lazy, Suspense } from "react";
import { ErrorBoundary } from "../../app/ErrorBoundary.tsx";
import { Preformatted } from "../textBlocks.tsx";
import type { DiffViewerProps } from "./DiffViewer.tsx";
import type { FileChange } from "@holdpoint/client/presentation/diff/FileDiff";

const DiffViewer = lazy(() => import("./DiffViewer.tsx"));

const prefixLines = (prefix: string, text: string) =>
  text && prefix + text.replaceAll("\n", `\n${prefix}`);

function listTexts(change: FileChange) {
  if ("patch" in change) return [change.patch];
  if ("content" in change) return [prefixLines("+", change.content)];
  return change.edits.flatMap(({ note, oldText, newText }) => [
    note,
    prefixLines("-", oldText),
    prefixLines("+", newText),
  ]);
}

const PlainChanges = ({ changes }: DiffViewerProps) =>
  changes.map((change, index) => (
    <div key={index} className="code">
      <Preformatted text={[change.path, ...listTexts(change)].filter(Boolean).join("\n")} />
    </div>
  ));

/** Displays `changes` as a diff, and as plain text while the viewer is not loaded. */
export function LazyDiffViewer(props: DiffViewerProps) {
  const plainText = <PlainChanges {...props} />;
  return (
    <ErrorBoundary fallback={plainText}>
      <Suspense fallback={props.isPreview ? <div className="code diff-loading" /> : plainText}>
        <DiffViewer {...props} />
      </Suspense>
    </ErrorBoundary>
  );
}
