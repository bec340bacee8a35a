import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller } from "@holdpoint/contract/core/access";
import type { MachineView } from "@holdpoint/contract/account/machine/MachinesApi";
import { CODING_AGENT_HARNESSES } from "@holdpoint/contract/session/SessionSummary";
import {
  updateMachine,
  canManageMachine,
  revokeMachine,
} from "@holdpoint/domain/account/machine/machineCommands";
import { type MachineEntity, MachineKind } from "@holdpoint/domain/account/machine/machineMachine";
import { createMachineAccessFilter } from "@holdpoint/domain/account/machine/machineAccess";
import { Effect } from "effect";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { omitUndefined } from "../../core/omitUndefined.ts";
import { bindCallerAccount } from "../callerAccount.ts";
import { CredentialActivityTracker } from "../credential/CredentialActivityTracker.ts";

export const machineHandlers = defineHandlers(
  "machines",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const account = bindCallerAccount(runtime);
    const machineActivity = yield* CredentialActivityTracker;

    const toMachineView = Effect.fnUntraced(function* (machine: MachineEntity) {
      const { name, ownerId, sharedWith, createdAt } = machine.state.context;
      const reader = yield* runtime.getReader;
      // A machine can be revoked only if it is listed, so the list does not depend on the projection.
      const harnesses = reader.canQuery("findLatestEnforcement") ? CODING_AGENT_HARNESSES : [];
      const latestSessions = harnesses.flatMap(
        (harness) => reader.queryProjection("findLatestEnforcement", machine.id, harness) ?? [],
      );
      const unenforcedHarnesses = latestSessions.flatMap(({ harness, enforcement }) =>
        enforcement === "enforced" ? [] : harness,
      );
      return omitUndefined<MachineView>({
        machineId: machine.id,
        name,
        ownerId,
        sharedWith,
        canManage: canManageMachine(yield* Caller, machine),
        createdAt,
        enforcesRules: latestSessions.length > 0 ? unenforcedHarnesses.length === 0 : undefined,
        unenforcedHarnesses: unenforcedHarnesses.length > 0 ? unenforcedHarnesses : undefined,
        ...(yield* machineActivity.findActivity(machine.id)),
      });
    });

    return handlers.handleAll({
      list: Effect.fnUntraced(function* () {
        const aggregate = yield* account.getAggregate;
        const isAccessible = createMachineAccessFilter(aggregate, yield* Caller);
        const visibleMachines = aggregate
          .listUnsettled(MachineKind)
          .filter(({ id }) => isAccessible(id));
        return {
          machines: yield* Effect.forEach(visibleMachines, toMachineView, { concurrency: 16 }),
        };
      }),
      change: ({ params, payload }) =>
        account.executeCommand((caller) => updateMachine(caller, params.machineId, payload)),
      revoke: ({ params }) =>
        account.executeCommand((caller) => revokeMachine(caller, params.machineId)),
    });
  }),
);
