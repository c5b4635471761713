import bytes from "../generated/bindings_bg.wasm";

/** The bytes of capsift.wasm. */
export const base64: string = bytes;
