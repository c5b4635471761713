import bytes from "../generated/tools_bg.wasm";

export const base64: string = bytes;
