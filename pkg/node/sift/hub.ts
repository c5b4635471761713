// Gets a model from the Hugging Face hub. The runtime could, but it keeps a damaged file for ever, and takes the
// process down when the disk is full.

import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { membersOf } from "../../api/http.js";
import { attempt } from "../files.js";
import { download } from "../http.js";
import { type Bounded, type Expected, inspect } from "../store/content.js";
import { Store } from "../store/index.js";

export const SETTINGS = ["config.json", "tokenizer.json", "tokenizer_config.json"];
/** The first is a quarter of the size, and is taken if it is there. */
export const WEIGHTS = { q8: "onnx/model_quantized.onnx", fp32: "onnx/model.onnx" };
/** The hashes of a model's files, as sha256sum writes them. */
const CHECKSUMS = "capsift.sha256";
const MOST_BYTES = 16 * 2 ** 30;

interface Revision {
  commit: string;
  files: ((Expected | Bounded) & { path: string })[];
}

/** The thresholds of ranking were chosen for this model, at this revision. */
export const USUAL_MODEL = "Xenova/all-MiniLM-L6-v2";
const USUAL_REVISION: Revision = {
  commit: "751bff37182d3f1213fa05d7196b954e230abad9",
  files: [
    { path: "config.json", size: 650, sha256: "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7" },
    {
      path: "tokenizer.json",
      size: 711661,
      sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    },
    {
      path: "tokenizer_config.json",
      size: 366,
      sha256: "9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3",
    },
    {
      path: "onnx/model_quantized.onnx",
      size: 22972370,
      sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    },
  ],
};

export interface HubOptions {
  /** Is told how many bytes have arrived. */
  onBytes(done: number): void;
  signal?: AbortSignal;
}

/**
 * The folder of a model, downloaded unless it is there and whole. Call `accept` once the model has run: until then a
 * file with no published hash may be the page of a proxy, and the next run downloads it again.
 */
export async function fetchModel(name: string, options: HubOptions): Promise<{ folder: string; accept?(): void }> {
  const store = new Store();
  const folder = join(store.folder, "models", name.replace("/", "+"));
  if (name !== USUAL_MODEL && isWhole(store, folder)) return { folder };
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const { commit, files } = name === USUAL_MODEL ? USUAL_REVISION : await latestRevision(hub, name, options.signal);
  // The runtime would prefer the weights that an earlier revision has left.
  if (!files.some(({ path }) => path === WEIGHTS.q8)) rmSync(join(folder, WEIGHTS.q8), { force: true });
  let done = 0;
  for (const file of files) {
    const [path, before] = [join(folder, file.path), done];
    if (file.sha256 !== undefined && store.has(file, path)) continue;
    const onBytes = (received: number) => {
      done = before + received;
      options.onBytes(done);
    };
    await store.fetch(
      file.path,
      file,
      [`${hub}/${name}/resolve/${commit}/${file.path}`],
      { ...options, onBytes },
      path,
    );
  }
  if (name === USUAL_MODEL) return { folder };
  const lines = files.map(({ path, sha256 }) => `${sha256 ?? inspect(join(folder, path)).sha256}  ${path}\n`);
  return { folder, accept: () => store.write(join(folder, CHECKSUMS), lines.join("")) };
}

function isWhole(store: Store, folder: string): boolean {
  const text = attempt(() => readFileSync(join(folder, CHECKSUMS), "utf8")) ?? "";
  const entries = [...text.matchAll(/^(\w{64}) {2}(.+)\n/gm)];
  const areRight = () => entries.every(([, sha256 = "", path = ""]) => store.has({ sha256 }, join(folder, path)));
  return entries.length > SETTINGS.length && areRight();
}

/** The commit at the head of `main`, and what the runtime needs of it. The hub knows the SHA-256 of large files only. */
async function latestRevision(hub: string, name: string, signal?: AbortSignal): Promise<Revision> {
  const { sha, siblings } = membersOf(await download(`${hub}/api/models/${name}/revision/main?blobs=true`, { signal }));
  if (typeof sha !== "string" || !/^[0-9a-f]{40}$/.test(sha) || !Array.isArray(siblings))
    throw new Error("The hub did not name its commit and its files.");
  const published = new Map<string, Expected | undefined>(siblings.map((file) => [String(file?.rfilename), file?.lfs]));
  const weights = published.has(WEIGHTS.q8) ? WEIGHTS.q8 : WEIGHTS.fp32;
  // Large weights keep their numbers in files beside them.
  const data = [...published.keys()].filter((path) => path.replace(/[_.]data(_\d+)?$/, "") === weights);
  const files = [...new Set([...SETTINGS, weights, ...data])].map((path) => {
    if (!published.has(path)) throw new Error(`It has no ${path}.`);
    const { sha256, size = 0 } = published.get(path) ?? {};
    return sha256 && size > 0 ? { path, sha256, size } : { path, maxSize: MOST_BYTES };
  });
  return { commit: sha, files };
}
