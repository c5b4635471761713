import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Catalog } from "../../api/sift/catalog.js";
import type { Embed } from "../../api/sift/embed.js";
import { catalogOf, indexOf } from "../../api/sift/indexed.js";
import type { CatalogOptions } from "../../engine/generated/types.js";
import { reading } from "../files.js";
import { Store } from "../store/index.js";
import { IndexCache } from "./index-cache.js";
import { loadEmbedder } from "./model.js";
import { readBundles } from "./reading.js";
import { vectorsOf } from "./vectors.js";

export interface LoadCatalogOptions extends Pick<CatalogOptions, "verified"> {
  /** Ranks by meaning too, with this model of the Hugging Face hub or in this folder. It needs `@huggingface/transformers`. */
  model?: string;
  /** The same with vectors of your own. */
  embed?: Embed;
  /**
   * Keeps the index in the cache, and reads a file only when it has changed or is installed. Otherwise all files are
   * held in memory. The default is true with `model` or `embed`.
   */
  keepIndex?: boolean;
  onProgress?: (progress: CatalogProgress) => void;
  /** Is told if the cache cannot be written, which costs only time. */
  onNote?: (note: string) => void;
  signal?: AbortSignal;
}

/** It counts bytes of the model (whose total is 0, for unknown), files of the catalog, and artifacts that have no vectors yet. */
export interface CatalogProgress {
  stage: "downloading" | "reading" | "embedding";
  done: number;
  total: number;
}

/** Indexes the skills and capabilities below `folder`. */
export async function loadCatalog(folder: string, options?: LoadCatalogOptions): Promise<Catalog> {
  const { model: name, embed: ownEmbed, keepIndex, onProgress, onNote, signal, ...others } = { ...options };
  const report = (stage: CatalogProgress["stage"]) => (done: number, total: number) =>
    onProgress?.({ stage, done, total });
  const root = reading(folder, () => realpathSync.native(folder));
  const onBytes = (done: number) => report("downloading")(done, 0);
  const { embed, free: freeModel } = await loadEmbedder({ model: name, embed: ownEmbed }, { onBytes, signal });
  let index: ReturnType<typeof indexOf> | undefined;
  const free = () => {
    index?.free();
    freeModel();
  };
  try {
    const store = new Store(onNote);
    const cache = new IndexCache(root, (keepIndex ?? embed) ? store : undefined);
    const { files, skipped } = readBundles(folder, root, cache, report("reading"));
    cache.keep();
    index = indexOf(files, { ...others, baseUrl: pathToFileURL(root).href });
    const onEmbedded = async (done: number, total: number) => {
      report("embedding")(done, total);
      // A model that runs in this thread would otherwise keep timers and signals waiting to its end.
      await setImmediate();
      signal?.throwIfAborted();
    };
    if (embed) index.setVectors(await vectorsOf(index.passages(), embed, store, onEmbedded));
    signal?.throwIfAborted();

    const catalog = Object.assign(catalogOf(index, files, embed), { free });
    catalog.skipped.push(...skipped);
    const executables = new Set(
      files.flatMap((file) => (file.isExecutable ? `${file.sha256} ${basename(file.path)}` : [])),
    );
    catalog.isExecutable = ({ sha256, target = "" }) => executables.has(`${sha256} ${basename(target)}`);
    return catalog;
  } catch (error) {
    free();
    throw error;
  }
}
