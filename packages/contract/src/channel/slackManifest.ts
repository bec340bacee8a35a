/** The configuration of the Slack app that a channel requires. */
export const SLACK_MANIFEST = {
  display_information: { name: "Holdpoint" },
  features: {
    bot_user: { display_name: "Holdpoint" },
    // The Messages tab is read-only by default, which prevents a user from writing to the bot.
    app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
  },
  oauth_config: { scopes: { bot: ["chat:write", "im:history"] } },
  settings: {
    socket_mode_enabled: true,
    interactivity: { is_enabled: true },
    event_subscriptions: { bot_events: ["message.im"] },
  },
};

/** A team channel also receives the channel messages that mention the bot, and no others. */
export const SLACK_TEAM_MANIFEST = {
  ...SLACK_MANIFEST,
  oauth_config: {
    scopes: { bot: [...SLACK_MANIFEST.oauth_config.scopes.bot, "app_mentions:read"] },
  },
  settings: {
    ...SLACK_MANIFEST.settings,
    event_subscriptions: {
      bot_events: [...SLACK_MANIFEST.settings.event_subscriptions.bot_events, "app_mention"],
    },
  },
};
