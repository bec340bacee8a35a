import { useEffect, useMemo } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { ErrorBoundary } from "../app/ErrorBoundary.tsx";
import DiffViewer from "../call/diff/DiffViewer.tsx";
import { type LineAction, LineActionContext } from "../call/diff/LineActionContext.ts";
import { parseUnifiedPatch } from "@holdpoint/client/presentation/diff/parseUnifiedPatch";
import { Preformatted } from "../call/textBlocks.tsx";
import { saveComment } from "./commentStore.ts";
import { CommentView, openCommentSheet } from "./CommentView.tsx";
import {
  findCurrentLineNumber,
  findLineReference,
  isSameLine,
  type LineComment,
} from "./lineComments.ts";

interface FilePatchViewProps {
  sessionId: string;
  path: string;
  patch: string;
  /** The comments on this file. */
  comments: readonly LineComment[];
}

/** Displays a patch with its comments. A comment follows its line when a refresh moves it. */
export function FilePatchView({ sessionId, path, patch, comments }: FilePatchViewProps) {
  const { canAct } = useCurrentMember();
  const changes = useMemo(() => [{ patch }], [patch]);
  const hasComments = comments.length > 0;
  const lines = useMemo(
    () =>
      (hasComments ? parseUnifiedPatch(patch) : [])
        .flatMap((file) => file.lines)
        .flatMap((line) => findLineReference(path, line) ?? []),
    [hasComments, patch, path],
  );
  useEffect(() => {
    for (const comment of comments) {
      const lineNumber = findCurrentLineNumber(comment, lines) ?? comment.lineNumber;
      if (lineNumber !== comment.lineNumber) saveComment(sessionId, { ...comment, lineNumber });
    }
  }, [comments, lines, sessionId]);

  const lineAction = useMemo(
    (): LineAction => ({
      findLabel(line) {
        const reference = findLineReference(path, line);
        return (
          reference &&
          `Comment on ${reference.isRemoved ? "removed " : ""}line ${reference.lineNumber}`
        );
      },
      onSelect(line) {
        const reference = findLineReference(path, line);
        if (reference) openCommentSheet(sessionId, reference);
      },
      renderAnnotation(line) {
        const reference = findLineReference(path, line);
        return comments
          .filter((comment) => reference && isSameLine(comment, reference))
          .map((comment) => <CommentView key={comment.id} {...{ sessionId, comment }} />);
      },
    }),
    [comments, path, sessionId],
  );
  const outdatedComments = comments.filter(
    (comment) => findCurrentLineNumber(comment, lines) === undefined,
  );
  return (
    <>
      <LineActionContext value={canAct ? lineAction : undefined}>
        <ErrorBoundary fallback={<Preformatted text={patch} />}>
          <DiffViewer changes={changes} hasToolbar={false} />
        </ErrorBoundary>
      </LineActionContext>
      {outdatedComments.length > 0 && (
        <div className="stack tight outdated-comments">
          <p className="muted small">Comments on lines that are no longer in this diff</p>
          {outdatedComments.map((comment) => (
            <CommentView key={comment.id} {...{ sessionId, comment }} hasQuote />
          ))}
        </div>
      )}
    </>
  );
}
