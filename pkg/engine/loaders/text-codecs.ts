// Takes the place of these globals in CommonJS, since Jest's jsdom environment lacks them.

export { TextDecoder, TextEncoder } from "node:util";
