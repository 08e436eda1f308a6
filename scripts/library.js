// Fills lib/, the npm package, from www/sdk/ and pkg/.

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "rolldown";
import { licences } from "./licences.js";
import { run } from "./run.js";
import { workerSource } from "./worker-source.js";

/**
 * The wasm and the networks are named as `palmaris/FILE`, which reads two ways. A browser and most bundlers take it as
 * a folder beside the module. Vite's dev server before version 8 moves the module away, and then takes it as an export.
 */
const ASSETS = "palmaris/";

const assetAddresses = { name: "asset-addresses", transform: (code) => code.replaceAll("../../../pkg/", ASSETS) };
const oneCopyOfTheApi = { name: "api", resolveId: (id) => (id === ".." ? { id: "./index.js", external: true } : null) };

const bundle = (input, file, options) =>
  build({
    input,
    transform: { target: "es2022" },
    output: { dir: "lib", entryFileNames: file, chunkFileNames: "[name]-[hash].js", minify: true },
    ...options,
  });

rmSync("lib", { recursive: true, force: true });
await bundle("www/sdk/index.ts", "index.js", { plugins: [workerSource, assetAddresses] });
await bundle("www/sdk/element/index.ts", "element.js", { plugins: [oneCopyOfTheApi] });
await bundle("www/sdk/testing/index.ts", "testing.js", { plugins: [oneCopyOfTheApi] });
// Lit has a build of its own for servers, which Node chooses when Lit is left out.
await bundle("www/sdk/element/index.ts", "element.node.js", { plugins: [oneCopyOfTheApi], external: /^lit\b/ });

for (const file of readdirSync("pkg").filter((file) => /\.(wasm|onnx)$/.test(file))) {
  cpSync(`pkg/${file}`, `lib/${ASSETS}${file}`);
}

run("tsc", "--project", "www/sdk/tsconfig.json");
mkdirSync("lib/types/pkg", { recursive: true });
for (const name of ["core", "full"]) {
  // `Symbol.dispose` is unknown to a project that targets an older JavaScript, and no struct leaves the worker.
  const types = readFileSync(`pkg/${name}.d.ts`, "utf8").replace(/^.*\[Symbol\.dispose\].*\n/gm, "");
  writeFileSync(`lib/types/pkg/${name}.d.ts`, types);
}
// Node's way of resolving modules, which many projects check their types by, takes only whole file names.
for (const name of readdirSync("lib/types/www", { recursive: true }).filter((name) => name.endsWith(".d.ts"))) {
  const file = join("lib/types/www", name);
  const whole = (path) => (existsSync(join(dirname(file), `${path}.d.ts`)) ? `${path}.js` : `${path}/index.js`);
  const types = readFileSync(file, "utf8");
  writeFileSync(file, types.replace(/(?<=from "|import\(")\.[^"]*/g, whole));
}
writeFileSync("lib/index.d.ts", 'export * from "./types/www/sdk/index.js";\n');
for (const name of ["element", "testing"]) {
  writeFileSync(`lib/${name}.d.ts`, `export * from "./types/www/sdk/${name}/index.js";\n`);
}

writeFileSync("lib/LICENSES.txt", licences());
