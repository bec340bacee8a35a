import { MAX_EXEMPTIONS } from "@holdpoint/contract/approval/policy/Policy";
import { createApiError, createNotFoundError } from "@holdpoint/contract/core/ApiError";
import { MachineKind } from "../../account/machine/machineMachine.ts";
import { createEntityCommand, tryRecordEvent } from "../../core/commands.ts";
import { deriveId } from "../../core/digest.ts";
import { acceptCommand, type Aggregate, type Command } from "../../core/entity.ts";
import {
  type ExemptionCreated,
  type ExemptionEvent,
  ExemptionKind,
  type ExemptProject,
} from "./exemptionMachine.ts";

/** Returns the event that activates an exemption, which must not be active. */
export function createExemptionEvent(
  account: Aggregate,
  { machineId, project, root }: ExemptProject,
): ExemptionCreated | ExemptionEvent {
  const id = `exm_${deriveId("exemption", account.key, machineId, root)}`;
  return account.get(ExemptionKind, id)
    ? { type: "exemption.recreated", id, project }
    : { type: "exemption.created", id, machineId, project, root };
}

/** Replies with the exemption's id, which is derived from `machineId` and `root`. */
export const createExemption =
  ({ machineId, project, root }: ExemptProject): Command<string> =>
  (account) => {
    if (account.get(MachineKind, machineId)?.state.value !== "active")
      return createNotFoundError("machine", machineId);
    const event = createExemptionEvent(account, { machineId, project, root });
    const { id } = event;
    if (account.get(ExemptionKind, id)?.state.value === "active") return acceptCommand(id);
    if (account.countUnsettled(ExemptionKind) >= MAX_EXEMPTIONS) {
      return createApiError(
        "conflict",
        `An account is limited to ${MAX_EXEMPTIONS} severity exemptions. Revoke one first.`,
      );
    }
    return acceptCommand(id, event);
  };

/** Replies whether the exemption was active. */
export const revokeExemption = (id: string) =>
  createEntityCommand(
    ExemptionKind,
    id,
    (_exemption, metadata, account) =>
      tryRecordEvent(ExemptionKind, { type: "exemption.revoked", id })(account, metadata),
    createNotFoundError("exemption", id),
  );
