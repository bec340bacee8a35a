import { HoldpointError } from "@holdpoint/client/http/HoldpointError";
import { formatCount } from "@holdpoint/client/presentation/ruleLabels";
import type { PolicyIssue } from "@holdpoint/contract/approval/policy/PolicyPlan";
import { getErrorMessage } from "@holdpoint/contract/core/UserFacingError";
import { normalizePolicyFile } from "@holdpoint/server/approval/policy/file/policyFileJobs";
import { basename } from "node:path";
import {
  connectAsMember,
  findMemberLogin,
  type MemberConnection,
  resolveMemberLogin,
} from "../approver/connectAsMember.ts";
import { escapeTerminalText } from "../escapeTerminalText.ts";
import {
  formatPlan,
  formatPolicyYaml,
  formatTestResult,
  joinEscapedLines,
} from "./formatPolicy.ts";
import { type LocatedIssue, PolicySource } from "./PolicySource.ts";

const REQUEST_TIMEOUT_MS = 120_000;

interface ServerFlags {
  readonly url?: string;
  readonly token?: string;
  readonly json: boolean;
}

interface FileFlags extends ServerFlags {
  readonly file: string;
  readonly prune: boolean;
}

const createTimeoutSignal = () => AbortSignal.timeout(REQUEST_TIMEOUT_MS);

const printOutput = ({ json }: ServerFlags, result: object, formatText: () => string) =>
  console.log(escapeTerminalText(json ? JSON.stringify(result) : formatText()));

const sortIssues = (issues: readonly LocatedIssue[]) =>
  issues.toSorted((a, b) => a.line - b.line || a.column - b.column);

const formatIssues = (level: string, issues: readonly LocatedIssue[]) =>
  joinEscapedLines(
    issues.map(
      ({ file, line, column, message }) => `${file}:${line}:${column}: ${level}: ${message}`,
    ),
  );

/** Prints `issues` as JSON if that is requested, and throws an error that lists them. */
function rejectFile(flags: FileFlags, issues: readonly LocatedIssue[]): never {
  const errors = sortIssues(issues);
  if (flags.json) printOutput(flags, { valid: false, errors }, String);
  throw new Error(`${formatIssues("error", errors)}\n${formatCount(errors.length, "error")}.`);
}

function reportWarnings(flags: FileFlags, source: PolicySource, issues: readonly PolicyIssue[]) {
  const warnings = sortIssues(issues.map(source.locateIssue));
  if (!flags.json && warnings.length > 0) console.error(formatIssues("warning", warnings));
  return warnings;
}

const readSource = ({ file }: FileFlags) =>
  PolicySource.read(file).catch((error) => {
    const isEncodingError = error.code === "ERR_ENCODING_INVALID_ENCODED_DATA";
    const cause = isEncodingError
      ? "it is not valid UTF-8 or UTF-16. Save it as UTF-8."
      : getErrorMessage(error);
    throw new Error(`Cannot read ${file}: ${cause}`);
  });

async function connectAsOwner(flags: ServerFlags) {
  const connection = await connectAsMember(await resolveMemberLogin(flags));
  const { name, role } = connection.profile;
  if (role !== "owner")
    throw new Error(
      `The policy commands need an owner's credential, but ${name} has the role ${role}.`,
    );
  return connection;
}

/** Returns the warnings that need no server. Throws with every error that needs none. */
function checkLocally(flags: FileFlags, source: PolicySource) {
  const { errors, warnings } = normalizePolicyFile(source.policy);
  const allErrors = [...source.errors, ...errors.map(source.locateIssue)];
  return allErrors.length > 0 ? rejectFile(flags, allErrors) : warnings;
}

/** Sends the file's valid entries to `route`. Throws with the file's and the server's errors together. */
async function submitFile<Route extends "POST /v1/policy/plan" | "POST /v1/policy/test">(
  flags: FileFlags,
  source: PolicySource,
  route: Route,
) {
  const body = { policy: source.policy, prune: flags.prune };
  try {
    const connection = await connectAsOwner(flags);
    const sendRequest = connection.call as (
      route: Route,
      request: object,
    ) => ReturnType<typeof connection.call<Route>>;
    const response = await sendRequest(route, { body, signal: createTimeoutSignal() });
    if (source.errors.length === 0) return { connection, body, response };
  } catch (error) {
    if (error instanceof HoldpointError && error.code === "invalid_content")
      rejectFile(flags, [
        ...source.errors,
        ...(error.details as PolicyIssue[]).map(source.locateIssue),
      ]);
    // The file's own errors are reported even if the server cannot be used.
    checkLocally(flags, source);
    throw error;
  }
  return rejectFile(flags, source.errors);
}

export async function exportPolicy(flags: ServerFlags) {
  const { call, url } = await connectAsOwner(flags);
  const { policy } = await call("GET /v1/policy/export", { signal: createTimeoutSignal() });
  printOutput(flags, policy, () => formatPolicyYaml(policy, url));
}

export async function checkPolicy(flags: FileFlags & { readonly offline: boolean }) {
  const source = await readSource(flags);
  const usesServer = !flags.offline && (await findMemberLogin(flags)) !== undefined;
  const issues = usesServer
    ? (await submitFile(flags, source, "POST /v1/policy/plan")).response.warnings
    : checkLocally(flags, source);
  const warnings = reportWarnings(flags, source, issues);
  const suffix = usesServer
    ? ""
    : " Without a server, the account's members, machines and groups were not checked.";
  printOutput(flags, { valid: true, errors: [], warnings, referencesChecked: usesServer }, () =>
    joinEscapedLines([`${flags.file} is valid.${suffix}`]),
  );
}

export async function testPolicy(flags: FileFlags) {
  const source = await readSource(flags);
  const { response } = await submitFile(flags, source, "POST /v1/policy/test");
  const warnings = reportWarnings(flags, source, response.warnings);
  printOutput(flags, { ...response, warnings }, () => formatTestResult(response));
}

/** Shows the difference, unless the output is JSON. The result applies it or reports that it did not. */
export async function showDifference(flags: FileFlags) {
  const source = await readSource(flags);
  const { connection, body, response } = await submitFile(flags, source, "POST /v1/policy/plan");
  const plan = { ...response, warnings: reportWarnings(flags, source, response.warnings) };
  if (!flags.json) console.log(formatPlan(response));
  const { call }: MemberConnection = connection;

  return {
    hasChanges: plan.changes.length > 0,

    reportUnapplied() {
      if (flags.json) printOutput(flags, { applied: false, ...plan }, String);
    },

    async applyChanges() {
      const fileFields = { fileName: basename(flags.file), fileChecksum: source.sha256 };
      const result = await call("POST /v1/policy/apply", {
        body: { ...body, ...fileFields, planHash: plan.planHash },
        signal: createTimeoutSignal(),
      });
      const { approvedCount, deniedCount } = result.released;
      const suffix =
        approvedCount + deniedCount > 0
          ? ` Of the waiting calls, the new rules approved ${approvedCount} and denied ${deniedCount}.`
          : "";
      printOutput(flags, { ...result, ...plan }, () =>
        result.applied ? `Applied.${suffix}` : "These changes had already been applied.",
      );
    },
  };
}
