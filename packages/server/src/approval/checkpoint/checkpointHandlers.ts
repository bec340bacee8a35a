import { Runtime } from "@holdpoint/actors/Runtime";
import { Caller } from "@holdpoint/contract/core/access";
import {
  expireCheckpoint,
  reopenCheckpoint,
} from "@holdpoint/domain/approval/checkpoint/agentCommands";
import type { Command } from "@holdpoint/domain/core/entity";
import { Effect } from "effect";
import { JobRunner } from "../../core/JobRunner.ts";
import { defineHandlers } from "../../http/handlerGroups.ts";
import { decodeRequestBody } from "../../http/decodeRequestBody.ts";
import { Quorums } from "../quorum/Quorums.ts";
import { decodeOpenRequest } from "./callJobs.ts";
import { Checkpoints } from "./Checkpoints.ts";
import { createLosslessResponse } from "./createLosslessResponse.ts";

interface ResumeTokenRequest {
  readonly params: { readonly checkpointId: string };
  readonly headers: { readonly "checkpoint-token"?: string };
}

export const checkpointHandlers = defineHandlers(
  "checkpoints",
  Effect.fnUntraced(function* (handlers) {
    const runtime = yield* Runtime;
    const checkpoints = yield* Checkpoints;
    const quorums = yield* Quorums;
    const jobRunner = yield* JobRunner;

    const requireCheckpoint = ({ params, headers }: ResumeTokenRequest) =>
      Effect.flatMap(Caller, (caller) =>
        checkpoints.findByResumeToken(caller, params.checkpointId, headers["checkpoint-token"]),
      );

    const executeOnCheckpoint = Effect.fnUntraced(function* <Reply>(
      request: ResumeTokenRequest,
      createCommand: (id: string) => Command<Reply>,
    ) {
      const checkpoint = yield* requireCheckpoint(request);
      return yield* runtime.executeCommand(
        checkpoint,
        (yield* Caller).principal,
        createCommand(checkpoint.id),
      );
    });

    const handlersWithOpen = handlers.handleRaw(
      "open",
      Effect.fnUntraced(function* ({ request }) {
        const body = yield* decodeRequestBody(jobRunner, request, decodeOpenRequest);
        const { created, checkpoint } = yield* checkpoints.openCheckpoint(yield* Caller, body);
        return createLosslessResponse(checkpoint, created ? 201 : 200);
      }),
    );

    return handlersWithOpen.handleAll({
      find: ({ params, query }) =>
        Effect.flatMap(Caller, (caller) =>
          checkpoints.findCheckpoints(caller, params.sessionId, query),
        ),
      wait: (request) =>
        Effect.flatMap(requireCheckpoint(request), (checkpoint) =>
          Effect.map(
            checkpoints.waitForChange(checkpoint, request.query.waitSeconds ?? 0),
            createLosslessResponse,
          ),
        ),
      claim: Effect.fnUntraced(function* (request) {
        const [{ principal }, checkpoint] = [yield* Caller, yield* requireCheckpoint(request)];
        return {
          claimed: yield* quorums.claimCheckpoint(principal, checkpoint, request.payload.claimId),
        };
      }),
      outcome: Effect.fnUntraced(function* (request) {
        return {
          result: yield* checkpoints.reportOutcome(
            yield* Caller,
            yield* requireCheckpoint(request),
            request.payload,
          ),
        };
      }),
      reopen: (request) =>
        executeOnCheckpoint(request, (id) => reopenCheckpoint(id, request.payload.reason)).pipe(
          Effect.map((reopened) => ({ reopened })),
        ),
      expire: (request) =>
        executeOnCheckpoint(request, (id) =>
          expireCheckpoint(id, request.query.reason ?? "withdrawn"),
        ).pipe(Effect.map((expired) => ({ expired }))),
    });
  }),
);
