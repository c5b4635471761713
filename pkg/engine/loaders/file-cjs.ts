import { readFileSync } from "node:fs";
import { join } from "node:path";

export const readWasm = () => readFileSync(join(__dirname, "capsift.wasm"));
