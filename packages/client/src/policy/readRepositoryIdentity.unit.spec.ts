import { createTempDirectory } from "@holdpoint/testkit/system/cli";
import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { readRepositoryIdentity } from "./readRepositoryIdentity.ts";
import { resolveRealPath } from "./resolveRealPath.ts";

const root = realpathSync(createTempDirectory());
const SETUP_SCRIPT = `
  git config --global user.name Test
  git config --global user.email test@example.com
  git config --global protocol.file.allow always
  for name in api library; do git init -b main $name; git -C $name commit --allow-empty -m Start; done
  git -C api worktree add ../api-fix -b fix
  git -C api submodule add ../library vendor/library
  git -C api/vendor/library worktree add ../../../library-fix -b fix
  git init "line\nbreak"
  git clone --bare api bare.git
  git -C bare.git worktree add ../bare-main main
  mkdir api/src plain copied
  echo "gitdir: $PWD/api/.git" >copied/.git
  ln -s api link
  ln -s ../plain/missing/file api/dangling
  ln -s cycle cycle
`;
execFileSync("sh", ["-ec", SETUP_SCRIPT], {
  cwd: root,
  env: { PATH: process.env.PATH, HOME: root },
  stdio: "pipe",
});

it.each([
  ["api/src", "api", "api"],
  ["link/src", "api", "api"],
  ["api-fix", "api", "api-fix"],
  ["api/vendor/library", "api/vendor/library", "api/vendor/library"],
  ["library-fix", "api/vendor/library", "library-fix"],
  ["bare.git", "bare.git", "bare.git"],
  ["bare-main", "bare.git", "bare-main"],
  ["line\nbreak", "line\nbreak", "line\nbreak"],
  ["copied", "copied", "copied"],
  ["plain", "plain", "plain"],
])(
  "gives %s the project root %s and the working tree %s",
  async (directory, projectRoot, workingTreeRoot) => {
    expect(await readRepositoryIdentity(join(root, directory))).toMatchObject({
      projectRoot: join(root, projectRoot),
      workingTreeRoot: join(root, workingTreeRoot),
    });
  },
);

it.each([
  ["link/src", "api", "api"],
  ["api-fix", "api", "api-fix"],
  ["api/vendor/library", "api/vendor/library", "api/vendor/library"],
  ["plain", "plain", "plain"],
])("finds the roots of %s when git cannot run", async (directory, projectRoot, workingTreeRoot) => {
  vi.stubEnv("PATH", join(root, "plain"));
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await readRepositoryIdentity(join(root, directory))).toMatchObject({
    projectRoot: join(root, projectRoot),
    workingTreeRoot: join(root, workingTreeRoot),
    branch: undefined,
  });
});

it.each([
  ["link/src", "api/src"],
  ["link/new/file", "api/new/file"],
  ["link/dangling", "plain/missing/file"],
  ["cycle/file", "cycle/file"],
])("resolves %s to %s", (path, expectedPath) => {
  expect(resolveRealPath(join(root, path))).toBe(join(root, expectedPath));
});
