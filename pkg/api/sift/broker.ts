import type {
  Diagnostic,
  InstallRequest,
  InstallStep,
  SiftManifest,
  SiftRequest,
} from "../../engine/generated/types.js";
import type { FilterResult, FilterSiftOptions } from "./filter.js";

export interface CallOptions {
  signal?: AbortSignal;
}

/** A `SiftClient`, or a local `Catalog`. */
export interface Broker {
  /** Where its own content is. A catalog has no address. */
  readonly origin?: string;
  sift(request: SiftRequest, options?: CallOptions): SiftManifest | Promise<SiftManifest>;
  /** A catalog ranks and filters in one step, and so can say what it left out. */
  query?(request: SiftRequest, options?: FilterSiftOptions & CallOptions): Promise<FilterResult>;
  install(request: InstallRequest, options?: CallOptions): { steps: InstallStep[] } | Promise<{ steps: InstallStep[] }>;
  /** What a step writes. It has not been verified. */
  content(step: InstallStep, options?: CallOptions): Uint8Array | Promise<Uint8Array>;
  /** The manifest of each capability in a reply of `install`, by its id. Only a catalog has one that no step writes. */
  manifestsOf?(reply: { steps: InstallStep[] }): Map<string, Uint8Array>;
  /** Only a catalog on disk knows this. */
  isExecutable?(step: InstallStep): boolean;
}

export class SiftError extends Error {
  override name = "SiftError";
  declare code:
    | "invalid-request"
    | "invalid-reply"
    | "unauthorized"
    | "not-found"
    | "rate-limited"
    | "http"
    | "network";
  declare status?: number;
  /** With `rate-limited`: the seconds that the broker asked us to wait. */
  declare retryAfter?: number;
  /** With `invalid-request` and `invalid-reply`. */
  declare diagnostics?: Diagnostic[];

  constructor(
    code: SiftError["code"],
    message: string,
    details: Pick<SiftError, "status" | "retryAfter" | "diagnostics" | "cause"> = {},
  ) {
    super(message);
    Object.assign(this, { code, ...details });
  }
}
