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
