import { getStateDirectory } from "@holdpoint/harnesses/hook/paths";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { constants, enableCompileCache } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

const OTHER_USERS_MODE_MASK = 0o077;

/** Whether this user owns `path` or, if it is missing, its nearest ancestor that exists. */
const isOwnedByUser = (path: string): boolean =>
  existsSync(path) ? statSync(path).uid === process.geteuid?.() : isOwnedByUser(dirname(path));

/**
 * Enables Node's compile cache in the state directory, which is a protected path for agents. Node
 * executes what it reads there, so the cache stays disabled if another user could write to it, as
 * with `sudo` and an inherited HOME. Returns the cache's directory, or undefined if it is disabled.
 */
export function enablePrivateCompileCache() {
  try {
    const rootDirectory = join(getStateDirectory(), "compile-cache");
    if (!existsSync(homedir())) return undefined;
    if (![homedir(), dirname(rootDirectory), rootDirectory].every(isOwnedByUser)) return undefined;
    mkdirSync(rootDirectory, { recursive: true, mode: 0o700 });
    if (statSync(rootDirectory).mode & OTHER_USERS_MODE_MASK) return undefined;
    // Node never deletes an entry, so each build has a directory, and deletes those of the others.
    const buildName = `${process.version}-${Math.trunc(statSync(import.meta.filename).mtimeMs)}`;
    const directory = join(rootDirectory, buildName);
    if (!existsSync(directory))
      for (const name of readdirSync(rootDirectory))
        rmSync(join(rootDirectory, name), { recursive: true, force: true });
    return enableCompileCache({ directory }).status === constants.compileCacheStatus.ENABLED
      ? directory
      : undefined;
  } catch {
    // The program runs without the cache, as on a read-only file system.
    return undefined;
  }
}
