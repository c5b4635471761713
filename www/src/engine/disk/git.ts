// In the place of pkg/node/git.ts. A page cannot run git, so its ignore files are all that it knows of it.

import type * as Real from "@pkg/node/git.ts";

export const trackedFiles: typeof Real.trackedFiles = () => [];
