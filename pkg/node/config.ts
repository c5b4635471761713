import { dirname, join, relative, resolve } from "node:path";
import { readConfig, readGuestConfig } from "#engine";
import { formatReport } from "../api/index.js";
import type { Config, ConfigResult } from "../engine/generated/types.js";
import { exists } from "./disk.js";
import { causeOf, readDocument } from "./files.js";
import { Ignores } from "./folders/ignores.js";
import { standingOf } from "./folders/standing.js";

export const CONFIG_NAME = "capsift.config.json";

/** A configuration file cannot be used. The message shows each mistake on its line. */
export class ConfigError extends Error {
  override name = "ConfigError";
}

export interface LoadedConfig extends Config {
  /** Where its ignore patterns start from. */
  ignoresFrom: string;
  /** That of its file. */
  folder: string;
}

export function loadConfig(path: string, { isNamed = false, isGuest = false } = {}): LoadedConfig {
  const shown = relative(".", path);
  let source: Uint8Array;
  try {
    source = readDocument(path, isNamed);
  } catch (error) {
    throw new ConfigError(`Cannot read ${shown}: ${causeOf(error)}`);
  }
  const { config, report }: ConfigResult = JSON.parse(isGuest ? readGuestConfig(source) : readConfig(source));
  if (!config) {
    throw new ConfigError(
      `The configuration has errors.\n\n${formatReport(report, source, { path: shown }).trimEnd()}`,
    );
  }
  return {
    ...config,
    ignoresFrom: dirname(path),
    folder: dirname(path),
    baseline: config.baseline && resolve(dirname(path), config.baseline),
  };
}

/** The configuration in `folder`, or in the nearest folder above it. `root` is the folder being walked. */
export function findConfig(folder: string, root?: string): LoadedConfig | undefined {
  const above = () => (dirname(folder) === folder ? undefined : findConfig(dirname(folder), root));
  return exists(join(folder, CONFIG_NAME)) ? configIn(folder, above, root) : above();
}

/** What holds in a folder that has a configuration. */
export function configIn(folder: string, above: () => LoadedConfig | undefined, root?: string) {
  const standing = standingOf(folder, root);
  if (standing === "vendored") return above();
  const config = loadConfig(join(folder, CONFIG_NAME), { isGuest: standing !== "own" });
  const outer = standing === "own" ? undefined : above();
  return outer ? { ...config, ignore: outer.ignore, ignoresFrom: outer.ignoresFrom, baseline: outer.baseline } : config;
}

const overridden = new WeakMap<LoadedConfig, { patterns: Ignores[]; variants: Map<string, LoadedConfig> }>();

/** The configuration with the `overrides` for one path in its `rules`. Paths with the same ones share the result. */
export function configFor(path: string, config: LoadedConfig | undefined): LoadedConfig | undefined {
  if (!config?.overrides) return config;
  const { overrides, folder } = config;
  const own = overridden.get(config) ?? {
    patterns: overrides.map(({ files }) => Ignores.NONE.with(folder, files)),
    variants: new Map(),
  };
  overridden.set(config, own);
  const applies = own.patterns.map((patterns) => patterns.has(path, false));
  const rules = () => Object.assign({}, config.rules, ...overrides.map((one, at) => applies[at] && one.rules));
  if (!own.variants.has(`${applies}`)) own.variants.set(`${applies}`, { ...config, rules: rules() });
  return own.variants.get(`${applies}`);
}
