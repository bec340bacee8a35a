import type {
  ReleaseCounts,
  Rule,
  RuleEffect,
  RuleScope,
} from "@holdpoint/contract/approval/rule/Rule";
import { escapeHiddenCharacters } from "@holdpoint/contract/core/hiddenCharacters";

export const EFFECT_LABELS: Record<RuleEffect, string> = {
  deny: "Always deny",
  ask: "Always ask",
  allow: "Always allow",
};

export const formatRuleTitle = ({ effect, label }: Rule) =>
  `${EFFECT_LABELS[effect]}${effect === "ask" ? " before" : ""} ${escapeHiddenCharacters(label)}`;

export const formatCount = (count: number, noun: string) =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

/** Extends `message` with the number of pending calls that new rules decided, if there are any. */
export function appendReleaseCounts(message: string, released?: ReleaseCounts) {
  const { approvedCount = 0, deniedCount = 0 } = released ?? {};
  if (approvedCount + deniedCount === 0) return message;
  const verb = approvedCount > 0 ? "released" : "denied";
  return `${message}. The rule ${verb} ${formatCount(approvedCount || deniedCount, "waiting call")}.`;
}

export function formatRuleScope(scope: RuleScope, currentMemberId: string) {
  if (scope.type === "session") return "In one session";
  if (scope.type === "project") {
    const project = escapeHiddenCharacters(scope.project);
    return scope.root ? `In ${project}` : `In projects named ${project}`;
  }
  if (scope.type === "account") return "On every machine";
  return scope.memberId === currentMemberId
    ? "On your machines"
    : scope.memberId
      ? "On one member's machines"
      : "On shared machines";
}
