import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller } from "@holdpoint/contract/core/access";
import type { ResolutionRoute } from "@holdpoint/domain/approval/checkpoint/gates";
import { Effect, Schema } from "effect";
import { HttpEffect, type HttpServerRequest, HttpServerResponse } from "effect/http";
import { DEFAULT_PAGE_SIZE } from "../account/Paginator.ts";
import { JobRunner } from "../core/JobRunner.ts";
import { Budgets } from "../http/Budgets.ts";
import { Cursors } from "../http/Cursors.ts";
import { createEventStreamResponse } from "../http/eventStream.ts";
import { defineHandlers } from "../http/handlerGroups.ts";
import { decodeRequestBody } from "../http/decodeRequestBody.ts";
import { omitUndefined } from "../core/omitUndefined.ts";
import { ApprovalQueue } from "./queue/ApprovalQueue.ts";
import { Approvals } from "./Approvals.ts";
import { decodeDecisionRequest } from "./decisionJobs.ts";
import { makeQueueStream } from "./queue/queueStream.ts";

const QueuePageKeySchema = Schema.Tuple([Schema.Int, Schema.Int, Schema.String]);

interface RawDecisionRequest {
  readonly params: { readonly id: string };
  readonly request: HttpServerRequest.HttpServerRequest;
}

const disableCaching = HttpEffect.appendPreResponseHandler((_, response) =>
  Effect.succeed(HttpServerResponse.setHeader(response, "cache-control", "no-store")),
);

export const approvalHandlers = defineHandlers(
  "approvals",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const approvals = yield* Approvals;
    const [budgets, jobRunner] = [yield* Budgets, yield* JobRunner];
    const queue = yield* ApprovalQueue;
    const openQueueStream = yield* makeQueueStream;
    const cursorCodec = (yield* Cursors).createCodec("approvals", QueuePageKeySchema);

    const createDecisionHandler = (route: ResolutionRoute) =>
      Effect.fnUntraced(function* ({ params, request }: RawDecisionRequest) {
        const body = yield* decodeRequestBody(jobRunner, request, decodeDecisionRequest, route);
        const decisionRequest = { ...body.fields, ...body.inputs };
        return yield* approvals.resolveApproval(yield* Caller, params.id, route, decisionRequest);
      });

    const handlersWithDecisions = handlers
      .handleRaw("decide", createDecisionHandler("decide"))
      .handleRaw("plan_review", createDecisionHandler("plan_review"))
      .handleRaw("resume", createDecisionHandler("resume"))
      .handleRaw("wake", createDecisionHandler("wake"));

    return handlersWithDecisions.handleAll({
      list: Effect.fnUntraced(function* ({ query: { cursor, limit = DEFAULT_PAGE_SIZE } }) {
        const caller = yield* Caller;
        const after = cursor ? yield* cursorCodec.decode(caller.account, cursor) : undefined;
        const reader = yield* runtime.getReader;
        const { checkpoints, next } = queue.selectPage(reader, caller, after, limit);
        yield* queue.prefetchRows(checkpoints);
        return omitUndefined({
          approvals: checkpoints.flatMap(
            (checkpoint) => queue.findRow(reader, checkpoint, caller) ?? [],
          ),
          nextCursor: next && cursorCodec.encode(caller.account, next),
        });
      }),
      stream: Effect.fnUntraced(function* ({ headers, query }) {
        yield* budgets.reserveStream;
        const frames = yield* openQueueStream(yield* Caller, headers["last-event-id"], query.once);
        return createEventStreamResponse(frames);
      }),
      get: ({ params }) =>
        Effect.flatMap(Caller, (caller) => approvals.getApproval(caller, params.id)),
      reveal: Effect.fnUntraced(function* ({ params, payload }) {
        yield* disableCaching;
        return yield* approvals.revealSecret(yield* Caller, params.id, payload.placeholder);
      }),
      previewOffer: ({ params, payload }) =>
        Effect.flatMap(Caller, (caller) => approvals.previewOffer(caller, params.id, payload)),
      steer: ({ params, payload: { text, inputId } }) =>
        Effect.flatMap(Caller, (caller) =>
          approvals.steerApproval(caller, params.id, text, inputId),
        ),
    });
  }),
);
