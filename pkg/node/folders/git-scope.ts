import { Ignores } from "./ignores.js";
import type { Entry, Folder, Scope } from "./walk.js";

/** What git would share of a folder, which leaves out secrets and caches. */
export class GitScope implements Scope<GitScope> {
  private constructor(private readonly ignores: Ignores) {}

  static of(root: string): GitScope {
    return new GitScope(Ignores.above(root));
  }

  inside({ path, names }: Folder): GitScope {
    const above = this.ignores.admitting(path);
    return new GitScope(names.has(".gitignore") ? above.withFile(path, ".gitignore") : above);
  }

  admits({ name, path, isFolder, isLink }: Entry): boolean {
    return !/^(\.git|node_modules)$/i.test(name) && !this.ignores.has(path, isFolder && !isLink);
  }
}
