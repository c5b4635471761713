// The packed tarball in each runtime and through each bundler.

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { test } from "node:test";
import { nodeFileTrace } from "@vercel/nft";
import { build as esbuild } from "esbuild";
import { build as vite } from "vite";
import webpack from "webpack";
import { PAGES, read } from "../package/manual.js";
import { folderWith, ROOT } from "../package/support.js";
import { EXERCISE, EXPECTED } from "./exercise.js";
import { NEEDS_CHROMIUM, openPage, projectWith, run, serve, tool } from "./support.js";

const IMPORT = 'import * as capsift from "capsift"; import * as tools from "capsift/tools";';
const REQUIRE = 'const capsift = require("capsift"); const tools = require("capsift/tools");';
const PRINT = `${EXERCISE}.then(console.log);`;
const page = (script) =>
  `<!doctype html><link rel="icon" href="/icon"><script type="module" src="./${script}"></script>`;

const FILES = {
  "use.mjs": `${IMPORT} ${PRINT}`,
  "use.cjs": `${REQUIRE} ${PRINT}`,
  "use.test.cjs": `${REQUIRE} test("capsift", async () => expect(await ${EXERCISE}).toBe(${JSON.stringify(EXPECTED)}));`,
  "slim.mjs": `import * as capsift from "capsift/slim";
    import * as tools from "capsift/tools/slim";
    import { base64 } from "capsift/wasm-base64";
    import { readFileSync } from "node:fs";
    await tools.init(readFileSync("node_modules/capsift/dist/capsift-tools.wasm"));
    await capsift.init(Buffer.from(base64, "base64")); ${PRINT}`,
  "slim.cjs": `const capsift = require("capsift/slim");
    const tools = require("capsift/tools/slim");
    tools.initSync(require("node:fs").readFileSync(require.resolve("capsift/capsift-tools.wasm")));
    capsift.initSync(require("node:fs").readFileSync(require.resolve("capsift/capsift.wasm"))); ${PRINT}`,
  "worker.mjs": `${IMPORT} const answers = ${EXERCISE};
    export default { async test() { console.log(await answers); } };`,
  "embedded.html": page("embedded.js"),
  "embedded.js": `${IMPORT} globalThis.answers = ${EXERCISE};`,
  "slim.html": page("slim-page.js"),
  "slim-page.js": `const worker = new Worker(new URL("./slim-worker.js", import.meta.url), { type: "module" });
    globalThis.answers = new Promise((resolve) => { worker.onmessage = ({ data }) => resolve(data); });`,
  "slim-worker.js": `import * as capsift from "capsift/slim";
    import wasm from "capsift/capsift.wasm?url";
    import * as tools from "capsift/tools/slim";
    import toolsWasm from "capsift/capsift-tools.wasm?url";
    Promise.all([capsift.init(wasm), tools.init(toolsWasm)]).then(() => ${EXERCISE}).catch(String).then((answers) => postMessage(answers));`,
};

test("the tarball", async (t) => {
  const { folder, tarball } = await projectWith(t, FILES);
  const at = (...path) => join(folder, ...path);
  const agrees = async (...command) => assert.deepEqual(JSON.parse(await run(...command)), JSON.parse(EXPECTED));
  const node = process.execPath;

  /** What was built must not need the package, even at the path where it was. */
  async function agreesWithoutPackage(...command) {
    renameSync(at("node_modules"), at("away"));
    try {
      await agrees(...command);
    } finally {
      renameSync(at("away"), at("node_modules"));
    }
  }

  await t.test("gives answers that are worth comparing", () => {
    const { reports, resolved, merged, filtered, planned, sifted, hover, completions, misuse } = JSON.parse(EXPECTED);
    assert.deepEqual([reports[0].valid, reports.at(-1).valid, resolved.ok, hover.label], [true, false, true, "adcap"]);
    assert.match(merged.text, /"9\.2\.0"/);
    for (const list of [filtered.selected, planned.steps, sifted.artifacts, completions]) assert.ok(list.length > 0);
    const { calls, problems } = JSON.parse(EXPECTED).guarded;
    assert.deepEqual(
      [calls[0].diagnostics[0].code, calls[1].diagnostics.length, problems.length],
      ["limit/steps", 3, 1],
    );
    assert.match(misuse, /^TypeError: .*strct/);
  });

  for (const script of ["use.mjs", "use.cjs", "slim.mjs", "slim.cjs"]) {
    await t.test(`runs ${script} in Node, with eval forbidden`, () =>
      agrees(folder, node, ["--disallow-code-generation-from-strings", script]),
    );
  }
  for (const script of ["use.mjs", "use.cjs"]) {
    await t.test(`runs ${script} in Bun`, () => agrees(folder, tool("bun"), ["--no-install", script]));
    await t.test(`runs ${script} in Deno`, () => agrees(folder, tool("deno"), ["run", "--allow-read", script]));

    for (const format of ["esm", "cjs"]) {
      await t.test(`runs ${script} from esbuild's ${format} bundle`, async () => {
        const outfile = at("esbuild", format === "esm" ? "out.mjs" : "out.cjs");
        // An ES module has no `require`, which esbuild leaves in place for Node's own modules.
        const js = 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);';
        const banner = script === "use.cjs" && format === "esm" ? { js } : {};
        await esbuild({ entryPoints: [at(script)], bundle: true, platform: "node", format, outfile, banner });
        await agreesWithoutPackage(folder, node, [outfile]);
      });
    }

    await t.test(`runs ${script} from Bun's compiled program`, async () => {
      await run(folder, tool("bun"), ["build", "--compile", script, "--outfile", "bun/program"]);
      await agreesWithoutPackage(folder, at("bun/program"), []);
    });

    await t.test(`runs ${script} from Bun's bundle for Node`, async () => {
      await run(folder, tool("bun"), ["build", "--target=node", script, "--outfile", "bun/out.mjs"]);
      await agreesWithoutPackage(folder, node, ["bun/out.mjs"]);
    });

    await t.test(`runs ${script} from what Vercel's tracer ships`, async (t) => {
      const shipped = folderWith(t);
      const { fileList } = await nodeFileTrace([at(script)], { base: folder });
      for (const file of fileList) cpSync(at(file), join(shipped, file));
      await agrees(shipped, node, [script]);
    });
  }

  await t.test("reads the wasm from its file, unless it is bundled", async () => {
    const script = 'require("capsift"); Object.keys(require.cache).filter((path) => /wasm/.test(path)).join()';
    assert.equal(await run(folder, node, ["--print", script]), `${at("node_modules/capsift/dist/read-wasm.cjs")}\n`);
  });

  await t.test("runs from Vite's bundle for Node", async () => {
    const build = { ssr: at("use.mjs"), outDir: "ssr" };
    await vite({ root: folder, logLevel: "error", build, ssr: { noExternal: true } });
    await agreesWithoutPackage(folder, node, ["ssr/use.js"]);
  });

  await t.test("runs from webpack's bundle", async () => {
    const config = { mode: "production", target: "node", entry: at("use.mjs"), optimization: { minimize: false } };
    const stats = await new Promise((resolve) =>
      webpack({ ...config, output: { path: at("webpack"), filename: "out.cjs" } }, (_, stats) => resolve(stats)),
    );
    assert.equal(stats.toString("errors-warnings"), "webpack compiled successfully");
    await agreesWithoutPackage(folder, node, [at("webpack/out.cjs")]);
  });

  for (const environment of ["node", "jsdom"]) {
    await t.test(`runs in Jest's ${environment} environment`, () => {
      const testEnvironment = join(ROOT, `tests/hosts/node_modules/jest-environment-${environment}`);
      const config = { rootDir: folder, testEnvironment, testRegex: "use.test.cjs", transform: {} };
      return run(folder, tool("jest"), ["--no-cache", "--no-watchman", "--config", JSON.stringify(config)]);
    });
  }

  await t.test("runs in workerd", async () => {
    // As Wrangler bundles: these conditions, and the wasm as a module of its own.
    const conditions = ["workerd", "worker", "browser"];
    const wasm = { loader: { ".wasm": "copy" }, assetNames: "[name]" };
    const outdir = at("workerd");
    await esbuild({ entryPoints: [at("worker.mjs")], bundle: true, format: "esm", conditions, outdir, ...wasm });
    writeFileSync(
      at("workerd/config.capnp"),
      `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (services = [(name = "main", worker = (
        compatibilityDate = "2025-01-01",
        modules = [
          (name = "worker.js", esModule = embed "worker.js"),
          (name = "capsift.wasm", wasm = embed "capsift.wasm"),
          (name = "capsift-tools.wasm", wasm = embed "capsift-tools.wasm")
        ]
      ))]);`,
    );
    await agrees(outdir, tool("workerd"), ["test", "config.capnp"]);
  });

  await t.test("runs from Vite's build in Chromium, under a strict policy", NEEDS_CHROMIUM, async (t) => {
    const input = [at("embedded.html"), at("slim.html")];
    await vite({ root: folder, logLevel: "error", build: { outDir: "site", rolldownOptions: { input } } });
    const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
    let sizes = {};
    const origin = await serve(t, ({ url }, response) => {
      const type = types[extname(url)];
      const body = type ? readFileSync(at("site", url)) : "";
      sizes[extname(url)] = (sizes[extname(url)] ?? 0) + body.length;
      const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
      response.writeHead(200, { "content-type": type ?? "text/plain", "content-security-policy": policy }).end(body);
    });
    const tab = await openPage(t);
    for (const name of ["embedded", "slim"]) {
      sizes = {};
      await tab.goto(`${origin}/${name}.html`);
      assert.equal(await tab.evaluate("globalThis.answers"), EXPECTED);
      assert.equal(sizes[".wasm"] > sizes[".js"], name === "slim", "only slim loads the wasm as a file");
    }
  });

  await t.test("brings a browser nothing of Node, the command line or the server", async () => {
    for (const script of ["use.mjs", "use.cjs"]) {
      const options = { absWorkingDir: folder, entryPoints: [script], bundle: true, write: false, metafile: true };
      const { metafile, outputFiles } = await esbuild(options);
      const ours = ["tools-web.js", "wasm-base64.js", "web.js"].map((name) => `node_modules/capsift/dist/${name}`);
      assert.deepEqual(Object.keys(metafile.inputs).sort(), [...ours, script]);
      assert.doesNotMatch(outputFiles[0].text, /\b(Buffer\.|process\.|eval\(|new Function\()/);
    }
  });

  await t.test("brings neither module with the other", async () => {
    for (const [entry, other] of [
      ["capsift", /tools/],
      ["capsift/node", /tools/],
      ["capsift/tools", /engine|\/read-wasm/],
    ]) {
      const stdin = { contents: `export * from "${entry}";`, resolveDir: folder };
      const { metafile } = await esbuild({ stdin, platform: "node", bundle: true, write: false, metafile: true });
      assert.doesNotMatch(Object.keys(metafile.inputs).join(), other);
    }
  });

  await t.test("says so if slim is used before init, and can be started after a failure", async () => {
    const script = `import { init, validate } from "capsift/slim";
      import { base64 } from "capsift/wasm-base64";
      await init(new Uint8Array(4)).catch((error) => console.log(error.name));
      try { validate("{}"); } catch (error) { console.log(error.message); }
      await init(Buffer.from(base64, "base64"));
      console.log(validate("{}").valid);`;
    assert.match(
      await run(folder, node, ["--input-type=module", "--eval", script]),
      /^CompileError\nThe engine is not started.*await init\(\) first.\nfalse\n$/,
    );
  });

  await t.test("lets each schema be imported", async () => {
    const names = readdirSync(join(ROOT, "schemas"));
    const script = `${JSON.stringify(names)}.every((name) => require("capsift/schemas/" + name).type === "object")`;
    assert.equal(await run(folder, node, ["--print", script]), "true\n");
  });

  await t.test("has types that work with only the DOM's, or only Node's", async () => {
    mkdirSync(at("typed"));
    const files = ["typed/use.mts", "typed/use.cts"];
    const consumer = readFileSync(join(ROOT, "tests/hosts/consumer.ts"), "utf8");
    for (const file of files) writeFileSync(at(file), consumer);
    const options = ["--strict", "--exactOptionalPropertyTypes", "--noEmit", "--module", "node16"];
    const node = ["--lib", "es2022", "--types", "node", "--typeRoots", join(ROOT, "node_modules/@types")];
    for (const platform of [["--lib", "es2022,dom"], node]) {
      await run(folder, join(ROOT, "node_modules/.bin/tsc"), [...options, ...platform, ...files]);
    }
  });

  await t.test("has all that its manual links to", () => {
    for (const page of PAGES) {
      const prose = read(page).replace(/^```.*?^```|`.*?`/gms, "");
      for (const [link, file] of prose.matchAll(/\]\((?!https?:)([^)#]+)/g))
        assert.ok(existsSync(join(folder, "node_modules/capsift", dirname(page), file)), `${page}: ${link}`);
    }
  });

  await t.test("passes publint", () => run(folder, tool("publint"), ["run", tarball, "--strict"]));
  await t.test("passes attw", () =>
    // The wasm is data, and has no types.
    run(folder, tool("attw"), [
      tarball,
      "--no-definitely-typed",
      "--exclude-entrypoints",
      "capsift.wasm",
      "capsift-tools.wasm",
    ]),
  );
});
