import type { StateReader } from "@holdpoint/actors/StateReader";
import { RuleKind } from "@holdpoint/domain/approval/rule/ruleMachine";
import { matchesMachineScope } from "@holdpoint/domain/approval/rule/ruleScopes";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import { getAccountAggregate } from "../../account/callerAccount.ts";

/**
 * Finds the active or revoked rule `ruleId` in `session` or its account, if its scope includes
 * `machineId`. A machine therefore cannot read another member's rule by its id.
 */
export function findMachineRule(
  reader: StateReader,
  session: AggregateAddress,
  machineId: string,
  ruleId: string,
) {
  const account = getAccountAggregate(reader, session.account);
  const rule = account.get(RuleKind, ruleId) ?? reader.getAggregate(session).get(RuleKind, ruleId);
  return rule && matchesMachineScope(account, rule.state.context.scope, machineId)
    ? rule
    : undefined;
}
