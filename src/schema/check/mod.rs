//! Walks a value and its schema together. Each value that fails is marked, so no rule reports it again.

mod keys;

pub use keys::missing_key;

use std::borrow::Cow;

use super::{ListShape, ObjectShape, Schema, Shape, TaggedShape, TextShape, codes, wording};
use crate::base::diagnostics::{Edit, Finding, Findings, Place};
use crate::base::index;
use crate::base::text::phrase::{any_of, quote};
use crate::base::text::{same, spelling};
use crate::syntax::document::{Node, Value};

/// Lets a format say better what is wrong with a node, or drop a finding that another implies.
pub type Reword = fn(Finding, Node) -> Option<Finding>;

pub struct Checker<'f, 's> {
    pub(super) out: &'f mut Findings<'s>,
    /// `None` asks for the verdict of the schema alone, with no advice added.
    pub(super) reword: Option<Reword>,
    coerces: bool,
}

impl<'f, 's> Checker<'f, 's> {
    pub fn new(out: &'f mut Findings<'s>) -> Self {
        Self::rewording(out, |finding, _| Some(finding))
    }

    pub fn rewording(out: &'f mut Findings<'s>, reword: Reword) -> Self {
        Self { out, reword: Some(reword), coerces: false }
    }

    /// Takes `"true"` for a flag and `"5"` for a number, as pydantic does.
    pub fn coercing(out: &'f mut Findings<'s>, reword: Reword) -> Self {
        Self { coerces: true, ..Self::rewording(out, reword) }
    }

    pub fn verdict_only(out: &'f mut Findings<'s>) -> Self {
        Self { out, reword: None, coerces: false }
    }

    pub fn check(&mut self, node: Node, schema: &'static Schema) {
        self.value(node, node, schema);
    }

    /// Checks the values under some of the keys that a schema declares, and nothing else of the object.
    pub fn check_members(&mut self, object: Node, schema: &Schema, is_read: &dyn Fn(&str) -> bool) {
        for property in schema.properties().iter().filter(|property| is_read(property.name)) {
            object.get(property.name).into_iter().for_each(|member| self.check(member, property.schema));
        }
    }

    #[cold]
    pub(super) fn report(&mut self, node: Node, finding: Finding) {
        let finding = match self.reword {
            Some(reword) => reword(finding, node),
            None => Some(finding),
        };
        if let Some(finding) = finding {
            self.out.add(finding);
        }
    }

    #[cold]
    pub(super) fn reject(&mut self, node: Node, finding: Finding) {
        node.reject();
        self.report(node, finding);
    }

    #[inline(always)]
    pub(super) fn value(&mut self, node: Node, parent: Node, schema: &'static Schema) {
        let is_fine = match (&schema.shape, node.value()) {
            (Shape::Text(shape), Value::Text(text)) => shape.admits(text),
            (Shape::Choice(choices), Value::Text(text)) => {
                // A misspelt tag has been reported, and reads as the right word.
                choices.iter().any(|choice| same(choice, text))
                    || node.as_str().is_some_and(|meant| meant != text)
            }
            (Shape::Number(shape), Value::Number(number)) => shape.admits(number),
            (Shape::Object(shape), Value::Object) => return self.object(node, schema, shape),
            (Shape::List(shape), Value::List) => return self.list(node, parent, shape),
            (Shape::Either(branches), _) => return self.either(node, parent, schema, branches),
            (Shape::Tagged(shape), Value::Object) => return self.tagged(node, parent, schema, shape),
            (Shape::Any, _) | (Shape::Null, Value::Null) | (Shape::Boolean, Value::Boolean(_)) => true,
            _ => false,
        };
        if !is_fine {
            self.refuse(node, parent, schema);
        }
    }

    #[inline(never)]
    fn either(&mut self, node: Node, parent: Node, schema: &'static Schema, branches: &[&'static Schema]) {
        match branches.iter().find(|branch| branch.has_type_of(node.value())) {
            Some(branch) => self.value(node, parent, branch),
            // Null only says that the key may be left blank, and is no help as an alternative.
            None => match branches {
                [only, Schema { shape: Shape::Null, .. }] => self.refuse(node, parent, only),
                _ => self.refuse(node, parent, schema),
            },
        }
    }

    /// Only the branch that the tag names is checked, so its faults are not buried under those of the others.
    #[inline(never)]
    fn tagged(&mut self, object: Node, parent: Node, schema: &Schema, shape: &TaggedShape) {
        let tag = object.member(shape.tag);
        if let Some(tag) = tag.filter(|tag| !tag.as_str().is_some_and(|name| shape.names.contains(&name))) {
            self.refuse(tag, object, &Schema { title: schema.title, shape: Shape::Choice(shape.names) });
        }
        match (tag, shape.branch(tag.and_then(Node::as_str))) {
            (Some(tag), _) if tag.is_rejected() => object.reject(),
            (_, Some(branch)) => self.value(object, parent, branch),
            (_, None) => {
                let help = format!("It is {}.", any_of(shape.names.iter().copied()));
                self.reject(object, missing_key(object, schema.title, shape.tag).help(help));
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn refuse(&mut self, node: Node, parent: Node, schema: &Schema) {
        let finding = match (&schema.shape, node.value()) {
            _ if node.is_rejected() => return,
            (Shape::Boolean, _) if self.coerces && super::as_flag(node).is_some() => return,
            (Shape::Number(shape), _)
                if self.coerces && super::as_number(node).is_some_and(|own| shape.admits(own)) =>
            {
                return;
            }
            (Shape::Choice(choices), Value::Text(text)) => {
                return self.unknown_choice(node, parent, text, choices);
            }
            (Shape::Text(shape), Value::Text(text)) => {
                wording::bad_text(node.into(), &wording::subject(node, parent), text, shape)
            }
            (Shape::Number(shape), Value::Number(number)) => wording::bad_number(node, parent, number, shape),
            _ => wording::wrong_type(node, parent, schema),
        };
        self.reject(node, finding);
    }

    #[cold]
    fn unknown_choice(&mut self, node: Node, parent: Node, text: &str, choices: &'static [&'static str]) {
        let guess = guess_choice(text, choices);
        let guess = guess.map(|guess| spelling::Guess {
            is_sure: guess.is_sure && same_digits(text, guess.word),
            ..guess
        });
        let finding =
            wording::unknown_choice(node.into(), &wording::subject(node, parent), text, choices, guess);
        match guess.filter(|guess| guess.is_sure) {
            Some(guess) => node.read_value_as(guess.word),
            None => node.reject(),
        }
        self.report(node, finding);
    }

    #[inline(never)]
    fn list(&mut self, list: Node, parent: Node, shape: &ListShape) {
        let mut length = 0;
        for item in list.children() {
            self.value(item, list, shape.items);
            if self.out.is_flooded() {
                return list.reject_all();
            }
            length += 1;
        }
        if shape.unique && length > 1 && !has_plainly_distinct_items(list, length) {
            length -= self.repeated_items(list);
        }
        if !shape.length.admits(length) {
            self.report(list, wording::bad_count(list, parent, length, &shape.length));
        }
        if length < shape.length.least {
            list.reject();
        }
    }

    /// Reports each repeat, and returns how many there are.
    #[inline(never)]
    fn repeated_items<'a>(&mut self, list: Node<'a>) -> usize {
        let identity = |item: Node<'a>| match item.as_str() {
            Some(text) => (item, (true, Cow::Borrowed(text))),
            None => (item, (false, Cow::Owned(item.fingerprint()))),
        };
        let repeats = index::repeats(list.children().filter(|item| !item.is_rejected()).map(identity));
        for &(first, repeat) in &repeats {
            if self.out.is_flooded() {
                break;
            }
            let what = repeat.as_str().map_or("This item".into(), quote);
            let finding = codes::DUPLICATE_ITEM
                .at(repeat, format!("{what} is already in the list"))
                .related(first, "first listed here");
            // A misspelling reads as the word that was meant, but it is no repeat until it is mended.
            let is_exact = first.value() == repeat.value();
            self.reject(
                repeat,
                finding.repair("Remove the repeat", is_exact, vec![Edit::Remove(repeat.id())]),
            );
        }
        repeats.len()
    }

    #[inline(never)]
    fn object(&mut self, object: Node, schema: &'static Schema, shape: &'static ObjectShape) {
        if shape.is_single && object.children().count() != 1 {
            return self.reject(object, wording::not_single(object, schema));
        }
        let mut present = 0_u64;
        let mut has_strays = false;
        let mut next = 0;
        for member in object.children() {
            match shape.position_of_member(member, next) {
                Some(position) => {
                    present |= 1 << position;
                    next = position + 1;
                    self.value(member, object, shape.properties[position].schema);
                }
                None if shape.properties.is_empty() => self.entry(member, object, shape),
                None => has_strays = true,
            }
            if self.out.is_flooded() {
                return object.reject_all();
            }
        }
        if has_strays {
            present = self.stray_keys(object, schema, shape, present);
        }
        if shape.required & !present != 0
            || shape.exactly_one != 0 && (shape.exactly_one & present).count_ones() != 1
        {
            self.absent_keys(object, schema, shape, present);
        }
    }

    /// A member of an object whose keys the author chooses.
    #[inline(never)]
    fn entry(&mut self, member: Node, object: Node, shape: &ObjectShape) {
        let key = member.key().unwrap_or_default();
        let subject = || format!("a key of {}", wording::subject(object, object));
        let finding = match shape.keys.map(|keys| &keys.shape) {
            Some(Shape::Text(keys)) if !keys.admits(key) => {
                Some(wording::bad_text(Place::key(member), &subject(), key, keys))
            }
            Some(Shape::Choice(choices)) if !choices.contains(&key) => {
                let guess = guess_choice(key, choices).filter(|guess| !object.has(guess.word));
                let guess = guess.map(|guess| spelling::Guess { is_sure: false, ..guess });
                Some(wording::unknown_choice(Place::key(member), &subject(), key, choices, guess))
            }
            _ => None,
        };
        if let Some(finding) = finding {
            member.reject_key();
            self.report(member, finding);
        }
        if let Some(values) = shape.others {
            self.value(member, object, values);
        }
    }
}

/// Clears a short list of strings, as most lists are.
fn has_plainly_distinct_items(list: Node, length: usize) -> bool {
    let mut rest = list.children().map(Node::as_str);
    let is_new = |_| {
        let first = rest.next().flatten();
        first.is_some_and(|text| rest.clone().flatten().all(|later| !same(text, later)))
    };
    length <= 8 && (0..length).all(is_new)
}

/// Other names for a platform are nearer in spelling to the wrong one.
fn guess_choice(text: &str, choices: &'static [&'static str]) -> Option<spelling::Guess<'static>> {
    const OTHER_NAMES: [(&str, &str); 5] = [
        ("amd64", "x64"),
        ("x86_64", "x64"),
        ("aarch64", "arm64"),
        ("macos", "darwin"),
        ("windows", "win32"),
    ];
    let renamed = OTHER_NAMES.iter().fold(text.to_owned(), |text, (theirs, ours)| text.replace(theirs, ours));
    spelling::guess(&renamed, choices.iter().copied())
}

/// "1.1" is one slip from "1.0", and no misspelling of it.
fn same_digits(a: &str, b: &str) -> bool {
    a.chars().filter(char::is_ascii_digit).eq(b.chars().filter(char::is_ascii_digit))
}

impl TextShape {
    #[inline]
    pub(super) fn admits(&self, text: &str) -> bool {
        // A character takes one to four bytes, so the bytes mostly settle the length without a count.
        let surely_fits = text.len() <= self.length.most && text.len().div_ceil(4) >= self.length.least;
        (surely_fits || self.length.admits(text.chars().count()))
            && self.patterns.iter().all(|pattern| (pattern.check)(text).is_ok())
    }
}

impl ObjectShape {
    /// Keys mostly come in the order of the schema, so the search starts at `likely`.
    #[inline(always)]
    fn position_of_member(&self, member: Node, likely: usize) -> Option<usize> {
        let (key, tag) = (member.key()?, member.key_tag());
        let ahead =
            self.properties.iter().enumerate().skip(likely).find(|(_, property)| property.key_tag == tag);
        match ahead {
            Some((position, property)) if same(property.name, key) => Some(position),
            _ if self.properties.is_empty() => None,
            _ => self.position_of(key),
        }
    }

    #[inline(never)]
    pub(super) fn position_of(&self, key: &str) -> Option<usize> {
        self.properties.iter().position(|property| same(property.name, key))
    }
}
