// The repository's own examples, which its tests keep valid.

const texts = import.meta.glob<string>("./**/*.{json,md,yml,py,sh}", {
  exhaustive: true,
  base: "../../../examples",
  query: "?raw",
  import: "default",
  eager: true,
});

const files = Object.entries(texts).map(([path, text]) => ({ path: path.slice("./".length), text }));

export function filesIn(folder: string) {
  const [first, ...rest] = files.filter(({ path }) => path.startsWith(`${folder}/`));
  if (!first) throw new Error(`There is no examples/${folder}.`);
  return [first, ...rest] satisfies [unknown, ...unknown[]];
}

export function textOf(path: string): string {
  const text = texts[`./${path}`];
  if (text === undefined) throw new Error(`There is no examples/${path}.`);
  return text;
}
