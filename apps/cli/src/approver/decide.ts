import type { ApprovalView } from "@holdpoint/contract/approval/ApprovalView";
import { escapeTerminalLine } from "../escapeTerminalText.ts";
import { resolveApproval } from "./approvalQueue.ts";
import { connectAsMember, type MemberConnection } from "./connectAsMember.ts";
import {
  type DecisionRequest,
  type DecisionResult,
  findConflict,
  findRefusal,
  getBinding,
  submitDecision,
  toVoteResult,
} from "./decisions.ts";
import { printApproval, toApprovalJson } from "./display/printApproval.ts";
import { printJson } from "./display/rows.ts";
import { CallReview } from "./interactive/CallReview.ts";
import { isInteractive, runScreen } from "./interactive/runScreen.ts";
import { runAbortable } from "./runAbortable.ts";

interface DecideOptions extends DecisionRequest {
  readonly id: string;
  readonly binding: string | undefined;
  readonly json: boolean;
}

async function promptForDecision(
  connection: MemberConnection,
  approval: ApprovalView,
  signal: AbortSignal,
) {
  const review = new CallReview(connection, approval);
  let request: DecisionRequest | undefined;
  await runScreen(
    ({ close }) => ({
      render: (size) => review.render(size),
      handleKey(key) {
        const action = review.handleKey(key);
        if (action !== "close") request = action;
        if (action) close();
      },
    }),
    signal,
  );
  if (request) return request;
  throw new Error("Nothing was decided.");
}

/**
 * Whether the arguments alone identify what is approved. A whole id always names the same call and
 * input, but a prefix may match a newer call, and a reopened call has a new revision.
 */
const isBoundByArguments = ({ id, binding }: DecideOptions, approval: ApprovalView) =>
  binding !== undefined ||
  (!process.stdin.isTTY && id === approval.checkpointId && approval.rev === 0);

async function reviewAndSubmit(
  connection: MemberConnection,
  approval: ApprovalView,
  options: DecideOptions,
  signal: AbortSignal,
): Promise<DecisionResult> {
  const { isApproved, binding, json } = options;
  const conflict = findConflict(approval, approval.rev);
  if (conflict) return conflict;
  // A script may repeat its vote after a lost response.
  if (isApproved && approval.quorum?.voteRefusal?.code === "already_voted")
    return toVoteResult(approval.quorum);
  const refusal = findRefusal(connection, approval, isApproved);
  const needsReview = isApproved && !isBoundByArguments(options, approval);
  if (needsReview && !refusal && isInteractive())
    return submitDecision(
      connection,
      approval,
      await promptForDecision(connection, approval, signal),
    );

  if (!json) printApproval(connection.url, approval);
  if (refusal) throw new Error(escapeTerminalLine(refusal));
  if (binding !== undefined && binding !== getBinding(approval))
    throw new Error(
      "--binding does not match: this is another call, or it was reopened. Review it again.",
    );
  if (needsReview)
    throw new Error(
      `Nothing was decided. Review the call with \`holdpoint inbox ${approval.checkpointId}\`, and pass its binding as --binding.`,
    );
  return submitDecision(connection, approval, options);
}

export const runDecision = (options: DecideOptions) =>
  runAbortable(async (signal) => {
    const connection = await connectAsMember();
    const approval = await resolveApproval(connection, options.id);
    const result = await reviewAndSubmit(connection, approval, options, signal);
    const { checkpointId } = approval;
    if (result.result === "not_applied") process.exitCode = 1;
    if (options.json) printJson({ checkpointId, ...result, approval: toApprovalJson(approval) });
    else console.log(escapeTerminalLine(`${checkpointId}: ${result.message}`));
  });
