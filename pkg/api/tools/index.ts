// `capsift/tools`, which has a wasm module of its own.

export type { Diagnostic, Report } from "../../engine/generated/types.js";
export { createToolGuard, type Tool, type ToolGuard, type ToolGuardOptions, type Tools } from "./guard.js";
export { formatForModel } from "./model.js";
