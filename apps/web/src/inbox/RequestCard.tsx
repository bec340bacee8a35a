import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { CornerDownRight, type LucideIcon } from "lucide-react";
import { type ReactNode, use, useId } from "react";
import { Link } from "wouter";
import { ExpandedContext } from "../call/Collapsible.tsx";
import { getSessionRoute } from "../session/getSessionRoute.ts";
import { MetadataList, IconTile, type Tone } from "../ui/status.tsx";
import { RelativeTime, Countdown } from "../ui/time.tsx";

interface RequestCardProps {
  title: string;
  href: string;
  icon: LucideIcon;
  tone: Tone;
  badge?: ReactNode;
  project?: string | null;
  session?: { sessionId: string; label?: string };
  /** The current member cannot open the session, so its label is not a link. */
  isSessionHidden?: boolean;
  machineName?: string;
  isSubagent?: boolean;
  createdAt: number | string;
  deadline?: number | string | null;
  children: ReactNode;
}

export const SubagentLabel = () => (
  <span className="subagent-label">
    <CornerDownRight />
    Subagent
  </span>
);

/** The card layout that approvals and questions share. */
export function RequestCard({
  title,
  href,
  icon,
  tone,
  badge,
  project,
  session,
  isSessionHidden,
  machineName,
  isSubagent,
  createdAt,
  deadline,
  children,
}: RequestCardProps) {
  const titleId = useId();
  const isExpanded = use(ExpandedContext);
  const sessionLabel = escapeHiddenCharacters(session?.label ?? "Session");
  return (
    <article className="card request-card stack" tabIndex={-1} aria-labelledby={titleId}>
      <header>
        <IconTile icon={icon} tone={tone} />
        <div className="grow">
          <div className="request-title">
            <h2 id={titleId} className="grow">
              <Link href={href} className={isExpanded ? undefined : "clamped"} data-shortcut="o">
                {escapeHiddenCharacters(title)}
              </Link>
            </h2>
            {badge}
          </div>
          <MetadataList
            items={[
              project && <strong>{escapeHiddenCharacters(project)}</strong>,
              session &&
                (isSessionHidden ? (
                  sessionLabel
                ) : (
                  <Link href={getSessionRoute(session.sessionId)}>{sessionLabel}</Link>
                )),
              isSubagent && <SubagentLabel />,
              machineName && escapeHiddenCharacters(machineName),
              deadline ? <Countdown deadline={deadline} /> : <RelativeTime at={createdAt} />,
            ]}
          />
        </div>
      </header>
      {children}
    </article>
  );
}
