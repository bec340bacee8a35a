import { GATE_BINDING, getGateState, openGate } from "@holdpoint/testkit/checkpointCommands";
import { expectEvents, expectNoEvents, given } from "@holdpoint/testkit/given";
import { expect, it } from "vitest";
import { decideByRule } from "../checkpoint/decideByRule.ts";
import { evaluateVotes, submitDecision } from "./quorumCommands.ts";
import { QuorumTally } from "./QuorumTally.ts";

const resolution = { verdict: "approve", hash: "approve" };
const toPrincipal = (id) => ({ type: "member", id, name: id });

function createCall() {
  const account = given(
    ...["a", "b"].map((id) => ({ type: "member.added", id, name: id, role: "owner" })),
  );
  const session = given(openGate({ requirements: [{ requiredApprovalCount: 2 }] }));
  const createTally = (context) => new QuorumTally(account, "machine", context);
  const command = submitDecision(
    "cp",
    { route: "decide", binding: GATE_BINDING, resolution },
    createTally,
  );
  return {
    account,
    session,
    /** Returns the command that settles the votes that are stored after this one. */
    submitVote(id) {
      const by = toPrincipal(id);
      session.recordEvents(command(session, { at: session.now, by }).events, by);
      return evaluateVotes("cp", getGateState(session).context.votes, createTally);
    },
  };
}

it("cannot record an approval without its votes, or a second vote of one member", () => {
  const { session, submitVote } = createCall();
  submitVote("a");
  const recordEvent = (type) =>
    session.recordEvents([{ type, id: "cp", resolution }], toPrincipal("a"));
  expect(() => recordEvent("checkpoint.decided")).toThrow("checkpoint.decided");
  expect(() => recordEvent("checkpoint.voted")).toThrow("checkpoint.voted");
});

it("lets no allow rule complete the votes of requirements that were added later", () => {
  const session = given(openGate());
  const requirements = [{ group: "sre" }, { group: "security" }];
  session.recordEvents([{ type: "checkpoint.requirements_added", id: "cp", requirements }]);
  session.recordEvents([{ type: "checkpoint.voted", id: "cp", resolution }], toPrincipal("a"));
  const decider = { type: "rule", id: "rule_1", name: "Rule" };
  session.when(decideByRule("cp", { resolution, decider }), expectNoEvents());
});

it("counts only the votes that were stored before the read barrier", () => {
  const { session, submitVote } = createCall();
  const [settleFirst, settleBoth] = [submitVote("a"), submitVote("b")];
  session.when(settleFirst, expectNoEvents());
  session.when(settleBoth, expectEvents({ type: "checkpoint.decided", decider: toPrincipal("b") }));
});

it("discards the vote of a member who is removed between the last vote and its count", () => {
  const { account, session, submitVote } = createCall();
  submitVote("a");
  const settleBoth = submitVote("b");
  account.recordEvents([{ type: "member.removed", id: "a" }]);
  session.when(
    settleBoth,
    expectEvents({ type: "checkpoint.vote_discarded", voter: toPrincipal("a") }),
  );
});
