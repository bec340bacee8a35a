import { openTestCheckpoint, submitTestDecision } from "@holdpoint/testkit/api/checkpoints";
import { NatsProcess } from "@holdpoint/testkit/nats/NatsProcess";
import { createSeededRandom } from "@holdpoint/testkit/SeededRandom";
import { createReplicaServer } from "@holdpoint/testkit/server/createReplicaServer";
import { afterAll, assert, expect, it } from "vitest";

const SEEDS = process.env.QUORUM_SEEDS?.split(",") ?? ["a", "b", "c"];
const ROUND_COUNT = 30;
const RESTART_ROUNDS = [10, 20];
const [VOTER_COUNT, MAX_REMOVALS, OPEN_CALL_COUNT, VOTES_PER_CALL] = [6, 2, 3, 2];
const GROUP_NAME = "sre";
const REQUIREMENTS = [
  { requiredApprovalCount: 2 },
  { requiredApprovalCount: 3 },
  { requiredApprovalCount: 2, group: GROUP_NAME },
];

const nats = await NatsProcess.startStandalone({ fsync: false });
const replicas = [createReplicaServer(nats.url), createReplicaServer(nats.url)];
afterAll(async () => {
  await Promise.all(replicas.map((replica) => replica.dispose()));
  await nats.kill();
});
await Promise.all(replicas.map((replica) => replica.start()));

/** Resolves with undefined after a refusal or a lost connection. */
const attemptRequest = (response) =>
  response.catch((error) => (error.status === 500 ? Promise.reject(error) : undefined));

/**
 * One account. The requests of a round are concurrent, and the state is read between rounds. The
 * seed determines which requests are drawn, but not their interleaving.
 */
class Simulation {
  calls = [];
  /** The state of the account after each round. */
  accounts = [];
  counts = { runs: 0, replays: 0, removals: 0 };

  async start(seed) {
    const [server] = replicas;
    const createMember = (role, name) => server.createRoleClient(role, { account: seed, name });
    this.seed = seed;
    this.random = createSeededRandom(seed);
    this.owner = await createMember("owner", "Owner");
    this.machine = await createMember("machine", "Machine");
    this.voters = [];
    for (let index = 0; index < VOTER_COUNT; index++) {
      const { member, signInUrl } = await this.owner.call("POST /v1/members", {
        body: { name: `Voter ${index}`, role: "approver" },
      });
      const { memberId } = member;
      const credential = await server.redeemSignInLink(signInUrl);
      const link = await this.owner.call("POST /v1/members/:memberId/link", {
        params: { memberId },
      });
      this.voters.push({
        memberId,
        credentials: [credential, await server.redeemSignInLink(link.signInUrl)],
      });
    }
    const memberIds = this.voters.map(({ memberId }) => memberId);
    this.group = await this.owner.call("POST /v1/groups", {
      body: { name: GROUP_NAME, memberIds },
    });
    await this.createRule(REQUIREMENTS[0]);
    await this.readAccount();
    return this;
  }

  pickClient({ token }) {
    return this.random.pick(replicas).createTokenClient(token);
  }

  createRule(requirement) {
    const matcher = { toolName: "Bash", match: "prefix", pattern: "make deploy" };
    const body = { effect: "ask", matcher, scope: { type: "account" }, ...requirement };
    return this.pickClient(this.owner).call("POST /v1/rules", { body });
  }

  async readAccount() {
    const [{ members }, { groups }, { rules }] = await Promise.all(
      ["members", "groups", "rules"].map((name) => this.owner.call(`GET /v1/${name}`)),
    );
    const approverIds = members
      .filter(({ role }) => role !== "viewer")
      .map(({ memberId }) => memberId);
    this.account = { approverIds, groupIds: groups[0].memberIds, rules };
    this.accounts.push(this.account);
  }

  async openCalls() {
    while (this.calls.length < OPEN_CALL_COUNT) {
      const fields = {
        sessionId: `session-${this.calls.length}`,
        input: { command: "make deploy" },
      };
      const checkpoint = await openTestCheckpoint(this.pickClient(this.machine), fields);
      const requirements = [{}, ...this.account.rules];
      this.calls.push({
        checkpoint,
        requirements,
        status: "pending",
        voteRev: 0,
        voterIds: new Set(),
      });
    }
  }

  changeMember() {
    const { memberId } = this.random.pick(this.voters);
    const [owner, params] = [this.pickClient(this.owner), { memberId }];
    if (this.random.nextInt(8) === 0 && this.counts.removals < MAX_REMOVALS) {
      this.counts.removals++;
      return owner.call("DELETE /v1/members/:memberId", { params });
    }
    const role = this.random.pick(["viewer", "approver", "approver"]);
    return owner.call("PATCH /v1/members/:memberId", { params, body: { role } });
  }

  updateGroup() {
    const memberIds = this.voters
      .map(({ memberId }) => memberId)
      .filter((id) => this.random.nextInt(4) > 0 && this.account.approverIds.includes(id));
    const request = { params: { groupId: this.group.groupId }, body: { memberIds } };
    return this.pickClient(this.owner).call("PATCH /v1/groups/:groupId", request);
  }

  /** Resolves with the rule, if it created one. */
  async changePolicy() {
    const { rules } = this.account;
    if (rules.length < 2) return this.createRule(this.random.pick(REQUIREMENTS));
    const params = { ruleId: this.random.pick(rules).ruleId };
    await this.pickClient(this.owner).call("DELETE /v1/rules/:ruleId", { params });
    return undefined;
  }

  async submitVote(call) {
    const { memberId, credentials } = this.random.pick(this.voters);
    const client = this.pickClient(this.random.pick(credentials));
    call.voterIds.add(memberId);
    const { replayed } = await submitTestDecision(client, call.checkpoint, { rev: call.voteRev });
    if (replayed) this.counts.replays++;
  }

  async claimCall(call) {
    const request = { ...call.checkpoint.agentRequest, body: { claimId: "claim" } };
    const machine = this.pickClient(this.machine);
    call.isClaimUnknown = true;
    const { claimed } = await machine.call("POST /v1/checkpoints/:checkpointId/claim", request);
    Object.assign(call, { isClaimed: claimed, isClaimUnknown: false });
  }

  /** Starts the requests of one round. */
  startRound() {
    const policyChange = attemptRequest(this.changePolicy());
    const requests = [this.changeMember(), this.updateGroup()];
    for (const call of this.calls) {
      for (let index = 0; index < VOTES_PER_CALL; index++) requests.push(this.submitVote(call));
      if (this.random.nextInt(2) === 0) requests.push(this.claimCall(call));
    }
    return [policyChange, ...requests.map(attemptRequest)];
  }

  /** Asserts that `approvers` met `requirements` at some time within `accounts`. */
  checkApprovers(call, { approvers }, requirements, accounts) {
    const isListed = (field, id) => accounts.some((account) => account[field].includes(id));
    const approverIds = [...new Set(approvers.map(({ id }) => id))].filter(
      (id) => call.voterIds.has(id) && isListed("approverIds", id),
    );
    for (const { group, requiredApprovalCount = 1 } of requirements) {
      const eligibleIds = approverIds.filter((id) => !group || isListed("groupIds", id));
      assert.isAtLeast(eligibleIds.length, requiredApprovalCount, `seed ${this.seed}`);
    }
  }

  async checkRound(createdRule) {
    const previousAccount = this.account;
    const checkpoints = await Promise.all(
      this.calls.map(({ checkpoint }) => checkpoint.pollCheckpoint()),
    );
    await this.readAccount();
    const stableRules = previousAccount.rules.filter(({ ruleId }) =>
      this.account.rules.some((rule) => rule.ruleId === ruleId),
    );
    for (const [index, { status, rev, decision }] of checkpoints.entries()) {
      const call = this.calls[index];
      const voteRev = status === "pending" ? rev : rev - 1;
      if (call.isClaimed)
        this.checkApprovers(
          call,
          decision,
          [...call.requirements, ...stableRules],
          this.accounts.slice(-2),
        );
      // A background worker's decision may have started in the previous round.
      if (status === "resolved" && call.status === "pending")
        this.checkApprovers(call, decision, call.requirements, this.accounts.slice(-3));
      if (voteRev !== call.voteRev) call.voterIds.clear();
      else if (status === "pending" && createdRule) call.requirements.push(createdRule);
      Object.assign(call, { status, voteRev });
    }
    // A claim whose response was lost may have succeeded, so its call is not used again.
    this.counts.runs += this.calls.filter(({ isClaimed }) => isClaimed).length;
    this.calls = this.calls.filter(
      ({ isClaimed, isClaimUnknown }) => !isClaimed && !isClaimUnknown,
    );
  }
}

it("runs no call with fewer distinct eligible approvers than it requires", async () => {
  const simulations = await Promise.all(SEEDS.map((seed) => new Simulation().start(seed)));
  for (let round = 0; round < ROUND_COUNT; round++) {
    await Promise.all(simulations.map((simulation) => simulation.openCalls()));
    const requests = simulations.map((simulation) => simulation.startRound());
    const replica = replicas[RESTART_ROUNDS.indexOf(round)];
    if (replica) {
      await Promise.race(requests.flat());
      await replica.kill();
    }
    const results = await Promise.all(requests.map((responses) => Promise.all(responses)));
    await replica?.start();
    await Promise.all(
      simulations.map((simulation, index) => simulation.checkRound(results[index][0])),
    );
  }
  const sumCounts = (name) => simulations.reduce((sum, { counts }) => sum + counts[name], 0);
  for (const name of ["runs", "replays"]) expect(sumCounts(name)).toBeGreaterThan(0);
}, 240_000);
