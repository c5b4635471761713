//! Says yes to a valid call of a usual schema, so that the crate compiles only the schemas that need it.
//!
//! It only ever says yes: any other outcome goes to the crate, which gives the verdict and its causes. The tests and
//! `fuzz/targets/guard.rs` hold it to the crate.

use super::patterns::Pattern;
use super::{formats, values};
use crate::base::diagnostics::NodeId;
use crate::base::text::same;
use crate::schema::foreign::{self, Outline};
use crate::syntax::document::{Node, Value};

/// Schemas within schemas. A value has at most 128 levels, and references may add any number.
const DEEPEST: usize = 400;

/// A bit for each type. A whole number has the bits of both `integer` and `number`.
const TYPES: [&str; 7] = ["null", "boolean", "integer", "number", "string", "array", "object"];
const ANY: u8 = u8::MAX;

/// The first two are the schemas `false` and `true`, and the rest follow the outline.
pub struct Shortcut {
    schemas: Vec<Schema>,
    root: usize,
}

const NOTHING: usize = 0;
const ANYTHING: usize = 1;

struct Schema {
    types: u8,
    tests: Vec<Test>,
}

/// A `usize` is a position among the schemas, and a `NodeId` a place in the schema's tree.
enum Test {
    OneOfValues(Vec<NodeId>),
    AtLeast(f64),
    AtMost(f64),
    Above(f64),
    Below(f64),
    /// The least and the most characters, or items.
    Length(usize, usize),
    Count(usize, usize),
    Pattern(Box<Pattern>),
    Format(formats::Recogniser),
    Items(usize),
    UniqueItems,
    Members(Members),
    /// Those that `properties` does not declare.
    Required(NodeId),
    AllOf(Vec<usize>),
    AnyOf(Vec<usize>),
    OneOf(Vec<usize>),
}

struct Members {
    /// In the order of their tags.
    properties: Vec<Property>,
    required: usize,
    others: usize,
}

struct Property {
    tag: u16,
    is_required: bool,
    node: NodeId,
    schema: usize,
}

impl Shortcut {
    /// The schema must be sound by 2020-12. `None` if it has a keyword that only the crate knows.
    pub fn of(root: Node, outline: &Outline, is_draft_7: bool, asserts_formats: bool) -> Option<Self> {
        let reader = Reader { outline, is_draft_7, asserts_formats };
        let mut schemas =
            vec![Schema { types: 0, tests: Vec::new() }, Schema { types: ANY, tests: Vec::new() }];
        for schema in outline.schemas(root) {
            schemas.push(reader.schema(schema)?);
        }
        Some(Self { schemas, root: reader.position(root)? })
    }

    /// `None` unless the value is surely valid. Otherwise, whether `properties` declares every key in it.
    pub fn admits(&self, schema: Node, value: Node) -> Option<bool> {
        let mut run = Run { schemas: &self.schemas, tree: schema, declares_every_key: true };
        run.fits(self.root, value, 0)?.then_some(run.declares_every_key)
    }
}

struct Reader<'a> {
    outline: &'a Outline,
    is_draft_7: bool,
    asserts_formats: bool,
}

impl Reader<'_> {
    fn position(&self, schema: Node) -> Option<usize> {
        match schema.value() {
            Value::Boolean(flag) => Some(if flag { ANYTHING } else { NOTHING }),
            _ => Some(2 + self.outline.position(schema)?),
        }
    }

    fn schema(&self, schema: Node) -> Option<Schema> {
        let (mut types, mut tests) = (ANY, Vec::new());
        for keyword in schema.children() {
            let count = || keyword.as_number().map(|count| count as usize);
            let branches = || keyword.children().map(|branch| self.position(branch)).collect::<Option<_>>();
            tests.push(match keyword.key()? {
                "type" => {
                    let names = keyword.children().chain([keyword]).filter_map(Node::as_str);
                    let is_nullable = !keyword.is_list()
                        && schema.get("nullable").is_some_and(|flag| flag.value() == Value::Boolean(true));
                    types = u8::from(is_nullable);
                    for name in names {
                        types |= 1 << TYPES.iter().position(|&known| known == name)?;
                    }
                    continue;
                }
                "description"
                | "title"
                | "default"
                | "examples"
                | "deprecated"
                | "readOnly"
                | "writeOnly"
                | "$comment"
                | "$defs"
                | "definitions"
                | "properties"
                | "required"
                | "additionalProperties" => continue,
                "$schema" if schema.id() == NodeId::ROOT => continue,
                "enum" => Test::OneOfValues(keyword.children().map(Node::id).collect()),
                "const" => Test::OneOfValues(vec![keyword.id()]),
                "minimum" => Test::AtLeast(keyword.as_number()?),
                "maximum" => Test::AtMost(keyword.as_number()?),
                "exclusiveMinimum" => Test::Above(keyword.as_number()?),
                "exclusiveMaximum" => Test::Below(keyword.as_number()?),
                "minLength" => Test::Length(count()?, usize::MAX),
                "maxLength" => Test::Length(0, count()?),
                "minItems" => Test::Count(count()?, usize::MAX),
                "maxItems" => Test::Count(0, count()?),
                "pattern" => Test::Pattern(Pattern::new(keyword.as_str()?).into()),
                "format" => match formats::recogniser(keyword.as_str()?).filter(|_| self.asserts_formats) {
                    Some(recogniser) => Test::Format(recogniser),
                    None => continue,
                },
                "items" => Test::Items(self.position(keyword)?),
                "uniqueItems" if keyword.value() == Value::Boolean(true) => Test::UniqueItems,
                "allOf" => Test::AllOf(branches()?),
                "anyOf" => Test::AnyOf(branches()?),
                "oneOf" => Test::OneOf(branches()?),
                "$ref" if self.is_plain(keyword.as_str()?) => {
                    Test::AllOf(vec![self.position(self.outline.target(keyword)?)?])
                }
                "additionalItems" | "$recursiveRef" | "$recursiveAnchor" | "id" => return None,
                key if foreign::is_keyword(key) => return None,
                _ => continue,
            });
        }
        if ["properties", "required", "additionalProperties"].iter().any(|key| schema.has(key)) {
            self.members(schema, &mut tests)?;
        }
        // Draft 7 ignores what stands beside a reference.
        let is_ignored = self.is_draft_7 && schema.has("$ref") && (types != ANY || tests.len() > 1);
        (!is_ignored).then_some(Schema { types, tests })
    }

    /// Only the root and its definitions are known to have been checked as schemas.
    fn is_plain(&self, reference: &str) -> bool {
        let name = reference.strip_prefix("#/$defs/").or_else(|| reference.strip_prefix("#/definitions/"));
        reference == "#" || name.is_some_and(|name| !name.contains(['/', '%']))
    }

    fn members(&self, schema: Node, tests: &mut Vec<Test>) -> Option<()> {
        let mut properties = Vec::new();
        for node in schema.each("properties") {
            properties.push(Property {
                tag: node.key_tag(),
                is_required: false,
                node: node.id(),
                schema: self.position(node)?,
            });
        }
        properties.sort_by_key(|property| property.tag);
        let others =
            schema.get("additionalProperties").map_or(Some(ANYTHING), |others| self.position(others))?;
        let mut members = Members { properties, required: 0, others };
        for (node, name) in schema.each_text("required") {
            match members.find(schema, crate::syntax::document::key_tag(name), name) {
                Some(position) => members.properties[position].is_required = true,
                None => tests.push(Test::Required(node.id())),
            }
        }
        members.required = members.properties.iter().filter(|property| property.is_required).count();
        tests.push(Test::Members(members));
        Some(())
    }
}

impl Members {
    #[inline(always)]
    fn find(&self, tree: Node, tag: u16, key: &str) -> Option<usize> {
        let mut position = self.properties.partition_point(|property| property.tag < tag);
        while let Some(property) = self.properties.get(position).filter(|property| property.tag == tag) {
            if tree.other(property.node).key().is_some_and(|own| same(own, key)) {
                return Some(position);
            }
            position += 1;
        }
        None
    }
}

struct Run<'a> {
    schemas: &'a [Schema],
    /// Any node of the schema.
    tree: Node<'a>,
    declares_every_key: bool,
}

impl Run<'_> {
    /// `None` if only the crate can tell.
    fn fits(&mut self, schema: usize, value: Node, depth: usize) -> Option<bool> {
        let Schema { types, tests } = &self.schemas[schema];
        let own: u8 = match value.value() {
            Value::Null | Value::Date => 1,
            Value::Boolean(_) => 2,
            Value::Number(number) if number.trunc() == number => 4 | 8,
            Value::Number(_) => 8,
            Value::Text(_) => 16,
            Value::List => 32,
            Value::Object => 64,
        };
        if types & own == 0 {
            return Some(false);
        }
        for test in tests {
            if depth == DEEPEST || !self.passes(test, value, depth + 1)? {
                return (depth < DEEPEST).then_some(false);
            }
        }
        Some(true)
    }

    #[inline(always)]
    fn passes(&mut self, test: &Test, value: Node, depth: usize) -> Option<bool> {
        Some(match (test, value.value()) {
            (Test::OneOfValues(_), Value::List | Value::Object) => return None,
            (Test::OneOfValues(choices), own) => choices.iter().any(|&id| self.tree.other(id).value() == own),
            (Test::AtLeast(bound), Value::Number(number)) => number >= *bound,
            (Test::AtMost(bound), Value::Number(number)) => number <= *bound,
            (Test::Above(bound), Value::Number(number)) => number > *bound,
            (Test::Below(bound), Value::Number(number)) => number < *bound,
            (&Test::Length(least, most), Value::Text(text)) => {
                // A character has one to four bytes.
                least <= text.len().div_ceil(4) && text.len() <= most
                    || (least..=most).contains(&text.chars().count())
            }
            (&Test::Count(least, most), Value::List) => (least..=most).contains(&value.children().count()),
            (Test::Pattern(pattern), Value::Text(text)) => pattern.matches(text).ok()?,
            (Test::Format(is_plainly_one), Value::Text(text)) => is_plainly_one(text).then_some(true)?,
            (Test::UniqueItems, Value::List) => values::are_distinct(value),
            (&Test::Items(items), Value::List) => {
                for item in value.children() {
                    if !self.fits(items, item, depth)? {
                        return Some(false);
                    }
                }
                true
            }
            (Test::Members(members), Value::Object) => return self.members(members, value, depth),
            (&Test::Required(name), Value::Object) => value.has(self.tree.other(name).as_str()?),
            (Test::AllOf(all) | Test::AnyOf(all) | Test::OneOf(all), _) => {
                let mut passed = 0;
                for &branch in all {
                    let declared = self.declares_every_key;
                    match (self.fits(branch, value, depth)?, test) {
                        (true, Test::AnyOf(_)) => return Some(true),
                        (true, _) => passed += 1,
                        (false, Test::AllOf(_)) => return Some(false),
                        // What a branch that was not meant lacks is of no account.
                        (false, _) => self.declares_every_key = declared,
                    }
                }
                matches!(test, Test::AllOf(_)) || passed == 1
            }
            _ => true,
        })
    }

    fn members(&mut self, members: &Members, object: Node, depth: usize) -> Option<bool> {
        let mut required = 0;
        for member in object.children() {
            let schema = match members.find(self.tree, member.key_tag(), member.key()?) {
                Some(position) => {
                    required += usize::from(members.properties[position].is_required);
                    members.properties[position].schema
                }
                None => {
                    self.declares_every_key = false;
                    members.others
                }
            };
            if !self.fits(schema, member, depth)? {
                return Some(false);
            }
        }
        Some(required == members.required)
    }
}
