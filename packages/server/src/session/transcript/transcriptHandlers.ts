import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller } from "@holdpoint/contract/core/access";
import { Effect } from "effect";
import { HttpServerResponse } from "effect/http";
import { JobRunner } from "../../core/JobRunner.ts";
import { Budgets } from "../../http/Budgets.ts";
import { decodeRequestBody } from "../../http/decodeRequestBody.ts";
import { createEventStreamResponse } from "../../http/eventStream.ts";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { Sessions } from "../Sessions.ts";
import { makeTranscriptStream } from "./makeTranscriptStream.ts";
import { TranscriptDrafts } from "./TranscriptDrafts.ts";
import { prepareAppendRequest } from "./transcriptJobs.ts";
import { Transcripts } from "./Transcripts.ts";

export const transcriptHandlers = defineHandlers(
  "transcript",
  Effect.fnUntraced(function* (handlers) {
    const [runtime, sessions] = [yield* Runtime, yield* Sessions];
    const [budgets, jobRunner] = [yield* Budgets, yield* JobRunner];
    const [transcripts, drafts] = [yield* Transcripts, yield* TranscriptDrafts];
    const openStream = yield* makeTranscriptStream;

    const handlersWithAppend = handlers.handleRaw(
      "append",
      Effect.fnUntraced(function* ({ params, request }) {
        const entries = yield* decodeRequestBody(
          jobRunner,
          request,
          prepareAppendRequest,
          Date.now(),
        );
        const appendedCount = yield* transcripts.appendEntries(
          yield* Caller,
          params.sessionId,
          entries,
        );
        return { appendedCount };
      }),
    );

    return handlersWithAppend.handleAll({
      draft: Effect.fnUntraced(function* ({ params, payload }) {
        const session = yield* sessions.requireSession(yield* Caller, params.sessionId);
        yield* drafts.publishDraft(yield* runtime.getReader, session, payload);
      }),
      read: Effect.fnUntraced(function* ({ params, query }) {
        const json = yield* transcripts.readPage(yield* Caller, params.sessionId, query);
        return HttpServerResponse.text(json, { contentType: "application/json" });
      }),
      stream: Effect.fnUntraced(function* ({ params, query, headers }) {
        yield* budgets.reserveStream;
        const cursor = headers["last-event-id"] || query.cursor;
        return createEventStreamResponse(
          yield* openStream(yield* Caller, params.sessionId, cursor),
        );
      }),
    });
  }),
);
