import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller } from "@holdpoint/contract/core/access";
import { getAccountAddress } from "@holdpoint/domain/account/accountMachine";
import {
  updateGroup,
  createGroup,
  deleteGroup,
} from "@holdpoint/domain/account/group/groupCommands";
import { GroupKind } from "@holdpoint/domain/account/group/groupMachine";
import { isActiveMember } from "@holdpoint/domain/account/member/memberMachine";
import type { Command } from "@holdpoint/domain/core/entity";
import { Effect } from "effect";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { RuleIndex } from "../rule/RuleIndex.ts";

export const groupHandlers = defineHandlers(
  "groups",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const ruleIndex = yield* RuleIndex;
    const executeCommand = <Reply>(command: Command<Reply>) =>
      Caller.use(({ account, principal }) =>
        runtime.executeCommand(getAccountAddress(account), principal, command),
      );

    return handlers.handleAll({
      list: Effect.fnUntraced(function* () {
        const account = yield* runtime.getAggregate(getAccountAddress((yield* Caller).account));
        const groups = account.listUnsettled(GroupKind).map(({ id, state }) => ({
          groupId: id,
          name: state.context.name,
          // `repair` removes members without changing their groups.
          memberIds: state.context.memberIds.filter((memberId) =>
            isActiveMember(account, memberId),
          ),
        }));
        return { groups: groups.toSorted((a, b) => a.name.localeCompare(b.name, "en")) };
      }),
      create: ({ payload }) => executeCommand(createGroup(payload.name, payload.memberIds)),
      change: ({ params, payload }) =>
        executeCommand(updateGroup(params.groupId, payload.memberIds)),
      remove: Effect.fnUntraced(function* ({ params }) {
        const sessionRules = ruleIndex
          .listAccountRules((yield* Caller).account)
          .filter(({ state }) => state.context.scope.type === "session");
        yield* executeCommand(deleteGroup(params.groupId, sessionRules));
      }),
    });
  }),
);
