/** Stands in for the wasm's exports until there are some. Only `capsift/slim` can be called so early. */
export const notStarted = new Proxy(
  {},
  {
    get() {
      throw new Error('The engine is not started. With "capsift/slim", await init() first.');
    },
  },
);
