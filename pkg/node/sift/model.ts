// Runs a sentence model with @huggingface/transformers, which is loaded here and nowhere else.

import { existsSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import type { Embed } from "../../api/sift/embed.js";
import { attempt, causeOf } from "../files.js";
import { WriteError } from "../write/index.js";
import { fetchModel, type HubOptions, SETTINGS, USUAL_MODEL, WEIGHTS } from "./hub.js";

const RUNTIME = "@huggingface/transformers";
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** The model or its runtime is missing, or does not work. The message says what to do. */
export class ModelError extends Error {
  override name = "ModelError";
}

/** As much of the runtime as is used, so that the package's types do not need it. */
interface Runtime {
  pipeline(task: "feature-extraction", model: string, options: object): Promise<Extractor>;
}

interface Extractor {
  (text: string, options: { pooling: "mean" }): Promise<{ data: Float32Array }>;
  dispose(): Promise<unknown>;
}

interface Model {
  embed: Embed;
  free(): void;
}

/** What a caller's options `model` and `embed` come to. With neither, there is no `embed`. */
export async function loadEmbedder(
  { model, embed }: { model?: string; embed?: Embed },
  options: HubOptions = { onBytes() {} },
): Promise<{ embed?: Embed; free(): void }> {
  if (model !== undefined && embed !== undefined) throw new TypeError('Give "model" or "embed", and not both.');
  if (model !== undefined && typeof model !== "string") throw new TypeError('The option "model" must be a string.');
  if (embed !== undefined && typeof embed !== "function") throw new TypeError('The option "embed" must be a function.');
  return model === undefined ? { embed, free() {} } : loadModel(model, options);
}

/** `name` is a folder, or else a model of the Hugging Face hub. */
async function loadModel(name: string, options: HubOptions): Promise<Model> {
  const isFolder = attempt(() => statSync(name).isDirectory());
  if (!isFolder && !HUB_NAME.test(name))
    throw new ModelError(`The model "${name}" is neither a folder nor a name such as ${USUAL_MODEL}.`);
  const runtime = await loadRuntime();
  if (isFolder) return open(runtime, name, resolve(name));
  const { folder, accept } = await fetchModel(name, options).catch((cause) => {
    if (cause instanceof WriteError || options.signal?.aborted) throw cause;
    throw new ModelError(
      `Cannot download the model ${name}. ${cause.message}\n` +
        `It needs ONNX weights, as ${USUAL_MODEL} has. Or run "hf download ${name} --local-dir DIR" where that works, and use --model DIR.`,
      { cause },
    );
  });
  const model = await open(runtime, name, folder);
  accept?.();
  return model;
}

async function open(runtime: Runtime, name: string, folder: string): Promise<Model> {
  const [dtype] = Object.entries(WEIGHTS).find(([, file]) => existsSync(join(folder, file))) ?? [];
  const lacking = SETTINGS.find((file) => !existsSync(join(folder, file)));
  const advice = `Use --model ${USUAL_MODEL}, or a folder with the files of such a model.`;
  if (lacking || !dtype) throw new ModelError(`${name} has no ${lacking ?? WEIGHTS.fp32}. ${advice}`);
  const fail = (cause: unknown): never => {
    throw new ModelError(`Cannot run the model ${name}: ${firstLine(cause)}\n${advice}`, { cause });
  };
  const extract = await runtime.pipeline("feature-extraction", folder, { dtype, local_files_only: true }).catch(fail);
  return {
    async embed(texts) {
      // One at a time. In a batch, short texts are padded, and a quantised model's vectors depend on their company.
      const vectors = [];
      for (const text of texts) vectors.push((await extract(text, { pooling: "mean" }).catch(fail)).data);
      return vectors;
    },
    free: () => void extract.dispose().catch(() => {}),
  };
}

/** From beside capsift, or else from the working folder, since capsift may be installed globally or run by npx. */
async function loadRuntime(): Promise<Runtime> {
  const isAbsent = (error: unknown) =>
    /^Cannot find (package|module) ['"]@huggingface\/transformers/.test(firstLine(error));
  try {
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ RUNTIME).catch((error) => {
      if (!isAbsent(error)) throw error;
      return createRequire(join(process.cwd(), "package.json"))(RUNTIME);
    });
  } catch (cause) {
    const fault = isAbsent(cause) ? "is not installed" : `cannot be loaded (${firstLine(cause)})`;
    throw new ModelError(
      `A model is run by ${RUNTIME}, which ${fault}. Run "npm install ${RUNTIME}", or name no model to rank by words.`,
      { cause },
    );
  }
}

function firstLine(error: unknown): string {
  return String(causeOf(error) ?? error).split("\n")[0] ?? "";
}
