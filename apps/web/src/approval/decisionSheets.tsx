import { useState } from "react";
import { ToolInputView } from "../call/ToolInputView.tsx";
import { ExpandedContext } from "../call/Collapsible.tsx";
import { applyEditedTexts, type EditedTexts } from "../call/editor/textFields.ts";
import { ToolInputEditor } from "../call/editor/ToolInputEditor.tsx";
import { ProjectPathProvider } from "../call/ProjectPath.tsx";
import { ChoiceField, TextArea, TextField } from "../ui/fields.tsx";
import { getApprovalPresentation } from "./getApprovalPresentation.ts";
import { denyRequest, approveRequest, steerRequest } from "./approvalDecisions.ts";
import { ApprovalSheet, type ApprovalSheetProps } from "./ApprovalSheet.tsx";
import { NextModeField, canChooseNextMode, toNextModeDetails } from "./planModes.tsx";
import { RealPaths } from "./RealPaths.tsx";

const IrreversibleAcknowledgement = () => (
  <ChoiceField required name="understood">
    I understand that this cannot be undone
  </ChoiceField>
);

export function DenySheet({ approval, onClose }: ApprovalSheetProps) {
  const { denyLabel = "Deny" } = getApprovalPresentation(approval);
  return (
    <ApprovalSheet
      approval={approval}
      title={`${denyLabel} this request`}
      submitLabel={denyLabel}
      isDestructive
      onSubmit={({ reason }) => denyRequest(approval, reason)}
      onClose={onClose}
    >
      <TextField
        name="reason"
        label="Reason"
        hint="Optional. The agent reads it, so say what to do instead."
        maxLength={4000}
      />
    </ApprovalSheet>
  );
}

export const ConfirmSheet = ({ approval, onClose }: ApprovalSheetProps) => (
  <ApprovalSheet
    approval={approval}
    title="Approve an irreversible action?"
    submitLabel={approval.quorum?.needsVotes ? "Yes, approve it" : "Yes, run it"}
    isDestructive
    onSubmit={() => approveRequest(approval)}
    onClose={onClose}
  >
    <ExpandedContext value>
      <ToolInputView input={approval.input} />
    </ExpandedContext>
    <RealPaths realPaths={approval.context?.realPaths} />
    <IrreversibleAcknowledgement />
  </ApprovalSheet>
);

export const ApprovePlanSheet = ({ approval, onClose }: ApprovalSheetProps) => (
  <ApprovalSheet
    approval={approval}
    title="Approve this plan"
    description="Your deny and ask rules apply in every mode."
    submitLabel="Approve plan"
    onSubmit={(values) => approveRequest(approval, toNextModeDetails(values))}
    onClose={onClose}
  >
    <NextModeField approval={approval} />
  </ApprovalSheet>
);

export function EditSheet({ approval, onClose }: ApprovalSheetProps) {
  const [editedTexts, setEditedTexts] = useState<EditedTexts>({});
  return (
    <ApprovalSheet
      approval={approval}
      title="Edit and approve"
      description="Your version replaces the agent's, and the agent is told so."
      submitLabel="Approve edited"
      onSubmit={(values) => {
        const updatedInput = applyEditedTexts(approval.input, editedTexts);
        return approveRequest(approval, {
          ...toNextModeDetails(values),
          ...(updatedInput !== approval.input && { updatedInput }),
        });
      }}
      onClose={onClose}
    >
      <ProjectPathProvider approval={approval}>
        <ToolInputEditor
          input={approval.input}
          editedTexts={editedTexts}
          onChange={setEditedTexts}
        />
      </ProjectPathProvider>
      {canChooseNextMode(approval) && <NextModeField approval={approval} />}
      {approval.gateKind === "irreversible_ask" && <IrreversibleAcknowledgement />}
    </ApprovalSheet>
  );
}

export const SteerSheet = ({ approval, onClose }: ApprovalSheetProps) => (
  <ApprovalSheet
    approval={approval}
    title="Steer the agent"
    description="This decides nothing. The agent reads it when it goes on."
    submitLabel="Queue message"
    onSubmit={({ text = "" }) => steerRequest(approval, text)}
    onClose={onClose}
  >
    <TextArea name="text" label="Message" required />
  </ApprovalSheet>
);

export const WakeSheet = ({ approval, onClose }: ApprovalSheetProps) => (
  <ApprovalSheet
    approval={approval}
    title="Wake the agent"
    submitLabel="Wake"
    onSubmit={({ message }) =>
      approveRequest(approval, { message: message?.trim() ? message : undefined })
    }
    onClose={onClose}
  >
    <TextArea name="message" label="What should it do next?" hint="Optional." />
  </ApprovalSheet>
);
