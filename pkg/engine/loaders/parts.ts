// Node starts with the core of the engine, and loads each other part when a call first needs it.

const LAST_PART = 2;

let readPart: (part: number) => Uint8Array;
let loaded = 0;
let core: WebAssembly.Exports;
/** The exports of the parts that are loaded. To ask for any other loads the next. */
const exported: WebAssembly.Exports = Object.create(new Proxy({}, { get: (_, name: string) => findLater(name) }));

export function readPartsWith(reader: typeof readPart): void {
  readPart = reader;
}

/** The whole module has no table of entries, and needs nothing more. */
export function withLaterParts(first: WebAssembly.Exports): WebAssembly.Exports {
  core = first;
  return "entries" in first ? Object.assign(exported, first) : first;
}

export function loadUpTo(part: number): void {
  try {
    for (; loaded < part; loaded += 1) {
      const module = new WebAssembly.Module(readPart(loaded + 1));
      Object.assign(exported, new WebAssembly.Instance(module, { core }).exports);
    }
  } catch (cause) {
    const advice = "If the package was updated or removed while this program ran, start the program again.";
    throw new Error(`A part of capsift cannot be loaded. ${advice}`, { cause });
  }
}

function findLater(name: string): unknown {
  if (loaded === LAST_PART) return undefined;
  loadUpTo(loaded + 1);
  return exported[name];
}
