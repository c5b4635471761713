import type { Kind } from "capsift/slim";

/** The build takes these from the engine, so that the page has them before the engine has loaded. */
declare const __KIND_TITLES__: Record<Kind, string>;

export const KIND_NAMES = __KIND_TITLES__;
