import { maskSecrets } from "#engine";

/** Why a skill cannot be had from its source. The message may end with a line that starts with `hint:`. */
export class SourceError extends Error {
  override name = "SourceError";
  /** Whether the repository answered, and does not have what was asked for. */
  readonly isAbsent: boolean;

  constructor(message: string, isAbsent = false) {
    super(maskSecrets(message));
    this.isAbsent = isAbsent;
  }
}

/** The policy of the project rules a repository out. */
export class PolicyError extends SourceError {}

/** One version of a skill cannot be installed. */
export class UnfitError extends SourceError {}

/** What `work` gives, or the error if that is about the source. */
export async function orFault<T>(work: () => Promise<T> | T): Promise<T | SourceError> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof SourceError) return error;
    throw error;
  }
}

/** The engine's faults have no full stop. */
export const ended = (fault: string) => (fault.endsWith("?") ? fault : `${fault}.`);
