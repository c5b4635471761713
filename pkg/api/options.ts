// Apart from boundary.ts, which loads the main module, so that `capsift/tools` can use it too.

/** For the options that the engine never sees. */
export function refuseOthers(others: object): void {
  const [stray] = Object.keys(others);
  if (stray !== undefined) throw new TypeError(`There is no option "${stray}".`);
}
