import { signal } from "@preact/signals";

export interface Notice {
  message: string;
  isError?: boolean;
  /** It stays until it is dismissed, as errors do. */
  isKept?: boolean;
  /** It fits the work as it is now, so an edit takes the notice away. */
  action?: { label: string; run: () => void };
}

/** The message at the foot of the page. */
export const notice = signal<Notice | null>(null);

export function reportFailure(error: unknown): void {
  notice.value = { message: messageOf(error), isError: true };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
