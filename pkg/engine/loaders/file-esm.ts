import { readFileSync } from "node:fs";

export const readWasm = () => readFileSync(new URL("./capsift.wasm", import.meta.url));
