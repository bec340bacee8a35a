import { SLACK_MANIFEST, SLACK_TEAM_MANIFEST } from "@holdpoint/contract/channel/slackManifest";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";

const readText = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const driverSource = readText("slackDriver.ts") + readText("slackPayloads.ts");

/** From Slack's reference pages for each method and event. */
const SCOPES_BY_FEATURE = {
  "auth.test": [],
  "chat.postMessage": ["chat:write"],
  "chat.update": ["chat:write"],
  "message.im": ["im:history"],
};

it("subscribes to the driver's events, and requests exactly the scopes that the driver needs", () => {
  const listMatches = (pattern) =>
    Array.from(driverSource.matchAll(pattern), ([, ...parts]) => parts.join("."));
  const methods = listMatches(/webClient\s*\.(\w+)\s*\.(\w+)\(/g);
  const events = listMatches(/\.type === "(\w+)" && event\.channel_type === "(\w+)"/g);
  const features = [...methods, ...events];
  expect(new Set(features)).toEqual(new Set(Object.keys(SCOPES_BY_FEATURE)));
  expect(new Set(SLACK_MANIFEST.oauth_config.scopes.bot)).toEqual(
    new Set(features.flatMap((feature) => SCOPES_BY_FEATURE[feature])),
  );
  expect(SLACK_MANIFEST).toMatchObject({
    features: { app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false } },
    settings: {
      socket_mode_enabled: true,
      interactivity: { is_enabled: true },
      event_subscriptions: { bot_events: events },
    },
  });
});

it("adds only mentions of the bot for a team channel", () => {
  expect(SLACK_TEAM_MANIFEST).toMatchObject({
    oauth_config: { scopes: { bot: ["chat:write", "im:history", "app_mentions:read"] } },
    settings: { event_subscriptions: { bot_events: ["message.im", "app_mention"] } },
  });
});

it("equals the manifest in docs/channels.md", () => {
  const [, json] = /### Slack.*?```json(.*?)```/s.exec(readText("../../../../docs/channels.md"));
  expect(JSON.parse(json)).toEqual(SLACK_MANIFEST);
});
