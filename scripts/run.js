import { spawn, spawnSync } from "node:child_process";
import { constants, setPriority } from "node:os";

// On Windows, npm and the programs that it installs are scripts for the shell.
const OPTIONS = { stdio: "inherit", shell: process.platform === "win32" };

function check(program, status, error) {
  if (error?.code === "ENOENT") console.error(`${program} was not found: install it, then run this again.`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Runs a program in plain sight, and ends the script if it fails. */
export function run(program, ...values) {
  const { status, error } = spawnSync(program, values, OPTIONS);
  check(program, status, error);
}

function start(program, values) {
  const child = spawn(program, values, OPTIONS);
  process.on("exit", () => child.kill());
  child.on("error", (error) => check(program, 1, error));
  return [new Promise((resolve) => child.on("exit", (status) => resolve(check(program, status)))), child.pid];
}

/** The same, as a promise. */
export const runAsync = (program, ...values) => start(program, values)[0];

/** The same, in the time that other work leaves idle. */
export function runWhenIdle(program, ...values) {
  const [ended, pid] = start(program, values);
  if (pid) setPriority(pid, constants.priority.PRIORITY_LOW);
  return ended;
}
