import { hasBidiControls } from "@holdpoint/call-analysis/hasBidiControls";
import { type ParsedToolCall, parseToolCall } from "@holdpoint/call-analysis/parseToolCall";
import {
  type CompiledPolicy,
  compilePolicy,
  type EvaluatedRule,
} from "@holdpoint/call-analysis/policy/compilePolicy";
import { evaluatePolicy } from "@holdpoint/call-analysis/policy/evaluatePolicy";
import { redactText } from "@holdpoint/call-analysis/redaction/redaction";
import { assessRisk, isIrreversible } from "@holdpoint/call-analysis/risk/assessRisk";
import { createProtectedPathMatcher } from "@holdpoint/call-analysis/risk/protectedPaths";
import {
  type CompiledSeverityOverrides,
  compileSeverityOverrides,
} from "@holdpoint/call-analysis/risk/severityOverrides";
import { createRuleOffers } from "@holdpoint/call-analysis/rules/createRuleOffers";
import {
  type CallContext,
  CheckpointsApi,
  type OpenCheckpointRequest,
} from "@holdpoint/contract/approval/checkpoint/CheckpointsApi";
import type { SeverityOverride } from "@holdpoint/contract/approval/policy/Policy";
import type { CheckpointRequest } from "@holdpoint/domain/approval/checkpoint/checkpointEvents";
import { needsInputBinding, isToolGate } from "@holdpoint/domain/approval/checkpoint/gates";
import { hashCanonicalJson } from "@holdpoint/domain/core/digest";
import { isDeepStrictEqual } from "node:util";
import { parseValue, type SerializedValue, toJsonText } from "../../core/SerializedValue.ts";
import { createBodyDecoder, type DecodedBody } from "../../http/createBodyDecoder.ts";
import { preparePayload } from "./payloadJobs.ts";

// These keys cache a derived value on one thread: structured cloning omits a symbol key.
const PATH_MATCHER = Symbol("pathMatcher");
const PARSED_CALL = Symbol("parsedCall");
const COMPILED_OVERRIDES = Symbol("compiledOverrides");
export const COMPILED_POLICY = Symbol("compiledPolicy");

export interface AnalysisSettings {
  readonly homeDirectory: string;
  readonly protectedDirectories: readonly string[];
  [PATH_MATCHER]?: (call: ParsedToolCall) => boolean;
}

export interface SeverityPolicy {
  readonly severityOverrides: readonly SeverityOverride[];
  [COMPILED_OVERRIDES]?: CompiledSeverityOverrides;
}

export type CallDescriptor = Pick<CheckpointRequest, "toolName" | "context">;

/** A tool call as a job argument. */
export interface CallSource {
  readonly settings: AnalysisSettings;
  readonly descriptor: CallDescriptor;
  readonly input: SerializedValue | undefined;
  readonly severityPolicy?: SeverityPolicy;
  /** The root of the session's project, which `severityPolicy` needs for a call in a worktree. */
  readonly projectRoot?: string;
  [PARSED_CALL]?: ParsedToolCall;
}

export const getPathMatcher = (settings: AnalysisSettings) =>
  (settings[PATH_MATCHER] ??= createProtectedPathMatcher(settings.protectedDirectories));

export function parseGateCall(
  { homeDirectory }: AnalysisSettings,
  { toolName = "", context }: CallDescriptor,
  input: unknown,
) {
  const {
    cwd,
    projectRoot,
    home = homeDirectory,
    realPaths,
    ignoredPaths,
    existingPaths,
  } = context ?? {};
  const realPathByPath = new Map(realPaths?.map(({ path, realPath }) => [path, realPath]));
  const resolveRealPath = realPaths && ((path: string) => realPathByPath.get(path) ?? path);
  const isIgnoredPath = ignoredPaths && ((path: string) => ignoredPaths.includes(path));
  const isExistingPath = existingPaths && ((path: string) => existingPaths.includes(path));
  return parseToolCall(toolName, input, {
    cwd,
    home,
    projectRoot,
    resolveRealPath,
    isIgnoredPath,
    isExistingPath,
  });
}

export const getParsedCall = (source: CallSource) =>
  (source[PARSED_CALL] ??= parseGateCall(
    source.settings,
    source.descriptor,
    parseValue(source.input),
  ));

const getSeverityOverrides = ({ severityPolicy: policy }: CallSource) =>
  policy && (policy[COMPILED_OVERRIDES] ??= compileSeverityOverrides(policy.severityOverrides));

export const assessCallRisk = (source: CallSource) =>
  assessRisk(
    getParsedCall(source),
    getPathMatcher(source.settings),
    getSeverityOverrides(source),
    source.projectRoot,
  );

export const evaluateCallPolicy = <Rule extends EvaluatedRule>(
  source: CallSource,
  policy: {
    rules: readonly Rule[];
    projectRoot?: string;
    [COMPILED_POLICY]?: CompiledPolicy<Rule>;
  },
  asksOnHighSeverity: boolean,
) =>
  evaluatePolicy(policy[COMPILED_POLICY] ?? compilePolicy(policy.rules), getParsedCall(source), {
    isProtectedPath: getPathMatcher(source.settings),
    asksOnHighSeverity,
    projectRoot: policy.projectRoot ?? source.projectRoot,
    severityOverrides: getSeverityOverrides(source),
  });

/** `source.input` is the redacted preview, so the offers contain no secret. */
export function createPreviewRuleOffers(source: CallSource, isTruncated: boolean) {
  const call = getParsedCall(source);
  return call.script && isTruncated ? [] : createRuleOffers(call);
}

export type OpenRequestBody = DecodedBody<
  Omit<OpenCheckpointRequest, "input" | "state">,
  "input" | "state"
>;

const openBodyDecoder = createBodyDecoder(
  CheckpointsApi.endpoints.open,
  ({ input, state, ...fields }: OpenCheckpointRequest) => ({ fields, inputs: { input, state } }),
);

export const decodeOpenRequest = (bytes: Uint8Array) => openBodyDecoder(bytes);

const INEXACT_INPUT_REASON =
  "The agent did not report this call's exact input. This is its own description of the call, so no rule can approve it.";

const formatAskReason = ({ askReason, isInputInexact }: Partial<OpenCheckpointRequest>) =>
  [askReason && redactText(askReason), isInputInexact && INEXACT_INPUT_REASON]
    .filter(Boolean)
    .join(" ") || undefined;

const selectPaths = ({ cwd, projectRoot, home, realPaths }: CallContext = {}) =>
  [cwd, projectRoot, home, realPaths] as const;

/**
 * Hashes, analyzes and redacts a request to open a checkpoint. `source.descriptor` holds the
 * request's fields, except `token`, `sessionId`, `input` and `state`.
 */
export function prepareCheckpointRequest(
  source: CallSource & { descriptor: Omit<OpenRequestBody["fields"], "token" | "sessionId"> },
  token: string,
  state: SerializedValue | undefined,
) {
  const { descriptor: fields, input } = source;
  const { gateKind, toolName } = fields;
  // `token` salts both hashes. It is never stored or returned, so the input cannot be guessed
  // from them.
  const inputHash = hashCanonicalJson([token, toolName, parseValue(input)]);
  const risk = isToolGate(gateKind) ? assessCallRisk(source) : undefined;
  const context = redactText(fields.context);
  return {
    derivedFields: {
      gateKind: risk && isIrreversible(risk) ? "irreversible_ask" : gateKind,
      // Hashes the request as submitted, so a retry matches regardless of the call analysis.
      requestHash: hashCanonicalJson([inputHash, fields, parseValue(state)]),
      boundInputHash: needsInputBinding(gateKind) ? inputHash : undefined,
      context,
      askReason: formatAskReason(fields),
      localDenial: fields.localDenial && redactText(fields.localDenial),
      risk,
      hasBidiControls:
        [toolName, input && toJsonText(input)].some((text) => text && hasBidiControls(text)) ||
        undefined,
    } satisfies Partial<CheckpointRequest>,
    payload: input && preparePayload(input),
    hasRedactedPath:
      context !== fields.context &&
      !isDeepStrictEqual(selectPaths(context), selectPaths(fields.context)),
  };
}
