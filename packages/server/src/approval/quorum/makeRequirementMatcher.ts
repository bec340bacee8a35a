import type { StateReader } from "@holdpoint/actors/StateReader";
import type { ApiError } from "@holdpoint/contract/core/ApiError";
import type {
  CheckpointRequest,
  CheckpointRequirement,
} from "@holdpoint/domain/approval/checkpoint/checkpointEvents";
import { isQuestionRequest } from "@holdpoint/domain/approval/checkpoint/gates";
import type { AggregateAddress } from "@holdpoint/domain/core/commit";
import { Effect } from "effect";
import { LRUCache } from "lru-cache";
import { JobRunner } from "../../core/JobRunner.ts";
import type { CallSource } from "../checkpoint/callJobs.ts";
import type { SubjectPolicy } from "../rule/makePolicyCache.ts";
import { Rules } from "../rule/Rules.ts";
import {
  createRequirementPolicy,
  matchRequirements,
  type RequirementPolicy,
} from "./requirementJobs.ts";

const NO_REQUIREMENTS = Effect.succeed<readonly CheckpointRequirement[]>([]);
const MAX_CACHED_MATCHES = 10_000;

export interface MatchedCall {
  readonly session: AggregateAddress;
  /** Defaults to the machine that created the session. */
  readonly machineId?: string;
  readonly request: CheckpointRequest;
  /** Set if `readSource` returns an edit of the request's input. */
  readonly isEdited?: boolean;
  /** Runs only if the session's policy has a requirement. */
  readonly readSource: () => Effect.Effect<CallSource, ApiError>;
}

interface CachedMatch {
  readonly policyRef: WeakRef<RequirementPolicy>;
  readonly requirements: readonly CheckpointRequirement[];
}

/**
 * Creates the function that lists the requirements of all ask rules that match a call, for every
 * gate kind. A question runs nothing, so no rule applies to it.
 */
export const makeRequirementMatcher = Effect.gen(function* () {
  const rules = yield* Rules;
  const jobRunner = yield* JobRunner;
  const requirementPolicies = new WeakMap<SubjectPolicy, RequirementPolicy>();
  /** Every vote and claim repeats the match, which reads and parses the whole input. */
  const matchByRequestHash = new LRUCache<string, CachedMatch>({ max: MAX_CACHED_MATCHES });

  return (
    reader: StateReader,
    { session, machineId, request, isEdited, readSource }: MatchedCall,
  ): Effect.Effect<readonly CheckpointRequirement[], ApiError> => {
    if (request.toolName === undefined || isQuestionRequest(request)) return NO_REQUIREMENTS;
    const sessionPolicy = rules.findSessionPolicy(reader, session, machineId);
    if (!sessionPolicy) return NO_REQUIREMENTS;
    const policy = requirementPolicies.getOrInsertComputed(sessionPolicy, createRequirementPolicy);
    if (policy.rules.length === 0) return NO_REQUIREMENTS;
    const cachedMatch = isEdited ? undefined : matchByRequestHash.get(request.requestHash);
    if (cachedMatch?.policyRef.deref() === policy) return Effect.succeed(cachedMatch.requirements);

    return Effect.gen(function* () {
      const source = yield* readSource();
      const requirements = yield* jobRunner.run(
        matchRequirements,
        source.input?.byteLength ?? 0,
        source,
        policy,
        sessionPolicy.projectRoot,
      );
      if (!isEdited)
        matchByRequestHash.set(request.requestHash, {
          policyRef: new WeakRef(policy),
          requirements,
        });
      return requirements;
    });
  };
});
