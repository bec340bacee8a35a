import { Context, Schema } from "effect";
import { HttpApiMiddleware, HttpApiSchema } from "effect/http-api";
import { MAX_BODY_BYTES } from "./limits.ts";
import { type ErrorCode, STATUS_BY_CODE } from "./ApiError.ts";
import { MEMBER_ROLE_NAMES, ROLES } from "./roles.ts";

export const MemberRole = Schema.Literals(MEMBER_ROLE_NAMES);
export type MemberRole = typeof MemberRole.Type;

export { ROLES };
export type Role = (typeof ROLES)[number];

export const OWNER_ROLES: readonly Role[] = ["owner"];
export const APPROVER_ROLES: readonly Role[] = ["owner", "approver"];
export const MEMBER_ROLES: readonly Role[] = MemberRole.literals;
export const MACHINE_ROLES: readonly Role[] = ["machine"];

/** The roles that may call an endpoint. An endpoint without this annotation allows no role. */
export const AllowedRoles = Context.Reference<readonly Role[]>("holdpoint/AllowedRoles", {
  defaultValue: () => [],
});

/** The maximum size of an endpoint's request body, in bytes. */
export const BodyLimit = Context.Reference<number>("holdpoint/BodyLimit", {
  defaultValue: () => MAX_BODY_BYTES,
});

/**
 * Whether an endpoint usually reads only the caller's account and one session, so that its first
 * read barrier can omit the other streams.
 */
export const ReadsOneSession = Context.Reference<boolean>("holdpoint/ReadsOneSession", {
  defaultValue: () => false,
});

/**
 * The budget that an endpoint's request body is charged to. Entries and drafts have their own, so
 * that they cannot exhaust the one that approvals need.
 */
export const WriteBudget = Context.Reference<"default" | "transcript" | "draft">(
  "holdpoint/WriteBudget",
  { defaultValue: () => "default" },
);

/** The author of a commit. `name` is copied, so history keeps it after the member is removed. */
export const Principal = Schema.Struct({
  type: Schema.Literals(["member", "machine", "rule", "operator", "system"]),
  id: Schema.String,
  name: Schema.String,
});
export type Principal = typeof Principal.Type;

export class Caller extends Context.Service<
  Caller,
  {
    readonly account: string;
    readonly role: Role;
    readonly principal: Principal;
    readonly credentialId: string;
    /** Set if `holdpoint login` obtained the credential. */
    readonly isTerminal?: true;
  }
>()("holdpoint/Caller") {}

export type CallerIdentity = Caller["Service"];

const errorCodes = Object.keys(STATUS_BY_CODE) as ErrorCode[];

const errorSchemasByStatus = [...new Set(Object.values(STATUS_BY_CODE))].map((status) =>
  Schema.Struct({
    error: Schema.Struct({
      code: Schema.Literals(errorCodes.filter((code) => STATUS_BY_CODE[code] === status)),
      message: Schema.String,
      details: Schema.optionalKey(Schema.Unknown),
    }),
  })
    .annotate({ identifier: `Error${status}` })
    .pipe(HttpApiSchema.status(status)),
);

/** Declares the error responses of endpoints that require no credential. */
export class AnonymousMiddleware extends HttpApiMiddleware.Service<AnonymousMiddleware>()(
  "holdpoint/AnonymousMiddleware",
  {
    error: errorSchemasByStatus,
  },
) {}

/** Authenticates a bearer token or browser cookie, and checks its role against `AllowedRoles`. */
export class AuthMiddleware extends HttpApiMiddleware.Service<
  AuthMiddleware,
  { provides: Caller }
>()("holdpoint/AuthMiddleware", { error: errorSchemasByStatus }) {}
