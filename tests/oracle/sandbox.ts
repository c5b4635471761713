// Runs a host with no network, an empty home folder and no telemetry.

import { spawn } from "node:child_process";
import { dirname } from "node:path";

export interface Sandbox {
  home: string;
  project: string;
}

interface Options {
  input?: object[];
  /** Input stays open until the output has a whole line with this, since a server stops at its end. */
  until?: string;
}

const ENVIRONMENT = {
  PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
  DO_NOT_TRACK: "1",
  DISABLE_TELEMETRY: "1",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  COPILOT_OFFLINE: "true",
  // Copilot reads a project's servers only if it trusts the folder.
  COPILOT_ALLOW_ALL: "true",
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  PI_OFFLINE: "1",
  PI_TELEMETRY: "0",
};

/** Gives the output whatever the exit status is, since a host may fail on a spoilt file. */
export function run({ home, project }: Sandbox, command: string[], { input = [], until }: Options = {}) {
  const child = spawn("unshare", ["--map-root-user", "--net", ...command], {
    cwd: project,
    env: { ...ENVIRONMENT, HOME: home },
    timeout: 180_000,
  });
  let [output, errors] = ["", ""];
  child.stderr.setEncoding("utf8").on("data", (text) => {
    errors += text;
  });
  child.stdout.setEncoding("utf8").on("data", (text) => {
    output += text;
    if (until && output.includes(until) && output.endsWith("\n")) child.stdin.end();
  });
  for (const message of input) child.stdin.write(`${JSON.stringify(message)}\n`);
  if (!until) child.stdin.end();
  return new Promise<string>((resolve, reject) => {
    child.on("error", reject).on("close", (_, signal) => {
      if (signal || errors.startsWith("unshare:")) reject(new Error(`${command[0]} did not run: ${signal ?? errors}`));
      else resolve(output);
    });
  });
}
