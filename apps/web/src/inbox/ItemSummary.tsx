import { EscapedText } from "../call/EscapedText.tsx";
import { listStrings } from "../call/leafValues.ts";
import { MarkdownPreview } from "../call/MarkdownPreview.tsx";
import { ProjectPath, ProjectPathProvider } from "../call/ProjectPath.tsx";
import { isRecord } from "@holdpoint/client/presentation/splitToolInput";
import type { InboxItem } from "./InboxItem.ts";

const MAX_SUMMARY_LENGTH = 200;

/** Renders the start of the command, path or text of `source`, for display on one line. */
export function ItemSummary({ source }: Pick<InboxItem, "source">) {
  if (!("checkpointId" in source)) {
    const { reply, presentation } = source.draft;
    return <EscapedText text={reply?.questions[0]?.text ?? presentation.title} />;
  }
  const { input, riskDescriptor, context } = source;
  const { command, plan } = isRecord(input) ? input : {};
  const [path, ...otherPaths] = riskDescriptor?.touchedPaths ?? [];
  if (typeof command === "string")
    return (
      <code>
        <EscapedText text={command.slice(0, MAX_SUMMARY_LENGTH)} />
      </code>
    );
  if (path)
    return (
      <code>
        <ProjectPathProvider approval={source}>
          <ProjectPath path={path} />
        </ProjectPathProvider>
        {otherPaths.length > 0 && ` and ${otherPaths.length} more`}
      </code>
    );
  const text = listStrings(plan ?? input).find(Boolean) ?? context?.lastMessage ?? "";
  return <MarkdownPreview text={text.slice(0, MAX_SUMMARY_LENGTH)} />;
}
