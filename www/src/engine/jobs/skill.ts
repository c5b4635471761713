import { Listing } from "@pkg/engine/bindings.ts";
import type { ListedSkill } from "capsift/slim";
import { nameOf } from "../../files/paths.ts";
import type { InputFile } from "../../state/inputs.ts";
import { bytesOf } from "../disk/files.ts";

const DEFINITION = "SKILL.md";

/** As `capsift list PATH`, for the innermost skill that a path lies in. */
export function describeSkill(files: InputFile[], path: string): ListedSkill | undefined {
  const folders = files.flatMap((file) =>
    nameOf(file.path) === DEFINITION ? file.path.slice(0, -DEFINITION.length) : [],
  );
  const [folder] = folders.filter((own) => path.startsWith(own)).sort((a, b) => b.length - a.length);
  if (folder === undefined) return undefined;
  const listing = new Listing(new Uint8Array(), new Uint8Array());
  try {
    for (const file of files) {
      const bytes = file.path.startsWith(folder) && bytesOf(file);
      if (bytes) listing.addFile(file.path.slice(folder.length), "", bytes);
    }
    listing.addSkill(folder + DEFINITION, "[]");
    return JSON.parse(listing.skills())[0];
  } finally {
    listing.free();
  }
}
