// `capsift/tools`, which has a wasm module of its own.

export type { Diagnostic, Report } from "../../engine/generated/types.js";
export { type CheckToolsOptions, checkTools } from "./check.js";
export { type AcceptOptions, createToolGuard, type ToolGuard, type ToolGuardOptions } from "./guard.js";
export { formatForModel } from "./model.js";
export type { Accepted, Offer, OfferedTools, Provider, ResponsesTool, Tool, Tools } from "./types.js";
