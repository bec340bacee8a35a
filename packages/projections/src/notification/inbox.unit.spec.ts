import { recordNotificationEvents } from "@holdpoint/domain/notification/notificationCommands";
import { closeIfUnanswered } from "@holdpoint/domain/notification/question/questionCommands";
import { getSessionAddress } from "@holdpoint/domain/session/sessionCommands";
import {
  ACCOUNT,
  askUser,
  createSession,
  MACHINE,
  notifyUser,
  OTHER_MACHINE,
  OTHER_SESSION,
  SESSION,
} from "@holdpoint/testkit/actors/testCommands";
import { getRowIds, startReplica, type TestReplica } from "@holdpoint/testkit/actors/TestReplica";
import { expect, it } from "vitest";
import {
  selectInboxPage,
  findLatestByCollapseKey,
  selectOpenQuestionPage,
  selectUnreadPage,
} from "./inbox.ts";

const QUERY = { account: ACCOUNT, limit: 10 };

const readPage = ({ sql }: TestReplica, query = {}, filter = {}) =>
  selectInboxPage(sql, { ...QUERY, ...query }, filter);

it("lists notifications newest first, except those of the done tier", async () => {
  const replica = await startReplica();
  await replica.commitEachSecond([
    notifyUser("older"),
    notifyUser("silent", { lifecycle: { tier: "done" } }),
    askUser("newer"),
  ]);
  expect(getRowIds(readPage(replica))).toEqual(["newer", "older"]);
});

it("pages rows with equal times by id, and has no cursor after a full last page", async () => {
  const replica = await startReplica();
  await replica.commit(["b", "d", "a", "c"].map((id) => notifyUser(id)));
  const first = readPage(replica, { limit: 2 });
  await replica.commitEachSecond([notifyUser("later")]);
  const second = readPage(replica, { limit: 2, before: first.next });

  expect([...getRowIds(first), ...getRowIds(second)]).toEqual(["d", "c", "b", "a"]);
  expect(second.next).toBeUndefined();
});

it("filters by account, by session, and by the session's machine rather than the sender", async () => {
  const replica = await startReplica();
  await replica.commit([createSession()]);
  await replica.commit([notifyUser("a")], SESSION, OTHER_MACHINE);
  await replica.commit([notifyUser("b")], OTHER_SESSION, OTHER_MACHINE);
  await replica.commit([notifyUser("foreign")], getSessionAddress("foreign", "session"));

  expect(getRowIds(readPage(replica))).toEqual(["b", "a"]);
  expect(getRowIds(readPage(replica, {}, { key: OTHER_SESSION.key }))).toEqual(["b"]);
  expect(getRowIds(readPage(replica, { machineIds: [MACHINE.id] }))).toEqual(["a"]);
});

it("removes a read notification from the unread list only", async () => {
  const replica = await startReplica();
  await replica.commitEachSecond([notifyUser("a"), notifyUser("b")]);
  await replica.commit([recordNotificationEvents([{ type: "notification.read", id: "b" }])]);
  expect(getRowIds(selectUnreadPage(replica.sql, QUERY))).toEqual(["a"]);
  expect(getRowIds(readPage(replica))).toEqual(["b", "a"]);
});

it("lists a question as open until it is retired", async () => {
  const replica = await startReplica();
  await replica.commitEachSecond([askUser("a"), askUser("b"), notifyUser("update")]);
  expect(getRowIds(selectOpenQuestionPage(replica.sql, QUERY))).toEqual(["b", "a"]);
  await replica.commit([closeIfUnanswered("b")]);
  expect(getRowIds(selectOpenQuestionPage(replica.sql, QUERY))).toEqual(["a"]);
});

it("finds a machine's latest notification with a collapse key", async () => {
  const replica = await startReplica();
  const delivery = { ttl_seconds: 60, collapse_key: "build" };
  await replica.commitEachSecond(["older", "newer"].map((id) => notifyUser(id, { delivery })));
  await replica.commitEachSecond([notifyUser("other", { delivery })], OTHER_SESSION, OTHER_MACHINE);
  expect(findLatestByCollapseKey(replica.sql, ACCOUNT, MACHINE.id, "build")?.id).toBe("newer");
  expect(findLatestByCollapseKey(replica.sql, ACCOUNT, MACHINE.id, "deploy")).toBeUndefined();
});
