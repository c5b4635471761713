// The API without the wasm, which the caller supplies.

import startLater, { type InitInput, type SyncInitInput, initSync as startNow } from "../engine/generated/bindings.js";

export * from "./index.js";

/**
 * Starts the engine from `capsift/capsift.wasm`, given as a URL, a `Response`, bytes, a compiled module or a
 * promise of one of those. Calling it again does nothing, unless it failed.
 */
export async function init(wasm: string | object): Promise<void> {
  if (!wasm) throw new TypeError('Give init the URL or the bytes of "capsift/capsift.wasm".');
  await startLater({ module_or_path: wasm as InitInput });
}

/** As `init`, from bytes or a compiled module. */
export function initSync(wasm: object): void {
  startNow({ module: wasm as SyncInitInput });
}
