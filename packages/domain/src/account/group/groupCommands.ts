import { type Group, MAX_GROUPS } from "@holdpoint/contract/account/group/Group";
import { listGroupNames } from "@holdpoint/contract/approval/quorum/requirements";
import { createApiError, createNotFoundError } from "@holdpoint/contract/core/ApiError";
import { Equal } from "effect";
import { type RuleEntity, RuleKind } from "../../approval/rule/ruleMachine.ts";
import { acceptCommand, type Aggregate, type Command } from "../../core/entity.ts";
import { isActiveMember } from "../member/memberMachine.ts";
import {
  deriveGroupId,
  findGroup,
  type GroupCreated,
  type GroupEvent,
  GroupKind,
} from "./groupMachine.ts";

const normalizeMemberIds = (memberIds: readonly string[]) => [...new Set(memberIds)].toSorted();

/** Lists the events after which the group `name` exists and has exactly `requestedIds`. */
export function listGroupUpdateEvents(
  account: Aggregate,
  name: string,
  requestedIds: readonly string[],
): (GroupCreated | GroupEvent)[] {
  const id = deriveGroupId(account, name);
  const memberIds = normalizeMemberIds(requestedIds);
  const state = account.get(GroupKind, id)?.state;
  if (!state) return [{ type: "group.created", id, name, memberIds }];
  if (state.value === "deleted") return [{ type: "group.recreated", id, memberIds }];
  return Equal.equals(state.context.memberIds, memberIds)
    ? []
    : [{ type: "group.changed", id, memberIds }];
}

function saveGroup(account: Aggregate, name: string, memberIds: readonly string[]) {
  const unknownId = memberIds.find((id) => !isActiveMember(account, id));
  if (unknownId !== undefined) return createNotFoundError("member", unknownId);
  return acceptCommand<Group>(
    { groupId: deriveGroupId(account, name), name, memberIds: normalizeMemberIds(memberIds) },
    ...listGroupUpdateEvents(account, name, memberIds),
  );
}

/** A retry with the same members succeeds and writes nothing. */
export const createGroup =
  (name: string, memberIds: readonly string[]): Command<Group> =>
  (account) => {
    const isExisting = findGroup(account, name) !== undefined;
    if (isExisting && listGroupUpdateEvents(account, name, memberIds).length > 0)
      return createApiError(
        "already_exists",
        `A group named ${JSON.stringify(name)} already exists.`,
      );
    if (!isExisting && account.countUnsettled(GroupKind) >= MAX_GROUPS)
      return createApiError("conflict", `An account is limited to ${MAX_GROUPS} groups.`);
    return saveGroup(account, name, memberIds);
  };

export const updateGroup =
  (id: string, memberIds: readonly string[]): Command<Group> =>
  (account) => {
    const state = account.get(GroupKind, id)?.state;
    return state?.value === "active"
      ? saveGroup(account, state.context.name, memberIds)
      : createNotFoundError("group", id);
  };

/** `sessionRules` are the active rules that are stored outside the account's aggregate. */
export const deleteGroup =
  (id: string, sessionRules: readonly RuleEntity[]): Command<void> =>
  (account) => {
    const state = account.get(GroupKind, id)?.state;
    if (!state) return createNotFoundError("group", id);
    if (state.value === "deleted") return acceptCommand(undefined);
    const { name } = state.context;
    const rule = [...account.listUnsettled(RuleKind), ...sessionRules].find((candidate) =>
      listGroupNames(candidate.state.context).includes(name),
    );
    const event: GroupEvent = { type: "group.deleted", id };
    return rule
      ? createApiError(
          "group_in_use",
          `The rule ${rule.id} names the group ${JSON.stringify(name)}. Revoke the rule first.`,
        )
      : acceptCommand(undefined, event);
  };
