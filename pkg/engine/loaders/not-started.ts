/** Stands in for the wasm's exports until there are some. Only a slim import can be called so early. */
export const notStarted = new Proxy(
  {},
  {
    get() {
      throw new Error('The engine is not started. With "capsift/slim" or "capsift/tools/slim", await init() first.');
    },
  },
);
