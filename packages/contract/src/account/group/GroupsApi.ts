import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api";
import { AllowedRoles, AuthMiddleware, MEMBER_ROLES, OWNER_ROLES } from "../../core/access.ts";
import { Identifier } from "../../core/fields.ts";
import { Group, GroupName, MAX_GROUP_SIZE } from "./Group.ts";

const params = { groupId: Schema.String };
const memberIds = Schema.Array(Identifier).check(Schema.isMaxLength(MAX_GROUP_SIZE));

export class GroupsApi extends HttpApiGroup.make("groups")
  .add(
    HttpApiEndpoint.get("list", "/v1/groups", {
      success: Schema.Struct({ groups: Schema.Array(Group) }),
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.post("create", "/v1/groups", {
      payload: Schema.Struct({ name: GroupName, memberIds }),
      success: Group,
    }).annotate(AllowedRoles, OWNER_ROLES),
    // Replaces the members. The name is immutable, because rules refer to it.
    HttpApiEndpoint.patch("change", "/v1/groups/:groupId", {
      params,
      payload: Schema.Struct({ memberIds }),
      success: Group,
    }).annotate(AllowedRoles, OWNER_ROLES),
    // Fails with `group_in_use` while a rule names the group.
    HttpApiEndpoint.delete("remove", "/v1/groups/:groupId", { params }).annotate(
      AllowedRoles,
      OWNER_ROLES,
    ),
  )
  .middleware(AuthMiddleware) {}
