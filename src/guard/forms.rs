//! What a schema asks of one value, gathered from wherever it says so. The verdict of the schema itself never depends on this.

use super::values::type_of;
use crate::base::diagnostics::NodeId;
use crate::schema::foreign::{self, Outline};
use crate::syntax::document::{Node, Value};

/// Bounds on what is gathered, since references can multiply it without end.
const MOST_PARTS: usize = 64;
const MOST_FORMS: usize = 256;
const DEEPEST_UNION: usize = 3;

/// The keywords that only make sense for one type.
const TELLING_KEYWORDS: [(&str, &[&str]); 4] = [
    ("object", &["properties", "required"]),
    ("array", &["items", "prefixItems", "minItems", "maxItems"]),
    ("string", &["pattern", "format", "minLength", "maxLength"]),
    ("number", &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]),
];

/// One way for a value to be right: schemas that all apply to it.
#[derive(Clone)]
pub struct Form<'a> {
    parts: Vec<Node<'a>>,
    outline: &'a Outline,
}

impl<'a> Form<'a> {
    /// The schemas, with those that they refer to and those of their `allOf`.
    pub fn of(schemas: &[Node<'a>], outline: &'a Outline) -> Self {
        Self::gather(schemas, outline, &["allOf"], &[])
    }

    /// Also with every branch and condition but the `untaken`, which are sorted. It is for asking whether a key is known.
    pub fn widest(schemas: &[Node<'a>], outline: &'a Outline, untaken: &[NodeId]) -> Self {
        Self::gather(schemas, outline, &foreign::IN_PLACE, untaken)
    }

    fn gather(schemas: &[Node<'a>], outline: &'a Outline, keywords: &[&str], untaken: &[NodeId]) -> Self {
        let is_taken = |schema: &Node| untaken.binary_search(&schema.id()).is_err();
        let (mut parts, mut next) = (schemas.to_vec(), 0);
        while let Some(&part) = parts.get(next).filter(|_| parts.len() < MOST_PARTS) {
            for keyword in part.children() {
                match keyword.key().unwrap_or_default() {
                    "$ref" | "$dynamicRef" => parts.extend(outline.target(keyword)),
                    key if keywords.contains(&key) => {
                        parts.extend(foreign::subschemas(keyword).into_iter().filter(is_taken))
                    }
                    _ => {}
                }
            }
            next += 1;
        }
        Self { parts, outline }
    }

    /// One for each branch of each schema's `anyOf` or `oneOf`.
    pub fn each(schemas: &[Node<'a>], outline: &'a Outline) -> Vec<Self> {
        let mut forms = Vec::new();
        schemas.iter().for_each(|&schema| Self::of(&[schema], outline).split(&[], DEEPEST_UNION, &mut forms));
        forms
    }

    fn split(mut self, outer: &[Node<'a>], depth: usize, forms: &mut Vec<Self>) {
        let union = self.get("anyOf").or_else(|| self.get("oneOf")).filter(|_| depth > 0);
        self.parts.extend(outer);
        match union {
            _ if forms.len() >= MOST_FORMS => {}
            Some(union) => union
                .children()
                .for_each(|branch| Self::of(&[branch], self.outline).split(&self.parts, depth - 1, forms)),
            None => forms.push(self),
        }
    }

    /// Whether some of what applies was left out.
    pub fn is_cut_short(&self) -> bool {
        self.parts.len() >= MOST_PARTS
    }

    pub fn parts(&self) -> &[Node<'a>] {
        &self.parts
    }

    pub fn all(&self, keyword: &str) -> Vec<Node<'a>> {
        self.parts.iter().filter_map(|part| part.member(keyword)).collect()
    }

    pub fn get(&self, keyword: &str) -> Option<Node<'a>> {
        self.parts.iter().find_map(|part| part.member(keyword))
    }

    pub fn number(&self, keyword: &str) -> Option<f64> {
        self.get(keyword)?.as_number()
    }

    pub fn text(&self, keyword: &str) -> Option<&'a str> {
        self.get(keyword)?.as_str()
    }

    /// The values of `const` or `enum`.
    pub fn choices(&self) -> Vec<Node<'a>> {
        match self.get("const") {
            Some(only) => vec![only],
            None => self.get("enum").into_iter().flat_map(Node::children).collect(),
        }
    }

    /// Empty if any will do.
    pub fn types(&self) -> Vec<&'a str> {
        let is_told =
            |(_, keywords): &(&str, &[&str])| keywords.iter().any(|keyword| self.get(keyword).is_some());
        match self.get("type") {
            Some(names) => names.children().chain([names]).filter_map(Node::as_str).collect(),
            None => TELLING_KEYWORDS.into_iter().find(is_told).map(|(name, _)| name).into_iter().collect(),
        }
    }

    pub fn has_type_of(&self, value: Value) -> bool {
        let (name, types, choices) = (type_of(value), self.types(), self.choices());
        if !choices.is_empty() {
            return choices.iter().any(|choice| choice.value().type_name() == value.type_name());
        }
        types.is_empty() || types.contains(&name) || name == "integer" && types.contains(&"number")
    }

    /// False only if the value is plainly no good, so that it is not suggested.
    pub fn may_admit(&self, value: Value) -> bool {
        let choices = self.choices();
        let is_in_bounds = |number: f64| {
            self.number("minimum").is_none_or(|least| number >= least)
                && self.number("maximum").is_none_or(|most| number <= most)
        };
        match value {
            _ if !choices.is_empty() => choices.iter().any(|choice| choice.value() == value),
            Value::Number(number) => self.has_type_of(value) && is_in_bounds(number),
            Value::Text(_) => self.has_type_of(value) && self.get("format").is_none(),
            _ => self.has_type_of(value),
        }
    }

    /// The declared properties, each as its schema.
    pub fn properties(&self) -> Vec<Node<'a>> {
        self.all("properties").into_iter().flat_map(Node::children).collect()
    }

    pub fn property(&self, key: &str) -> Vec<Node<'a>> {
        self.parts.iter().filter_map(|part| part.member("properties")?.member(key)).collect()
    }

    pub fn required(&self) -> Vec<&'a str> {
        self.all("required").into_iter().flat_map(Node::children).filter_map(Node::as_str).collect()
    }

    pub fn inner(&self, schemas: &[Node<'a>]) -> Vec<Self> {
        Self::each(schemas, self.outline)
    }
}
