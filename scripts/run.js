import { spawnSync } from "node:child_process";

/** Runs a program in plain sight, and ends the script if it fails. */
export function run(program, ...values) {
  // On Windows, npm and the programs that it installs are scripts for the shell.
  const shell = process.platform === "win32";
  const { status, error } = spawnSync(program, values, { stdio: "inherit", shell });
  if (error?.code === "ENOENT") console.error(`${program} was not found: install it, then run this again.`);
  if (status !== 0) process.exit(status ?? 1);
}
