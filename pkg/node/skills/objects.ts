// Reads the objects of a repository, all through one git process.

import { startGit, stopGit } from "../git.js";
import { cannotStart } from "./run.js";

export interface GitObject {
  id: string;
  type: string;
  bytes: Buffer;
}

/** How many more bytes may be read. An object that takes this below zero is passed over, and reads as absent. */
export interface Allowance {
  bytes: number;
}

interface Request {
  allowance: Allowance;
  resolve(object: GitObject | undefined): void;
  reject(error: unknown): void;
}

const HEADER = /^([0-9a-f]{40}) (\w+) (\d+)$/;

export class ObjectReader {
  private readonly child;
  private readonly requests = new Map<number, Request>();
  private asked = 0;
  private answered = 0;
  private header = "";
  /** The object that is arriving. `left` counts the line break after it too. */
  private body: { object: GitObject | undefined; left: number } | undefined;
  private failure: Error | undefined;

  constructor(repository: string) {
    // An object that was not fetched is to read as absent, and not be fetched by itself.
    this.child = startGit(repository, ["-c", "protocol.allow=never", "cat-file", "--batch"]);
    this.child.stdout.on("data", (chunk: Buffer) => this.take(chunk));
    this.child.stderr.resume();
    this.child.stdin.on("error", () => {});
    this.child.on("error", (error) => this.fail(cannotStart(error)));
    this.child.on("close", () => this.fail(new Error("Git ended while it was reading what it had fetched.")));
  }

  /** `name` is an id, or anything else that git takes for one, such as `COMMIT:PATH`. */
  read(name: string, allowance: Allowance): Promise<GitObject | undefined> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      if (/[\r\n]/.test(name)) return resolve(undefined);
      const { stdin } = this.child;
      // What is asked in one turn of the event loop goes in one write.
      if (!stdin.writableCorked) {
        stdin.cork();
        process.nextTick(() => stdin.uncork());
      }
      this.requests.set(this.asked++, { allowance, resolve, reject });
      stdin.write(`${name}\n`);
    });
  }

  close(): void {
    stopGit(this.child);
  }

  private take(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; ) {
      at = this.body ? this.takeBody(this.body, chunk, at) : this.takeHeader(chunk, at);
    }
  }

  private takeHeader(chunk: Buffer, at: number): number {
    const end = chunk.indexOf(10, at);
    this.header += chunk.toString("latin1", at, end < 0 ? undefined : end);
    if (end < 0) return chunk.length;
    const [, id, type = "", digits] = HEADER.exec(this.header) ?? [];
    const [size, allowance] = [Number(digits), this.requests.get(this.answered)?.allowance];
    this.header = "";
    if (id === undefined || !allowance) this.answer(undefined);
    else {
      allowance.bytes -= size;
      this.body = {
        object: allowance.bytes < 0 ? undefined : { id, type, bytes: Buffer.allocUnsafe(size) },
        left: size + 1,
      };
    }
    return end + 1;
  }

  private takeBody(body: NonNullable<ObjectReader["body"]>, chunk: Buffer, at: number): number {
    const [end, bytes] = [Math.min(chunk.length, at + body.left), body.object?.bytes];
    if (bytes) chunk.copy(bytes, bytes.length + 1 - body.left, at, end);
    body.left -= end - at;
    if (body.left === 0) this.answer(body.object);
    return end;
  }

  private answer(object: GitObject | undefined): void {
    this.body = undefined;
    this.requests.get(this.answered)?.resolve(object);
    this.requests.delete(this.answered++);
  }

  private fail(error: Error): void {
    this.failure ??= error;
    for (const request of this.requests.values()) request.reject(this.failure);
    this.requests.clear();
  }
}
