import * as engine from "@pkg/api/assist.ts";
import type { Options, Position } from "capsift/slim";
import { type Delta, unpack } from "../delta.ts";

/** `folder` has the files around the text. */
function withFiles(options?: Options, folder?: Delta): engine.AssistOptions {
  const texts = (folder ? unpack(folder) : []).flatMap(({ path, text }) => (text === undefined ? [] : [[path, text]]));
  return { ...options, files: Object.fromEntries(texts) };
}

export const hover = (text: string, position: Position, options?: Options, folder?: Delta) =>
  engine.hover(text, position, withFiles(options, folder));

export const complete = (text: string, position: Position, options?: Options, folder?: Delta) =>
  engine.complete(text, position, withFiles(options, folder));
