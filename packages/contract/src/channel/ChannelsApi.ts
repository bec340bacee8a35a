import { Schema } from "effect";
import { HttpApiEndpoint, HttpApiGroup, HttpApiSchema } from "effect/http-api";
import { GroupName, MAX_GROUPS } from "../account/group/Group.ts";
import { AllowedRoles, AuthMiddleware, OWNER_ROLES, MEMBER_ROLES } from "../core/access.ts";
import { Identifier, nextPageFields, pageQuery } from "../core/fields.ts";
import { Channel, ChannelWithSecrets, TeamScope, UndeliveredMessage } from "./Channel.ts";

const createFormatSchema = (pattern: RegExp, message: string) =>
  Schema.String.check(Schema.isMaxLength(2048), Schema.isPattern(pattern, { message }));

const HttpUrl = createFormatSchema(
  /^https?:\/\/[^\s/@]+(\/\S*)?$/i,
  "Expected an http(s) URL",
).check(Schema.makeFilter((url) => URL.canParse(url) || "Expected an http(s) URL"));

const createChannelRequestSchema = <
  const Service extends string,
  Fields extends Schema.Struct.Fields,
>(
  service: Service,
  fields: Fields,
) =>
  Schema.Struct({
    service: Schema.Literal(service),
    /**
     * The member who receives the channel's alerts, and whose identity a chat uses. Defaults to the
     * caller.
     */
    memberId: Schema.optionalKey(Identifier),
    ...fields,
  });

const TeamScopeRequest = Schema.Struct({
  ...TeamScope.fields,
  groups: Schema.Array(GroupName).check(Schema.isMaxLength(MAX_GROUPS)),
});

/** Makes the channel a team channel, which serves a shared chat instead of one member. */
const teamFields = { team: Schema.optionalKey(TeamScopeRequest) };

export const AddChannelRequest = Schema.Union([
  createChannelRequestSchema("telegram", {
    ...teamFields,
    botToken: createFormatSchema(
      /^\d+:[\w-]+$/,
      "Expected the token from BotFather, such as 123456:ABC",
    ),
  }),
  createChannelRequestSchema("slack", {
    ...teamFields,
    botToken: createFormatSchema(/^xoxb-[\w.-]+$/, "Expected a bot token, which starts with xoxb-"),
    appToken: createFormatSchema(
      /^xapp-[\w.-]+$/,
      "Expected an app-level token, which starts with xapp-",
    ),
  }),
  createChannelRequestSchema("wechat", {}),
  createChannelRequestSchema("ntfy", {
    url: HttpUrl.check(
      Schema.isPattern(/^https?:\/\/[^/]+(\/[^?#]*)?\/[\w-]{1,64}$/i, {
        message: "Expected a topic URL, such as https://ntfy.sh/my-topic",
      }),
    ),
    accessToken: Schema.optionalKey(
      createFormatSchema(/^[\w.-]+$/, "Expected an ntfy access token"),
    ),
  }),
  createChannelRequestSchema("webhook", { url: HttpUrl }),
]);
export type AddChannelRequest = typeof AddChannelRequest.Type;

const params = { channelId: Schema.String };

export class ChannelsApi extends HttpApiGroup.make("channels")
  .add(
    HttpApiEndpoint.get("list", "/v1/channels", {
      success: Schema.Struct({ channels: Schema.Array(Channel) }),
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.get("undelivered", "/v1/channels/:channelId/undelivered", {
      params,
      query: pageQuery,
      success: Schema.Struct({
        undelivered: Schema.Array(UndeliveredMessage),
        ...nextPageFields,
      }),
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.post("add", "/v1/channels", {
      payload: AddChannelRequest,
      success: ChannelWithSecrets.pipe(HttpApiSchema.status(201)),
    }).annotate(AllowedRoles, OWNER_ROLES),
    HttpApiEndpoint.post("pairAgain", "/v1/channels/:channelId/pairing", {
      params,
      success: ChannelWithSecrets,
    }).annotate(AllowedRoles, OWNER_ROLES),
    HttpApiEndpoint.post("enterDigits", "/v1/channels/:channelId/digits", {
      params,
      payload: Schema.Struct({
        digits: createFormatSchema(/^\d{1,12}$/, "Expected the 1 to 12 digits shown on the phone"),
      }),
    }).annotate(AllowedRoles, OWNER_ROLES),
    HttpApiEndpoint.put("setTeamScope", "/v1/channels/:channelId/team", {
      params,
      payload: TeamScopeRequest,
    }).annotate(AllowedRoles, OWNER_ROLES),
    HttpApiEndpoint.post("requestLink", "/v1/channels/:channelId/link", {
      params,
      success: Schema.Struct({
        /** The direct message to send to the bot. `linkUrl` is a link that sends it. */
        linkMessage: Schema.String,
        linkUrl: Schema.optionalKey(Schema.String),
      }),
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.post("confirmLink", "/v1/channels/:channelId/link/confirmation", {
      params,
      payload: Schema.Struct({
        digits: createFormatSchema(/^\d{6}$/, "Expected the 6 digits that the bot sent"),
      }),
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.delete("removeLink", "/v1/channels/:channelId/links/:memberId", {
      params: { ...params, memberId: Schema.String },
    }).annotate(AllowedRoles, MEMBER_ROLES),
    HttpApiEndpoint.post("test", "/v1/channels/:channelId/test", { params }).annotate(
      AllowedRoles,
      OWNER_ROLES,
    ),
    HttpApiEndpoint.delete("remove", "/v1/channels/:channelId", { params }).annotate(
      AllowedRoles,
      OWNER_ROLES,
    ),
  )
  .middleware(AuthMiddleware) {}
