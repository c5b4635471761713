// Gathers what the .vsix holds into dist/: the client, the built server, the wasm, the rules and their licences.

import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const read = (path: string) => readFileSync(path, "utf8");

rmSync("dist", { recursive: true, force: true });
const { metafile } = buildSync({
  entryPoints: { extension: "src/extension.ts", server: "../../dist/lsp.cjs" },
  outdir: "dist",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
  metafile: true,
});
copyFileSync("../../dist/capsift.wasm", "dist/capsift.wasm");
copyFileSync("../../docs/rules.md", "dist/rules.md");

const bundled = new Set(
  Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
const notices = [...bundled].sort().map((folder) => {
  const { name, version, license } = JSON.parse(read(join(folder, "package.json")));
  const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return `\n## ${name} ${version} (${license})\n\n${texts.map((file) => read(join(folder, file))).join("\n")}`;
});
writeFileSync("dist/THIRD-PARTY-NOTICES.md", read("../../dist/THIRD-PARTY-NOTICES.md") + notices.join(""));
writeFileSync(
  "LICENSE.txt",
  ["Under either of these licences, at your choice.\n", read("../../LICENSE-MIT"), read("../../LICENSE-APACHE")].join(
    "\n",
  ),
);
