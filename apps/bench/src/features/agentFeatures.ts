import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Feature } from "./Feature.ts";
import { createAgentTrials } from "./trials.ts";

export const agentFeatures: Feature[] = [
  {
    name: "Approve a script of 3 lines",
    growth: "linear",
    trials: createAgentTrials(
      ["HTTP", "SDK", "CLI", "Hook", "MCP"],
      (agent, fixture, measureStep) => {
        const script = fixture.samples.generateScript(3 * fixture.scale);
        return measureStep(() =>
          Promise.all([
            fixture.approver.approveNextRequest(agent.sessionId),
            agent.runCommand(script),
          ]),
        );
      },
    ),
  },
  {
    name: "Approve a file of 30 KB",
    growth: "linear",
    trials: createAgentTrials(
      ["HTTP", "SDK", "Hook", "MCP"],
      (agent, { samples, scale, approver }, measureStep) => {
        const file = samples.generateFile(30_000 * scale);
        return measureStep(() =>
          Promise.all([approver.approveNextRequest(agent.sessionId), agent.writeFile(file)]),
        );
      },
    ),
  },
  {
    name: "Edit and approve",
    growth: "linear",
    trials: createAgentTrials(
      ["HTTP", "SDK", "CLI", "Hook", "MCP"],
      (agent, fixture, measureStep) => {
        const script = fixture.samples.generateScript(3 * fixture.scale);
        const command = `true ${Array.from({ length: 25 * fixture.scale }, fixture.samples.pickWord).join(" ")}`;
        return measureStep(() =>
          Promise.all([
            fixture.approver.approveNextRequest(agent.sessionId, { command }),
            agent.runCommand(script),
          ]),
        );
      },
    ),
  },
  {
    name: "Ask and answer, 1.5 KB",
    growth: "linear",
    trials: createAgentTrials(
      ["HTTP", "SDK", "CLI", "MCP"],
      async (agent, fixture, measureStep) => {
        const { samples, scale, approver } = fixture;
        const [body, text] = [
          samples.generateProse(1500 * scale),
          samples.generateProse(100 * scale),
        ];
        const answerQuestion = await approver.watchForQuestion();
        await measureStep(() =>
          Promise.all([answerQuestion(text), agent.ask(samples.generateProse(80), body)]),
        );
      },
    ),
  },
  {
    name: "Notify, 1.5 KB",
    growth: "linear",
    trials: createAgentTrials(
      ["HTTP", "SDK", "CLI", "MCP"],
      (agent, { samples, scale }, measureStep) => {
        const [title, body] = [samples.generateProse(40), samples.generateProse(1500 * scale)];
        return measureStep(() => agent.notify(title, body));
      },
    ),
  },
  {
    name: "Notify with an image of 300 KB",
    growth: "linear",
    trials: createAgentTrials(
      ["HTTP", "SDK", "CLI"],
      async (agent, { samples, scale, testMachine }, measureStep) => {
        const path = join(testMachine.cwd, "screenshot.png");
        await writeFile(path, samples.generateImage(300_000 * scale));
        await measureStep(() => agent.notifyWithImage(samples.generateProse(40), path));
      },
    ),
  },
];
