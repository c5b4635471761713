// The schemas against their published definitions, and the engine against Ajv.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { fix, listFormats, validate, validateValue } from "capsift";
import { fullInstance, MUTATIONS, mutated, pathsIn } from "./mutations.js";
import { codes, EXAMPLES, exampleText, NEEDS_SHARED, ROOT, readJson, SHARED, seeded } from "./support.js";

const shipped = (name) => readJson(ROOT, "schemas", `${name}.schema.json`);
const errors = (report) => report.diagnostics.filter(({ severity }) => severity === "error");

function compile(schema) {
  return addFormats(new Ajv2020({ strict: false })).compile(schema);
}

/** Inlines references and drops annotations. */
function constraints(schema, root = schema) {
  if (Array.isArray(schema)) return schema.map((part) => constraints(part, root));
  if (typeof schema !== "object" || schema === null) return schema;
  const { $ref, $defs, $schema, title, description, properties, patternProperties, ...rest } = schema;
  const each = (map) =>
    Object.fromEntries(Object.entries(map ?? {}).map(([key, part]) => [key, constraints(part, root)]));
  const target = $ref
    ?.split("/")
    .slice(1)
    .reduce((part, key) => part[key], root);
  return {
    properties: each(properties),
    patternProperties: each(patternProperties),
    ...each(rest),
    ...(target && constraints(target, root)),
  };
}

test("the shipped schemas state the published constraints", NEEDS_SHARED, () => {
  for (const name of ["capability", "agent-spec", "skills-lock", "rasa-skill"]) {
    assert.deepEqual(constraints(shipped(name)), constraints(readJson(SHARED, "published", `${name}.schema.json`)));
  }
  const api = readJson(SHARED, "published/sift9.openapi.json");
  for (const [name, schema] of Object.entries({
    "sift-request": api.components.schemas.SiftRequest,
    "sift-manifest": api.components.schemas.Manifest,
    "sift-install-request": api.components.schemas.InstallRequest,
    "sift-install-response": api.paths["/v1/install"].post.responses[200].content["application/json"].schema,
  })) {
    assert.deepEqual(constraints(shipped(name)), constraints(schema, api));
  }
});

/** RFC 3986 allows a URI with an empty path, and ajv-formats does not. */
const isBareScheme = (document) => JSON.stringify(document).includes('"a:"');

for (const { kind, text: smallest } of listFormats().filter(({ path }) => /\.jsonc?$/.test(path))) {
  test(`${kind}: every mutation of every field gets Ajv's verdict`, () => {
    const ajv = compile(shipped(kind));
    const verdicts = { true: 0, false: 0 };
    const compare = (document) => {
      const [text, expected] = [JSON.stringify(document), ajv(document)];
      verdicts[expected] += 1;
      if (isBareScheme(document) && ajv.errors?.[0].keyword === "format") return;
      assert.equal(validate(text, { kind, schemaOnly: true }).valid, expected, text.slice(0, 4000));
      assert.ok(expected || !validate(text, { kind }).valid, text.slice(0, 4000));
    };
    const random = seeded(1);
    const document = fullInstance(shipped(kind));
    assert.ok(ajv(document));
    for (const path of pathsIn(document)) {
      // Only the section that is spoilt is kept, which makes the run quick.
      const needed = [path[0], ...(shipped(kind).required ?? [])];
      const small = Object.fromEntries(needed.map((key) => [key, document[key]]));
      if (kind === "hooks" && path[0] === "hooks" && path[1]) small.hooks = { [path[1]]: document.hooks[path[1]] };
      for (const mutation of MUTATIONS) compare(mutated(small, path, mutation));
    }
    for (let round = 0; round < 1000; round++) {
      let spoilt = fullInstance(shipped(kind), round);
      for (let count = 0; count < 2; count++)
        spoilt = mutated(spoilt, random.pick(pathsIn(spoilt)), random.pick(MUTATIONS));
      compare(spoilt);
    }
    assert.ok(verdicts.true > 100 && verdicts.false > 100);
  });

  test(`${kind}: a wrong value is one error, and safe fixes settle and add none`, () => {
    const ajv = compile(shipped(kind));
    const document = JSON.parse(kind in EXAMPLES ? exampleText(kind) : smallest);
    const random = seeded(2);
    for (const path of pathsIn(document)) {
      for (const value of [null, 7.5, "?", false]) {
        const spoilt = mutated(document, path, (parent, key) => Object.assign(parent, { [key]: value }));
        if (ajv(spoilt)) continue;
        const pointer = path.map((key) => `/${key.replaceAll("/", "~1")}`).join("");
        const found = validateValue(spoilt, { kind }).diagnostics;
        assert.deepEqual(
          found.map((diagnostic) => diagnostic.pointer),
          [pointer],
          JSON.stringify(found),
        );
      }
      for (let round = 0; round < 30; round++) {
        const text = JSON.stringify(mutated(document, path, random.pick(MUTATIONS)), null, 1);
        const result = fix(text, { kind });
        assert.ok(errors(result.report).length <= errors(validate(text, { kind })).length, text);
        assert.equal(fix(result.text, { kind }).applied, 0, text);
      }
    }
  });
}

for (const kind of ["rasa-memory", "rasa-responses"]) {
  test(`${kind}: under schemaOnly, every mutation of every field gets Ajv's verdict`, () => {
    const ajv = compile(shipped(kind));
    const verdicts = { true: 0, false: 0 };
    for (let round = 0; round < 6; round++) {
      const document = fullInstance(shipped(kind), round);
      for (const path of pathsIn(document)) {
        for (const spoilt of MUTATIONS.map((mutation) => mutated(document, path, mutation))) {
          verdicts[ajv(spoilt)] += 1;
          assert.equal(validateValue(spoilt, { kind, schemaOnly: true }).valid, ajv(spoilt), JSON.stringify(spoilt));
        }
      }
    }
    assert.ok(verdicts.true > 100 && verdicts.false > 100);
  });
}

test("where the RFCs are stricter than ajv-formats, they win", () => {
  const lock = JSON.parse(exampleText("skills-lock"));
  for (const time of ["2026-03-01 09:30:00Z", "2026-03-01T09:30:00+0100", "2026-03-01T09:30:00+01"]) {
    lock.skills["acme:edit-prose"].installed_at = time;
    assert.ok(compile(shipped("skills-lock"))(lock));
    assert.deepEqual(codes(validateValue(lock, { schemaOnly: true })), ["schema/malformed"]);
  }
});

test("an alineo spec passes only if its own schema accepts it", () => {
  const ajv = compile(shipped("alineo-spec"));
  const random = seeded(3);
  for (let round = 0; round < 4000; round++) {
    const full = fullInstance(shipped("alineo-spec"), round);
    const spec = mutated(full, random.pick(pathsIn(full)), random.pick(MUTATIONS));
    const hasSchemaError = errors(validateValue(spec, { kind: "agent-spec" })).some(({ code }) =>
      /^schema|mixed/.test(code),
    );
    assert.ok(ajv(spec) || hasSchemaError, JSON.stringify(spec).slice(0, 4000));
  }
});

test("a tool's schema is judged as Ajv's meta-schema judges it", () => {
  const ajv = new Ajv2020({ strict: false, validateFormats: false });
  const vocabularies = ["core", "applicator", "unevaluated", "validation", "meta-data", "format-annotation", "content"];
  const keywords = vocabularies
    .flatMap((name) =>
      Object.keys(ajv.getSchema(`https://json-schema.org/draft/2020-12/meta/${name}`).schema.properties),
    )
    .concat("definitions", "dependencies");
  const scalars = [null, true, 0, -1, 1.5, "", "string", "a#b", "1a"];
  const values = [
    ...scalars,
    [],
    {},
    ["string", "null"],
    ["a", "a"],
    [{}],
    [1],
    { a: {} },
    { a: 1 },
    { a: ["b"] },
    { a: true },
    { type: 1 },
  ];
  const manifest = JSON.parse(exampleText("capability"));
  for (const keyword of keywords) {
    for (const value of values) {
      manifest.tools[0].inputSchema = { properties: { a: { [keyword]: value } } };
      const expected = ajv.validateSchema(manifest.tools[0].inputSchema);
      // The meta-schema cannot see that a reference leads nowhere.
      const faults = errors(validateValue(manifest)).filter(({ message }) => !/refers to|leads back/.test(message));
      assert.equal(faults.length === 0, expected, `${keyword}: ${JSON.stringify(value)}`);
    }
  }
});
