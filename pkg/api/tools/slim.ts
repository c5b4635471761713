// `capsift/tools` without the wasm, which the caller supplies.

import startLater, { type InitInput, type SyncInitInput, initSync as startNow } from "../../engine/generated/tools.js";

export * from "./index.js";

/** As the `init` of `capsift/slim`, from `capsift/capsift-tools.wasm`. */
export async function init(wasm: string | object): Promise<void> {
  if (!wasm) throw new TypeError('Give init the URL or the bytes of "capsift/capsift-tools.wasm".');
  await startLater({ module_or_path: wasm as InitInput });
}

/** As `init`, from bytes or a compiled module. */
export function initSync(wasm: object): void {
  startNow({ module: wasm as SyncInitInput });
}
