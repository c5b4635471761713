import { maskSecrets } from "#engine";

/** A replacer for `JSON.stringify`, for a value that is to be shown. */
export function withoutSecrets(key: string, value: unknown): unknown {
  return typeof value === "string" ? maskSecrets(value, key) : value;
}

/** An error whose message may hold an address or a line of a file. */
export function maskedError(message: string, options?: ErrorOptions): Error {
  return new Error(maskSecrets(message), options);
}
