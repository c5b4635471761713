import { dirname, join, resolve, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { exists } from "../disk.js";
import { readDocument } from "../files.js";

interface Layer {
  folder: string;
  patterns: Ignore;
}

/** The ignore patterns that hold in one folder. Of the layers that mention a path, the last decides. */
export class Ignores {
  static readonly NONE = new Ignores([]);

  private constructor(private readonly layers: Layer[]) {}

  /** What git's files above `folder` say, if it is in a repository. */
  static above(folder: string, excludesOf = (_top: string) => [".git/info/exclude"]): Ignores {
    const folders = [];
    for (let current = folder; !exists(join(current, ".git")); ) {
      if (dirname(current) === current) return Ignores.NONE;
      current = dirname(current);
      folders.unshift(current);
    }
    const root = folders[0] ?? folder;
    const excluded = excludesOf(root).reduce((ignores, name) => ignores.withFile(root, name), Ignores.NONE);
    return folders.reduce((ignores, above) => ignores.withFile(above, ".gitignore"), excluded);
  }

  with(folder: string, patterns: string | string[]): Ignores {
    if (patterns.length === 0) return this;
    return new Ignores([...this.layers, { folder, patterns: matcher().add(patterns) }]);
  }

  /** As for git, a file that cannot be read ignores nothing. */
  withFile(folder: string, name: string): Ignores {
    try {
      return this.with(folder, new TextDecoder().decode(readDocument(resolve(folder, name))));
    } catch {
      return this;
    }
  }

  has(path: string, isFolder: boolean): boolean {
    return this.layers.reduce((isIgnored, layer) => {
      const { ignored, unignored } = test(layer, path, isFolder);
      return ignored || (isIgnored && !unignored);
    }, false);
  }

  /** For a folder that is walked although a layer ignores it, and would so ignore all that is in it. */
  admitting(folder: string): Ignores {
    if (this.layers.length === 0) return this;
    const admit = (layer: Layer): Layer => {
      if (!test(layer, folder, true).ignored) return layer;
      const names = within(layer, folder)
        .split("/")
        .map((name) => name.replace(/[\\*?[]/g, "\\$&"));
      const exceptions = names.map((_, index) => `!/${names.slice(0, index + 1).join("/")}/`);
      return { ...layer, patterns: matcher().add(layer.patterns).add(exceptions) };
    };
    return new Ignores(this.layers.map(admit));
  }
}

function matcher(): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true });
}

function test(layer: Layer, path: string, isFolder: boolean) {
  const relative = within(layer, path);
  return relative ? layer.patterns.test(isFolder ? `${relative}/` : relative) : { ignored: false, unignored: false };
}

/** The path from the folder of the layer, or nothing if it is not below that. */
function within({ folder }: Layer, path: string): string {
  const start = folder.endsWith(sep) ? folder : folder + sep;
  return path.startsWith(start) ? path.slice(start.length).replaceAll(sep, "/") : "";
}
