import {
  containsPlaceholder,
  getSecretsByPlaceholder,
  redactJson,
  restoreSecrets,
} from "@holdpoint/call-analysis/redaction/redaction";
import type { PasskeyAssertion } from "@holdpoint/contract/account/passkey/Passkey";
import { ApprovalsApi } from "@holdpoint/contract/approval/ApprovalsApi";
import { PlanMode, type Verdict } from "@holdpoint/contract/approval/checkpoint/Checkpoint";
import type { RuleOfferSelection } from "@holdpoint/contract/approval/rule/Rule";
import {
  createApiError,
  createInvalidFieldError,
  isApiError,
} from "@holdpoint/contract/core/ApiError";
import type { ResolutionRoute } from "@holdpoint/domain/approval/checkpoint/gates";
import {
  type DecisionBinding,
  hashResolution,
} from "@holdpoint/domain/approval/checkpoint/resolveCheckpoint";
import { hashCanonicalJson } from "@holdpoint/domain/core/digest";
import { Predicate, Schema } from "effect";
import { parseValue, serializeFields, type SerializedValue } from "../core/SerializedValue.ts";
import { createBodyDecoder } from "../http/createBodyDecoder.ts";
import { preparePayload } from "./checkpoint/payloadJobs.ts";

export interface DecisionRequest<Input = SerializedValue> extends DecisionBinding {
  readonly decision: Verdict;
  readonly updatedInput?: Input;
  readonly answer?: Input;
  readonly reason?: string;
  readonly message?: string;
  readonly remember?: RuleOfferSelection;
  readonly assertion?: PasskeyAssertion;
  /** Set by the server, never by a client, after it has verified an assertion of this passkey. */
  readonly passkeyId?: string;
}

const createDecisionDecoder = (route: ResolutionRoute) =>
  createBodyDecoder(ApprovalsApi.endpoints[route], (payload: DecisionRequest<unknown> | null) => {
    const { updatedInput, answer, ...fields } = payload ?? ({} as DecisionRequest<unknown>);
    const decision = route === "resume" || route === "wake" ? route : fields.decision;
    return { fields: { ...fields, decision }, inputs: { updatedInput, answer } };
  });

const decoderByRoute = new Map<ResolutionRoute, ReturnType<typeof createDecisionDecoder>>();

export const decodeDecisionRequest = (bytes: Uint8Array, route: ResolutionRoute) =>
  decoderByRoute.getOrInsertComputed(route, createDecisionDecoder)(bytes);

const hasInvalidNextMode = (answer: unknown) =>
  Predicate.hasProperty(answer, "nextMode") && !Schema.is(PlanMode)(answer.nextMode);

/** Validates and hashes `request`, and reports which of its inputs contain a placeholder. */
export function inspectDecision(
  request: DecisionRequest,
  route: ResolutionRoute,
  requestHash: string,
) {
  const { decision: verdict, reason, message } = request;
  const [updatedInput, answer] = [parseValue(request.updatedInput), parseValue(request.answer)];
  if (verdict === "edit" && updatedInput === undefined)
    return createInvalidFieldError("updatedInput", "Required when the decision is edit");
  if (route === "plan_review" && hasInvalidNextMode(answer)) {
    return createInvalidFieldError(
      "answer.nextMode",
      `Expected one of ${PlanMode.literals.join(", ")}`,
    );
  }
  return {
    hash: hashResolution({ requestHash }, { verdict, updatedInput, answer, reason, message }),
    hasPlaceholder: {
      updatedInput: updatedInput !== undefined && containsPlaceholder(updatedInput),
      answer: answer !== undefined && containsPlaceholder(answer),
    },
  };
}

/**
 * Returns `exactInput`, or null if this release numbers its placeholders differently from the
 * release that wrote `redactedInput`.
 */
function getResolvableInput(exactInput?: SerializedValue, redactedInput?: SerializedValue) {
  const input = parseValue(exactInput);
  return hashCanonicalJson([redactJson(input)]) === hashCanonicalJson([parseValue(redactedInput)])
    ? input
    : null;
}

/** Returns the secret that `placeholder` stands for in a call's input. */
export function resolvePlaceholder(
  placeholder: string,
  exactInput: SerializedValue | undefined,
  redactedInput: SerializedValue | undefined,
) {
  const input = getResolvableInput(exactInput, redactedInput);
  const value = getSecretsByPlaceholder(input).get(placeholder);
  return value === undefined
    ? createApiError(
        "invalid_content",
        `The placeholder ${placeholder} matches no secret of this call, or another release redacted it.`,
      )
    : { value };
}

/** Replaces the placeholders in `submitted`, the request field `field`, with the call's secrets. */
export function restorePlaceholders(
  field: string,
  submitted: SerializedValue,
  exactInput: SerializedValue | undefined,
  redactedInput: SerializedValue | undefined,
) {
  const { restored, unknownPlaceholder } = restoreSecrets(
    parseValue(submitted),
    getResolvableInput(exactInput, redactedInput),
  );
  if (unknownPlaceholder) {
    return createApiError(
      "invalid_content",
      `${field} contains the placeholder ${unknownPlaceholder}, which matches no secret of this call. Enter the literal value.`,
    );
  }
  const serializedFields = serializeFields({ [field]: restored });
  if (isApiError(serializedFields)) return serializedFields;
  const exact = serializedFields[field] ?? submitted;
  return { exact, payload: preparePayload(exact, submitted) };
}
