import { openTestCheckpoint } from "@holdpoint/testkit/api/checkpoints";
import { randomUUID } from "node:crypto";
import { runConcurrently } from "../measure.ts";
import { type BrowserPage, waitForElement } from "../waitForElement.ts";
import type { BenchmarkAgent } from "./agents.ts";
import type { Feature, StepTimer } from "./Feature.ts";
import { LONG_SESSION_ID, OLDEST_SESSION_ID } from "./createStoreSeeder.ts";
import type { FeatureFixture } from "./FeatureFixture.ts";
import { generateDeniedScript } from "./ruleFeatures.ts";
import { writeSessionChanges } from "./workspace.ts";

type Locator = ReturnType<BrowserPage["locator"]>;

// Uses CSS selectors because `getByRole` traverses the DOM of a long file, which would inflate the
// measurement.
const locateButton = (scope: BrowserPage | Locator, name: string) =>
  scope.locator(`button:text-is("${name}"), button[aria-label="${name}"]`);

const defineBrowserFeature = (
  name: string,
  growth: Feature["growth"],
  getPath: (agent: BenchmarkAgent, fixture: FeatureFixture) => string | Promise<string>,
  trial: (
    page: BrowserPage,
    agent: Required<BenchmarkAgent>,
    fixture: FeatureFixture,
    measureStep: StepTimer,
  ) => Promise<unknown>,
): Feature => ({
  name,
  growth,
  trials: {
    async Browser(fixture, measureStep) {
      const [page, agent] = [
        await fixture.getPage(),
        fixture.agents.HTTP as Required<BenchmarkAgent>,
      ];
      const url = fixture.server.url + (await getPath(agent, fixture));
      if (page.url() !== url) await page.goto(url);
      await trial(page, agent, fixture, measureStep);
    },
  },
});

const measureReload = (page: BrowserPage, measureStep: StepTimer, selector: string) =>
  measureStep(async () => {
    await page.reload({ waitUntil: "commit" });
    await waitForElement(page, selector);
  });

/** Defines a search that matches nothing, so that it must consider every row. */
const defineSearchFeature = (name: string, path: string, label: string, emptyText: string) =>
  defineBrowserFeature(
    name,
    "linear",
    () => path,
    async (page, _agent, _fixture, measureStep) => {
      await page.getByLabel(label).fill("");
      await waitForElement(page, "main li");
      await measureStep(async () => {
        await page.getByLabel(label).fill(randomUUID());
        await waitForElement(page, "main", emptyText);
      });
    },
  );

const definePageLoadFeature = (
  name: string,
  growth: Feature["growth"],
  path: string,
  selector: string,
) =>
  defineBrowserFeature(
    name,
    growth,
    () => path,
    (page, _agent, _fixture, measureStep) => measureReload(page, measureStep, selector),
  );

/**
 * Measures the time from clicking `target` until `completion` resolves. Excludes the 500 ms for
 * which a new card deliberately ignores clicks.
 */
async function measureClick(measureStep: StepTimer, target: Locator, completion: Promise<unknown>) {
  await target.click({ trial: true });
  await measureStep(() => Promise.all([target.click({ force: true }), completion]));
}

/** Opens a sheet of the Rules screen, enters `command`, and measures the submit button. */
async function measureRuleSheet(
  page: BrowserPage,
  measureStep: StepTimer,
  [openLabel, command, submitLabel, expectedText]: [string, string, string, string],
) {
  await page.reload();
  await page.getByRole("button", { name: openLabel }).click();
  const sheet = page.getByRole("dialog");
  await sheet.getByRole("textbox", { name: "Command", exact: true }).fill(command);
  await measureClick(
    measureStep,
    sheet.getByRole("button", { name: submitLabel, exact: true }),
    waitForElement(page, "[role=dialog]", expectedText),
  );
}

const getSessionPath = ({ sessionId }: BenchmarkAgent) => `/sessions/${sessionId}`;

export const browserFeatures: Feature[] = [
  defineBrowserFeature(
    "Approve a file of 30 KB",
    "linear",
    getSessionPath,
    async (page, agent, fixture, measureStep) => {
      const [file_path, lastLine] = [`${randomUUID()}.ts`, randomUUID()];
      const content = `${fixture.samples.generateFile(30_000 * fixture.scale).content}\n${lastLine}`;
      const approved = agent.writeFile({ file_path, content });
      await measureStep(() => waitForElement(page, "article", file_path));
      const card = page.locator("article").filter({ hasText: file_path });
      await measureClick(
        measureStep,
        locateButton(card, "Show all"),
        waitForElement(page, "article", lastLine),
      );
      await measureClick(measureStep, locateButton(card, "Approve"), approved);
    },
  ),
  defineBrowserFeature(
    "Ask and answer, 1.5 KB",
    "linear",
    getSessionPath,
    async (page, agent, fixture, measureStep) => {
      const title = randomUUID();
      const answered = agent.ask(title, fixture.samples.generateProse(1500 * fixture.scale));
      await measureStep(() => waitForElement(page, "article", title));
      const card = page.locator("article").filter({ hasText: title });
      await card.getByRole("textbox").fill(fixture.samples.generateProse(100 * fixture.scale));
      await measureClick(measureStep, locateButton(card, "Send answer"), answered);
    },
  ),
  defineBrowserFeature(
    "Send a note of 300 bytes",
    "linear",
    getSessionPath,
    async (page, agent, fixture, measureStep) => {
      const noteReceived = agent.receiveNote();
      await page
        .getByLabel("Note to the agent")
        .fill(fixture.samples.generateProse(300 * fixture.scale));
      await measureClick(measureStep, locateButton(page, "Send"), noteReceived);
    },
  ),
  defineBrowserFeature(
    "Stop a turn",
    "none",
    getSessionPath,
    async (page, agent, { approver }, measureStep) => {
      const turnStopped = agent.runTurnUntilStopped();
      await approver.waitForRunningTurn(agent.sessionId);
      await page.reload();
      await measureClick(measureStep, locateButton(page, "Stop"), turnStopped);
    },
  ),
  definePageLoadFeature("List approvals", "none", "/", "article"),
  definePageLoadFeature("List sessions", "none", "/sessions", "main li"),
  definePageLoadFeature("List decisions", "none", "/history", "main li"),
  definePageLoadFeature(
    "Open an old session",
    "none",
    `/sessions/${OLDEST_SESSION_ID}`,
    ".conversation-list li",
  ),
  definePageLoadFeature(
    "Replay a session of 70 calls",
    "linear",
    `/sessions/${LONG_SESSION_ID}/replay`,
    "[data-current]",
  ),
  defineSearchFeature("Search all of History", "/history", "Search", "Nothing matches"),
  defineSearchFeature("Search all sessions", "/sessions", "Search sessions", "No session"),
  defineSearchFeature("Search 20 rules", "/settings/rules", "Search rules", "No rule"),
  definePageLoadFeature("List the audit trail", "none", "/settings/audit", "main li"),
  definePageLoadFeature("Show Insights", "none", "/settings/insights", ".chart svg"),
  defineBrowserFeature(
    "Try a script of 3 lines",
    "linear",
    () => "/settings/rules",
    (page, _agent, fixture, measureStep) =>
      measureRuleSheet(page, measureStep, [
        "Try a call",
        generateDeniedScript(fixture),
        "Try",
        "Always deny",
      ]),
  ),
  defineBrowserFeature(
    "Preview a rule on History",
    "none",
    () => "/settings/rules",
    (page, _agent, _fixture, measureStep) =>
      measureRuleSheet(page, measureStep, [
        "New rule",
        "npm test",
        "Preview on History",
        "would have denied",
      ]),
  ),
  defineBrowserFeature(
    "Show changes to 10 of 200 files",
    "linear",
    async (_agent, fixture) => `/sessions/${await writeSessionChanges(fixture)}/changes`,
    (page, _agent, _fixture, measureStep) => measureReload(page, measureStep, ".diff-row"),
  ),
  defineBrowserFeature(
    "Show the diff of an edit of 3 KB",
    "linear",
    getSessionPath,
    async (page, { sessionId }, { machine, owner, samples, scale }, measureStep) => {
      const [old_string, marker] = [samples.generateFile(3000 * scale).content, randomUUID()];
      const new_string = `${marker}\n${old_string.replaceAll("const ", "let ")}`;
      const input = { file_path: "src/main.ts", old_string, new_string };
      const [call] = await measureStep(() =>
        Promise.all([
          openTestCheckpoint(machine, { sessionId, toolName: "Edit", input }),
          waitForElement(page, ".diff-row", marker),
        ]),
      );
      await call.decide(owner);
    },
  ),
  defineBrowserFeature(
    "Approve 3 calls as a batch",
    "linear",
    () => "/",
    async (page, _agent, { machine, scale }, measureStep) => {
      const [callCount, target] = [3 * scale, randomUUID()];
      await runConcurrently(callCount, 16, (index) =>
        openTestCheckpoint(machine, { input: { command: `make ${target}-${index}` } }),
      );
      await page.reload();
      await page.getByRole("searchbox").fill(target);
      for (const name of ["Select", "Select all", "Approve…"])
        await page.getByRole("button", { name, exact: true }).click();
      await measureClick(
        measureStep,
        page.getByRole("button", { name: `Approve ${callCount} calls` }),
        waitForElement(page, "[role=dialog]", `Approved ${callCount} of ${callCount}`),
      );
    },
  ),
];
