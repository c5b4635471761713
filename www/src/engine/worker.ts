// The engine runs here, so that a large input does not hold up typing.

import wasm from "capsift/capsift.wasm?url";
import { complete, explain, fix, hover, init } from "capsift/slim";
import { expose } from "comlink";
import { check } from "./jobs/check.ts";
import { merge } from "./jobs/merge.ts";
import { readFile, readFolder, readText } from "./jobs/read.ts";
import { resolve } from "./jobs/resolve.ts";
import { sift } from "./jobs/sift.ts";

const start = () => init(wasm);
const jobs = { start, check, resolve, merge, sift, complete, explain, fix, hover, readFile, readFolder, readText };

export type Jobs = typeof jobs;

expose(jobs);
