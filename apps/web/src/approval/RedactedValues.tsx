import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { useMutation } from "@tanstack/react-query";
import { Eye, EyeOff } from "lucide-react";
import { useMemo } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { EscapedText } from "../call/EscapedText.tsx";
import { Button } from "../ui/Button.tsx";
import { ErrorAlert } from "../ui/QueryBoundary.tsx";
import { formatTime } from "../ui/time.tsx";

const MAX_LISTED_PLACEHOLDERS = 200;

function RedactedValue({ id, placeholder }: { id: string; placeholder: string }) {
  const { data, error, isPending, mutate, reset } = useMutation({
    mutationFn: () =>
      callApi("POST /v1/approvals/:id/reveal", { params: { id }, body: { placeholder } }),
    // The value is dropped from memory when it is hidden or the card is removed.
    gcTime: 0,
  });
  return (
    <div className="stack tight">
      <div className="cluster">
        <span className="mono grow">{placeholder}</span>
        <Button
          variant="quiet"
          icon={data ? EyeOff : Eye}
          aria-label={`${data ? "Hide" : "Reveal"} ${placeholder}`}
          disabled={isPending}
          onClick={() => (data ? reset() : mutate())}
        >
          {data ? "Hide" : "Reveal"}
        </Button>
      </div>
      {data && (
        <div className="code">
          <pre>
            <EscapedText text={data.value} />
          </pre>
        </div>
      )}
      <ErrorAlert error={error} />
    </div>
  );
}

/** Lets an approver reveal each redacted value in the input of a pending `approval`. */
export function RedactedValues({ approval }: { approval: PendingApproval }) {
  const { canAct } = useCurrentMember();
  const { checkpointId, input } = approval;
  const placeholders = useMemo(
    () => [...new Set(JSON.stringify(input).match(/\[redacted:\d+\]/g))],
    [input],
  );
  if (!canAct || approval.quorum?.isSessionHidden || placeholders.length === 0) return null;
  return (
    <details className="disclosure">
      <summary>Redacted values ({placeholders.length})</summary>
      <div className="stack tight">
        <p className="muted small">Revealing a value is recorded with your name.</p>
        {placeholders.slice(0, MAX_LISTED_PLACEHOLDERS).map((placeholder) => (
          <RedactedValue key={placeholder} id={checkpointId} placeholder={placeholder} />
        ))}
      </div>
    </details>
  );
}

/** Lists who revealed which redacted value, and when. */
export const RevealRecords = ({ reveals = [] }: Pick<PendingApproval, "reveals">) =>
  reveals.map(({ placeholder, at, by }, index) => (
    <p key={index} className="muted small">
      <bdi>
        <EscapedText text={by.name} />
      </bdi>{" "}
      revealed {placeholder} · {formatTime(at)}
    </p>
  ));
