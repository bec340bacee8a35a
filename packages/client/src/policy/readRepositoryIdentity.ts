import { execFile } from "node:child_process";
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { promisify } from "node:util";
import { resolveRealPath } from "./resolveRealPath.ts";

export interface RepositoryIdentity {
  /** The name that rules without a root match. */
  readonly project: string;
  /**
   * The real path of the main working tree, which linked worktrees share. A submodule is its own
   * project, and a bare repository is its own root. Outside a repository, the directory itself.
   */
  readonly projectRoot: string;
  /** The real path of the working tree that contains the directory. */
  readonly workingTreeRoot: string;
  readonly branch?: string;
}

const GIT_TIMEOUT_MS = 5000;
const PATH_OPTIONS = ["--git-common-dir", "--git-dir", "--show-toplevel"];
const LINKED_WORKTREE_FILE = /^gitdir: (.*)\/\.git\/worktrees\/[^/]+$/m;

function executeGit(directory: string, args: readonly string[]) {
  // Variables such as GIT_DIR would select the same repository for every directory.
  const { PATH, HOME, XDG_CONFIG_HOME } = process.env;
  const options = { env: { PATH, HOME, XDG_CONFIG_HOME }, timeout: GIT_TIMEOUT_MS };
  return promisify(execFile)("git", ["-C", directory, ...args], options);
}

/** Returns the output of git in `directory`, or undefined if git fails or prints nothing. */
const readGitOutput = (directory: string, ...args: string[]) =>
  executeGit(directory, args).then(
    ({ stdout }) => stdout.replace(/\n$/, "") || undefined,
    () => undefined,
  );

/** Returns the path for each of `PATH_OPTIONS`. An approval waits for it, so one process is tried first. */
async function readGitPaths(directory: string): Promise<(string | undefined)[]> {
  const args = ["rev-parse", "--path-format=absolute"];
  try {
    const { stdout } = await executeGit(directory, [...args, ...PATH_OPTIONS]);
    const paths = stdout.split("\n").slice(0, -1);
    if (paths.length === PATH_OPTIONS.length) return paths;
  } catch (error) {
    if (!(error as { stdout?: string }).stdout) return [];
  }
  // A path contains a line break, or the repository has no working tree.
  return Promise.all(PATH_OPTIONS.map((option) => readGitOutput(directory, ...args, option)));
}

const getDefaultRoot = (commonDirectory: string) =>
  basename(commonDirectory) === ".git" ? dirname(commonDirectory) : commonDirectory;

/** Returns the main working tree of the repository in `commonDirectory`. */
async function readMainWorkingTree(commonDirectory: string) {
  // A submodule's git directory names its working tree.
  const configFile = resolve(commonDirectory, "config");
  const workingTree = await readGitOutput("/", "config", "--file", configFile, "core.worktree");
  return workingTree ? resolve(commonDirectory, workingTree) : getDefaultRoot(commonDirectory);
}

/**
 * Finds the enclosing working tree and its main working tree without git. Project rules must still
 * match if git is missing, times out or rejects a repository that another user owns.
 */
export function findWorkingTrees(directory: string): [current: string, main: string] | undefined {
  const gitPath = resolve(directory, ".git");
  if (existsSync(resolve(gitPath, "HEAD"))) return [directory, directory];
  try {
    if (statSync(gitPath).isFile()) {
      const mainPath = LINKED_WORKTREE_FILE.exec(readFileSync(gitPath, "utf8"))?.[1];
      return [directory, resolveRealPath(resolve(directory, mainPath ?? "."))];
    }
  } catch {
    // The directory has no readable `.git`.
  }
  return directory === dirname(directory) ? undefined : findWorkingTrees(dirname(directory));
}

/** Identifies the repository that contains `directory`. Never rejects. */
export async function readRepositoryIdentity(directory: string): Promise<RepositoryIdentity> {
  const [[commonDirectory, gitDirectory, topLevel], branch] = await Promise.all([
    readGitPaths(directory),
    readBranch(directory),
  ]);
  const workingTrees =
    commonDirectory && gitDirectory && topLevel
      ? undefined
      : findWorkingTrees(resolveRealPath(resolve(directory)));
  if (workingTrees) {
    const [workingTreeRoot, projectRoot] = workingTrees;
    return { project: basename(projectRoot), projectRoot, workingTreeRoot, branch };
  }
  const workingTreeRoot = resolveRealPath(resolve(topLevel ?? directory));
  // Only a worktree that is registered in a repository shares that repository's root.
  const sharesRoot =
    commonDirectory &&
    (!topLevel || dirname(gitDirectory ?? "") === `${commonDirectory}/worktrees`);
  return {
    project: basename(commonDirectory ? getDefaultRoot(commonDirectory) : directory),
    projectRoot: sharesRoot
      ? resolveRealPath(await readMainWorkingTree(commonDirectory))
      : workingTreeRoot,
    workingTreeRoot,
    branch,
  };
}

export const readBranch = (directory: string) =>
  readGitOutput(directory, "branch", "--show-current");
