export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount.toLocaleString("en")} ${amount === 1 ? one : many}`;
}

/** The parts that are there, as one line. */
export function line(...parts: (string | number | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
