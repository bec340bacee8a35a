import type { MemberConnection } from "./connectAsMember.ts";

/** Lists the first 100 open questions that are not checkpoints. Only the app can answer them. */
export async function listOpenQuestions({ call, url }: MemberConnection) {
  const query = { status: "open", limit: 100 } as const;
  const { entries } = await call("GET /api/v1/notifications", { query });
  return entries.map(({ request_id: requestId, draft }) => ({
    requestId,
    title: draft.presentation.title,
    link: `${url}/questions/${requestId}`,
  }));
}
