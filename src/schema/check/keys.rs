//! Keys that should not be there, and keys that should. A misspelling is both, and one mistake.

use super::Checker;
use crate::base::diagnostics::{Edit, Finding, Place};
use crate::base::text::phrase::{all_of, any_of, quote};
use crate::base::text::spelling::{self, Guess};
use crate::schema::{ObjectShape, Property, Schema, Shape, codes};
use crate::syntax::document::Node;

/// More keys than this are no help in a message.
const MOST_KEYS_LISTED: usize = 12;

/// What other formats call some of our keys.
const SYNONYMS: [(&str, &[&str]); 7] = [
    ("run", &["command", "cmd", "script"]),
    ("cwd", &["dir", "workdir", "working-directory"]),
    ("sha256", &["hash", "checksum", "digest"]),
    ("inputSchema", &["parameters", "schema"]),
    ("keywords", &["tags"]),
    ("publisher", &["author"]),
    ("sources", &["url", "urls", "mirrors"]),
];

pub fn missing_key(object: Node, noun: &str, key: &str) -> Finding {
    codes::MISSING_KEY.at(object, format!("This {noun} has no {}", quote(key)))
}

impl Checker<'_, '_> {
    /// Deals with each undeclared key. Returns the properties that are present, misspelt ones included.
    #[cold]
    pub(super) fn stray_keys(
        &mut self,
        object: Node,
        schema: &Schema,
        shape: &ObjectShape,
        mut present: u64,
    ) -> u64 {
        for member in object.children() {
            let key = member.key().unwrap_or_default();
            if shape.position_of(key).is_some() {
                continue;
            }
            if self.out.is_flooded() {
                object.reject_all();
                break;
            }
            let is_closed = shape.others.is_none();
            let needed = if shape.exactly_one & present == 0 {
                shape.required | shape.exactly_one
            } else {
                shape.required
            };
            // Where any key is allowed, only the lack of a needed one shows that this is a mistake.
            let meant = meant_property(key, shape, if is_closed { !present } else { !present & needed });
            let unknown = || {
                codes::UNKNOWN_KEY.at(
                    Place::key(member),
                    format!("This {} cannot have the key {}", schema.title, quote(key)),
                )
            };
            if let Some((bit, property, guess)) = meant {
                present |= bit;
                let guess =
                    Guess { is_sure: guess.is_sure && property.schema.has_type_of(member.value()), ..guess };
                let finding =
                    codes::UNKNOWN_KEY.at(Place::key(member), format!("Unknown key {}", quote(key)));
                self.report(member, finding.did_you_mean(Some(guess)));
                object.read_key_as(member, property.name);
                if guess.is_sure {
                    self.value(member, object, property.schema);
                } else {
                    member.reject();
                }
            } else if let Some(others) = shape.others {
                self.advise_on_ignored_key(member, key, shape, present);
                self.value(member, object, others);
            } else {
                let finding = unknown().help(where_it_belongs(key, shape));
                self.reject(
                    member,
                    finding.suggest(format!("Remove {}", quote(key)), Edit::Remove(member.id())),
                );
            }
        }
        present
    }

    fn advise_on_ignored_key(&mut self, member: Node, key: &str, shape: &ObjectShape, present: u64) {
        if self.reword.is_none() {
            return;
        }
        if let Some(guess) = spelling::guess(key, shape.among(!present).map(|(_, property)| property.name)) {
            let finding =
                codes::MISSPELT_KEY.at(Place::key(member), format!("The key {} is ignored", quote(key)));
            self.report(member, finding.did_you_perhaps_mean(Some(guess)));
        }
    }

    #[cold]
    pub(super) fn absent_keys(&mut self, object: Node, schema: &Schema, shape: &ObjectShape, present: u64) {
        for (_, property) in shape.among(shape.required & !present) {
            let mut finding = missing_key(object, schema.title, property.name);
            if let Some((initial, rest)) = property.description.split_at_checked(1) {
                finding = finding.help(format!(
                    "Add {}: {}{rest}",
                    quote(property.name),
                    initial.to_ascii_lowercase()
                ));
            }
            self.report(object, finding);
        }
        let choices = || shape.among(shape.exactly_one).map(|(_, property)| property.name);
        let mut chosen: Vec<Node> = choices().filter_map(|name| object.member(name)).collect();
        chosen.sort_by_key(|member| member.id().index());
        match chosen[..] {
            [] if shape.exactly_one != 0 => {
                self.report(
                    object,
                    codes::MISSING_KEY
                        .at(object, format!("This {} needs {}", schema.title, any_of(choices()))),
                );
            }
            [first, second, ..] => {
                let finding = codes::CONFLICTING_KEYS
                    .at(
                        Place::key(second),
                        format!("This {} cannot have both {}", schema.title, all_of(choices())),
                    )
                    .related(Place::key(first), "the other is here")
                    .help("Keep one of them.");
                first.reject();
                self.reject(second, finding);
            }
            _ => {}
        }
    }
}

/// The property in `candidates` that `key` is a misspelling or another name of.
fn meant_property(
    key: &str,
    shape: &ObjectShape,
    candidates: u64,
) -> Option<(u64, &'static Property, Guess<'static>)> {
    let names = || shape.among(candidates).map(|(_, property)| property.name);
    let is_another_form = |name: &&str| {
        key.len() >= 3 && name.starts_with(key)
            || key.strip_prefix(name).is_some_and(|rest| rest.starts_with('_'))
    };
    let is_a_synonym =
        |name: &&str| SYNONYMS.iter().any(|(ours, theirs)| ours == name && theirs.contains(&key));
    let unsure = |word| Guess { word, is_sure: false };
    let guess = names()
        .find(is_a_synonym)
        .map(unsure)
        .or_else(|| spelling::guess(key, names()))
        .or_else(|| names().find(is_another_form).map(unsure))?;
    let (bit, property) = shape.among(candidates).find(|(_, property)| property.name == guess.word)?;
    Some((bit, property, guess))
}

fn where_it_belongs(key: &str, shape: &ObjectShape) -> String {
    let holds_key = |property: &&Property| match &property.schema.shape {
        Shape::Object(inner) => inner.position_of(key).is_some(),
        _ => false,
    };
    match shape.properties.iter().find(holds_key) {
        Some(section) => format!("It belongs inside {}.", quote(section.name)),
        None if shape.properties.len() <= MOST_KEYS_LISTED => {
            format!("Its keys are {}.", all_of(shape.properties.iter().map(|property| property.name)))
        }
        None if shape.position_of("x").is_some() => "Remove it, or keep data of your own under \"x\".".into(),
        None => "Remove it.".into(),
    }
}
