import { signal } from "@preact/signals";

export interface Notice {
  message: string;
  isError?: boolean;
  undo?: () => void;
}

/** The message at the foot of the page. */
export const notice = signal<Notice | null>(null);

export function reportFailure(error: unknown): void {
  notice.value = { message: messageOf(error), isError: true };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
