import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";
import { useDeferredValue, useMemo, useState } from "react";
import { noAutocorrectProps, TextArea } from "../../ui/fields.tsx";
import { Notice } from "../../ui/status.tsx";
import { ExpandedContext } from "../Collapsible.tsx";
import { isFileChange } from "@holdpoint/client/presentation/splitToolInput";
import { ToolInputView } from "../ToolInputView.tsx";
import {
  applyEditedTexts,
  type EditedTexts,
  listTextFields,
  type TextField,
} from "./textFields.ts";

interface ToolInputEditorProps {
  input: unknown;
  editedTexts: EditedTexts;
  onChange: (editedTexts: EditedTexts) => void;
}

function ChangePreview({ input, editedTexts }: Omit<ToolInputEditorProps, "onChange">) {
  const deferredTexts = useDeferredValue(editedTexts);
  const editedInput = useMemo(() => applyEditedTexts(input, deferredTexts), [input, deferredTexts]);
  return (
    <ExpandedContext value>
      <ToolInputView input={editedInput} />
    </ExpandedContext>
  );
}

/** Edits each text field of `input` as plain text. `applyEditedTexts` builds the edited input. */
export function ToolInputEditor({ input, editedTexts, onChange }: ToolInputEditorProps) {
  const fields = useMemo(() => listTextFields(input), [input]);
  const [isPreviewOpen, setPreviewOpen] = useState(false);
  const getText = ({ label, initialText }: TextField) => editedTexts[label] ?? initialText;
  const renderField = (field: TextField) => (
    <TextArea
      key={field.label}
      label={field.label}
      className={field.isSecondary ? "input mono code-input" : "input tall mono code-input"}
      value={getText(field)}
      onChange={({ target }) => onChange({ ...editedTexts, [field.label]: target.value })}
      required={field.isRequired}
      {...noAutocorrectProps}
    />
  );
  const secondaryFields = fields.filter(({ isSecondary }) => isSecondary);
  return (
    <>
      {fields.filter(({ isSecondary }) => !isSecondary).map(renderField)}
      {fields.map(getText).some((text) => escapeHiddenCharacters(text) !== text) && (
        <Notice tone="danger">
          This text holds invisible characters, which the box above does not show.
        </Notice>
      )}
      {secondaryFields.length > 0 && (
        <details className="disclosure">
          <summary>Where it applies</summary>
          <div className="stack">{secondaryFields.map(renderField)}</div>
        </details>
      )}
      {isFileChange(input) && (
        <details
          className="disclosure"
          onToggle={({ currentTarget }) => setPreviewOpen(currentTarget.open)}
        >
          <summary>Preview the change</summary>
          <div className="stack">
            {isPreviewOpen && <ChangePreview input={input} editedTexts={editedTexts} />}
          </div>
        </details>
      )}
    </>
  );
}
