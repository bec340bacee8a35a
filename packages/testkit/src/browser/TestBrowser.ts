import { AxeBuilder } from "@axe-core/playwright";
import type { Client } from "@holdpoint/client/http/createClient";
import { DEFAULT_ACCOUNT } from "@holdpoint/contract/core/defaultAccount";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Locator,
  type Page,
} from "playwright-core";
import { resolveChromiumPath } from "./resolveChromiumPath.ts";
import type { TestServer } from "../server/TestServer.ts";

export const PHONE = { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true };
export const DESKTOP = { viewport: { width: 1280, height: 800 } };

const OFFLINE_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-proxy-server",
  // Names under `.test` resolve to loopback, and no other host resolves.
  "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
];

interface SignInOptions extends BrowserContextOptions {
  /** The URL to open instead of the server's URL. */
  readonly proxyUrl?: string;
  /** The member to sign in. Defaults to the owner of the default account. */
  readonly memberClient?: Client;
}

/** Headless Chromium. Each page has a separate context, so pages share no cookies or storage. */
export class TestBrowser {
  /** Uncaught errors and Content Security Policy violations from every page. */
  readonly errors: string[] = [];
  readonly #browser: Browser;

  private constructor(browser: Browser) {
    this.#browser = browser;
  }

  static async start() {
    const executablePath = await resolveChromiumPath();
    return new TestBrowser(await chromium.launch({ executablePath, args: OFFLINE_FLAGS }));
  }

  async openPage(url: string, options: BrowserContextOptions = DESKTOP) {
    const context = await this.#browser.newContext({ reducedMotion: "reduce", ...options });
    const page = await context.newPage();
    page.on("pageerror", ({ message }) => this.errors.push(message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) this.errors.push(message.text());
    });
    await page.goto(url);
    return page;
  }

  /** Signs in with a new link, and returns the page once it displays the inbox. */
  async signIn(
    server: TestServer,
    { proxyUrl = server.url, memberClient, ...options }: SignInOptions = DESKTOP,
  ) {
    const member = memberClient ?? (await server.getSignedInOwner());
    const { id, account } = await member.call("GET /v1/me");
    // The sign-in below would invalidate the link that the server printed.
    if (account === DEFAULT_ACCOUNT) await server.getSignedInOwner();
    const { signInUrl } = await member.call("POST /v1/sign-in-codes");
    // Most tests create tokens first, so the member has already dismissed the notice about them.
    const localStorage = [{ name: `dismissed:unconfirmed:${id}`, value: "true" }];
    const page = await this.openPage(`${proxyUrl}/sign-in${new URL(signInUrl).hash}`, {
      storageState: { cookies: [], origins: [{ origin: proxyUrl, localStorage }] },
      ...options,
    });
    await page.getByRole("heading", { name: "Inbox", level: 1 }).waitFor();
    return page;
  }

  async closePages() {
    await Promise.all(this.#browser.contexts().map((context) => context.close()));
  }

  close() {
    return this.#browser.close();
  }
}

/**
 * Clicks `button` until a click is accepted. An approval card ignores clicks just after a layout
 * shift.
 */
export async function clickUntilAccepted(button: Locator) {
  const page = button.page();
  for (let isAccepted = false; !isAccepted;) {
    await page.evaluate(
      'window.tapped = null; addEventListener("click", (e) => (tapped = e), true)',
    );
    await button.click();
    isAccepted = await page.evaluate(
      '!!tapped?.target.closest("button") && !tapped.defaultPrevented',
    );
  }
}

/** Runs axe on `page`, and returns the serious and critical violations. */
export async function findAccessibilityViolations(page: Page) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
