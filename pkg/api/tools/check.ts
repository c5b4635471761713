import * as engine from "#tools";
import type { Diagnostic } from "../../engine/generated/types.js";
import { refuseOthers } from "../options.js";
import { listIn } from "./layouts.js";
import { knownProvider, LoadedTools } from "./loaded.js";
import type { Provider, Tools } from "./types.js";

export interface CheckToolsOptions {
  /** Without any, the tools are held to MCP's own rules. */
  providers?: readonly Provider[] | undefined;
}

/** What would fail a request or mislead a model, with pointers into what was given. No provider is called. */
export function checkTools(tools: Tools, options: CheckToolsOptions = {}): Diagnostic[] {
  const { providers = [], ...others } = options;
  refuseOthers(others);
  if (!Array.isArray(providers)) throw new TypeError('"providers" must be a list.');
  const known = providers.map(knownProvider);
  const loaded = new LoadedTools(tools, true);
  return [
    ...loaded.review(known),
    ...loaded.askEach((guard, position, listing, attempt) =>
      guard.review(position, listing, JSON.stringify(known), attempt),
    ),
  ];
}

/** `undefined` for what is no list of tools. */
export function countTools(tools: unknown): number | undefined {
  try {
    return listIn(tools).entries.length;
  } catch {
    return undefined;
  }
}

/** Gives each diagnostic its range in the JSON that the tools were read from. */
export function located(text: string, diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.length === 0 ? [] : JSON.parse(engine.locate(text, JSON.stringify(diagnostics)));
}
