//! Writes one JSON Schema as Rust statics.
//!
//! Only the keywords that our formats use are known. Any other stops the build, so no constraint is
//! ever skipped in silence.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

const ANNOTATIONS: [&str; 6] = ["$schema", "$id", "$defs", "title", "description", "default"];

pub fn compile(name: &str, root: &Value) -> String {
    let mut compiler = Compiler { root, name, statics: BTreeMap::new() };
    compiler.named("#");
    // A format that differs by host keeps the other hosts' schemas here, with no reference to them.
    for definition in root["$defs"].as_object().into_iter().flat_map(Map::keys) {
        compiler.named(&format!("#/$defs/{definition}"));
    }
    let declare = |(name, schema)| format!("pub static {name}: Schema = {schema};\n");
    compiler.statics.into_iter().map(declare).collect()
}

struct Compiler<'a> {
    root: &'a Value,
    name: &'a str,
    statics: BTreeMap<String, String>,
}

impl Compiler<'_> {
    /// The static for the target of a `$ref`.
    fn named(&mut self, reference: &str) -> String {
        let pointer = reference.strip_prefix('#').expect("only references within a file are supported");
        let name = format!("{}{}", self.name, pointer.replace("/$defs/", "_").to_uppercase());
        if !self.statics.contains_key(&name) {
            // Claimed first, since a schema may refer to itself.
            self.statics.insert(name.clone(), String::new());
            let schema = self.schema(self.root.pointer(pointer).expect(reference));
            self.statics.insert(name.clone(), schema);
        }
        name
    }

    fn reference(&mut self, schema: &Value) -> String {
        match schema["$ref"].as_str() {
            Some(target) => {
                let keywords = Keywords::of(schema);
                keywords.get("$ref");
                keywords.assert_all_used();
                format!("&{}", self.named(target))
            }
            None => format!("&{}", self.schema(schema)),
        }
    }

    fn schema(&mut self, schema: &Value) -> String {
        let keywords = Keywords::of(schema);
        let shape = self.shape(&keywords);
        keywords.assert_all_used();
        format!("Schema {{ title: {:?}, shape: Shape::{shape} }}", keywords.title())
    }

    fn shape(&mut self, keywords: &Keywords) -> String {
        if let Some(branches) = keywords.get("anyOf") {
            return self.either(branches.as_array().unwrap());
        }
        if keywords.map.get("oneOf").is_some_and(|branches| branches[0].get("properties").is_some()) {
            return self.tagged(keywords);
        }
        if let Some(names) = keywords.map.get("type").filter(|names| names.is_array()) {
            keywords.get("type");
            let branch = |name| {
                format!(
                    "&Schema {{ title: {:?}, shape: Shape::{} }}",
                    keywords.title(),
                    self.of_type(Some(name), keywords)
                )
            };
            return format!(
                "Either(&[{}])",
                strings(names).into_iter().map(branch).collect::<Vec<_>>().join(", ")
            );
        }
        let declared = keywords.get("type").and_then(Value::as_str);
        if let Some(value) = keywords.get("const") {
            return format!("Choice(&[{:?}])", value.as_str().expect("a string"));
        }
        if let Some(values) = keywords.get("enum") {
            return format!("Choice(&{:?})", strings(values));
        }
        self.of_type(declared, keywords)
    }

    fn of_type(&mut self, name: Option<&str>, keywords: &Keywords) -> String {
        match name {
            None => "Any".into(),
            Some("null") => "Null".into(),
            Some("boolean") => "Boolean".into(),
            Some("integer") => number(keywords, true),
            Some("number") => number(keywords, false),
            Some("string") => text(keywords),
            Some("array") => self.list(keywords),
            Some("object") => self.object(keywords),
            Some(other) => panic!("unknown type {other}"),
        }
    }

    /// The type of a value picks its branch, so no two branches may share a type.
    fn either(&mut self, branches: &[Value]) -> String {
        let types: BTreeSet<&str> = branches.iter().map(|branch| self.type_of(branch)).collect();
        assert_eq!(types.len(), branches.len(), "the branches of an anyOf must differ in type");
        let branches: Vec<String> = branches.iter().map(|branch| self.reference(branch)).collect();
        format!("Either(&[{}])", branches.join(", "))
    }

    /// A `oneOf` of objects whose first property, the tag, has other values in each. One branch may leave the tag out.
    /// The `properties` beside it belong to every branch.
    fn tagged(&mut self, keywords: &Keywords) -> String {
        assert!(keywords.get("type").is_some_and(|name| name == "object"), "a tagged union is an object");
        let shared = keywords.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
        let branches = keywords.get("oneOf").and_then(Value::as_array).unwrap();
        let tag = branches[0]["properties"].as_object().unwrap().keys().next().unwrap();
        let (mut names, mut schemas, mut untagged) = (Vec::new(), Vec::new(), None);
        for (number, branch) in branches.iter().enumerate() {
            assert!(
                shared.is_empty() || branch.get("additionalProperties").is_none(),
                "such a branch cannot share keys"
            );
            let own = &branch["properties"][tag];
            let own = own["const"].as_str().map_or_else(|| strings(&own["enum"]), |only| vec![only]);
            assert!(own.iter().all(|name| !names.contains(name)), "two branches have the same {tag}");
            if !branch["required"].as_array().is_some_and(|keys| keys.iter().any(|key| key == tag)) {
                assert!(untagged.replace(names.len()).is_none(), "only one branch may leave out {tag}");
            }
            let mut whole = branch.clone();
            whole["type"] = "object".into();
            whole["properties"].as_object_mut().unwrap().extend(shared.clone());
            let name = format!("{}_BRANCH_{}_{number}", self.name, self.statics.len());
            let schema = self.schema(&whole);
            self.statics.insert(name.clone(), schema);
            schemas.extend(own.iter().map(|_| format!("&{name}")));
            names.extend(own);
        }
        format!(
            "Tagged(TaggedShape {{ tag: {tag:?}, names: &{names:?}, branches: &[{}], untagged: {untagged:?} }})",
            schemas.join(", ")
        )
    }

    fn type_of<'v>(&'v self, schema: &'v Value) -> &'v str {
        match (schema["$ref"].as_str(), schema["type"].as_str()) {
            (Some(target), _) => self.type_of(self.root.pointer(&target[1..]).expect(target)),
            (None, Some("integer")) => "number",
            (None, name) => name.unwrap_or("string"),
        }
    }

    fn list(&mut self, keywords: &Keywords) -> String {
        format!(
            "List(ListShape {{ items: {}, length: {}, unique: {} }})",
            keywords.get("items").map_or("&ANY".into(), |items| self.reference(items)),
            keywords.bounds("minItems", "maxItems"),
            keywords.get("uniqueItems").is_some_and(|unique| unique == true),
        )
    }

    fn object(&mut self, keywords: &Keywords) -> String {
        let none = Map::new();
        let declared = keywords.get("properties").map_or(&none, |map| map.as_object().unwrap());
        assert!(declared.len() <= 64, "the keys that an object has are tracked in 64 bits");
        let bit = |name: &str| 1_u64 << declared.keys().position(|key| key == name).expect(name);
        let required: u64 =
            keywords.get("required").map_or(0, |names| strings(names).into_iter().map(bit).sum());
        let exactly_one: u64 = keywords
            .get("oneOf")
            .map_or(0, |branches| branches.as_array().unwrap().iter().map(only_required_key).map(bit).sum());
        let properties: Vec<String> = declared
            .iter()
            .map(|(name, schema)| {
                let description = schema["description"].as_str().unwrap_or_default();
                let default = schema.get("default").filter(|value| !value.is_null()).map(Value::to_string);
                let schema = self.reference(schema);
                format!("Property {{ name: {name:?}, key_tag: key_tag({name:?}), description: {description:?}, default: {default:?}, schema: {schema} }}")
            })
            .collect();
        let count =
            ["minProperties", "maxProperties"].map(|bound| keywords.get(bound).and_then(Value::as_u64));
        let is_single = count == [Some(1); 2];
        assert!(is_single || count == [None; 2], "the only count of keys supported is exactly one");
        let (keys, others) = self.other_keys(keywords, declared.is_empty());
        format!(
            "Object(ObjectShape {{ properties: &[{}], required: {required}, exactly_one: {exactly_one}, \
             keys: {keys}, others: {others}, is_single: {is_single} }})",
            properties.join(",\n"),
        )
    }

    /// What an undeclared key must look like, and what its value must be.
    fn other_keys(&mut self, keywords: &Keywords, is_map: bool) -> (String, String) {
        let additional = keywords.get("additionalProperties");
        if let Some(patterns) = keywords.get("patternProperties") {
            let patterns = patterns.as_object().unwrap();
            let is_closed = additional == Some(&Value::Bool(false));
            assert!(is_map && is_closed && patterns.len() == 1, "only one pattern for all keys is supported");
            let (pattern, values) = patterns.iter().next().unwrap();
            let keys = self.reference(&serde_json::json!({ "type": "string", "pattern": pattern }));
            return (format!("Some({keys})"), format!("Some({})", self.reference(values)));
        }
        let keys = keywords.get("propertyNames").map_or("None".into(), |names| {
            assert!(is_map, "propertyNames beside properties is not supported");
            let mut names = names.clone();
            if names.get("$ref").is_none() {
                names["type"] = "string".into();
            }
            format!("Some({})", self.reference(&names))
        });
        let others = match additional {
            Some(Value::Bool(false)) => "None".into(),
            Some(Value::Bool(true)) | None => "Some(&ANY)".into(),
            Some(values) => format!("Some({})", self.reference(values)),
        };
        (keys, others)
    }
}

fn number(keywords: &Keywords, whole: bool) -> String {
    let bound = |name| keywords.get(name).and_then(Value::as_f64);
    format!(
        "Number(NumberShape {{ whole: {whole}, minimum: {:?}, above: {:?}, maximum: {:?} }})",
        bound("minimum"),
        bound("exclusiveMinimum"),
        bound("maximum"),
    )
}

fn text(keywords: &Keywords) -> String {
    let patterns: Vec<String> = ["pattern", "format"]
        .into_iter()
        .filter_map(|keyword| keywords.get(keyword)?.as_str())
        .map(|source| format!("Pattern::named({source:?})"))
        .collect();
    let length = keywords.bounds("minLength", "maxLength");
    format!("Text(TextShape {{ length: {length}, patterns: &[{}] }})", patterns.join(", "))
}

fn only_required_key(branch: &Value) -> &str {
    let keywords = Keywords::of(branch);
    let names = strings(keywords.get("required").expect("a oneOf may only choose between keys"));
    keywords.assert_all_used();
    assert_eq!(names.len(), 1, "each branch of a oneOf names one key");
    names[0]
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().expect("a string")).collect()
}

/// The keywords of one schema, and which of them were read.
struct Keywords<'a> {
    map: &'a Map<String, Value>,
    used: RefCell<Vec<&'static str>>,
}

impl<'a> Keywords<'a> {
    fn of(schema: &'a Value) -> Self {
        Self { map: schema.as_object().expect("a schema object"), used: RefCell::new(ANNOTATIONS.into()) }
    }

    fn get(&self, name: &'static str) -> Option<&'a Value> {
        self.used.borrow_mut().push(name);
        self.map.get(name)
    }

    fn title(&self) -> &str {
        self.map.get("title").and_then(Value::as_str).unwrap_or("object")
    }

    fn bounds(&self, least: &'static str, most: &'static str) -> String {
        let least = self.get(least).map_or("0".into(), Value::to_string);
        let most = self.get(most).map_or("usize::MAX".into(), Value::to_string);
        format!("Length {{ least: {least}, most: {most} }}")
    }

    fn assert_all_used(&self) {
        for name in self.map.keys() {
            assert!(self.used.borrow().contains(&name.as_str()), "the keyword {name} is not supported here");
        }
    }
}
