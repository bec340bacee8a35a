import { OUTPUT_STREAM_PATH } from "../paths/devicePaths.ts";
import { getProgramName } from "../shell/argv.ts";
import { assignRoles } from "./assignRoles.ts";
import { CompiledSpec, type ConditionTerm, parseRoles } from "./compileSpec.ts";
import { matchesCondition } from "./conditions.ts";
import { findDestructiveName, hasDestructiveSql } from "./destructiveNames.ts";
import { RENAMED_CLI_CASES } from "./families/holdpoint.ts";
import { classifySource, isLanguage } from "./languages/classifySource.ts";
import {
  type Argument,
  type CommandOption,
  parseArguments,
  type ParsedArguments,
} from "./parseArguments.ts";
import { type Effect, isWorseEffect, type Outcome, type ProgramSpec } from "./ProgramSpec.ts";
import { findProgram } from "./programTable.ts";
import { formatReason, getEffect } from "./reasons.ts";

/** What the program table says about one command. A wrapped command needs its own analysis. */
export interface CommandAnalysis {
  /** The canonical name, or the base name of a program that the table does not have. */
  readonly program: string;
  /** False if the table does not have the program or its subcommand. */
  readonly isRecognized: boolean;
  /** Canonical names, with aliases resolved. */
  readonly subcommands: readonly string[];
  /** With clusters split and abbreviations expanded. */
  readonly options: readonly CommandOption[];
  readonly operands: readonly Argument[];
  /** The options' values, then the operands. Filter by `role` for paths, secrets and targets. */
  readonly values: readonly Argument[];
  readonly wrappedCommands: readonly (readonly string[])[];
  /** The shell source that the command runs, excluding its standard input. */
  readonly wrappedScripts: readonly string[];
  /** How the command uses its standard input. `script` means that a shell runs it. */
  readonly stdin: ProgramSpec["stdin"];
  readonly isRemote: boolean;
  readonly appendsOperands: boolean;
  /** False if an argument that expands to an option may make the program write or run something. */
  readonly allowsUnknownOptions: boolean;
  readonly effect: Effect;
  /** One phrase that explains `effect`, such as "deletes the branch main". It is not redacted. */
  readonly reason: string;
}

const UNKNOWN_PROGRAM = new CompiledSpec({
  syntax: "go",
  options: "--output=?write --output-file=?write",
  raise: RENAMED_CLI_CASES,
  ignoresHelp: true,
});
/** An executable elsewhere may be any program, whatever its name. */
const SYSTEM_EXECUTABLE = /^(?:(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin\/)?[^/]+$/;
/** A word that the shell may expand to an option. */
const LEADING_EXPANSION = /^(?:`|\$(?!\{?(?:HOME|PWD)\b|\(pwd\))[\w{(@*])/;

const isWrite = ({ role, value }: Argument) =>
  (role === "write" || role === "destination" || role === "create") &&
  !OUTPUT_STREAM_PATH.test(value);

const listValues = (values: readonly Argument[], role: Argument["role"]) =>
  values.flatMap((argument) => (argument.role === role ? argument.value : []));

/** After an operand, `--help` may be a file name or an argument for a script. */
function isHelpRequest(argv: readonly string[], parsed: ParsedArguments) {
  const { node, options, operandIndexes, subcommands } = parsed;
  const [option] = options;
  if (node.spec.ignoresHelp || options.length !== 1 || option?.index !== argv.length - 1)
    return false;
  if (option.values.length > 0 || (operandIndexes.length > 0 && !node.verbs)) return false;
  return /^--?help$/.test(option.name) || (/^--?version$/.test(option.name) && !subcommands[0]);
}

/** Returns the outcomes of the options that run or write something, or that are not known. */
function* listOptionOutcomes(
  parsed: ParsedArguments,
  operands: readonly Argument[],
  isReadOnly: boolean,
) {
  const isStrict = isReadOnly && !parsed.node.spec.allowsUnknownOptions;
  for (const { name, isKnown, runsProgram, values } of parsed.options) {
    if (runsProgram) yield `execute: runs another program through {command} ${name}` as const;
    else if (values.some(isWrite)) yield `write: writes {${name}}` as const;
    else if (!isKnown && (isStrict || (isReadOnly && parsed.isAmbiguous)))
      yield "execute: runs {command} with an option that is not recognised" as const;
    // A program that parses in two passes, such as `git archive`, may take a value as an option.
    else if (isStrict && values.some(({ offset, value }) => offset === 0 && /^-\D/.test(value)))
      yield "execute: runs {command} with a value that may be an option" as const;
  }
  const mayBeOption = ({ role, value, index }: Argument) =>
    (parsed.separatorIndex < 0 || index < parsed.separatorIndex) &&
    !isLanguage(role) &&
    role !== "command" &&
    LEADING_EXPANSION.test(value);
  if ((isStrict || parsed.node.raises.length > 0) && operands.some(mayBeOption))
    yield "execute: runs {command} with an argument that is known only at run time" as const;
}

/** Returns the outcomes of the source text in `values`. Redis takes one command as many words. */
function* listSourceOutcomes(values: readonly Argument[]) {
  for (const [role, group] of Map.groupBy(values, (argument) => argument.role)) {
    const sources = group.map(({ value }) => value);
    if (role === "redis") yield classifySource(role, sources.join(" "));
    else if (isLanguage(role)) for (const source of sources) yield classifySource(role, source);
  }
}

/**
 * Analyses `argv` by the program table, without running anything. `stdinTexts` are the command's
 * heredocs and here-strings.
 */
export function analyzeCommand(
  argv: readonly string[],
  stdinTexts: readonly string[] = [],
): CommandAnalysis {
  const [executable = ""] = argv;
  const entry = findProgram(executable);
  const program = entry?.name ?? getProgramName(argv);
  const parsed = parseArguments(argv, entry?.root ?? UNKNOWN_PROGRAM);
  const { node, subcommands, options, operandIndexes, separatorIndex } = parsed;
  const operandValues = operandIndexes.map((index) => argv[index] ?? "");
  const separatedOperands = separatorIndex < 0 ? [] : argv.slice(separatorIndex + 1);
  const matches = (terms: readonly ConditionTerm[], visibleOptions = options) =>
    matchesCondition(terms, visibleOptions, operandValues, separatedOperands);
  const specCase = node.cases.find(([terms]) => matches(terms, parsed.ownOptions))?.[1];
  const spec = specCase ? { ...node.spec, ...specCase } : node.spec;

  const isHelp = isHelpRequest(argv, parsed);
  const hasUnknownSubcommand =
    (node.subcommands ?? node.verbs) !== undefined &&
    operandValues.length > 0 &&
    spec.operands === undefined &&
    !specCase &&
    !isHelp;
  const isRecognized = entry !== undefined && !hasUnknownSubcommand;
  // An unknown option may take the dry-run option as its value.
  const isDryRun =
    isRecognized &&
    node.dryRun !== undefined &&
    matches(node.dryRun) &&
    options.every(({ isKnown, index }) => isKnown || !argv[index + 1]?.startsWith("-"));
  let outcome: Outcome = spec.effect ?? "execute";
  const raiseOutcome = (candidate: Outcome) => {
    // Of two read-only outcomes, the later one is more specific.
    if (outcome === "read" || isWorseEffect(getEffect(candidate), getEffect(outcome)))
      outcome = candidate;
  };

  const defaultRoles = getEffect(outcome) === "read" && isRecognized ? "read..." : "path...";
  const roles = parseRoles(spec.operands ?? (spec.isRemote ? "name..." : defaultRoles));
  const operands = assignRoles(argv, parsed, roles, spec.defaultOperand).map((operand) =>
    isDryRun && isWrite(operand) ? { ...operand, role: "list" as const } : operand,
  );
  const values = [...options.flatMap((option) => option.values), ...operands];
  const hasSourceArgument = values.some(({ role }) => role === spec.stdin);
  const stdin = isHelp || (hasSourceArgument && spec.stdin !== "text") ? undefined : spec.stdin;

  if (operands.some(isWrite)) raiseOutcome("write");
  for (const sourceOutcome of listSourceOutcomes(values)) raiseOutcome(sourceOutcome);
  if (isLanguage(stdin)) {
    if (stdinTexts.length === 0) raiseOutcome("execute: runs {command} on its standard input");
    for (const text of stdinTexts) raiseOutcome(classifySource(stdin, text));
  }
  if (isDryRun) outcome = "read: is a dry run of {command}";
  for (const [terms, raisedOutcome] of node.raises) if (matches(terms)) raiseOutcome(raisedOutcome);
  if (!isRecognized) {
    const name = entry ? "{command} {1}" : "{command}";
    if (!isWorseEffect(getEffect(outcome), "execute"))
      outcome = `execute: runs ${name}, which is not recognised`;
  }
  const hasTarget = values.some(({ role }) => role === "target");
  const targetNames = hasTarget ? operands.map(({ value }) => value) : [];
  const actionNames = isRecognized ? targetNames : argv.slice(1);
  const destructiveName =
    argv.at(-1) !== "--help" &&
    (findDestructiveName(actionNames) ??
      (entry ? undefined : findDestructiveName([program.replace(/\.\w{1,4}$/, "")])));
  if (!isRecognized && hasDestructiveSql(actionNames))
    raiseOutcome("destructive: runs {command} with SQL that deletes data");
  if (destructiveName)
    raiseOutcome(`destructive: runs {command} with "${destructiveName}", which suggests data loss`);
  const isReadOnly = getEffect(outcome) === "read";
  for (const optionOutcome of listOptionOutcomes(parsed, operands, isReadOnly))
    raiseOutcome(optionOutcome);
  if (isHelp) outcome = "read: prints the help or version of {command}";
  if (!SYSTEM_EXECUTABLE.test(executable)) raiseOutcome("execute: runs a local file as {command}");

  const commandGroups = [...options.map((option) => option.values), operands];
  const joinedScript = listValues(values, "words").join(" ");
  return {
    program,
    isRecognized,
    subcommands,
    options,
    operands,
    values,
    wrappedCommands: commandGroups
      .map((group) => listValues(group, "command"))
      .filter((command) => command.length > 0),
    wrappedScripts: [...listValues(values, "script"), ...(joinedScript ? [joinedScript] : [])],
    stdin,
    isRemote: spec.isRemote ?? false,
    appendsOperands: spec.appendsOperands ?? false,
    allowsUnknownOptions: spec.allowsUnknownOptions ?? false,
    effect: getEffect(outcome),
    reason: formatReason(outcome, [program, ...subcommands].join(" "), operands, options),
  };
}
