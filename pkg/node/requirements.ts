import { dirname, join } from "node:path";
import { type resolve, validate } from "../api/index.js";
import { readIfThere, readNamed } from "./files.js";
import { parseJson, refuseErrors } from "./json.js";

const KEYS = ["$schema", "dependencies", "host", "policy"];

export interface Requirements {
  /** Spread it into `resolveAsync`, beside a registry. */
  request: Pick<Parameters<typeof resolve>[0], "dependencies" | "host" | "policy" | "lock">;
  /** Where its lock is, or would be. */
  lockPath: string;
}

/** Reads a capability.json, or a file of `{ dependencies, host?, policy? }`, and the lock beside it. */
export function loadRequirements(path: string): Requirements {
  const source = readNamed(path);
  const report = validate(source, { path });
  refuseErrors(path, source, report, (code) => code !== "file/unknown-kind");
  const document = parseJson(source, path);
  const lockPath = join(dirname(path), "capabilities.lock.json");
  const lock = readLock(lockPath);
  if (report.kind === "capability") return { request: { dependencies: document.dependencies ?? {}, lock }, lockPath };

  const stray = Object.keys(document ?? {}).find((key) => !KEYS.includes(key));
  if (stray !== undefined || !document?.dependencies) {
    throw new Error(
      `${path} is no capability or agent spec, so it must have "dependencies", and may have "host" and "policy"` +
        `${stray ? `, but not "${stray}"` : ""}. If it is one of those, "capsift check --kind" says what it lacks.`,
    );
  }
  const { dependencies, host, policy } = document;
  return { request: { dependencies, host, policy, lock }, lockPath };
}

/** The resolver reports all that is wrong in a lock but its encoding, which is gone once it is text. */
function readLock(path: string): string | undefined {
  const source = readIfThere(path);
  if (source === null) return undefined;
  const report = validate(source, { kind: "capability-lock", schemaOnly: true });
  refuseErrors(path, source, report, (code) => code === "file/encoding");
  return Buffer.from(source).toString();
}
