import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const WORDS = "audio batch cache chart core data draft fonts images index layout model notes parse report style".split(
  " ",
);
const EXTENSIONS = ["md", "py", "js", "json", "png"];

const sha256 = (seed: unknown) => createHash("sha256").update(String(seed)).digest("hex");
const word = (seed: unknown) => WORDS[Number.parseInt(sha256(seed).slice(0, 1), 16)];
export const asText = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** The example capability, which has most sections, with this many more files. */
export function capability(moreFiles = 0) {
  const manifest = JSON.parse(readFileSync("examples/prose-tools/capability.json", "utf8"));
  const files = Array.from({ length: moreFiles }, (_, index) => ({
    path: `assets/${word(index >> 7)}/${word(index >> 4)}/${word(index)}-${index}.${EXTENSIONS[index % EXTENSIONS.length]}`,
    sha256: sha256(index),
    size: 100 + ((index * 7919) % 90000),
  }));
  return { ...manifest, files: [...manifest.files, ...files] };
}

/** In no order, as agentctl writes it. */
export function lock(entries: number) {
  const skills = Array.from({ length: entries }, (_, index) => {
    const hub = `${word(index % 5)}-hub`;
    const slug = `${word(index)}-${word(-index)}-${index}`;
    const entry = {
      hub_id: hub,
      slug,
      version: `${index % 4}.${index % 17}.${index % 5}`,
      commit: sha256(index).slice(0, 40),
      installed_path: `skills/${slug}`,
      installed_at: new Date(Date.UTC(2026, 0, 1) + index * 3_600_123).toISOString(),
    };
    return [`${hub}:${slug}`, entry] as const;
  });
  return { version: "1.0", skills: Object.fromEntries(skills) };
}

/** As people write one: prose with signs, accents and line breaks, a rarer licence, and a schema with `$ref`. */
function wordyCapability() {
  const { knowledge: _, resources: __, ...manifest } = capability();
  const [tool] = manifest.tools;
  const page = { type: "string", pattern: "^[0-9]+(-[0-9]+)?$", description: 'Pages (from 1), as in "2-5".' };
  tool.inputSchema.properties.pages = { type: "array", items: { $ref: "#/$defs/page" } };
  tool.inputSchema.$defs = { page };
  const description = "Edits drafts (essays, résumés & letters) — in English or German.\n\nWrite to help@example.com.";
  return { ...manifest, description, license: "EUPL-1.2", dependencies: { "acme/markdown": ">=2.1.0 <4" } };
}

/** With capitals, spaces and accents in its paths. */
function untidyCapability(moreFiles: number) {
  const manifest = capability(moreFiles);
  const rename = (path: string, index: number) =>
    path.replace("assets/", index % 20 === 0 ? "Médias (2026)/" : index % 2 === 0 ? "Assets/" : "src/lib/");
  const files = manifest.files.map((file: { path: string }, index: number) => ({
    ...file,
    path: rename(file.path, index),
  }));
  return { ...manifest, files };
}

/** With times as Rust writes them, and short commits. */
function otherLock(entries: number) {
  const document = lock(entries);
  for (const entry of Object.values(document.skills)) {
    entry.installed_at = entry.installed_at.replace("Z", "456789+00:00");
    entry.commit = entry.commit.slice(0, 7);
  }
  return document;
}

const fromWindows = (value: unknown) => JSON.stringify(value, null, "\t").replaceAll("\n", "\r\n");

/** Three valid documents of each size. `target` is how many times as fast as Ajv capsift should be. */
export function samples(): { name: string; kind: string; text: string; target: number }[] {
  const sizes = [
    { name: "Capability", kind: "capability", targets: [1.5, 1], plain: capability(), other: wordyCapability() },
    {
      name: "5,000 files",
      kind: "capability",
      targets: [3, 2.5],
      plain: capability(5000),
      other: untidyCapability(5000),
    },
    { name: "Lock of 2,000", kind: "skills-lock", targets: [4, 4], plain: lock(2000), other: otherLock(2000) },
  ];
  return sizes.flatMap(({ name, kind, targets: [ifPlain = 0, ifVaried = 0], plain, other }) =>
    Object.entries({ indented: asText(plain), minified: JSON.stringify(plain), varied: fromWindows(other) }).map(
      ([form, text]) => ({
        name: `${name}, ${form}, ${Math.round(Buffer.byteLength(text) / 1000)} KB`,
        kind,
        text,
        target: form === "varied" ? ifVaried : ifPlain,
      }),
    ),
  );
}
