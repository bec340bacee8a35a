import type { KnownProject } from "@holdpoint/contract/approval/policy/Policy";
import type { RuleDefinition, RuleEffect, RuleScope } from "@holdpoint/contract/approval/rule/Rule";
import { useMutation } from "@tanstack/react-query";
import { type MouseEvent, useState } from "react";
import { useCurrentMember } from "../account/useCurrentMember.ts";
import { callApi } from "../api/api.ts";
import { useApiQuery } from "../api/useApiQuery.ts";
import { Button } from "../ui/Button.tsx";
import { SelectField } from "../ui/fields.tsx";
import { Form, type FormValues, readFormValues } from "../ui/Form.tsx";
import { ErrorAlert } from "../ui/QueryBoundary.tsx";
import { Sheet } from "../ui/Sheet.tsx";
import { showToast } from "../ui/toast.tsx";
import { MatcherFields, parseMatcherValues } from "./MatcherFields.tsx";
import { ProjectField, parseProjectValue } from "./ProjectField.tsx";
import { appendReleaseCounts, EFFECT_LABELS } from "@holdpoint/client/presentation/ruleLabels";
import { parseRequirementValues, RequirementFields } from "./RequirementFields.tsx";
import { RulePreviewResult } from "./RulePreviewResult.tsx";

const SCOPE_LABELS = { project: "One project", member: "My machines", account: "Every machine" };

const DEFAULT_RULE: RuleDefinition = {
  effect: "deny",
  matcher: { toolName: "Bash", match: "prefix", pattern: "" },
  scope: { type: "account" },
};

/** Omits a project without a root if its machine has since reported a root for that name. */
function omitSupersededProjects(projects: readonly KnownProject[]) {
  const getNameKey = ({ machineId, project }: KnownProject) => `${machineId} ${project}`;
  const rootedNameKeys = new Set(projects.filter(({ root }) => root).map(getNameKey));
  return projects.filter((project) => project.root || !rootedNameKeys.has(getNameKey(project)));
}

interface NewRuleSheetProps {
  /** The form's initial values. The project is always left to choose. */
  initialRule?: RuleDefinition;
  onClose: () => void;
}

export function NewRuleSheet({ initialRule = DEFAULT_RULE, onClose }: NewRuleSheetProps) {
  const currentMember = useCurrentMember();
  const projectsQuery = useApiQuery("GET /v1/projects");
  const [effect, setEffect] = useState(initialRule.effect);
  const [scopeType, setScopeType] = useState(initialRule.scope.type);

  function createScope(projectValue?: string): RuleScope {
    if (scopeType === "project") return { type: "project", ...parseProjectValue(projectValue) };
    return scopeType === "member"
      ? { type: "member", memberId: currentMember.id }
      : { type: "account" };
  }
  const parseRuleValues = (values: FormValues): RuleDefinition => ({
    effect,
    matcher: parseMatcherValues(values, initialRule.matcher),
    scope: createScope(values.project),
    ...parseRequirementValues(values),
  });
  const previewMutation = useMutation({
    mutationFn: (body: RuleDefinition) => callApi("POST /v1/rules/preview", { body }),
  });
  const preview = previewMutation.data;

  function previewRule({ currentTarget: { form } }: MouseEvent<HTMLButtonElement>) {
    if (form?.reportValidity()) previewMutation.mutate(parseRuleValues(readFormValues(form)));
  }

  /** A rule with a warning is created only after the warning has been displayed. */
  async function createRule(values: FormValues) {
    const body = parseRuleValues(values);
    if (!preview) {
      const { warning } = await previewMutation.mutateAsync(body).catch((error: unknown) => {
        // The form displays the error itself.
        previewMutation.reset();
        throw error;
      });
      if (warning) return false;
      previewMutation.reset();
    }
    const { released } = await callApi("POST /v1/rules", { body });
    showToast(appendReleaseCounts("Rule added", released));
    onClose();
    return true;
  }

  return (
    <Sheet
      title="New rule"
      description="Deny wins over ask, and ask wins over allow. A rule also decides waiting calls, but never approves an irreversible one."
      onClose={onClose}
    >
      <Form
        draftKey={`new rule ${JSON.stringify(initialRule)}`}
        onSubmit={createRule}
        onChange={previewMutation.reset}
        footer={
          <div className="sheet-actions">
            <Button onClick={onClose}>Cancel</Button>
            <Button type="submit" variant="primary">
              {preview?.warning ? "Add anyway" : "Add rule"}
            </Button>
          </div>
        }
      >
        <SelectField
          label="Effect"
          options={EFFECT_LABELS}
          value={effect}
          onChange={({ target }) => setEffect(target.value as RuleEffect)}
        />
        <MatcherFields effect={effect} initialMatcher={initialRule.matcher} />
        <SelectField
          label="Applies to"
          options={SCOPE_LABELS}
          value={scopeType}
          onChange={({ target }) => setScopeType(target.value as RuleScope["type"])}
        />
        {scopeType === "project" && (
          <>
            <ProjectField projects={omitSupersededProjects(projectsQuery.data?.projects ?? [])} />
            <ErrorAlert error={projectsQuery.error} />
          </>
        )}
        {effect === "ask" && <RequirementFields />}
        <div className="stack" aria-live="polite">
          <div>
            <Button onClick={previewRule}>Preview on History</Button>
          </div>
          {preview && <RulePreviewResult preview={preview} />}
          <ErrorAlert error={previewMutation.error} />
        </div>
      </Form>
    </Sheet>
  );
}
