import { Fragment, memo, useMemo } from "react";
import { Collapsible } from "./Collapsible.tsx";
import { HighlightedCommand } from "./HighlightedCommand.tsx";
import { isLongChange } from "./diff/isLongChange.ts";
import { LazyDiffViewer } from "./diff/LazyDiffViewer.tsx";
import { COLLAPSE_THRESHOLD_LENGTH, Markdown } from "./Markdown.tsx";
import { ProjectPath } from "./ProjectPath.tsx";
import {
  FILE_PATH_FIELDS,
  type ToolInputPart,
  splitToolInput,
} from "@holdpoint/client/presentation/splitToolInput";
import { EscapedText } from "./EscapedText.tsx";
import { Preformatted, Prose } from "./textBlocks.tsx";

interface PreviewProps {
  /** Set if the caller clips the input, so only the start of a diff is rendered. */
  isPreview?: boolean;
  isTruncated?: boolean;
}

const isLongPart = (part: ToolInputPart) =>
  part.kind === "diff"
    ? part.changes.some(isLongChange)
    : part.kind === "plan" && part.text.length > COLLAPSE_THRESHOLD_LENGTH;

function InputPartView({
  part,
  isOnlyPart,
  isPreview,
  isTruncated,
}: PreviewProps & { part: ToolInputPart; isOnlyPart: boolean }) {
  switch (part.kind) {
    case "command":
      return <HighlightedCommand text={part.text} />;
    case "diff":
      return (
        <Collapsible isLong={isLongPart(part)} label="Show the whole diff">
          {(isCollapsed) => (
            <LazyDiffViewer
              changes={part.changes}
              isPreview={isPreview || isCollapsed}
              isTruncated={isTruncated}
            />
          )}
        </Collapsible>
      );
    case "plan":
      return (
        <>
          <Markdown text={part.text} />
          <details className="disclosure">
            <summary>Exact text</summary>
            <div className="code">
              <Preformatted text={part.text} />
            </div>
          </details>
        </>
      );
    case "prose":
      return <Prose text={part.text} />;
    case "image":
      return (
        <figure className="stack tight">
          <figcaption className="muted small">
            <EscapedText text={part.name} />
          </figcaption>
          <img className="inline-image" src={part.text} alt="Part of the call's input" />
        </figure>
      );
    case "fields":
      return (
        <dl className={isOnlyPart ? "fields boxed" : "fields"}>
          {part.fields.map(([name, value]) => (
            <Fragment key={name}>
              <dt>
                <EscapedText text={name} />
              </dt>
              <dd>
                {FILE_PATH_FIELDS.includes(name) ? (
                  <ProjectPath path={value} />
                ) : (
                  <EscapedText text={value} />
                )}
              </dd>
            </Fragment>
          ))}
        </dl>
      );
  }
}

/** Returns whether `input` has a diff or a plan that is long enough to be collapsed. */
export const hasLongPart = (input: unknown) => splitToolInput(input).some(isLongPart);

/** Displays every field of a tool call's `input`. */
export const ToolInputView = memo(({ input, ...props }: PreviewProps & { input: unknown }) =>
  useMemo(() => splitToolInput(input), [input]).map((part, index, { length }) => (
    <InputPartView key={index} part={part} isOnlyPart={length === 1} {...props} />
  )),
);
