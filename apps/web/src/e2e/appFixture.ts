import { DESKTOP, PHONE, TestBrowser } from "@holdpoint/testkit/browser/TestBrowser";
import { TestServer } from "@holdpoint/testkit/server/TestServer";
import { randomUUID } from "node:crypto";
import { afterAll, afterEach, beforeAll, vi } from "vitest";

export const VIEWPORTS = [
  ["a phone, dark", { ...PHONE, colorScheme: "dark" }],
  ["a desktop, light", DESKTOP],
];

/**
 * Registers the hooks that run one server and one browser for a spec file. A page error fails the
 * test. With `sharesPages`, pages stay open until the file's last test ends.
 */
export function createAppFixture(serverOptions, { sharesPages = false } = {}) {
  vi.setConfig({ testTimeout: 150_000 });
  const app = {
    /** Creates an account and signs in its owner, which isolates each test's requests. */
    async signInNewOwner(options = DESKTOP) {
      const account = randomUUID();
      const owner = await app.server.createRoleClient("owner", { account, name: "Owner" });
      const machine = await app.server.createRoleClient("machine", { account, name: "build-box" });
      const page = await app.browser.signIn(app.server, { ...options, memberClient: owner });
      return { account, owner, machine, page };
    },
    /** Creates an API client that sends the token in the sign-in cookie of `page`. */
    async createBrowserClient(page) {
      const cookies = await page.context().cookies();
      return app.server.createTokenClient(
        cookies.find(({ value }) => value.startsWith("hpu_")).value,
      );
    },
  };
  beforeAll(async () => {
    [app.server, app.browser] = await Promise.all([
      TestServer.start(serverOptions),
      TestBrowser.start(),
    ]);
  });
  afterEach(async () => {
    if (!sharesPages) await app.browser.closePages();
    const errors = app.browser.errors.splice(0);
    if (errors.length > 0)
      throw new Error(`The browser reported ${errors.length} page errors:\n${errors.join("\n")}`);
  });
  afterAll(() => Promise.all([app.browser?.close(), app.server?.dispose()]));
  return app;
}
