/** Our build turns this file into its bytes in base64. */
declare module "*_bg.wasm" {
  const base64: string;
  export default base64;
}

/** workerd compiles an imported wasm file. */
declare module "*/capsift.wasm" {
  const compiled: WebAssembly.Module;
  export default compiled;
}

declare module "*/capsift-tools.wasm" {
  const compiled: WebAssembly.Module;
  export default compiled;
}
