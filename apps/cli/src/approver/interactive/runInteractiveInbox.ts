import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import type { PendingApproval } from "@holdpoint/contract/approval/ApprovalView";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import type { Key } from "node:readline";
import { fetchApproval, followQueue } from "../approvalQueue.ts";
import type { MemberConnection } from "../connectAsMember.ts";
import { type DecisionRequest, findConflict, submitDecision } from "../decisions.ts";
import { createClippedRow, createWrappedRows } from "../display/rows.ts";
import { listOpenQuestions } from "../openQuestions.ts";
import { abbreviateId } from "../selectByPrefix.ts";
import { CallReview } from "./CallReview.ts";
import { InboxList } from "./InboxList.ts";
import { runScreen, type Screen, type ScreenSize } from "./runScreen.ts";

/** Questions are not part of the approval stream. */
const QUESTION_POLL_INTERVAL_MS = 5000;
const MAX_NOTICE_HEIGHT = 3;

/** The list of requests, or the review of one. Only a key opens a review. */
class InteractiveInbox {
  readonly #connection: MemberConnection;
  readonly #screen: Screen;
  readonly #list = new InboxList();
  #review: CallReview | undefined;
  #connectionStatus: string | undefined = "Connecting…";
  #notice = "";
  /** Set while a request for the member is in flight. Keys are then dropped. */
  #isBusy = false;
  #questionCount = 0;
  #questionsPolledAt = -Infinity;

  constructor(connection: MemberConnection, screen: Screen) {
    this.#connection = connection;
    this.#screen = screen;
    const onDisconnect = () => {
      this.#connectionStatus = "The connection is lost. Reconnecting…";
      screen.redraw();
    };
    const onSync = this.#applyQueue.bind(this);
    followQueue(connection, { onSync, onDisconnect }, screen.signal).catch(screen.fail);
  }

  render(size: ScreenSize) {
    if (this.#review) return this.#review.render(size);
    const { width, height } = size;
    const { url, profile } = this.#connection;
    const status = this.#connectionStatus ?? `${this.#list.size} waiting`;
    const questions = `${formatCount(this.#questionCount, "question")} to answer in the app`;
    const headerRows = [
      createClippedRow(`${status} · ${profile.name} at ${url}`, width, "bold"),
      createClippedRow("j/k select  Enter review  q quit", width, "dim"),
    ];
    const footerRows = [
      ...(this.#questionCount > 0 ? [createClippedRow(questions, width)] : []),
      ...createWrappedRows(this.#notice, width, "yellow").slice(0, MAX_NOTICE_HEIGHT),
    ];
    const listHeight = Math.max(height - headerRows.length - footerRows.length, 1);
    const listRows = this.#list.render({ width, height: listHeight });
    return [...headerRows, ...listRows, ...footerRows].slice(0, height);
  }

  handleKey(key: Key) {
    if (this.#isBusy) return;
    const review = this.#review;
    const { selectedId } = this.#list;
    if (review) {
      const action = review.handleKey(key);
      if (action === "close") this.#review = undefined;
      else if (action) this.#submit(review, action);
    } else if (key.name === "q") this.#screen.close();
    else if (key.name === "j" || key.name === "down") this.#list.moveSelection(1);
    else if (key.name === "k" || key.name === "up") this.#list.moveSelection(-1);
    else if (key.name === "return" && selectedId) this.#openReview(selectedId);
  }

  #runRequest(checkpointId: string, sendRequest: () => Promise<string | undefined>) {
    this.#isBusy = true;
    void sendRequest()
      .catch(getErrorMessage)
      .then((message) => {
        this.#notice = message ? `${abbreviateId(checkpointId)}: ${message}` : "";
        this.#isBusy = false;
        this.#screen.redraw();
      });
  }

  #openReview(checkpointId: string) {
    this.#runRequest(checkpointId, async () => {
      const approval = await fetchApproval(this.#connection, checkpointId);
      const conflict = findConflict(approval, approval.rev);
      if (!conflict) this.#review = new CallReview(this.#connection, approval);
      return conflict?.message;
    });
  }

  #submit({ approval }: CallReview, request: DecisionRequest) {
    [this.#review, this.#list.selectedId, this.#notice] = [undefined, undefined, "Sending…"];
    this.#runRequest(
      approval.checkpointId,
      async () => (await submitDecision(this.#connection, approval, request)).message,
    );
  }

  #applyQueue(queue: ReadonlyMap<string, PendingApproval>) {
    const isLive = this.#connectionStatus === undefined;
    if (this.#list.update(queue) && isLive) process.stdout.write("\u0007");
    this.#connectionStatus = undefined;
    this.#screen.redraw();
    // A failed request is repeated at a later heartbeat.
    void Promise.allSettled([this.#checkReview(queue), this.#pollQuestions()]).then(
      this.#screen.redraw,
    );
  }

  async #checkReview(queue: ReadonlyMap<string, PendingApproval>) {
    const review = this.#review;
    if (!review) return;
    const { checkpointId, rev } = review.approval;
    if (queue.get(checkpointId)?.rev === rev) return;
    const conflict = findConflict(await fetchApproval(this.#connection, checkpointId), rev);
    if (conflict) review.disable(conflict.message);
  }

  async #pollQuestions() {
    if (performance.now() - this.#questionsPolledAt < QUESTION_POLL_INTERVAL_MS) return;
    this.#questionsPolledAt = performance.now();
    this.#questionCount = (await listOpenQuestions(this.#connection)).length;
  }
}

export const runInteractiveInbox = (connection: MemberConnection, signal: AbortSignal) =>
  runScreen((screen) => new InteractiveInbox(connection, screen), signal);
