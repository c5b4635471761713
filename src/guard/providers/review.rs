//! What a provider would refuse in a tool. What several refuse is one finding.

use std::collections::{BTreeMap, BTreeSet};

use super::table::{self, Dialect, MCP, Profile};
use crate::base::diagnostics::{Finding, NodeId, Place, Rule};
use crate::base::text::phrase::{join, quote};
use crate::check::codes::tool::{REFUSED_NAME, REFUSED_SCHEMA};
use crate::schema::foreign::Outline;
use crate::syntax::document::{Node, Value};

const MOVE_IT: &str = "Say it in the description instead.";

#[derive(Default)]
pub struct Refusals(BTreeMap<(NodeId, String), Refusal>);

struct Refusal {
    rule: &'static Rule,
    place: Place,
    help: String,
    /// Who refuses it, and who only may.
    by: [Vec<&'static str>; 2],
}

impl Refusals {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn findings(self) -> impl Iterator<Item = Finding> {
        self.0.into_iter().map(|((_, what), Refusal { rule, place, help, by: [surely, perhaps] })| {
            let message = match surely.len() {
                0 => format!("{} may refuse {what}", join(perhaps, "and")),
                1 => format!("{} refuses {what}", surely[0]),
                _ => format!("{} refuse {what}", join(&surely, "and")),
            };
            rule.at(place, message).help(help).only_warn_if(surely.is_empty())
        })
    }
}

pub struct Review<'r> {
    pub profile: Profile,
    pub out: &'r mut Refusals,
}

impl Review<'_> {
    /// The first provider to refuse a thing gives the help.
    fn add(&mut self, rule: &'static Rule, place: Place, what: String, help: &str, is_doubtful: bool) {
        let id = if let Place::Value(id) | Place::Key(id) = place { id } else { NodeId::ROOT };
        let refusal = || Refusal { rule, place, help: help.into(), by: Default::default() };
        let by = &mut self.out.0.entry((id, what)).or_insert_with(refusal).by[usize::from(is_doubtful)];
        if !by.contains(&self.profile.title) {
            by.push(self.profile.title);
        }
    }

    fn refuse(&mut self, place: impl Into<Place>, what: impl Into<String>, help: &str) {
        self.add(&REFUSED_SCHEMA, place.into(), what.into(), help, false);
    }

    fn doubt(&mut self, node: Node, what: &str, help: &str) {
        self.add(&REFUSED_SCHEMA, node.into(), what.into(), help, true);
    }

    pub fn name(&mut self, name: &str) {
        let rule = self.profile.name;
        if !rule.admits(name) {
            self.add(
                &REFUSED_NAME,
                (0..0).into(),
                format!("the name {}", quote(name)),
                &rule.help(),
                rule.is_advice,
            );
        }
    }

    pub fn empty_description(&mut self) {
        self.refuse(0..0, "an empty description", "Describe the tool, or leave the key out.");
    }

    /// `is_openapi` says that the schema was written with Gemini's capitals.
    pub fn schema(&mut self, root: Node, outline: &Outline, is_openapi: bool) {
        let dialect = self.profile.dialect;
        if is_openapi && dialect != Dialect::OpenApi {
            let help = "JSON Schema has \"object\", \"string\" and so on.";
            self.refuse(root.member("type").unwrap_or(root), "types in capitals", help);
        }
        let mut refused = self.root(root);
        let mut hidden: Option<Node> = None;
        for schema in outline.schemas(root) {
            // What lies inside a keyword that is refused is no further mistake.
            while let Some(&first) = refused.first().filter(|&&first| first <= schema.id()) {
                refused.remove(&first);
                hidden = hidden.filter(|outer| outer.holds(first)).or(Some(root.other(first)));
            }
            if hidden.is_some_and(|keyword| keyword.holds(schema.id())) {
                continue;
            }
            for keyword in schema.children() {
                if !refused.contains(&keyword.id()) && !self.keyword(keyword, schema, is_openapi) {
                    refused.insert(keyword.id());
                }
            }
            self.whole(schema, schema.id() == root.id());
        }
        if dialect == Dialect::Strict {
            self.sizes(root, outline);
        }
    }

    /// Returns the keywords that it has refused.
    fn root(&mut self, root: Node) -> BTreeSet<NodeId> {
        let refused: Vec<Node> = self.profile.not_at_root.iter().filter_map(|key| root.member(key)).collect();
        for &keyword in &refused {
            let what = format!("{} at the top of a schema", quote(keyword.key().unwrap_or_default()));
            let help =
                "List all arguments in one \"properties\", and say in the description which go together.";
            self.refuse(Place::key(keyword), what, help);
        }
        if root.str("type") != Some("object") && (refused.is_empty() || root.has("type")) {
            let what = "a schema without \"type\": \"object\" at its top";
            self.refuse(
                root.member("type").unwrap_or(root),
                what,
                "Make each value a property of one object.",
            );
        } else if self.profile.needs_items
            && self.profile.dialect != Dialect::OpenApi
            && refused.is_empty()
            && !root.has("properties")
        {
            self.doubt(root, "arguments with no \"properties\"", "Add \"properties\": {}.");
        }
        for property in root.each("properties") {
            let key = property.key().unwrap_or_default();
            if let Some(rule) = self.profile.key.filter(|rule| !rule.admits(key)) {
                let what = format!("an argument with the name {}", quote(key));
                self.add(&REFUSED_NAME, Place::key(property), what, &rule.help(), rule.is_advice);
            }
            if self.profile.title == MCP.title {
                self.flag(property);
            }
        }
        refused.into_iter().map(Node::id).collect()
    }

    fn flag(&mut self, schema: Node) {
        if let Value::Boolean(flag) = schema.value() {
            self.refuse(schema, format!("{flag} as a schema"), "Write an object with a \"type\".");
        }
    }

    /// Whether the keyword is taken at all.
    fn keyword(&mut self, keyword: Node, schema: Node, is_openapi: bool) -> bool {
        let (key, dialect) = (keyword.key().unwrap_or_default(), self.profile.dialect);
        let is_tuple = schema.get("items").is_some_and(Node::is_list);
        let is_unknown = match dialect {
            Dialect::AnyDraft => return true,
            Dialect::Draft2020 => false,
            _ if key == "additionalItems" && is_tuple => return false,
            Dialect::Strict => {
                table::NOT_IN_STRICT.contains(&key) || key == "$id" && schema.id() != NodeId::ROOT
            }
            Dialect::OpenApi => !table::IN_OPENAPI.contains(&key),
        };
        if is_unknown {
            let help = match key {
                "oneOf" => "Use \"anyOf\".",
                "const" => "Use an \"enum\" of one string.",
                "allOf" | "$ref" | "$defs" | "definitions" => "Write each schema out in its place.",
                _ if dialect == Dialect::OpenApi => {
                    "Leave it out, or send the schema as \"parametersJsonSchema\"."
                }
                _ => MOVE_IT,
            };
            self.refuse(Place::key(keyword), format!("the keyword {}", quote(key)), help);
            return false;
        }
        match (dialect, key, keyword.value()) {
            (_, "items", Value::List) => {
                self.refuse(keyword, "a list as \"items\"", "Give one schema that fits every item.");
                return dialect == Dialect::Draft2020;
            }
            (_, "exclusiveMinimum" | "exclusiveMaximum", Value::Boolean(_)) => {
                self.refuse(keyword, format!("a flag as {}", quote(key)), "Give the bound itself.");
            }
            (Dialect::Draft2020, ..) => {}
            (_, "items", _) => self.flag(keyword),
            (_, "properties" | "anyOf" | "$defs" | "definitions", _) => {
                keyword.children().for_each(|inner| self.flag(inner))
            }
            (_, "required", _) => {
                let declared: BTreeSet<&str> = schema.each("properties").filter_map(Node::key).collect();
                for (node, name) in schema.each_text("required").filter(|(_, name)| !declared.contains(name))
                {
                    let what = format!("the required {}, which is not declared", quote(name));
                    self.refuse(node, what, "Add it to \"properties\".");
                }
            }
            (Dialect::Strict, "format", Value::Text(format)) if !table::STRICT_FORMATS.contains(&format) => {
                self.refuse(keyword, format!("the format {}", quote(format)), MOVE_IT);
            }
            (Dialect::Strict, "pattern", Value::Text(pattern)) if table::looks_around(pattern) => {
                self.refuse(keyword, "a pattern that looks ahead or behind", MOVE_IT);
            }
            (Dialect::Strict, "additionalProperties", _) => return false,
            (Dialect::Strict, "$ref", _) => {
                let only_says = |other: &Node| {
                    let key = other.key().unwrap_or_default();
                    key.starts_with('$')
                        || super::keywords::ANNOTATIONS.contains(&key)
                        || key == "definitions"
                };
                if !schema.children().all(|other| only_says(&other)) {
                    self.refuse(
                        Place::key(keyword),
                        "constraints beside a \"$ref\"",
                        "Write the schema out in its place.",
                    );
                }
            }
            (Dialect::OpenApi, "type", Value::List) => {
                self.refuse(
                    keyword,
                    "a list of types",
                    "Use one type with \"nullable\": true, or an \"anyOf\".",
                );
            }
            (Dialect::OpenApi, "type", Value::Text("null")) => {
                self.doubt(keyword, "the type \"null\"", "Use \"nullable\": true beside another type.");
            }
            (Dialect::OpenApi, "enum", _) if !is_openapi => {
                if let Some(choice) =
                    keyword.children().find(|choice| choice.as_str().is_none_or(str::is_empty))
                {
                    let what = if choice.as_str().is_some() {
                        "an empty string"
                    } else {
                        choice.value().type_name()
                    };
                    self.refuse(choice, format!("{what} in an \"enum\""), MOVE_IT);
                }
            }
            _ => {}
        }
        true
    }

    fn whole(&mut self, schema: Node, is_root: bool) {
        let types = schema.get("type").into_iter().flat_map(|names| names.children().chain([names]));
        let is = |name| types.clone().any(|own| own.as_str() == Some(name));
        let is_told =
            ["type", "anyOf", "oneOf", "allOf", "$ref", "enum", "const"].iter().any(|key| schema.has(key));
        if self.profile.needs_items && is("array") && !schema.has("items") {
            self.refuse(
                schema,
                "an array with no \"items\"",
                "Say what it holds, as in \"items\": { \"type\": \"string\" }.",
            );
        }
        match self.profile.dialect {
            Dialect::Strict if !is_told && !is_root => {
                self.refuse(schema, "a schema with no \"type\"", "Add one.")
            }
            Dialect::Strict if schema.has("properties") || is("object") && !schema.has("anyOf") => {
                self.strict_object(schema)
            }
            Dialect::OpenApi if is_root => {}
            Dialect::OpenApi if schema.has("type") && schema.has("anyOf") => {
                self.refuse(schema, "\"type\" beside \"anyOf\"", "Give the type in each branch.");
            }
            Dialect::OpenApi if !is_told || schema.has("enum") && !schema.has("type") => {
                self.doubt(schema, "a schema with no \"type\"", "Add one.");
            }
            Dialect::OpenApi if is("object") && schema.each("properties").next().is_none() => {
                self.doubt(
                    schema,
                    "an object with no properties",
                    "Send the schema as \"parametersJsonSchema\".",
                );
            }
            _ => {}
        }
    }

    fn strict_object(&mut self, schema: Node) {
        let others = schema.get("additionalProperties");
        if others.is_none_or(|others| others.value() != Value::Boolean(false)) {
            let what = "an object without \"additionalProperties\": false";
            self.refuse(others.unwrap_or(schema), what, "Declare each key, and close the object.");
        }
        let required: BTreeSet<&str> = schema.each_text("required").map(|(_, name)| name).collect();
        for property in schema.each("properties") {
            if let Some(name) = property.key().filter(|name| !required.contains(name)) {
                let help = "List it in \"required\", and let it be null.";
                self.refuse(Place::key(property), format!("the optional property {}", quote(name)), help);
            }
        }
    }

    fn sizes(&mut self, root: Node, outline: &Outline) {
        let length = |text: Option<&str>| text.map_or(0, |text| text.chars().count());
        let (mut properties, mut choices, mut characters) = (0, 0, 0);
        let (mut objects, mut is_too_deep): (Vec<Node>, bool) = (Vec::new(), false);
        for schema in outline.schemas(root) {
            while objects.pop_if(|outer| !outer.holds(schema.id())).is_some() {}
            // A definition is not inside the root's object.
            let is_defined = ["$defs", "definitions"]
                .iter()
                .any(|key| root.get(key).is_some_and(|all| all.holds(schema.id())));
            objects.extend(schema.has("properties").then_some(schema));
            let levels = objects.len().saturating_sub(usize::from(is_defined));
            if levels > table::MOST_LEVELS && !std::mem::replace(&mut is_too_deep, true) {
                self.refuse(
                    schema,
                    format!("objects more than {} levels deep", table::MOST_LEVELS),
                    "Flatten them.",
                );
            }
            let count = schema.each("enum").count();
            let own: usize = schema.each("enum").map(|choice| length(choice.as_str())).sum();
            if count > table::LARGE_ENUM.0 && own > table::LARGE_ENUM.1 {
                self.refuse(schema, format!("an \"enum\" of {count} values with {own} characters"), MOVE_IT);
            }
            let names = ["properties", "$defs", "definitions"].into_iter().flat_map(|key| schema.each(key));
            characters +=
                own + length(schema.str("const")) + names.map(|named| length(named.key())).sum::<usize>();
            properties += schema.each("properties").count();
            choices += count;
        }
        for (count, most, what) in [
            (properties, table::MOST_PROPERTIES, "properties"),
            (choices, table::MOST_CHOICES, "values of \"enum\""),
            (characters, table::MOST_CHARACTERS, "characters of names and values"),
        ] {
            if count > most {
                self.refuse(root, format!("a schema with {count} {what}"), &format!("The limit is {most}."));
            }
        }
    }
}
