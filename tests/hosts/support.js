import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { folderWith, ROOT, readJson } from "../package/support.js";

export const tool = (name) => join(ROOT, "tests/hosts/node_modules/.bin", name);

/** Nothing here may look for updates or send reports. */
const OFFLINE = { npm_config_offline: "true", DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1", PI_OFFLINE: "1" };

/** What a program prints. It rejects, with `code` and `stdout`, unless the program succeeds. */
export async function run(cwd, program, args, env) {
  const options = { cwd, env: { ...process.env, ...OFFLINE, ...env }, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** A project with these files and the packed tarball installed. */
export async function projectWith(t, files) {
  const folder = folderWith(t, { "package.json": '{ "type": "module" }', ...files });
  const tarball = (await run(ROOT, "npm", ["pack", "--silent", "--pack-destination", folder])).trim();
  const dependencies = Object.keys(readJson(ROOT, "package.json").dependencies);
  const installed = dependencies.map((name) => join(ROOT, "node_modules", name));
  await run(folder, "npm", ["install", "--ignore-scripts", `./${tarball}`, ...installed]);
  return { folder, tarball: join(folder, tarball) };
}

/** The program that a variable names, or else the first of these on PATH. */
export function findProgram(variable, names) {
  const candidates = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return process.env[variable] || candidates.find((path) => existsSync(path));
}

// The shell has no windows to draw, and opens a page in less than half the time.
const CHROMIUM = findProgram("CHROMIUM", ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]);
export const NEEDS_CHROMIUM = { skip: !CHROMIUM && "Chromium is not on PATH or in CHROMIUM" };

export const FIREFOX = findProgram("FIREFOX", ["firefox-esr", "firefox"]);
export const NEEDS_FIREFOX = { skip: !FIREFOX && "Firefox is not on PATH or in FIREFOX" };

/** WebKitGTK has no headless mode, so it is given a display in memory. */
export const WEBKIT_DRIVER = findProgram("WEBKIT_DRIVER", ["WebKitWebDriver"]);
export const XVFB = findProgram("XVFB", ["Xvfb"]);
export const NEEDS_WEBKIT = {
  skip: !(WEBKIT_DRIVER && XVFB) && "WebKitWebDriver and Xvfb are not on PATH or in WEBKIT_DRIVER and XVFB",
};

export async function openPage(t, options) {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
  t.after(() => browser.close());
  return browser.newPage(options);
}

/** Serves on loopback until the test ends, and returns the origin. */
export async function serve(t, handle) {
  const server = createServer(handle);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
