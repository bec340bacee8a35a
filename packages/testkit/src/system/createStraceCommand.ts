import which from "which";
import { CLI_PATH } from "./cli.ts";
import { installAptPackage } from "./installAptPackage.ts";

/**
 * Returns a command that runs the CLI and its child processes under strace with `straceOptions`.
 * Installs strace if necessary. Requires Linux.
 */
export async function createStraceCommand(straceOptions: readonly string[]) {
  if (!(await which("strace", { nothrow: true }))) {
    console.error("Installing strace…");
    await installAptPackage("strace");
  }
  // `--daemonize` keeps the CLI the direct child. `--seccomp-bpf` stops only the traced calls.
  const options = ["--daemonize", "--follow-forks", "--seccomp-bpf", ...straceOptions];
  return ["strace", ...options, process.execPath, CLI_PATH];
}
