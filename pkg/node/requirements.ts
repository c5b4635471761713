import { dirname, isAbsolute, join } from "node:path";
import { type Range, type resolve, validate } from "../api/index.js";
import { readIfThere, readNamed } from "./files.js";
import { isUrl } from "./http.js";
import { parseJson, refuseErrors } from "./json.js";

export interface Requirements {
  /** Spread it into `resolveAsync`, beside a registry. */
  request: Pick<Parameters<typeof resolve>[0], "dependencies" | "host" | "policy" | "lock">;
  /** Where its lock is, or would be. */
  lockPath: string;
  /** The registry that the file names, as `loadRegistry` takes it. */
  registry?: string;
}

/** Reads a capability.json or, under any name, a capabilities.json, and the lock beside it. */
export function loadRequirements(path: string): Requirements {
  return parseRequirements(path, readNamed(path));
}

export function parseRequirements(path: string, source: Uint8Array): Requirements {
  const told = validate(source, { path });
  const isCapability = told.kind === "capability";
  const report = isCapability ? told : validate(source, { path, kind: "requirements" });
  refuseErrors(path, source, report, (code) => code !== "requirements/credential-in-url");
  const { dependencies = {}, host, policy, registry } = parseJson(source, path);
  const lockPath = join(dirname(path), "capabilities.lock.json");
  const lock = readLock(lockPath);
  if (isCapability) return { request: { dependencies, lock }, lockPath };
  const isRelative = registry !== undefined && !isUrl(registry) && !isAbsolute(registry);
  return {
    request: { dependencies, host, policy, lock },
    lockPath,
    ...(registry && { registry: isRelative ? join(dirname(path), registry) : registry }),
  };
}

/** The request with the fields of a host file over its own. */
export function withHostFile(request: Requirements["request"], path: string): Requirements["request"] {
  const source = readNamed(path);
  const host = parseJson(source, path);
  // A host has no format of its own, so it is checked as that member of a requirements file, one line further down.
  const text = `{ "dependencies": {}, "host":\n${new TextDecoder().decode(source)}\n}`;
  const report = validate(text, { kind: "requirements" });
  const up = ({ start, end }: Range) => ({
    start: { ...start, line: start.line - 1 },
    end: { ...end, line: end.line - 1 },
  });
  const diagnostics = report.diagnostics.map(({ range, pointer, fix: _, related: __, ...rest }) => ({
    ...rest,
    pointer: pointer.slice("/host".length),
    range: range?.start.line ? up(range) : undefined,
  }));
  refuseErrors(path, source, { ...report, diagnostics });
  return { ...request, host: { ...request.host, ...host } };
}

/** The resolver reports all that is wrong in a lock but its encoding, which is gone once it is text. */
function readLock(path: string): string | undefined {
  const source = readIfThere(path);
  if (source === null) return undefined;
  const report = validate(source, { kind: "capability-lock", schemaOnly: true });
  refuseErrors(path, source, report, (code) => code === "file/encoding");
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(source);
}
