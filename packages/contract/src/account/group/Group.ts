import { Schema } from "effect";
import { createTextSchema } from "../../core/fields.ts";

export const MAX_GROUPS = 200;
export const MAX_GROUP_SIZE = 500;

/** Unique in an account, and compared exactly. Rules and checkpoints refer to a group by it. */
export const GroupName = createTextSchema(1, 64).check(
  Schema.isPattern(/^\S(.*\S)?$/, {
    message: "Expected one line without leading or trailing whitespace",
  }),
);

export const Group = Schema.Struct({
  groupId: Schema.String,
  name: Schema.String,
  memberIds: Schema.Array(Schema.String),
}).annotate({ identifier: "Group" });
export type Group = typeof Group.Type;
