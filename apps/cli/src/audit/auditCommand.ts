import { AUDIT_KINDS } from "@holdpoint/contract/history/auditLabels";
import { Schema } from "effect";
import { Command } from "effect/cli";
import { createIntegerFlagSchema, jsonFlag } from "../flags.ts";
import { defineFlagWithoutVariable as defineFlag } from "../replay/defineFlagWithoutVariable.ts";
import { TIME_FORMAT_HINT, TimeArgument } from "../replay/timeArguments.ts";
import { tryOperation } from "../tryOperation.ts";

const DEFAULT_LIMIT = 50;

export const auditCommand = Command.make(
  "audit",
  {
    kind: defineFlag("kind", Schema.Literals(AUDIT_KINDS), `One of ${AUDIT_KINDS.join(", ")}`),
    actor: defineFlag(
      "actor",
      Schema.NonEmptyString,
      "A member's id, or member, machine, rule, operator or system",
    ),
    sessionId: defineFlag("session", Schema.NonEmptyString, "Only this session's entries"),
    machineId: defineFlag("machine", Schema.NonEmptyString, "Only this machine id's entries"),
    from: defineFlag("since", TimeArgument, `Omit entries before ${TIME_FORMAT_HINT}`),
    to: defineFlag("until", TimeArgument, "Omit entries from this time on"),
    limit: defineFlag(
      "limit",
      createIntegerFlagSchema(1, 1_000_000),
      `The maximum number of entries (default: ${DEFAULT_LIMIT})`,
    ),
    json: jsonFlag,
  },
  ({ json, limit = DEFAULT_LIMIT, ...filter }) =>
    tryOperation(async () => {
      const { printAuditTrail } = await import("./printAuditTrail.ts");
      await printAuditTrail(filter, limit, json);
    }),
).pipe(Command.withDescription("Print the audit trail, newest first, as an owner"));
