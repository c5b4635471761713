import type { WriteStream } from "node:tty";
import { maskSecrets } from "#engine";
import { withoutSecrets } from "../api/secrets.js";

/** Controls, and the invisible characters that change how text is laid out. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

export function wantsColor(stream: WriteStream): boolean {
  return stream.isTTY === true && stream.hasColors();
}

/** One line of text with no secret, and nothing that a terminal would obey. */
export function printable(text: string): string {
  return escaped(maskSecrets(text));
}

/** The same for our own text, whose examples of secrets are to be seen. */
export function escaped(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** JSON that is safe to show: `JSON.stringify` leaves some controls as they are. */
export function printableJson(value: unknown, replacer = withoutSecrets): string {
  const asEscapes = (text: string) =>
    text.replace(/[\s\S]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return `${JSON.stringify(value, replacer, 2).replace(UNPRINTABLE, (text) => (text === "\n" ? text : asEscapes(text)))}\n`;
}

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number} ${number === 1 ? noun : plural}`;
}
