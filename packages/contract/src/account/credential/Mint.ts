import { Schema } from "effect";
import { createTextSchema } from "../../core/fields.ts";
import { MEMBER_ROLE_NAMES } from "../../core/roles.ts";

/** The credential that an operator requests: a new member's token, or an owner's sign-in link. */
export const MintSubject = Schema.Union([
  Schema.Struct({
    kind: Schema.Literal("token"),
    role: Schema.Literals(MEMBER_ROLE_NAMES),
    name: createTextSchema(1, 128),
  }),
  Schema.Struct({ kind: Schema.Literal("link") }),
]);
export type MintSubject = typeof MintSubject.Type;

export const MintStatus = Schema.Literals(["pending", "issued", "denied", "cancelled", "expired"]);
export type MintStatus = typeof MintStatus.Type;

/** `ownerName` confirmed on a device, or created the recovery code. Nobody confirms `offline`. */
export const MintAuthorization = Schema.Union([
  Schema.Struct({ method: Schema.Literals(["device", "recovery_code"]), ownerName: Schema.String }),
  Schema.Struct({ method: Schema.Literal("offline") }),
]);
export type MintAuthorization = typeof MintAuthorization.Type;
