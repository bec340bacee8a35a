import { IntegrityChecker } from "@holdpoint/actors/integrity/IntegrityChecker";
import { LogSalvage } from "@holdpoint/actors/integrity/LogSalvage";
import {
  BACKUP_FORMAT,
  type BackupEntry,
  writeBackupFile,
} from "@holdpoint/event-log/backup/backupFile";
import type { LogDamage } from "@holdpoint/event-log/integrity/LogDamage";
import type { EventLogService } from "@holdpoint/event-log/log/EventLogService";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { getCachePath } from "../storage.ts";
import { generateRepairCommits, planRepair } from "./generateRepairCommits.ts";
import { getRepairPaths } from "./getRepairPaths.ts";
import { listUnenforcedRules } from "./listUnenforcedRules.ts";
import type { RepairReport } from "./RepairReport.ts";

async function checkLog(log: EventLogService, cachePath: string) {
  const checker = new IntegrityChecker(log, cachePath);
  try {
    const damagedLogId = checker.ledger.readLogId() ?? log.id;
    return { damagedLogId, damage: await checker.checkBeforeFollowing([], true) };
  } finally {
    checker.ledger.close();
  }
}

function assessLoss(
  log: EventLogService,
  damage: LogDamage,
  salvage: LogSalvage,
  cachePath: string,
) {
  const plan = planRepair(log, damage, salvage);
  const { revokedAccounts, lostErasures, damagedAggregates } = plan;
  const unenforcedRules = listUnenforcedRules(salvage, damage, new Set(revokedAccounts), cachePath);
  const discardedEventCount = salvage.discardedEvents.length;
  return {
    plan,
    loss: {
      revokedAccounts,
      lostErasures,
      damagedAggregates,
      unenforcedRules,
      discardedEventCount,
    },
  };
}

/**
 * Checks `log` and, if it is damaged, writes the report and the repaired log to the repair directory.
 * With `isDryRun` it only returns the report. It does not change `log`.
 */
export async function salvageLog(
  log: EventLogService,
  blobEntries: AsyncIterable<BackupEntry>,
  dataDir: string,
  isDryRun: boolean,
): Promise<RepairReport | undefined> {
  const [cachePath, paths] = [getCachePath(dataDir), getRepairPaths(dataDir)];
  const { damage, damagedLogId } = await checkLog(log, cachePath);
  if (!damage) return undefined;
  mkdirSync(paths.root, { recursive: true, mode: 0o700 });
  let report: RepairReport | undefined;

  async function* generateEntries(logDamage: LogDamage): AsyncGenerator<BackupEntry> {
    using salvage = new LogSalvage(log, logDamage, paths.store);
    yield { holdpointBackup: BACKUP_FORMAT, takenAt: Date.now() };
    yield* salvage.readCommits();
    const { plan, loss } = assessLoss(log, logDamage, salvage, cachePath);
    report = { ...logDamage, ...loss, damagedLogId };
    if (isDryRun) return;
    writeFileSync(paths.report, JSON.stringify(report), { mode: 0o600, flush: true });
    yield* generateRepairCommits(salvage, plan);
    yield* blobEntries;
    yield { end: true };
  }

  if (isDryRun) {
    for await (const _ of generateEntries(damage));
    rmSync(paths.store, { force: true });
  } else await writeBackupFile(paths.backup, generateEntries(damage));
  return report;
}
