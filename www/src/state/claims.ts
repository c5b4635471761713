// Tabs share one storage. Each tells the others which work it shows, so that they neither drop it nor save over it.

const channel = new BroadcastChannel("capsift");
/** A page that is served over plain HTTP has no locks. */
const locks: LockManager | undefined = navigator.locks;
const releases = new Map<string, () => void>();

/** It lasts until it is released, or the tab is closed. */
export function claim(id: string): void {
  const released = new Promise<void>((resolve) => releases.set(id, resolve));
  // A browser that forbids storage refuses locks too, and then has nothing to drop.
  locks?.request(id, { mode: "shared" }, () => released).catch(() => {});
  channel.postMessage(id);
}

export function release(id: string): void {
  releases.get(id)?.();
  releases.delete(id);
}

export function onClaimElsewhere(listener: (id: string) => void): void {
  channel.addEventListener("message", ({ data }) => listener(data));
}

/** By any tab. */
export async function claimed(): Promise<Set<string | undefined>> {
  const { held = [] } = (await locks?.query().catch(() => undefined)) ?? {};
  return new Set([...releases.keys(), ...held.map(({ name }) => name)]);
}
