import { deriveId } from "@holdpoint/domain/core/digest";
import {
  getOwningMachineId,
  isSilentNotification,
  NotificationKind,
  type notificationMachine,
} from "@holdpoint/domain/notification/notificationMachine";
import {
  isQuestionOpen,
  QuestionKind,
  type questionMachine,
} from "@holdpoint/domain/notification/question/questionMachine";
import { type ListQuery, selectNewestFirst, type SqlFilter } from "../selectNewestFirst.ts";
import type { Projection } from "../Projection.ts";
import type { Sql } from "../store/Sql.ts";

type UnreadStatus = "unread_problem" | "unread_update";

function getCategory({ reply, kind }: { reply?: unknown; kind?: string }) {
  if (reply) return "question";
  return kind === "failed" || kind === "blocked" ? "problem" : "update";
}

const STATUS_FILTERS: Record<UnreadStatus, SqlFilter> = {
  unread_problem: ["unread AND category = 'problem'"],
  unread_update: ["unread AND category = 'update'"],
};

export const inbox: Projection<typeof notificationMachine> = {
  name: "inbox",
  version: 2,
  kind: NotificationKind,
  schema: `
    CREATE TABLE inbox (
      account TEXT, id TEXT, key TEXT, machine_id TEXT, at INTEGER, collapse TEXT, unread INTEGER,
      category TEXT,
      PRIMARY KEY (account, id)
    ) WITHOUT ROWID;
    CREATE INDEX inbox_by_time ON inbox (account, at, id);
    CREATE INDEX inbox_by_session ON inbox (key, at, id);
    CREATE INDEX inbox_unread ON inbox (account, at, id) WHERE unread;
    CREATE INDEX inbox_unread_by_category ON inbox (account, category, at, id) WHERE unread;
    CREATE INDEX inbox_by_collapse ON inbox (collapse, at, id) WHERE collapse IS NOT NULL`,
  project(sql, notification, aggregate) {
    if (isSilentNotification(notification)) return;
    const { account, id, key, state } = notification;
    const { machineId, acceptedAt, draft } = state.context;
    const collapseKey = draft.delivery?.collapse_key;
    sql.run(
      "INSERT OR REPLACE INTO inbox VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
      account,
      id,
      key,
      getOwningMachineId(notification, aggregate),
      acceptedAt,
      collapseKey ? deriveId(machineId, collapseKey) : null,
      Number(state.value === "unread"),
      getCategory(draft),
    );
  },
};

export const openQuestions: Projection<typeof questionMachine> = {
  name: "open_questions",
  version: 1,
  kind: QuestionKind,
  schema: `
    CREATE TABLE open_questions (
      account TEXT, id TEXT, key TEXT, PRIMARY KEY (account, id, key)
    ) WITHOUT ROWID`,
  project: (sql, question) =>
    sql.run(
      isQuestionOpen(question)
        ? "INSERT OR IGNORE INTO open_questions VALUES (?, ?, ?)"
        : "DELETE FROM open_questions WHERE account = ? AND id = ? AND key = ?",
      question.account,
      question.id,
      question.key,
    ),
};

const createSessionFilter = (key: string | undefined) =>
  key === undefined ? undefined : (["key = ?", key] as const);

export const selectInboxPage = (
  sql: Sql,
  query: ListQuery,
  { status, key }: { status?: UnreadStatus; key?: string },
) =>
  selectNewestFirst(
    sql,
    inbox.name,
    query,
    createSessionFilter(key),
    status && STATUS_FILTERS[status],
  );

/** CROSS JOIN makes SQLite scan the small `open_questions` table first, instead of `inbox`. */
export const selectOpenQuestionPage = (sql: Sql, query: ListQuery, key?: string) =>
  selectNewestFirst(
    sql,
    "(SELECT DISTINCT inbox.* FROM open_questions CROSS JOIN inbox USING (account, id))",
    query,
    createSessionFilter(key),
  );

export const selectUnreadPage = (sql: Sql, query: ListQuery) =>
  selectNewestFirst(sql, inbox.name, query, ["unread"]);

/** Finds the latest notification that `machineId` sent with `collapseKey`. */
export const findLatestByCollapseKey = (
  sql: Sql,
  account: string,
  machineId: string,
  collapseKey: string,
) =>
  selectNewestFirst(sql, inbox.name, { account, limit: 1 }, [
    "collapse = ?",
    deriveId(machineId, collapseKey),
  ]).rows[0];
