// Writes the npm package to pkg/: the WebAssembly module, the engine and their types.
import { execSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";
import { cargo, TARGET } from "./toolchain.js";

const GENERATED = "www/engine/generated";
const TARGET_FOLDER = process.env.CARGO_TARGET_DIR ?? "target";

/**
 * Compiles a crate, and writes its bindings to GENERATED and its module to pkg/.
 * @param {string} name
 */
function buildModule(name) {
  cargo(["build", "--locked", "--release", "--target", TARGET, "--package", name]);
  const stem = name.replaceAll("-", "_");
  cargo([
    "run",
    "--quiet",
    "--locked",
    "--package",
    "bindgen",
    `${TARGET_FOLDER}/${TARGET}/release/${stem}.wasm`,
    GENERATED,
  ]);
  cpSync(`${GENERATED}/${stem}_bg.wasm`, `pkg/${name}.wasm`);
}

/** The bindings also declare the workers' functions, so the public types are picked out of them. */
function listPublicTypes() {
  const declared = readFileSync(`${GENERATED}/pulselab.d.ts`, "utf8").matchAll(/^export (?:interface|type) (\w+)/gm);
  const names = [...declared].map((match) => match[1]).filter((name) => !/Init|Handle/.test(name));
  writeFileSync(`${GENERATED}/types.d.ts`, `export type { ${names.join(", ")} } from "./pulselab.js";\n`);
}

/** @type {(input: string, name: string, platform: "browser" | "node") => Promise<unknown>} */
const bundle = (input, name, platform) =>
  build({ input: `www/engine/${input}`, platform, output: { file: `pkg/${name}.js`, minify: input !== "index.ts" } });

rmSync("pkg", { recursive: true, force: true });
buildModule("pulselab");
listPublicTypes();
for (const platform of /** @type {const} */ (["browser", "node"])) {
  await bundle("index.ts", platform, platform);
  await bundle(`worker/${platform}.ts`, `${platform}-worker`, platform);
}
execSync("npx tsc --project www/engine", { stdio: "inherit" });
for (const file of ["pulselab.d.ts", "types.d.ts"]) cpSync(`${GENERATED}/${file}`, `pkg/types/generated/${file}`);
