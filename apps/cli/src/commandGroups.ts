import { approverCommands } from "./approver/approverCommands.ts";
import { demoCommand } from "./demo/demoCommand.ts";
import { replacePushKeysCommand } from "./operator/replacePushKeysCommand.ts";
import { mcpCommand } from "./mcp/mcpCommand.ts";
import { askCommand, notifyCommand } from "./script/messages.ts";
import { gateCommand } from "./script/gateCommand.ts";
import { backupCommand, restoreCommand } from "./operator/backupCommand.ts";
import { projectionsCommand, rebuildCommand, verifyCommand } from "./operator/cacheJobs.ts";
import { recoverCommand } from "./operator/recoverCommand.ts";
import { repairCommand } from "./operator/repairCommand.ts";
import { signInCommand } from "./operator/signInCommand.ts";
import { tokenCommand } from "./operator/tokenCommand.ts";
import { connectCommand } from "./machine/connectCommand.ts";
import { doctorCommand } from "./machine/doctorCommand.ts";
import { installCommand, uninstallCommand } from "./machine/installCommand.ts";
import { awayCommand, deskCommand } from "./machine/awayCommands.ts";
import { transcriptsCommand } from "./machine/transcriptsCommand.ts";
import { policyCommand } from "./policy/policyCommand.ts";
import { resumeCommand } from "./resume/resumeCommand.ts";
import { auditCommand } from "./audit/auditCommand.ts";
import { logCommand } from "./replay/logCommand.ts";
import { replayCommand } from "./replay/replayCommand.ts";
import { serveCommand } from "./serve/serveCommand.ts";
import { serviceCommand } from "./service/serviceCommand.ts";
import { setupCommand } from "./setup/setupCommand.ts";
import { statusCommand } from "./status/statusCommand.ts";
import { runnerCommand } from "./hosted/runnerCommand.ts";
import { hostCommand } from "./hosted/hostCommand.ts";

export const commandGroups = [
  { group: "Getting started", commands: [setupCommand, statusCommand] },
  {
    group: "The server",
    commands: [
      serveCommand,
      serviceCommand,
      demoCommand,
      signInCommand,
      tokenCommand,
      recoverCommand,
      policyCommand,
    ],
  },
  {
    group: "Coding agents",
    commands: [
      connectCommand,
      installCommand,
      uninstallCommand,
      doctorCommand,
      transcriptsCommand,
      resumeCommand,
      awayCommand,
      deskCommand,
    ],
  },
  {
    group: "Scripts and other agents",
    commands: [gateCommand, askCommand, notifyCommand, mcpCommand],
  },
  { group: "Approving from a terminal", commands: approverCommands },
  { group: "Hosted tasks", commands: [hostCommand, runnerCommand] },
  {
    group: "The log",
    commands: [
      auditCommand,
      logCommand,
      replayCommand,
      verifyCommand,
      projectionsCommand,
      rebuildCommand,
      backupCommand,
      restoreCommand,
      repairCommand,
      replacePushKeysCommand,
    ],
  },
] as const;
