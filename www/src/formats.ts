import type { FormatInfo, Kind } from "capsift/slim";

/** The build takes these from the engine, so that the page has them before the engine has loaded. */
declare const __FORMATS__: FormatInfo[];

export const FORMATS = __FORMATS__;
export const KIND_NAMES = Object.fromEntries(FORMATS.map(({ kind, title }) => [kind, title])) as Record<Kind, string>;

export const formatOf = (kind: string | null | undefined) => FORMATS.find((format) => format.kind === kind);
