import { useState } from "preact/hooks";
import { type OnFiles, pickFiles } from "./pick.ts";

export const carriesFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;

/** The props that make an element take dropped files. They capture, or an editor would insert a file at its cursor. */
export function useDrop(onFiles: OnFiles) {
  const [isOver, setIsOver] = useState(false);
  return {
    "data-dropping": isOver || undefined,
    onDragOver: (event: DragEvent) => setIsOver(carriesFiles(event)),
    onDragLeave: () => setIsOver(false),
    onDropCapture(event: DragEvent) {
      if (!carriesFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      setIsOver(false);
      pickFiles(event, onFiles);
    },
  };
}
