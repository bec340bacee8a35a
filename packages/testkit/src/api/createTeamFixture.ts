import type { OpenCheckpointRequest } from "@holdpoint/contract/approval/checkpoint/CheckpointsApi";
import type { Requirement } from "@holdpoint/contract/approval/quorum/Requirement";
import { randomUUID } from "node:crypto";
import type { TestServer } from "../server/TestServer.ts";
import { openTestCheckpoint } from "./checkpoints.ts";

/** Creates an account with an owner, three approvers and a machine that all of them can access. */
export async function createTeamFixture(server: TestServer) {
  const account = randomUUID();
  const owner = await server.createRoleClient("owner", { account, name: "Owner" });
  async function createApprover(name: string) {
    const client = await server.createRoleClient("approver", { account, name });
    const { members } = await owner.call("GET /v1/members");
    return { ...client, memberId: members.find((member) => member.name === name)?.memberId ?? "" };
  }
  const [first, second, third, machine] = await Promise.all([
    createApprover("First"),
    createApprover("Second"),
    createApprover("Third"),
    server.createRoleClient("machine", { account }),
  ]);

  return {
    account,
    owner,
    first,
    second,
    third,
    machine,

    createGroup: (name: string, ...members: { memberId: string }[]) =>
      owner.call("POST /v1/groups", {
        body: { name, memberIds: members.map(({ memberId }) => memberId) },
      }),

    /** Creates an ask rule with `requirement` for the Bash commands that start with `pattern`. */
    createAskRule: (requirement: Requirement, pattern = "terraform apply") =>
      owner.call("POST /v1/rules", {
        body: {
          effect: "ask",
          matcher: { toolName: "Bash", match: "prefix", pattern },
          scope: { type: "account" },
          ...requirement,
        },
      }),

    /** Opens a checkpoint for `terraform apply` in a new session, unless `fields` overrides it. */
    async openCall(fields: Partial<OpenCheckpointRequest> = {}, opener = machine) {
      const checkpoint = await openTestCheckpoint(opener, {
        sessionId: randomUUID(),
        input: { command: "terraform apply" },
        ...fields,
      });
      const { agentRequest, checkpointId: id } = checkpoint;
      return {
        ...checkpoint,
        getApproval: (member = owner) => member.call("GET /v1/approvals/:id", { params: { id } }),
        async claim() {
          const request = { ...agentRequest, body: { claimId: "claim" } };
          return (await opener.call("POST /v1/checkpoints/:checkpointId/claim", request)).claimed;
        },
      };
    },
  };
}
