import type { PolicyIssue } from "@holdpoint/contract/approval/policy/PolicyPlan";
import { SchemaAST, SchemaIssue } from "effect";

type Path = PolicyIssue["path"];

/** The keys that select a member of the file's unions. */
const DISCRIMINATOR_KEYS = ["match", "type"];

const formatLeaf = SchemaIssue.makeFormatterStandardSchemaV1();

const listFields = (ast: SchemaAST.AST): readonly SchemaAST.PropertySignature[] =>
  SchemaAST.isUnion(ast)
    ? ast.types.flatMap(listFields)
    : SchemaAST.isObjects(ast)
      ? ast.propertySignatures
      : [];

const listLiterals = (ast: SchemaAST.AST): unknown[] =>
  SchemaAST.isUnion(ast)
    ? ast.types.flatMap(listLiterals)
    : SchemaAST.isLiteral(ast)
      ? [ast.literal]
      : [];

/** Lists the issues of the union member that the value's discriminator selects. */
function listUnionIssues(
  { ast, issues }: SchemaIssue.AnyOf,
  path: Path,
): PolicyIssue[] | undefined {
  const fields = listFields(ast);
  const key = DISCRIMINATOR_KEYS.find((candidate) => fields.some(({ name }) => name === candidate));
  const memberIssues = issues
    .map((issue) => listSchemaIssues(issue, path))
    .find(
      (candidate) =>
        key === undefined || candidate.every((issue) => issue.path[path.length] !== key),
    );
  if (memberIssues || key === undefined) return memberIssues;
  const values = fields.flatMap(({ name, type }) => (name === key ? listLiterals(type) : []));
  return [{ path: [...path, key], message: `Expected one of ${values.join(", ")}` }];
}

/** Flattens `issue`, which concerns the value at `path`, to one message per cause. */
export function listSchemaIssues(issue: SchemaIssue.Issue, path: Path): PolicyIssue[] {
  if (issue._tag === "Pointer")
    return listSchemaIssues(issue.issue, [...path, ...(issue.path as Path)]);
  if (issue._tag === "Composite")
    return issue.issues.flatMap((child) => listSchemaIssues(child, path));
  if (issue._tag === "MissingKey") return [{ path, message: "Required" }];
  if (issue._tag === "UnexpectedKey") {
    const names = listFields(issue.ast).map(({ name }) => String(name));
    return [{ path, message: `Unknown key. Expected one of ${names.join(", ")}` }];
  }
  return (
    (issue._tag === "AnyOf" ? listUnionIssues(issue, path) : undefined) ??
    formatLeaf(issue).issues.map(({ message }) => ({ path, message }))
  );
}
