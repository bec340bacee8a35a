import type { CallEvaluation } from "@holdpoint/contract/approval/rule/RuleEvaluation";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { useState } from "react";
import { callApi } from "../api/api.ts";
import { useApiQuery } from "../api/useApiQuery.ts";
import { RiskReason } from "../approval/RiskReason.tsx";
import { Button } from "../ui/Button.tsx";
import { TextArea, TextField, noAutocorrectProps } from "../ui/fields.tsx";
import { Form, type FormValues } from "../ui/Form.tsx";
import { Sheet } from "../ui/Sheet.tsx";
import { Notice, type StatusLabel } from "../ui/status.tsx";
import { ProjectField, parseProjectValue } from "./ProjectField.tsx";
import { formatRuleTitle } from "@holdpoint/client/presentation/ruleLabels";

const RESULT_LABELS: Record<CallEvaluation["result"], StatusLabel> = {
  allow: ["Allowed without asking", "success"],
  ask: ["Waits for approval", "warn"],
  deny: ["Denied", "danger"],
  none: ["No rule decides it", "neutral"],
};

const COMMAND_TOOL_NAME = "Bash";

function parseToolInput(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error('The input is not valid JSON. Example: {"file_path": "/srv/app/notes.md"}');
  }
}

function EvaluationResult({ evaluation }: { evaluation: CallEvaluation }) {
  const { result, reason, rules, riskDescriptor } = evaluation;
  const [label, tone] = RESULT_LABELS[result];
  return (
    <section className="stack tight" aria-label="Result">
      <Notice tone={tone}>
        <strong>{label}</strong>
        {result === "none" && <p>It asks if the agent's own settings require permission.</p>}
        {result === "ask" && reason && <p>{escapeHiddenCharacters(reason)}</p>}
        {rules.map((rule) => (
          <p key={rule.ruleId}>Rule: {formatRuleTitle(rule)}</p>
        ))}
      </Notice>
      <p>Severity {riskDescriptor.severity} of 5</p>
      <RiskReason riskDescriptor={riskDescriptor} />
    </section>
  );
}

export function TryCallSheet({ onClose }: { onClose: () => void }) {
  const projects = useApiQuery("GET /v1/projects").data?.projects ?? [];
  const [toolName, setToolName] = useState(COMMAND_TOOL_NAME);
  const [evaluation, setEvaluation] = useState<CallEvaluation>();
  const isCommand = toolName.trim().toLowerCase() === COMMAND_TOOL_NAME.toLowerCase();

  async function evaluateCall({ text = "", project }: FormValues) {
    const body = {
      toolName: toolName.trim(),
      input: isCommand ? { command: text } : parseToolInput(text),
      project: project ? parseProjectValue(project) : undefined,
    };
    setEvaluation(await callApi("POST /v1/rules/evaluate", { body }));
  }

  return (
    <Sheet
      title="Try a call"
      description="See what the rules would do. Nothing runs."
      onClose={onClose}
    >
      <Form
        draftKey="try call"
        onSubmit={evaluateCall}
        onChange={() => setEvaluation(undefined)}
        submitsOnEnter={isCommand}
        footer={
          <div className="sheet-actions">
            <Button onClick={onClose}>Done</Button>
            <Button type="submit" variant="primary">
              Try
            </Button>
          </div>
        }
      >
        <TextField
          label="Tool"
          value={toolName}
          onChange={({ target }) => setToolName(target.value)}
          required
          {...noAutocorrectProps}
        />
        <TextArea
          name="text"
          className="input tall mono"
          label={isCommand ? "Command" : "Input, as JSON"}
          required
          {...noAutocorrectProps}
        />
        <ProjectField projects={projects} emptyLabel="No particular project" />
        <div aria-live="polite">{evaluation && <EvaluationResult evaluation={evaluation} />}</div>
      </Form>
    </Sheet>
  );
}
