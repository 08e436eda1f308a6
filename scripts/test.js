// Every test. Those in Rust run in the time that the wasm builds and the browsers leave idle.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants, setPriority } from "node:os";
import { run } from "./run.js";

// The browser tests use the command line that this leaves behind.
run("cargo", "test", "--no-run");

const rust = spawn("cargo", ["test"], { stdio: "inherit" });
const ended = once(rust, "exit");
setPriority(rust.pid, constants.priority.PRIORITY_LOW);
process.on("exit", () => rust.kill());

run("npm", "run", "build");
run("node", "scripts/browser.js");
run("playwright", "test");

const [status] = await ended;
if (status !== 0) console.error("The Rust tests failed: see above, or run `cargo test`.");
process.exitCode = status ?? 1;
