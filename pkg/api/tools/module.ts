// The life of the tools' module. It traps when a call takes too many steps or too much memory, and its memory never
// shrinks. The cure for both is a new instance, into which each guard loads its tools again when it is next used.

import * as engine from "#tools";

const MOST_MEMORY_KEPT = 64 * 1024 * 1024;
/** The engine does less at each attempt, and at the last only reports that it gave up. */
const LAST_ATTEMPT = 2;

let instance = 0;

/** An object of the module, made again for each instance. */
export class Resident<T> {
  #object?: T;
  #instance = -1;
  readonly #make: () => T;

  constructor(make: () => T) {
    this.#make = make;
  }

  use<R>(work: (object: T, attempt: number) => R): R {
    for (let attempt = 0; ; attempt += 1) {
      try {
        return work(this.#current(), attempt);
      } catch (error) {
        restart();
        if (attempt === LAST_ATTEMPT || isPanic(error)) throw error;
      }
    }
  }

  #current(): T {
    if (this.#object === undefined || this.#instance !== instance) {
      // The memory of dropped guards comes back here too, if the garbage collector has not had its turn.
      giveMemoryBack();
      this.#object = this.#make();
      this.#instance = instance;
    }
    return this.#object;
  }
}

export function giveMemoryBack(): void {
  if (engine.memoryBytes() > MOST_MEMORY_KEPT) restart();
}

/** A panic is a bug to report, and no limit that the call has reached. */
const isPanic = (error: unknown) => String((error as Error)?.message).startsWith("capsift panicked");

function restart(): void {
  engine.__wbg_reset_state();
  instance += 1;
}
