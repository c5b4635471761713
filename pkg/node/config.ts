import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Config } from "../generated/types.js";
import { formatReport, readConfig } from "../index.js";
import { causeOf, readDocument } from "./files.js";

export const CONFIG_NAME = "capsift.config.json";

/** A configuration file cannot be used. The message shows each mistake on its line. */
export class ConfigError extends Error {
  override name = "ConfigError";
}

export interface LoadedConfig extends Config {
  /** Where its ignore patterns start from. */
  folder: string;
}

export function loadConfig(path: string, isNamed = false): LoadedConfig {
  const shown = relative(".", path);
  let source: Uint8Array;
  try {
    source = readDocument(path, isNamed);
  } catch (error) {
    throw new ConfigError(`Cannot read ${shown}: ${causeOf(error)}`);
  }
  const { config, report } = readConfig(source);
  if (!config) {
    throw new ConfigError(
      `The configuration has errors.\n\n${formatReport(report, source, { path: shown }).trimEnd()}`,
    );
  }
  return { ...config, folder: dirname(path) };
}

/** The configuration in `folder`, or in the nearest folder above it. */
export function findConfig(folder: string): LoadedConfig | undefined {
  const path = join(folder, CONFIG_NAME);
  if (existsSync(path)) return loadConfig(path);
  return dirname(folder) === folder ? undefined : findConfig(dirname(folder));
}
