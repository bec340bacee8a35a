import {
  expireCheckpoint,
  reopenCheckpoint,
} from "@holdpoint/domain/approval/checkpoint/agentCommands";
import { DAY_MS, HOUR_MS } from "@holdpoint/domain/core/durations";
import { deleteSession } from "@holdpoint/domain/session/erasure/erasureCommands";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import {
  ACCOUNT,
  createSession,
  decideGateById,
  MACHINE,
  openGateById,
  OTHER_MACHINE,
} from "@holdpoint/testkit/actors/testCommands";
import { startReplica } from "@holdpoint/testkit/actors/TestReplica";
import * as fc from "fast-check";
import { expect, it, vi } from "vitest";
import { selectAuditRows } from "../audit/auditTrail.ts";
import { MIN_SPAN_MS, getSpanStart, selectRollupSums } from "./rollup.ts";

const MEMBER = { type: "member", id: "member", name: "Member" } as const;
const RULE_DECISION = {
  resolution: { verdict: "approve", hash: "rule" },
  decider: { type: "rule", id: "rule", name: "Rule" },
} as const;

/** Pairs of a wait and the upper bound of its bucket, in seconds. */
const WAITS = [
  [0, 1],
  [1, 1],
  [1.001, 2],
  [61, 90],
  [3600, 3600],
  [30 * 3600, 48 * 3600],
];

const step = fc.record({
  sessionIndex: fc.nat(3),
  toolName: fc.constantFrom("a", "b", "c", "d", "e", "f"),
  action: fc.constantFrom("approve", "approve", "deny", "rule", "expire", "reopen", "delete"),
  delayMs: fc.constantFrom(0, MIN_SPAN_MS - 1, 2 * HOUR_MS, 11 * HOUR_MS),
  wait: fc.constantFrom(...WAITS),
  shouldFlush: fc.boolean(),
});

/** Runs `steps`, and returns the settled calls that were not deleted. */
async function runSteps(replica, steps) {
  let calls = [];
  const generations = [0, 0, 0, 0];
  const advanceClock = (durationMs) => vi.setSystemTime(Date.now() + Math.round(durationMs));
  for (const [
    index,
    { sessionIndex, toolName, action, delayMs, wait, shouldFlush },
  ] of steps.entries()) {
    const [id, sessionId] = [`call-${index}`, `${sessionIndex}-${generations[sessionIndex]}`];
    const address = getSessionAddress(ACCOUNT, sessionId);
    const machine = sessionIndex % 2 ? MACHINE : OTHER_MACHINE;
    async function settleCall(command, principal, outcome, maxSeconds = undefined) {
      await replica.commit([command], address, principal);
      calls.push({
        at: Date.now(),
        sessionId,
        machineId: machine.id,
        toolName,
        outcome,
        maxSeconds,
      });
    }
    advanceClock(delayMs);
    await replica.commit([createSession(sessionId)], address, machine);
    if (action === "rule") {
      await settleCall(openGateById(id, { toolName }, RULE_DECISION), machine, "ruleApproved");
    } else {
      await replica.commit([openGateById(id, { toolName })], address, machine);
      advanceClock(wait[0] * 1000);
      if (action === "expire")
        await settleCall(expireCheckpoint(id, "withdrawn"), machine, "unanswered");
      else if (action === "deny")
        await settleCall(decideGateById(id, "deny"), MEMBER, "denied", wait[1]);
      else await settleCall(decideGateById(id), MEMBER, "approved", wait[1]);
    }
    if (action === "reopen") {
      await replica.commit([reopenCheckpoint(id, "env_failed")], address, machine);
      await settleCall(decideGateById(id, "approve", 2), MEMBER, "approved");
    }
    if (action === "delete") {
      await replica.commit([deleteSession(sessionId)], address, MEMBER);
      calls = calls.filter((call) => call.sessionId !== sessionId);
      generations[sessionIndex]++;
    }
    if (shouldFlush) replica.entities.flush();
  }
  return calls;
}

const countBy = (calls, field) =>
  Object.fromEntries(
    Map.groupBy(calls, (call) => call[field])
      .entries()
      .map(([value, group]) => [value, group.length]),
  );

it("sums any period as a recount does, and is the same after a replay", async () => {
  const period = fc.tuple(fc.nat(500), fc.nat(1000), fc.constantFrom(undefined, [MACHINE.id]));
  const property = fc.property(
    fc.array(step, { minLength: 30, maxLength: 40 }),
    fc.array(period, { minLength: 10 }),
    async (steps, periods) => {
      const replica = await startReplica();
      const startAt = getSpanStart(Date.now(), DAY_MS);
      const allCalls = await runSteps(replica, steps);
      for (const [offset, length, machineIds] of periods) {
        const from = startAt + offset * MIN_SPAN_MS;
        const to = from + length * MIN_SPAN_MS;
        const query = { accounts: [ACCOUNT], machineIds, from, to };
        const calls = allCalls.filter(
          ({ at, machineId }) => at >= from && at < to && (machineIds?.includes(machineId) ?? true),
        );
        const selectSums = (series) =>
          Object.fromEntries(
            selectRollupSums(replica.sql, series, query).map(({ item, count }) => [item, count]),
          );
        const listRepeatCounts = (sums) =>
          Object.values(sums)
            .filter((count) => count > 1)
            .toSorted();
        const timedCalls = calls.filter(({ maxSeconds }) => maxSeconds);
        const prompts = calls.filter(({ outcome }) => outcome !== "ruleApproved");
        expect(selectSums("outcome")).toEqual(countBy(calls, "outcome"));
        expect(selectSums("duration")).toEqual(countBy(timedCalls, "maxSeconds"));
        expect(listRepeatCounts(selectSums("repeat"))).toEqual(
          listRepeatCounts(countBy(prompts, "toolName")),
        );
        const auditRows = selectAuditRows(replica.sql, {
          account: ACCOUNT,
          actor: MEMBER.id,
          kind: "decision",
          machineId: machineIds?.[0],
          from,
          before: [to, ""],
          limit: 4,
        });
        expect(auditRows.map(({ at }) => at)).toEqual(
          prompts
            .filter(({ outcome }) => outcome !== "unanswered")
            .map(({ at }) => at)
            .toReversed()
            .slice(0, 4),
        );
      }
      const replayed = await startReplica(replica.log);
      expect(await replayed.computeDigests()).toEqual(await replica.computeDigests());
      for (const runningReplica of [replica, replayed]) runningReplica.stop();
    },
  );
  await fc.assert(property, { seed: 20, numRuns: 12 });
});

it("replays the log if the cache lacks an event projection", async () => {
  const replica = await startReplica();
  await replica.commit([createSession(), openGateById("call"), decideGateById("call")]);
  const expected = await replica.computeDigests();
  expect(expected.get("audit_trail")).toMatch(/^1:/);
  replica.sql.exec("DROP TABLE audit_trail; DELETE FROM projections WHERE name = 'audit_trail'");
  const restarted = await replica.restart();
  await restarted.finishBackfills();
  expect(await restarted.computeDigests()).toEqual(expected);
});
