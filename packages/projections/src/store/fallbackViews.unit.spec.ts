import { reopenCheckpoint } from "@holdpoint/domain/approval/checkpoint/agentCommands";
import { closeIfUnanswered } from "@holdpoint/domain/notification/question/questionCommands";
import { abortTurn, reportTurn } from "@holdpoint/domain/session/turn/turnCommands";
import {
  ACCOUNT,
  askUser,
  createSession,
  createTask,
  decideGateById,
  MACHINE,
  notifyUser,
  openGateById,
  OTHER_MACHINE,
  OTHER_SESSION,
  SESSION,
} from "@holdpoint/testkit/actors/testCommands";
import { startReplica } from "@holdpoint/testkit/actors/TestReplica";
import { expect, it } from "vitest";
import { FALLBACK_QUERIES, hasFallback, PROJECTIONS_BY_QUERY, runQuery } from "../queries.ts";

const UNUSUAL_ID = "nul\0 surrogate\ud800";
const PAGE = { account: ACCOUNT, limit: 10 };

const ARGUMENTS_BY_QUERY = {
  findPendingByRoute: [
    [SESSION.key, "decide"],
    [SESSION.key, "plan_review"],
  ],
  getQueueDepth: [[]],
  selectBusyTaskKeys: [[MACHINE.id]],
  selectCheckpointIdsByCall: [[SESSION.key, UNUSUAL_ID]],
  selectOpenQuestionPage: [
    [PAGE],
    [PAGE, SESSION.key],
    [{ ...PAGE, machineIds: [OTHER_MACHINE.id] }],
  ],
  selectOpenRequests: [[ACCOUNT, OTHER_MACHINE.id]],
  selectPendingToolGates: [[{ account: ACCOUNT, machineId: OTHER_MACHINE.id }]],
  selectQueuePage: [
    [PAGE],
    [{ ...PAGE, after: [-4, Number.MAX_SAFE_INTEGER, ""], limit: 2 }],
    [{ ...PAGE, machineIds: [OTHER_MACHINE.id] }],
    [{ ...PAGE, machineIds: [], groupNames: ["ops"] }],
  ],
  selectStopRequests: [[MACHINE.id]],
  selectWaitingMachines: [[]],
};

it("gives each query the result that it has on the projections", async () => {
  const replica = await startReplica();
  await replica.commitEachSecond([
    createTask(),
    openGateById("decided", { toolCallId: UNUSUAL_ID }),
    decideGateById("decided"),
    openGateById("reopened", { toolCallId: UNUSUAL_ID }),
    decideGateById("reopened"),
    reopenCheckpoint("reopened", "env_failed"),
    openGateById("severe", {
      risk: { severity: 4, axes: [], toolName: "Bash", summary: "", touchedPaths: [] },
    }),
    openGateById("plan", { gateKind: "plan_review" }),
    openGateById("grouped", { requirements: [{ ruleId: "rule", group: "ops" }] }),
    notifyUser("update"),
    askUser("open"),
    askUser("closed"),
    closeIfUnanswered("closed"),
    reportTurn("earlier", "running"),
    abortTurn("earlier"),
    reportTurn(UNUSUAL_ID, "running"),
    abortTurn(UNUSUAL_ID),
  ]);
  await replica.commitEachSecond(
    [createSession(), openGateById("other"), askUser("other question")],
    OTHER_SESSION,
    OTHER_MACHINE,
  );
  const runQueries = (listMissingProjections) =>
    [...FALLBACK_QUERIES].flatMap((name) =>
      ARGUMENTS_BY_QUERY[name].map((queryArguments) => ({
        name,
        result: runQuery(replica.sql, name, queryArguments, listMissingProjections(name)),
      })),
    );
  const expected = runQueries(() => []);
  expect(expected.filter(({ result }) => !result || (result.rows ?? result).length === 0)).toEqual(
    [],
  );

  for (const table of new Set([...FALLBACK_QUERIES].flatMap((name) => PROJECTIONS_BY_QUERY[name])))
    replica.sql.exec(`DROP TABLE ${table}`);
  expect(runQueries((name) => PROJECTIONS_BY_QUERY[name])).toEqual(expected);
});

it("refuses only the queue's pages above 5,000 pending checkpoints", async () => {
  const { sql } = await startReplica();
  const insertSql = `INSERT INTO snapshots
    SELECT 'checkpoint', ?1 || key, '', '', 0, 0, 1, NULL, '{}' FROM json_each(?2)`;
  sql.run(insertSql, "first", JSON.stringify(Array(5000).fill(0)));
  expect(hasFallback(sql, "selectQueuePage")).toBe(true);
  sql.run(insertSql, "second", "[0]");
  expect([...FALLBACK_QUERIES].filter((name) => !hasFallback(sql, name))).toEqual([
    "selectQueuePage",
  ]);
});
