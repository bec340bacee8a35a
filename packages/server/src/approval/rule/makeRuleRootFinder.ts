import type { StateReader } from "@holdpoint/actors/StateReader";
import type { RuleDefinition } from "@holdpoint/contract/approval/rule/Rule";
import { CheckpointKind } from "@holdpoint/domain/approval/checkpoint/CheckpointKind";
import type { CheckpointEntity } from "@holdpoint/domain/approval/checkpoint/checkpointMachine";
import type { RuleEntity } from "@holdpoint/domain/approval/rule/ruleMachine";
import { findSession } from "@holdpoint/domain/session/sessionMachine";
import { toEntity } from "@holdpoint/projections/store/snapshots";
import { Effect } from "effect";
import { isAbsolute, resolve } from "node:path/posix";
import { isDeepStrictEqual } from "node:util";
import { CallAnalyzer } from "../checkpoint/CallAnalyzer.ts";

/** One request commits a decision and then its rules, so this far exceeds the delay between them. */
const MAX_RULE_DELAY_MS = 30_000;
/** How many of the history entries that precede a rule are searched for its checkpoint. */
const MAX_SEARCHED_ENTRIES = 500;

/** Whether `rule` is an allow rule that identifies its project by name alone. */
export const isNameOnlyAllowRule = ({ effect, scope }: RuleDefinition) =>
  effect === "allow" && scope.type === "project" && scope.root === undefined;

/**
 * A project is named after its root directory, so `cwd` is the root if only its last component has
 * that name. An ancestor with that name proves nothing: `cwd` may be a worktree of another repository.
 */
function findRootOfDirectory(cwd: string, project: string) {
  const segments = isAbsolute(cwd) ? resolve(cwd).split("/") : [];
  const index = segments.indexOf(project);
  return index >= 0 && index === segments.length - 1 ? segments.join("/") : undefined;
}

/**
 * Creates the function that returns the root of the repository in which a name-only allow rule was
 * created, or undefined if the log does not prove it. The proof is the `cwd` of the checkpoint whose
 * approval created the rule.
 */
export const makeRuleRootFinder = Effect.map(CallAnalyzer, (callAnalyzer) => {
  const rootByRule = new WeakMap<RuleEntity, string | undefined>();

  function searchHistory(reader: StateReader, { account, state }: RuleEntity) {
    const { scope, matcher, createdBy, createdAt } = state.context;
    if (scope.type !== "project") return undefined;

    function isOriginOfRule(checkpoint: CheckpointEntity) {
      const { ask, decision } = checkpoint.state.context;
      if (decision?.verdict !== "approve" || decision.by.id !== createdBy.id) return false;
      if (decision.at > createdAt || decision.at < createdAt - MAX_RULE_DELAY_MS) return false;
      const session = findSession(reader.getAggregate(checkpoint))?.state.context;
      return (
        scope.type === "project" &&
        session?.machineId === scope.machineId &&
        session.details.project === scope.project &&
        callAnalyzer
          .listRuleOffers(ask)
          .some(({ rules }) => rules.some((offered) => isDeepStrictEqual(offered, matcher)))
      );
    }

    // Rules are enforced while History is unavailable too, by a slower scan of the snapshots.
    const rows = reader.canQuery("selectHistoryWindow")
      ? reader.queryProjection("selectHistoryWindow", {
          account,
          from: 0,
          before: [createdAt + 1, ""],
          size: MAX_SEARCHED_ENTRIES,
        })
      : reader.queryProjection(
          "selectCheckpointsDecidedBetween",
          account,
          createdAt - MAX_RULE_DELAY_MS,
          createdAt,
        );
    const origins = rows
      // Searching the raw JSON rejects the other deciders' rows without parsing their state.
      .filter((row) => row.kind === CheckpointKind.name && row.state.includes(createdBy.id))
      .map((row): CheckpointEntity => toEntity(row))
      .filter(isOriginOfRule);
    const [root, ...otherRoots] = new Set(
      origins.map((origin) =>
        findRootOfDirectory(origin.state.context.ask.context?.cwd ?? "", scope.project),
      ),
    );
    return otherRoots.length === 0 ? root : undefined;
  }

  return (reader: StateReader, rule: RuleEntity) =>
    rootByRule.getOrInsertComputed(rule, () => searchHistory(reader, rule));
});

export type RuleRootFinder = Effect.Success<typeof makeRuleRootFinder>;
