// The engine's functions. They work once a loader has started it.

export * from "./generated/bindings.js";
