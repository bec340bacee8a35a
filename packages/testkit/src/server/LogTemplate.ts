import type { Commit } from "@holdpoint/domain/core/commit";
import { parseCommit } from "@holdpoint/domain/core/parseCommit";
import {
  type BackupEntry,
  readBackupFile,
  writeBackupFile,
} from "@holdpoint/event-log/backup/backupFile";
import { join } from "node:path";
import { resolveNatsServerPath } from "../nats/resolveNatsServerPath.ts";
import { runCli } from "../system/cli.ts";
import { TestServer, type TestServerOptions } from "./TestServer.ts";

export interface KeyedCommit {
  readonly key: string;
  readonly commit: Commit;
}

const getBackupPath = (server: TestServer) => join(server.home, "template.backup");

async function runBackupCommand(server: TestServer, command: "backup" | "restore") {
  const { status, stderr } = await runCli(
    [command, getBackupPath(server), ...server.operatorFlags],
    { env: { HOLDPOINT_NATS_SERVER: await resolveNatsServerPath() } },
  );
  if (status !== 0) throw new Error(`holdpoint ${command} exited with ${status}: ${stderr}`);
}

/** A copy of a server's log, from which larger logs are built much faster than through the API. */
export class LogTemplate {
  readonly #entries: readonly BackupEntry[];

  private constructor(entries: readonly BackupEntry[]) {
    this.#entries = entries;
  }

  static async copy(server: TestServer) {
    await runBackupCommand(server, "backup");
    return new LogTemplate(await Array.fromAsync(readBackupFile(getBackupPath(server))));
  }

  listCommits(): KeyedCommit[] {
    return this.#entries.flatMap((entry) =>
      "commit" in entry ? { key: entry.key, commit: parseCommit(entry.commit) } : [],
    );
  }

  /** Starts a server whose log is the template followed by `addedCommits`. */
  async startServer(addedCommits: Iterable<KeyedCommit>, options?: TestServerOptions) {
    const server = new TestServer(options);
    try {
      await writeBackupFile(getBackupPath(server), this.#generateEntries(addedCommits));
      await runBackupCommand(server, "restore");
      return await server.start();
    } catch (error) {
      await server.dispose();
      throw error;
    }
  }

  async *#generateEntries(addedCommits: Iterable<KeyedCommit>): AsyncGenerator<BackupEntry> {
    yield* this.#entries.filter((entry) => !("end" in entry));
    for (const { key, commit } of addedCommits) yield { key, commit: JSON.stringify(commit) };
    yield { end: true };
  }
}
