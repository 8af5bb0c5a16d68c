// Finds or installs a Rust toolchain that can build WebAssembly.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

export const TARGET = "wasm32-unknown-unknown";
const CONDA_VERSION = "1.96.0";
const CONDA_PREFIX = resolve(".toolchain");

/** @type {(command: string, args: string[]) => boolean} */
const succeeds = (command, args) => spawnSync(command, args, { stdio: "inherit" }).status === 0;

function hasTarget() {
  const { status, stdout } = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  return status === 0 && existsSync(stdout.trim());
}

function installFromConda() {
  const packages = [`rust=${CONDA_VERSION}`, `rust-std-${TARGET}=${CONDA_VERSION}`];
  return succeeds("micromamba", [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    CONDA_PREFIX,
    "--channel",
    "conda-forge",
    ...packages,
  ]);
}

function ensureToolchain() {
  process.env.PATH = resolve(CONDA_PREFIX, "bin") + delimiter + process.env.PATH;
  if (hasTarget()) return;
  if (succeeds("rustup", ["target", "add", TARGET]) && hasTarget()) return;
  if (installFromConda() && hasTarget()) return;
  console.error(`Rust's ${TARGET} target is missing, and neither rustup nor micromamba could add it.`);
  console.error("Install Rust from https://rustup.rs, then run this command again.");
  process.exit(1);
}

/**
 * What cargo prints.
 * @param {string[]} args
 */
export function askCargo(args) {
  ensureToolchain();
  return execFileSync("cargo", args, { encoding: "utf8", maxBuffer: 1 << 28 });
}

/**
 * Runs cargo, and exits if it fails.
 * @param {string[]} args
 */
export function cargo(args) {
  ensureToolchain();
  if (!succeeds("cargo", args)) process.exit(1);
}

/**
 * rustup's minimal profile lacks the formatter and the linter. conda-forge's toolchain has both.
 * @param {string} subcommand
 */
export function ensureComponent(subcommand) {
  const component = { fmt: "rustfmt", clippy: "clippy" }[subcommand];
  if (!component) return;
  ensureToolchain();
  if (spawnSync("cargo", [subcommand, "--version"]).status === 0) return;
  if (!succeeds("rustup", ["component", "add", component])) installFromConda();
}
