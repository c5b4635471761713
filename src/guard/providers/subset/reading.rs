//! From a schema to the nearest shape. What the shape cannot say goes into its description.

use super::super::keywords::{self, ADDRESSES, ANNOTATIONS, Arguments, Property, all, gather, is_union, key};
use super::super::rewriting::Rewriting;
use super::super::table::{self, Dialect};
use super::{ABSENT, Field, Kind, Presence, Shape, Shapes};
use crate::base::text::phrase::quote;
use crate::guard::values::{canonical, type_of};
use crate::schema::foreign::is_keyword;
use crate::syntax::document::{Node, Value};

/// Bounds on what references and unions may multiply to.
const MOST_SHAPES: usize = 20_000;
const MOST_HOPS: usize = 40;

/// Each type, with the keywords that are only about it.
const TYPES: [(&str, &[&str]); 7] = [
    (
        "object",
        &[
            "properties",
            "required",
            "additionalProperties",
            "patternProperties",
            "minProperties",
            "maxProperties",
        ],
    ),
    ("array", &["items", "prefixItems", "additionalItems", "minItems", "maxItems", "uniqueItems"]),
    ("string", &["pattern", "format", "minLength", "maxLength"]),
    ("number", BOUNDS),
    ("integer", BOUNDS),
    ("boolean", &[]),
    ("null", &[]),
];
const BOUNDS: &[&str] = &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];

/// Why a schema has no shape.
#[derive(PartialEq)]
enum Unfit {
    /// It admits more than a shape can list.
    Free,
    /// It admits nothing.
    Empty,
}

type Read = Result<Shape, Unfit>;

/// `None` if the schema admits no object or, for Gemini, if a part of it has no shape.
pub fn read(work: &mut Rewriting) -> Option<Shapes> {
    let is_strict = work.profile.dialect == Dialect::Strict;
    let mut reader = Reader { work, is_strict, shapes: 0, choices: 0, characters: 0, hops: 0, levels: 0 };
    let root = reader.root().ok()?;
    let mut definitions = Vec::new();
    while let Some((target, name)) = reader.work.definitions.get(definitions.len()).cloned() {
        let shape = reader.value(&[target]).unwrap_or_else(|_| reader.json_text(&[target]));
        definitions.push((name, shape));
    }
    Some(Shapes { root, definitions })
}

struct Reader<'w, 'a> {
    work: &'w mut Rewriting<'a>,
    is_strict: bool,
    /// So far: the shapes, the values of `enum`, and their characters.
    shapes: usize,
    choices: usize,
    characters: usize,
    /// Above the present one: the schemas, and the objects and arrays among them.
    hops: usize,
    levels: usize,
}

impl<'a> Reader<'_, 'a> {
    fn root(&mut self) -> Read {
        let Arguments { keywords, properties } =
            Arguments::of(self.work.root, self.work.outline).ok_or(Unfit::Empty)?;
        self.work.note_merging();
        let mut fields = self.fields(&properties, &keywords, true)?;
        if has_free_keys(&keywords) {
            self.is_strict.then_some(()).ok_or(Unfit::Free)?;
            let mut name = String::from("other_arguments");
            while fields.iter().any(|field| field.name == name) {
                name.push('_');
            }
            self.work.change(
                self.work.root,
                format!("Arguments that it does not name are sent in {}", quote(&name)),
            );
            let lines = vec!["Any further arguments, as a JSON object in a string.".into()];
            fields.push(Field {
                name,
                shape: Shape { lines, ..Shape::default() },
                presence: Presence::Others,
            });
        }
        let rest: Vec<Node> = keywords.into_iter().filter(|keyword| key(keyword) != "type").collect();
        let mut shape = self.finish(Kind::Object(fields), "object", &rest);
        let described = usize::from(all(&rest, "description").next().is_some());
        self.work.notes.extend(shape.lines.split_off(described));
        Ok(shape)
    }

    /// The shape of a property or an item, which must fit all of the schemas.
    fn value(&mut self, schemas: &[Node<'a>]) -> Read {
        match self.schemas(schemas) {
            Err(Unfit::Free) if self.is_strict => Ok(self.json_text(schemas)),
            Ok(Shape { kind: Kind::Scalar("null"), .. }) if !self.is_strict => Err(Unfit::Free),
            read => read,
        }
    }

    fn json_text(&mut self, schemas: &[Node<'a>]) -> Shape {
        let keywords = gather(schemas, self.work.outline).unwrap_or_default();
        let mut shape = self.finish(Kind::JsonText, "", &keywords);
        shape.lines.push("Send the value as JSON in a string.".into());
        schemas
            .iter()
            .take(1)
            .for_each(|&schema| self.work.change(schema, "The value is sent as JSON in a string"));
        shape
    }

    fn schemas(&mut self, schemas: &[Node<'a>]) -> Read {
        if let [schema] = *schemas
            && let Some(target) = self.only_refers(schema).filter(|_| self.is_strict)
        {
            let said: Vec<Node> =
                schema.children().filter(|keyword| ANNOTATIONS.contains(&key(keyword))).collect();
            let kind = Kind::Reference(self.work.define(target));
            return Ok(self.finish(kind, "", &said));
        }
        for keyword in schemas
            .iter()
            .flat_map(|schema| schema.children())
            .filter(|own| matches!(key(own), "$ref" | "allOf"))
        {
            self.work.change(keyword, format!("{} is written out in its place", quote(key(&keyword))));
        }
        self.keywords(gather(schemas, self.work.outline).ok_or(Unfit::Empty)?)
    }

    /// What a schema refers to, if it asks nothing else.
    fn only_refers(&self, schema: Node<'a>) -> Option<Node<'a>> {
        let asks =
            |keyword: &Node| !ANNOTATIONS.contains(&key(keyword)) && !ADDRESSES.contains(&key(keyword));
        let [only] = schema.children().filter(asks).collect::<Vec<_>>()[..] else { return None };
        match (key(&only), &only.children().take(2).collect::<Vec<_>>()[..]) {
            ("allOf", &[inner]) if inner.children().count() == 1 => self.only_refers(inner),
            _ => self.work.outline.target(only).filter(|target| target.is_object()),
        }
    }

    fn keywords(&mut self, keywords: Vec<Node<'a>>) -> Read {
        self.shapes += 1;
        if self.shapes > MOST_SHAPES || self.hops == MOST_HOPS {
            return Err(Unfit::Free);
        }
        let tells_a_type = |branch: Node| {
            let is_telling = |keyword: &Node| {
                is_union(keyword)
                    || matches!(key(keyword), "type" | "enum" | "const" | "properties" | "items")
            };
            gather(&[branch], self.work.outline).is_none_or(|own| own.iter().any(is_telling))
        };
        let union = keywords
            .iter()
            .copied()
            .find(|keyword| is_union(keyword) && keyword.children().all(tells_a_type));
        self.hops += 1;
        let read = match union {
            Some(union) => self.union(union, keywords),
            None => self.typed(keywords),
        };
        self.hops -= 1;
        read
    }

    /// Each branch gets what the schema asks beside the union.
    fn union(&mut self, union: Node<'a>, keywords: Vec<Node<'a>>) -> Read {
        if key(&union) == "oneOf" {
            self.work.change(union, "\"oneOf\" is written as \"anyOf\"");
        }
        let others = keywords.into_iter().filter(|keyword| keyword.id() != union.id());
        let (said, asked): (Vec<Node>, Vec<Node>) = others.partition(|keyword| !asks(keyword));
        if !asked.is_empty() {
            self.work.change(union, "What stands beside the branches is written into each");
        }
        let mut branches = Vec::new();
        for branch in union.children() {
            branches.push(match gather(&[branch], self.work.outline) {
                Some(own) if !asked.is_empty() => self.keywords([own, asked.clone()].concat()),
                _ => self.schemas(&[branch]),
            });
        }
        let shape = self.either(branches, &said)?;
        if shape.is_nullable && !(self.is_strict && matches!(shape.kind, Kind::Union(_) | Kind::Reference(_)))
        {
            self.work.change(union, "The branch for null is merged into the rest");
        }
        Ok(shape)
    }

    fn either(&mut self, reads: Vec<Read>, said: &[Node<'a>]) -> Read {
        let mut branches: Vec<Shape> =
            reads.into_iter().filter(|read| !matches!(read, Err(Unfit::Empty))).collect::<Result<_, _>>()?;
        let is_null = |shape: &mut Shape| matches!(shape.kind, Kind::Scalar("null"));
        let null = branches.extract_if(.., is_null).last();
        let is_nullable = null.is_some() && !branches.is_empty();
        let mut shape = match branches.len() {
            0 => null.ok_or(Unfit::Empty)?,
            1 => branches.remove(0),
            _ => Shape { kind: Kind::Union(branches), ..Shape::default() },
        };
        shape.is_nullable |= is_nullable;
        let outer = self.finish(Kind::JsonText, "", said);
        shape.lines.splice(..0, outer.lines);
        shape.kept.retain(|(key, _)| outer.kept.iter().all(|(other, _)| other != key));
        shape.kept.extend(outer.kept);
        Ok(shape)
    }

    /// One branch for each type that the keywords admit.
    fn typed(&mut self, keywords: Vec<Node<'a>>) -> Read {
        let listed = all(&keywords, "const").chain(all(&keywords, "enum")).next();
        let choices: Option<Vec<Node>> =
            listed.map(|own| if key(&own) == "const" { vec![own] } else { own.children().collect() });
        let types = types_of(&keywords, choices.as_deref()).ok_or(Unfit::Free)?;
        if let Some(names) = all(&keywords, "type").find(|names| {
            names.is_list() && (!self.is_strict || types.iter().filter(|&&name| name != "null").count() > 1)
        }) {
            self.work.change(names, "The list of types is written as one type, or as an \"anyOf\"");
        }
        if let Some(flag) = all(&keywords, "nullable").next().filter(|_| self.is_strict) {
            self.work.change(flag, "\"nullable\" is written into the type");
        }
        if let Some(first) =
            keywords.iter().find(|own| asks(own)).filter(|_| all(&keywords, "type").next().is_none())
        {
            self.work.change(*first, "The \"type\" that this implies is added");
        }
        let is_used = |keyword: &Node| {
            matches!(key(keyword), "type" | "nullable") || Some(keyword.id()) == listed.map(Node::id)
        };
        let (said, asked): (Vec<Node>, Vec<Node>) =
            keywords.iter().filter(|keyword| !is_used(keyword)).partition(|keyword| !asks(keyword));
        let mut branches = Vec::new();
        for &name in &types {
            let is_about = |name: &str, keyword: &Node| {
                TYPES.iter().any(|(own, about)| *own == name && about.contains(&key(keyword)))
            };
            let is_for_another = |keyword: &Node| {
                !is_about(name, keyword) && types.iter().any(|other| is_about(other, keyword))
            };
            let own: Vec<Node> = asked.iter().copied().filter(|keyword| !is_for_another(keyword)).collect();
            branches.push(match name {
                "null" => Ok(Shape { kind: Kind::Scalar(name), ..Shape::default() }),
                "object" | "array" if listed.is_some() => Err(Unfit::Free),
                "object" | "array" if self.is_strict && self.levels + 1 >= table::MOST_LEVELS => {
                    Err(Unfit::Free)
                }
                "object" => self.object(&own),
                "array" => self.array(&own),
                _ => {
                    let mut shape = self.finish(Kind::Scalar(name), name, &own);
                    if let (Some(listed), Some(choices)) = (listed, &choices) {
                        self.choose(
                            &mut shape,
                            listed,
                            choices.iter().filter(|choice| is_of(name, choice)).copied(),
                        );
                    }
                    Ok(shape)
                }
            });
        }
        self.either(branches, &said)
    }

    fn choose(&mut self, shape: &mut Shape, listed: Node, choices: impl Iterator<Item = Node<'a>>) {
        let choices: Vec<String> = choices.map(canonical).collect();
        let characters: usize = choices.iter().map(String::len).sum();
        let is_taken = match self.is_strict {
            // An optional key adds a value, and the names need characters too.
            true => {
                self.choices + choices.len() < table::MOST_CHOICES * 9 / 10
                    && self.characters + characters < table::MOST_CHARACTERS / 2
                    && (choices.len() < table::LARGE_ENUM.0 || characters <= table::LARGE_ENUM.1)
            }
            false => {
                matches!(shape.kind, Kind::Scalar("string")) && choices.iter().all(|choice| choice != "\"\"")
            }
        };
        if !is_taken {
            return shape.lines.push(self.work.note(listed));
        }
        if key(&listed) == "const" {
            self.work.change(listed, "\"const\" is written as an \"enum\"");
        }
        self.choices += choices.len() + 1;
        self.characters += characters;
        shape.choices = choices;
    }

    fn object(&mut self, keywords: &[Node<'a>]) -> Read {
        let properties = keywords::properties(keywords);
        let declares_some = all(keywords, "properties").any(|all| all.children().next().is_some());
        let may_be_empty = self.is_strict && is_closed(keywords);
        // What only a condition declares would be lost from a closed object.
        let declares_more = |keyword: &Node| {
            matches!(key(keyword), "then" | "else" | "anyOf" | "oneOf" | "dependentSchemas" | "dependencies")
                && keyword.descendants().any(|inner| key(&inner) == "properties" || key(&inner) == "$ref")
        };
        if has_free_keys(keywords) || !declares_some && !may_be_empty || keywords.iter().any(declares_more) {
            return Err(Unfit::Free);
        }
        self.levels += 1;
        let fields = self.fields(&properties, keywords, false);
        self.levels -= 1;
        let fields =
            Some(fields?).filter(|fields| self.is_strict || !fields.is_empty()).ok_or(Unfit::Free)?;
        Ok(self.finish(Kind::Object(fields), "object", keywords))
    }

    fn fields(
        &mut self,
        properties: &[Property<'a>],
        keywords: &[Node<'a>],
        is_root: bool,
    ) -> Result<Vec<Field>, Unfit> {
        if self.is_strict && !is_closed(keywords) {
            let node = all(keywords, "properties").next().unwrap_or(self.work.root);
            self.work.change(node, "The object is closed with \"additionalProperties\": false");
        }
        let mut fields = Vec::new();
        for property in properties {
            let reads = property.choices.iter().map(|schemas| self.value(schemas)).collect();
            let shape = match self.either(reads, &[]) {
                Err(Unfit::Empty) if !property.is_required => {
                    self.work.change(
                        property.node,
                        format!("{} is left out, since no value fits it", quote(property.name)),
                    );
                    continue;
                }
                read => read?,
            };
            let is_null = |schema: &Node| schema.get("default").is_some_and(|own| own.value() == Value::Null);
            let presence = match property.is_required {
                true => Presence::Required,
                false if property.choices.iter().flatten().any(is_null) => Presence::NullByDefault,
                false => Presence::Optional,
            };
            if self.is_strict && !property.is_required {
                let word = if shape.is_nullable && presence == Presence::Optional {
                    quote(ABSENT)
                } else {
                    "null".into()
                };
                self.work.change(
                    property.node,
                    format!("{} is required, and {word} stands for its absence", quote(property.name)),
                );
            }
            let name = if is_root { self.work.name_of(property) } else { property.name };
            fields.push(Field { name: name.into(), shape, presence });
        }
        Ok(fields)
    }

    /// The items of a tuple may each be any of its members, and the description has their order.
    fn array(&mut self, keywords: &[Node<'a>]) -> Read {
        let about_items =
            ["prefixItems", "items", "additionalItems"].into_iter().flat_map(|name| all(keywords, name));
        let (tuples, others): (Vec<Node>, Vec<Node>) = about_items.partition(|keyword| keyword.is_list());
        self.levels += 1;
        let mut reads: Vec<Read> =
            tuples.iter().flat_map(|tuple| tuple.children()).map(|item| self.schemas(&[item])).collect();
        reads.extend((tuples.is_empty() || !others.is_empty()).then(|| self.schemas(&others)));
        self.levels -= 1;
        let items = match self.either(reads, &[]) {
            Ok(Shape { kind: Kind::Scalar("null"), .. }) | Err(_) if !self.is_strict => {
                return Err(Unfit::Free);
            }
            Err(_) if others.is_empty() || !tuples.is_empty() => return Err(Unfit::Free),
            read => read.unwrap_or_else(|_| self.json_text(&others)),
        };
        let rest: Vec<Node> = keywords
            .iter()
            .copied()
            .filter(|keyword| key(keyword) != "items" || !tuples.is_empty())
            .collect();
        Ok(self.finish(Kind::List(items.into()), "array", &rest))
    }

    /// Keeps, describes or drops each keyword that the kind does not stand for. `name` is its type, if it has one.
    fn finish(&mut self, kind: Kind, name: &str, keywords: &[Node<'a>]) -> Shape {
        let mut shape = Shape { kind, ..Shape::default() };
        shape.lines.extend(all(keywords, "description").next().and_then(Node::as_str).map(String::from));
        for &keyword in keywords {
            let (key, is_closing) = (key(&keyword), keyword.value() == Value::Boolean(false));
            let is_its_own = TYPES.iter().any(|(own, about)| *own == name && about.contains(&key));
            match key {
                "description" => {}
                "properties" | "required" if is_its_own => {}
                "additionalProperties" if is_its_own && is_closing && self.is_strict => {}
                "additionalProperties" if is_its_own && !is_closing && keyword.descendant_count() == 1 => {
                    self.work.leave_out(keyword)
                }
                _ if self.takes(keyword, is_its_own) && shape.kept.iter().all(|(own, _)| own != key) => {
                    shape.kept.push((key.into(), canonical(keyword)));
                }
                "title" | "$comment" | "$schema" => self.work.leave_out(keyword),
                _ if is_keyword(key) || matches!(key, "additionalItems" | "example") => {
                    shape.lines.push(self.work.note(keyword))
                }
                _ => self.work.leave_out(keyword),
            }
        }
        shape
    }

    fn takes(&self, keyword: Node, is_its_own: bool) -> bool {
        match (key(&keyword), keyword.value(), self.is_strict) {
            ("default" | "example", _, false) => true,
            _ if !is_its_own => false,
            ("format", Value::Text(format), true) => table::STRICT_FORMATS.contains(&format),
            // Gemini's own API has refused every other format.
            ("format", Value::Text(format), false) => format == "date-time",
            ("pattern", Value::Text(pattern), _) => !table::looks_around(pattern),
            (key, Value::Number(_), true) => !table::NOT_IN_STRICT.contains(&key),
            (key, Value::Number(_), false) => table::IN_OPENAPI.contains(&key),
            _ => false,
        }
    }
}

/// Whether a keyword can refuse a value.
fn asks(keyword: &Node) -> bool {
    let key = key(keyword);
    !ANNOTATIONS.contains(&key)
        && key != "$schema"
        && (is_keyword(key) || matches!(key, "additionalItems" | "nullable"))
}

fn is_of(name: &str, choice: &Node) -> bool {
    let own = type_of(choice.value());
    own == name || own == "integer" && name == "number"
}

/// `None` if the keywords admit any.
fn types_of(keywords: &[Node], choices: Option<&[Node]>) -> Option<Vec<&'static str>> {
    let is_nullable = all(keywords, "nullable").any(|flag| flag.value() == Value::Boolean(true));
    let names = |list: Node, name: &str| {
        let fits = |own| own == name || own == "number" && name == "integer" || is_nullable && name == "null";
        list.children().chain([list]).filter_map(Node::as_str).any(fits)
    };
    let is_said = choices.is_some() || all(keywords, "type").next().is_some();
    let mut types: Vec<&str> = TYPES
        .iter()
        .filter(|(name, about)| match is_said {
            true => {
                all(keywords, "type").all(|list| names(list, name))
                    && choices.is_none_or(|own| own.iter().any(|choice| is_of(name, choice)))
            }
            false => keywords.iter().any(|keyword| about.contains(&key(keyword))),
        })
        .map(|(name, _)| *name)
        .collect();
    if types.contains(&"number") {
        let is_whole =
            choices.is_some_and(|own| own.iter().all(|choice| type_of(choice.value()) != "number"));
        types.retain(|&name| name != if is_whole { "number" } else { "integer" });
    }
    (is_said || !types.is_empty()).then_some(types)
}

fn is_closed(keywords: &[Node]) -> bool {
    all(keywords, "additionalProperties").any(|others| others.value() == Value::Boolean(false))
}

/// Whether the schema means a caller to choose keys, and does not only fail to forbid that.
fn has_free_keys(keywords: &[Node]) -> bool {
    let declares_none = all(keywords, "properties").all(|all| all.children().next().is_none());
    let invites = |others: Node| {
        others.children().next().is_some() || declares_none && others.value() != Value::Boolean(false)
    };
    all(keywords, "patternProperties").next().is_some() || all(keywords, "additionalProperties").any(invites)
}
