import type { RiskDescriptor } from "@holdpoint/contract/approval/ApprovalView";
import type { ParsedToolCall } from "../parseToolCall.ts";
import { OUTPUT_STREAM_PATH, SOCKET_PATH } from "../paths/devicePaths.ts";
import type { FileAccess } from "../paths/FileAccessList.ts";
import { isWithinDirectory, resolvePath } from "../paths/resolvePath.ts";
import { createProjectPathMapper } from "../policy/createProjectPathMapper.ts";
import { redactJson } from "../redaction/redaction.ts";
import { isCredentialPath } from "./credentialPaths.ts";
import { findWorstFinding, MAX_SEVERITY, type RiskFinding } from "./findings.ts";
import { listScriptFindings } from "./listScriptFindings.ts";
import { listToolFindings } from "./listToolFindings.ts";
import { applySeverityOverrides, type CompiledSeverityOverrides } from "./severityOverrides.ts";

type ProtectedPathMatcher = (call: ParsedToolCall) => boolean;

const MAX_PATHS = 20;
const MAX_TEXT_LENGTH = 240;
const BLOCK_DEVICE_PATH = /^\/dev\/(?:[shv]d|xvd|nvme|r?disk|mmcblk|mapper)/;
const DISPLAYED_ROLE = /^(?:list|read|create|write|destination)$/;

/**
 * Redacts `text` before truncating it to `MAX_TEXT_LENGTH`, because a truncated secret may not be
 * detected.
 */
function redactAndTruncate(text: string) {
  const redactedText = redactJson(text.slice(0, 16 * MAX_TEXT_LENGTH));
  const isTruncated = redactedText.length > MAX_TEXT_LENGTH || text.length > 16 * MAX_TEXT_LENGTH;
  return isTruncated ? `${redactedText.slice(0, MAX_TEXT_LENGTH)}…` : redactedText;
}

function summarizeCall(call: ParsedToolCall, redactedCommand: string | undefined) {
  const { toolName, command, script, paths, fields } = call;
  if (redactedCommand === undefined) {
    const target = paths.slice(0, MAX_PATHS).join(", ") || fields.url || fields.query;
    return redactAndTruncate(typeof target === "string" ? `${toolName} ${target}` : toolName);
  }
  const summary = redactAndTruncate(redactedCommand);
  if (summary === command || !script?.commands.length) return summary;
  // List the programs, so that truncation and redaction cannot hide what the command executes.
  const programs = new Set(script.commands.map(([name]) => name));
  return `${summary} (runs ${redactAndTruncate([...programs].join(", "))})`;
}

/**
 * Returns `reason` as one redacted line. Outside its command a secret may not be detected, so every
 * word that redaction removed from the command is removed from the reason too.
 */
function redactReason(reason: string, command?: string, redactedCommand?: string) {
  const line = reason
    .slice(0, 16 * MAX_TEXT_LENGTH)
    .replace(/[\s\p{C}]+/gu, " ")
    .trim();
  if (command === undefined || redactedCommand === undefined || command === redactedCommand)
    return redactAndTruncate(line);
  const visibleLine = redactAndTruncate(line);
  return visibleLine.replace(/[\w+%-]+/g, (word) =>
    command.includes(word) && !redactedCommand.includes(word) ? "…" : word,
  );
}

/** Whether `realPath` is inside the project, or inside `cwd` if there is no project. */
function isInsideProject(realPath: string, call: ParsedToolCall) {
  const directory = call.projectDirectory ?? call.cwd;
  return directory === undefined
    ? !/^(?:\/|\.\.)/.test(realPath)
    : isWithinDirectory(realPath, call.realPaths.get(directory) ?? directory);
}

function findAccessRisk(access: FileAccess, call: ParsedToolCall): RiskFinding | undefined {
  const { word, path, realPath, mode, isGlob } = access;
  if (SOCKET_PATH.test(path)) return { axis: "network", reason: `connects to ${path}` };
  if (mode === "read" && (isCredentialPath(path, isGlob) || isCredentialPath(realPath)))
    return { axis: "credential", reason: `reads the credential file ${word}` };
  if ((mode !== "write" && mode !== "create") || OUTPUT_STREAM_PATH.test(path)) return undefined;
  if (BLOCK_DEVICE_PATH.test(path) || BLOCK_DEVICE_PATH.test(realPath))
    return { axis: "destructive", reason: `overwrites the device ${realPath}` };
  return isInsideProject(realPath, call)
    ? undefined
    : { axis: "outside_project", reason: `writes ${realPath}, outside the project` };
}

function listFindings(call: ParsedToolCall, accessesProtectedPath: ProtectedPathMatcher) {
  const findings = [
    ...(call.script ? listScriptFindings(call, call.script) : []),
    ...listToolFindings(call),
    ...call.accesses.flatMap((access) => findAccessRisk(access, call) ?? []),
  ];
  // A read-only script can open a path through a variable, as in `f=.env; cat $f`.
  const isReadOnly = findings.every(({ axis }) => axis === "read");
  if (
    isReadOnly &&
    call.accesses.some(
      ({ mode, path, isGlob }) => mode === "unknown" && isCredentialPath(path, isGlob),
    )
  )
    findings.push({ axis: "credential", reason: "may read a credential file" });
  if (accessesProtectedPath(call))
    findings.push({
      axis: "protected",
      reason: "accesses Holdpoint's data or an agent's settings",
    });
  if (findings.length === 0) findings.push({ axis: "execute", reason: "runs no program" });
  return findings;
}

const listAxes = (findings: readonly RiskFinding[]) => [
  ...new Set(findings.map(({ axis }) => axis)),
];

export const assessRiskAxes = (call: ParsedToolCall, accessesProtectedPath: ProtectedPathMatcher) =>
  listAxes(listFindings(call, accessesProtectedPath));

function listTouchedPaths(call: ParsedToolCall) {
  const { steps = [], redirectTargets = [] } = call.script ?? {};
  const words = [
    ...steps
      .flatMap((step) => (step.type === "command" ? step.analysis.values : []))
      .flatMap(({ role, index, value }) => (index >= 0 && DISPLAYED_ROLE.test(role) ? value : [])),
    ...redirectTargets,
  ].filter((word) => word !== "-" && !OUTPUT_STREAM_PATH.test(word));
  const resolvedPaths = [...new Set(words)]
    .slice(0, MAX_PATHS)
    .map((word) => resolvePath(word, call));
  return [...new Set([...call.paths, ...resolvedPaths])].slice(0, MAX_PATHS).map(redactAndTruncate);
}

/**
 * Returns the risk axes of `call`, its severity (1 to 5, the maximum over the axes unless one of
 * `severityOverrides` applies), and a redacted reason, summary and path list.
 */
export function assessRisk(
  call: ParsedToolCall,
  accessesProtectedPath: ProtectedPathMatcher,
  severityOverrides: CompiledSeverityOverrides = [],
  projectRoot?: string,
): RiskDescriptor {
  const { command, script } = call;
  const findings = listFindings(call, accessesProtectedPath);
  const { axis = "execute", reason = "" } = findWorstFinding(findings) ?? {};
  // Redact the full command, as in the approval request: some secrets are found only by the parser,
  // which cannot parse a truncated script.
  const redactedCommand =
    command === undefined || script?.isOpaque ? command : redactJson({ command }).command;
  const isUnrecognized = script?.steps.some(
    (step) => step.type === "command" && !step.analysis.isRecognized,
  );
  const axes = listAxes(findings);
  const toProjectPath = createProjectPathMapper(call, projectRoot);
  const { severity, policyReason } = applySeverityOverrides(
    severityOverrides,
    call,
    axes,
    toProjectPath,
  );
  const assessedReason =
    axis === "read" && findings.length > 1
      ? "only reads"
      : redactReason(reason, command, redactedCommand);
  return {
    severity,
    axes,
    toolName: call.toolName,
    summary: summarizeCall(call, redactedCommand),
    touchedPaths: listTouchedPaths(call),
    reason: policyReason
      ? `${redactReason(policyReason)} (assessment: ${assessedReason})`
      : assessedReason,
    ...(isUnrecognized && { isUnrecognized }),
  };
}

/** Whether the call has severity 5. Such a call always requires human approval. */
export const isIrreversible = ({ severity }: RiskDescriptor) => severity === MAX_SEVERITY;
