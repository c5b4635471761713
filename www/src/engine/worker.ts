// The engine runs here, so that a large input does not hold up typing.

import { explain, init } from "@pkg/api/slim.ts";
import wasm from "capsift/capsift.wasm?url";
import { expose } from "comlink";
import { complete, hover } from "./jobs/assist.ts";
import { check, filesChecked, fixAll } from "./jobs/check.ts";
import { merge } from "./jobs/merge.ts";
import { readFile, readFolder, readRegistry, readText } from "./jobs/read.ts";
import { resolve } from "./jobs/resolve.ts";
import { sift } from "./jobs/sift.ts";
import { tools } from "./jobs/tools.ts";
import { zip } from "./jobs/zip.ts";

const start = () => init(wasm);
const jobs = {
  start,
  check,
  filesChecked,
  fixAll,
  resolve,
  merge,
  sift,
  tools,
  complete,
  explain,
  hover,
  readFile,
  readFolder,
  readRegistry,
  readText,
  zip,
};

export type Jobs = typeof jobs;

expose(jobs);
