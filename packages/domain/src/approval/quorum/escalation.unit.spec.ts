import { given } from "@holdpoint/testkit/given";
import { describe, expect, it } from "vitest";
import { CheckpointKind } from "../checkpoint/CheckpointKind.ts";
import { listCallGroupNames } from "./checkpointRequirements.ts";

const MINUTE_MS = 60_000;
const requirements = [
  {
    ruleId: "a",
    group: "sre",
    timeoutSeconds: 3600,
    escalation: [{ afterMinutes: 30, group: "directors" }],
  },
  { ruleId: "b", escalation: [{ afterMinutes: 0.5, group: "leads" }] },
];
const givenPendingCall = () =>
  given({
    type: "checkpoint.opened",
    id: "cp",
    ask: { gateKind: "human", requestHash: "hash", requirements },
  });
const getState = (session) => session.get(CheckpointKind, "cp").state;
const listGroups = (session) => listCallGroupNames(getState(session).context).toSorted();

describe("a pending call with escalation steps", () => {
  it("adds each group at its own time, and still times out", () => {
    const session = givenPendingCall();
    expect(listGroups(session.advanceClock(MINUTE_MS / 2 - 1))).toEqual(["sre"]);
    expect(listGroups(session.advanceClock(1))).toEqual(["leads", "sre"]);
    expect(listGroups(session.advanceClock(29.5 * MINUTE_MS))).toEqual([
      "directors",
      "leads",
      "sre",
    ]);
    expect(getState(session.advanceClock(30 * MINUTE_MS)).context.decision.verdict).toBe("deny");
  });

  it.each([
    [
      45,
      { type: "checkpoint.escalated", id: "cp", afterMinutes: 30, groups: ["leads", "directors"] },
    ],
    [60, { type: "checkpoint.timed_out", id: "cp" }],
  ])("catches up with one event after %i minutes of downtime", (minutes, expectedEvent) => {
    const session = givenPendingCall();
    const metadata = { at: session.now + minutes * MINUTE_MS };
    expect(CheckpointKind.onDue(session.get(CheckpointKind, "cp"), metadata)).toEqual([
      expectedEvent,
    ]);
  });

  it("has no timer once it is denied", () => {
    const session = givenPendingCall();
    session.recordEvents([
      { type: "checkpoint.decided", id: "cp", resolution: { verdict: "deny", hash: "hash" } },
    ]);
    expect(listGroups(session.advanceClock(45 * MINUTE_MS))).toEqual(["sre"]);
  });
});
