import { deriveId } from "../../core/digest.ts";

/**
 * Marks the rules that a policy file made, so that they never share an id with an equal rule from a
 * card. Unlike a field, it adds no bytes to a commit of thousands of rules. Stored format.
 */
const FILE_RULE_PREFIX = "frule_";

export const isFileRuleId = (ruleId: string) => ruleId.startsWith(FILE_RULE_PREFIX);

export const deriveFileRuleId = (accountKey: string, authorId: string, termsHash: string) =>
  FILE_RULE_PREFIX + deriveId("file rule", accountKey, authorId, termsHash);
