// Writes the npm package to pkg/: the WebAssembly module, the engine and their types.
import { execSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";
import { notices } from "./notices.js";
import { cargo, TARGET } from "./toolchain.js";

const GENERATED = "www/engine/generated";
const TARGET_FOLDER = process.env.CARGO_TARGET_DIR ?? "target";
/** These keep the page within its 900 kB. */
const SMALLER = [
  "opt-level=2",
  "llvm-args=-inline-threshold=45",
  "llvm-args=-unroll-runtime=false",
  // Without loop strength reduction the module is 13 kB smaller, and no slower.
  "llvm-args=-disable-lsr",
].flatMap((option) => ["-C", option]);

/**
 * Compiles a crate, and writes its bindings to GENERATED and its module to pkg/.
 * @param {string} name
 * @param {string} crate
 * @param {string[]} flags
 */
function buildModule(name, crate, flags = []) {
  // The crate type is given here: beside `rlib` in the manifest, it would switch off link-time optimisation.
  const library = ["--package", crate, "--lib", "--crate-type", "cdylib"];
  cargo(["rustc", "--locked", "--release", "--target", TARGET, ...library, ...flags, "--", ...SMALLER]);
  const built = `${TARGET_FOLDER}/${TARGET}/release/${crate.replaceAll("-", "_")}.wasm`;
  cargo(["run", "--quiet", "--locked", "--package", "bindgen", built, GENERATED, name]);
  cpSync(`${GENERATED}/${name}_bg.wasm`, `pkg/${name}.wasm`);
}

/** libheif stays in files of its own, so that it loads only when needed and can be replaced (LGPL). */
function copyLibheif() {
  const folder = "node_modules/libheif-js/libheif-wasm";
  cpSync(`${folder}/libheif.wasm`, "pkg/libheif.wasm");
  // With `process` hidden, the script asks for none of Node's modules, and so runs as an ES module.
  const script = readFileSync(`${folder}/libheif.js`, "utf8");
  writeFileSync("pkg/libheif.js", `const process = undefined;\n${script}\nexport default libheif;\n`);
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
buildModule("pulselab", "pulselab");
for (const name of ["dicom", "extras"]) {
  buildModule(`pulselab-${name}`, "pulselab-decoders", ["--features", `${name}-module`]);
}
copyLibheif();
writeFileSync("pkg/NOTICES.txt", notices());
listPublicTypes();
for (const platform of /** @type {const} */ (["browser", "node"])) {
  await bundle("index.ts", platform, platform);
  await bundle(`worker/${platform}.ts`, `${platform}-worker`, platform);
}
execSync("npx tsc --project www/engine", { stdio: "inherit" });
for (const file of ["pulselab.d.ts", "types.d.ts"]) cpSync(`${GENERATED}/${file}`, `pkg/types/generated/${file}`);
