import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import type { PlanMode } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import { isRecord } from "@holdpoint/client/presentation/splitToolInput";
import { MODE_LABELS } from "../task/modeLabels.ts";
import { ChoiceField } from "../ui/fields.tsx";
import type { FormValues } from "../ui/Form.tsx";

const PLAN_MODE_LABELS: Record<PlanMode, readonly [label: string, description: string]> = {
  default: MODE_LABELS.default,
  acceptEdits: MODE_LABELS.acceptEdits,
  auto: MODE_LABELS.auto,
};

/** Unlike `supportsCapability`, returns false for a session that declared no capabilities. */
export const canChooseNextMode = ({ gateKind, session }: PendingApproval) =>
  gateKind === "plan_review" && session.capabilities?.includes("plan_modes") === true;

/** Converts the value of `NextModeField`, if the form has one, to a decision's fields. */
export const toNextModeDetails = ({ nextMode }: FormValues) =>
  nextMode ? { answer: { nextMode } } : {};

/** Returns the label of the mode that a plan decision's `answer` selects, if it selects one. */
export const findNextModeLabel = (answer: unknown) =>
  Object.entries(PLAN_MODE_LABELS).find(
    ([mode]) => isRecord(answer) && answer.nextMode === mode,
  )?.[1][0];

export const NextModeField = ({ approval: { context } }: { approval: PendingApproval }) => (
  <fieldset className="question">
    <legend>Continue in this mode</legend>
    {Object.entries(PLAN_MODE_LABELS)
      .filter(([mode]) => context?.nextModes?.includes(mode as PlanMode) ?? true)
      .map(([mode, [label, description]]) => (
        <ChoiceField
          key={mode}
          type="radio"
          name="nextMode"
          value={mode}
          description={description}
          defaultChecked={mode === "default"}
        >
          {label}
        </ChoiceField>
      ))}
  </fieldset>
);
