// Valid documents that use every field of a schema, and ways to spoil them.

const HASH = "0123456789abcdef".repeat(4);

const GOOD_STRINGS = [
  "ab:cd",
  "ab/cd",
  "abcd",
  "1.2.3",
  HASH,
  "4f9c2e7",
  "https://a.test/b",
  "A plan of enough length.",
];
const FORMATS = { uri: "https://a.test/b", "date-time": "2026-03-01T09:30:00Z" };

const ODD_VALUES = [
  ...[null, true, 0, -1, 1, 1.5, 3, 4, 31, 32, 99, 100, 101, 512, 513, 4096, 4097, 3600000, 3600001, 1e21],
  ...[[], {}, ["a"], [1], ["a", "a"], [{}], { a: "b" }, { a: 1 }, { "A B": "c" }],
  ...["", " ", "a", "-a", "a-", "_a", "A", "0", "a b", "a\n", "é", "a/b/c", "/a", "a/", "a//b", ":a", "a:", "a:b:c"],
  ...[
    ".",
    "..",
    "./a",
    "a/.",
    "a/..",
    "a/../b",
    "a/.../b",
    ".a",
    "a.",
    "a\\b",
    "a\0",
    "a\u2028/../b",
    "../\u2028",
    "a/..\u2029",
  ],
  ...[
    "1.0",
    "01.2.3",
    "1.2.3-",
    "1.2.3-a..b",
    "1.2.3-01.a-b",
    "1.2.3+b",
    "1.2.3.4",
    "1..3",
    "v1.2.3",
    "١.٢.٣",
    "pi",
    "any",
  ],
  ...[HASH.toUpperCase(), HASH.slice(1), `${HASH}0`, HASH.slice(0, 6), HASH.slice(0, 40), HASH.slice(0, 41)],
  ...["http://a.test", "HTTPS://a.test", "https://a b", "https://a.test/%zz", "https://[::1]/", "//a.test", "urn:a:b"],
  ...[
    "2026-02-30T00:00:00Z",
    "2026-03-01T24:00:00Z",
    "2026-03-01T09:30:00",
    "2016-12-31T23:59:60Z",
    "2026-03-01t09:30:00.5-01:00",
  ],
  ...GOOD_STRINGS,
  ...[3, 4, 15, 16, 32, 33, 39, 40, 63, 64, 80, 81, 200, 201, 240, 241, 500, 501].flatMap((n) => [
    "a".repeat(n),
    "🙂".repeat(n),
  ]),
  ...[1000, 1001, 1024, 1025, 8000, 8001, 20000, 20001].map((length) => "a".repeat(length)),
  ...[39, 40].map((length) => `${"a".repeat(length)}/b`),
  ...[63, 64].map((length) => `a/${"b".repeat(length)}`),
  ...[20, 21].map((length) => Array.from({ length }, (_, index) => `k${index}`)),
  ...[5, 6].map((length) => ["skills", "tools", "media", "design", "data", "other"].slice(0, length)),
];

/** An instance with every property. `branch` chooses among alternatives. */
export function fullInstance(schema, branch = 0, root = schema) {
  const inner = (part) => fullInstance(part, branch, root);
  if (schema.$ref) return inner(root.$defs[schema.$ref.split("/").pop()]);
  if (schema.anyOf) return inner(schema.anyOf[branch % schema.anyOf.length]);
  if (Array.isArray(schema.type)) return inner({ ...schema, type: schema.type[branch % schema.type.length] });
  if (schema.oneOf?.[0].properties) {
    const chosen = schema.oneOf[branch % schema.oneOf.length];
    return inner({ type: "object", ...chosen, properties: { ...chosen.properties, ...schema.properties } });
  }
  if (schema.type === "null") return null;
  if (schema.type === "number") return 1.5;
  if (schema.const || schema.enum) return schema.const ?? schema.enum[branch % schema.enum.length];
  if (schema.type === "array") return [inner(schema.items ?? {})];
  if (schema.type === "boolean") return true;
  if (schema.type === "integer") return schema.minimum ?? 1;
  if (schema.type !== "object") {
    const fits = (text) => new RegExp(schema.pattern ?? "", "u").test(text) && text.length >= (schema.minLength ?? 0);
    return FORMATS[schema.format] ?? GOOD_STRINGS.find(fits);
  }
  const object = Object.fromEntries(Object.entries(schema.properties ?? {}).map(([key, part]) => [key, inner(part)]));
  for (const [pattern, part] of Object.entries(schema.patternProperties ?? {}))
    object[inner({ pattern })] = inner(part);
  if (schema.propertyNames || typeof schema.additionalProperties === "object") {
    object[inner(schema.propertyNames ?? {})] = inner(schema.additionalProperties ?? {});
  }
  if (schema.oneOf) delete object[schema.oneOf[branch % 2].required[0]];
  return object;
}

export function pathsIn(value, path = []) {
  const children = typeof value === "object" && value ? Object.keys(value) : [];
  return children.flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])]);
}

/** Each is given the parent of a value and its key there. */
export const MUTATIONS = [
  ...ODD_VALUES.map((value) => (parent, key) => {
    parent[key] = structuredClone(value);
  }),
  ...[...ODD_VALUES.filter((value) => typeof value === "string" && value.length < 70), undefined].map(
    (name) => (parent, key) => {
      if (Array.isArray(parent)) return parent.push(structuredClone(parent[key]));
      parent[name ?? `${key}s`] = parent[key];
      return delete parent[key];
    },
  ),
  (parent, key) => (Array.isArray(parent) ? parent.splice(key, 1) : delete parent[key]),
  (parent) => Object.assign(parent, Array.isArray(parent) ? [] : { path: "a", resource: "a" }),
];

export function mutated(document, path, mutation) {
  const copy = JSON.parse(JSON.stringify(document));
  mutation(
    path.slice(0, -1).reduce((value, key) => value[key], copy),
    path.at(-1),
  );
  return copy;
}
