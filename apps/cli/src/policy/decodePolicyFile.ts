import {
  POLICY_ENTRY_SCHEMAS,
  POLICY_SECTIONS,
  PolicyFile,
  type PolicySection,
} from "@holdpoint/contract/approval/policy/PolicyFile";
import type { PolicyIssue } from "@holdpoint/contract/approval/policy/PolicyPlan";
import { Option, Predicate, Schema } from "effect";
import { listSchemaIssues } from "./listSchemaIssues.ts";

const decodeStrictly = Schema.decodeUnknownResult(PolicyFile, {
  errors: "all",
  onExcessProperty: "error",
});

const EMPTY_FILE_MESSAGE = `Expected a mapping with at least one of the keys ${POLICY_SECTIONS.join(", ")}`;

/** Returns what can be decoded of an entry. An invalid group keeps its name, which rules refer to. */
function decodeEntryLeniently(section: PolicySection, entry: unknown) {
  const decodeEntry = Schema.decodeUnknownOption(
    POLICY_ENTRY_SCHEMAS[section] as Schema.Codec<object>,
  );
  return Option.orElse(decodeEntry(entry), () =>
    section === "groups" ? decodeEntry({ ...(entry as object), members: [] }) : Option.none(),
  );
}

/**
 * Validates a parsed YAML `value` against the schema. If there are `errors`, `policy` has only the
 * entries that can be decoded, so that their other errors are found in the same run.
 * `entryIndexes` then has the index of each in the file.
 */
export function decodePolicyFile(value: unknown) {
  const entryIndexes = new Map<unknown, number[]>();
  if (!Predicate.isObject(value) || Object.keys(value).length === 0)
    return { policy: {}, entryIndexes, errors: [{ path: [], message: EMPTY_FILE_MESSAGE }] };
  const result = decodeStrictly(value);
  if (result._tag === "Success") return { policy: result.success, entryIndexes, errors: [] };

  const errors = listSchemaIssues(result.failure.issue, []).map((issue): PolicyIssue => {
    const [section = "", index] = issue.path;
    const isEmptySection =
      index === undefined && section in POLICY_ENTRY_SCHEMAS && value[section] === null;
    const message = `Expected a list. To remove every entry, write "${section}: []"`;
    return isEmptySection ? { ...issue, message } : issue;
  });
  const sections = POLICY_SECTIONS.flatMap((section) => {
    const entries = value[section];
    if (!Array.isArray(entries)) return [];
    const decodedEntries = entries.map((entry) => decodeEntryLeniently(section, entry));
    entryIndexes.set(
      section,
      decodedEntries.flatMap((entry, index) => (Option.isSome(entry) ? index : [])),
    );
    return [[section, decodedEntries.flatMap(Option.toArray)]];
  });
  return { policy: Object.fromEntries(sections) as PolicyFile, entryIndexes, errors };
}
