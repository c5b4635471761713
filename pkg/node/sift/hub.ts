// Gets a model from the Hugging Face hub. The runtime could, but it takes the process down when the disk is full.

import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { causeOf } from "../files.js";
import { stream } from "../install/stream.js";
import { WriteError, writing } from "../write/index.js";

export const SETTINGS = ["config.json", "tokenizer.json", "tokenizer_config.json"];
/** The first is a quarter of the size, and is taken if it is there. */
export const WEIGHTS = { q8: "onnx/model_quantized.onnx", fp32: "onnx/model.onnx" };

export interface HubOptions {
  /** Is told how many bytes have arrived. */
  onBytes(done: number): void;
  signal?: AbortSignal;
}

/** `to` is a folder that does not exist yet. */
export async function download(name: string, to: string, { onBytes, signal }: HubOptions): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  let done = 0;
  const get = async (file: string) => {
    const url = `${hub}/${name}/resolve/main/${file}`;
    try {
      for await (const chunk of stream(url, { signal })) {
        append(join(to, file), chunk);
        done += chunk.length;
        onBytes(done);
      }
    } catch (cause) {
      signal?.throwIfAborted();
      if (cause instanceof WriteError) throw cause;
      throw new Error(`${url}: ${causeOf(cause)}`);
    }
  };
  for (const file of SETTINGS) await get(file);
  await get(WEIGHTS.q8).catch((error) => {
    if (!causeOf(error).endsWith("answered 404")) throw error;
    return get(WEIGHTS.fp32);
  });
}

function append(path: string, chunk: Uint8Array): void {
  writing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    appendFileSync(path, chunk);
  });
}
