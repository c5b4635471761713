import { signal } from "@preact/signals";
import { type FileWithPath, fromEvent } from "file-selector";
import type { PickedFile } from "../engine/jobs/read.ts";
import { reportFailure } from "../state/notice.ts";

export type OnFiles = (files: [PickedFile, ...PickedFile[]]) => Promise<void>;

/** A large folder takes a while. */
export const isReading = signal(false);

/** Hands over the files of a drop or a file input, with folders walked, and shows what goes wrong. */
export async function pickFiles(event: Event, onFiles: OnFiles): Promise<void> {
  isReading.value = true;
  try {
    const files = (await fromEvent(event)) as FileWithPath[];
    const [first, ...rest] = files.map((blob) => ({
      path: (blob.relativePath ?? blob.name).replace(/^\.?\//, ""),
      blob,
    }));
    if (!first) throw new Error("That folder has no files.");
    await onFiles([first, ...rest]);
  } catch (error) {
    reportFailure(error);
  } finally {
    isReading.value = false;
  }
}
