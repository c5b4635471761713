//! Misspelt keys that a schema lets pass. Most allow any key, so the tool would do without that argument.

use std::collections::{BTreeMap, BTreeSet};

use super::Side;
use super::branches::Forks;
use super::faults::Scope;
use super::faults::keys::{are_opposites, letters};
use super::forms::Form;
use super::patterns::Pattern;
use crate::base::diagnostics::{Findings, Place, Severity};
use crate::base::text::phrase::quote;
use crate::base::text::spelling::{self, Guess};
use crate::schema::codes::MISSPELT_KEY;
use crate::syntax::document::{Node, Value};

/// A value with more unknown keys than this has chosen them, and a slip of the hand is not looked for in the rest.
const MOST_GUESSES: usize = 100;

pub fn check(scope: Scope, side: Side, out: &mut Findings) {
    Walk { scope, side, forks: Forks::default(), guesses: 0, out }.values(&[scope.value], &[scope.schema]);
}

struct Walk<'a, 'o, 'f> {
    scope: Scope<'a>,
    side: Side,
    forks: Forks<'a>,
    guesses: usize,
    out: &'o mut Findings<'f>,
}

/// A member, and the object that has it.
type Member<'a> = (Node<'a>, Node<'a>);

impl<'a> Walk<'a, '_, '_> {
    /// All values that have the same schemas are taken together, so that the rows of a table share the work.
    fn values(&mut self, values: &[Node<'a>], schemas: &[Node<'a>]) {
        if values.is_empty() || schemas.is_empty() {
            return;
        }
        let outline = self.scope.outline;
        let form = Form::widest(schemas, outline, &[]);
        let sound = || values.iter().copied().filter(|value| !value.is_rejected());
        self.lists(&sound().filter(|value| value.is_list()).collect::<Vec<_>>(), &form);
        let objects = sound().filter(|value| value.is_object()).collect();
        for (untaken, objects) in self.forks.sort(objects, &form, outline) {
            let own = (!untaken.is_empty()).then(|| Form::widest(schemas, outline, &untaken));
            self.objects(&objects, own.as_ref().unwrap_or(&form));
        }
    }

    fn lists(&mut self, lists: &[Node<'a>], form: &Form<'a>) {
        let keywords = ["prefixItems", "items", "additionalItems"].map(|keyword| form.all(keyword)).concat();
        let (tuples, others): (Vec<Node>, Vec<Node>) = keywords.into_iter().partition(|node| node.is_list());
        let listed = tuples.iter().map(|tuple| tuple.children().count()).max().unwrap_or(0);
        for position in 0..listed {
            let nth = |list: &Node<'a>| list.children().nth(position);
            let items: Vec<Node> = lists.iter().filter_map(nth).filter(has_children).collect();
            self.values(&items, &tuples.iter().filter_map(nth).collect::<Vec<_>>());
        }
        let rest = lists.iter().flat_map(|list| list.children().skip(listed));
        self.values(&rest.filter(has_children).collect::<Vec<_>>(), &others);
    }

    fn objects(&mut self, objects: &[Node<'a>], form: &Form<'a>) {
        let mut declared: BTreeMap<&str, (Vec<Node>, Vec<Node>)> = BTreeMap::new();
        for property in form.properties() {
            declared.entry(property.key().unwrap_or_default()).or_default().0.push(property);
        }
        form.required().into_iter().for_each(|name| _ = declared.entry(name).or_default());
        let mut unknown: Vec<Member> = Vec::new();
        for &object in objects {
            for (member, key) in object.children().filter_map(|member| Some((member, member.sound_key()?))) {
                match declared.get_mut(key) {
                    Some((_, members)) => members.extend(Some(member).filter(has_children)),
                    None => unknown.push((member, object)),
                }
            }
        }
        declared.values().for_each(|(schemas, members)| self.values(members, schemas));

        for schema in form.all("patternProperties").into_iter().flat_map(Node::children) {
            let pattern = Pattern::new(schema.key().unwrap_or_default());
            let fits = |(member, _): &mut Member| {
                matches!(pattern.matches(member.key().unwrap_or_default()), Ok(true))
            };
            let members = unknown.extract_if(.., fits).map(|(member, _)| member);
            self.values(&members.filter(has_children).collect::<Vec<_>>(), &[schema]);
        }
        let mut others = form.all("additionalProperties");
        let invites_any = others.iter().any(|schema| schema.value() != Value::Boolean(false));
        others.retain(has_children);
        if !unknown.is_empty() && !declared.is_empty() {
            let chooses_its_keys = !others.is_empty() || form.is_cut_short();
            self.report(&unknown, &declared.into_keys().collect(), chooses_its_keys, invites_any);
        }
        self.values(
            &unknown.iter().map(|&(member, _)| member).filter(has_children).collect::<Vec<_>>(),
            &others,
        );
    }

    /// Where the schema says that it `invites_any` key, one in another case is renamed only among the arguments
    /// themselves. Further down it may be data, such as a variable's name.
    fn report(
        &mut self,
        unknown: &[Member<'a>],
        names: &BTreeSet<&'a str>,
        chooses_its_keys: bool,
        invites_any: bool,
    ) {
        let mut by_letters: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for &name in names {
            // The alias that a model may have seen has `_` for these.
            let of_alias = name.contains(['$', '[']).then(|| letters(&name.replace(['$', '[', ']'], "")));
            for letters in [letters(name)].into_iter().chain(of_alias) {
                by_letters.entry(letters).or_default().push(name);
            }
        }
        let mut last: BTreeMap<usize, (&str, Option<&Vec<&str>>)> = BTreeMap::new();
        for &(member, object) in unknown {
            let key = member.key().unwrap_or_default();
            // The rows of a table repeat their keys.
            let known = last.entry(member.key_tag().into()).or_insert(("", None));
            if known.0 != key {
                *known = (key, by_letters.get(&letters(key)));
            }
            let finding =
                || MISSPELT_KEY.at(Place::key(member), format!("The key {} is ignored", quote(key)));
            let alike = known.1.map_or(&[][..], Vec::as_slice);
            if let Some(word) = alike.iter().find(|name| !object.has(name)) {
                let may_be_data = invites_any && object.id() != self.scope.value.id();
                let is_sure = alike.len() == 1 && !chooses_its_keys && !may_be_data;
                let mut finding = finding().did_you_mean(Some(Guess { word, is_sure }));
                if self.side == Side::Input {
                    finding.severity = Severity::Error;
                }
                self.out.add(finding);
                if self.out.is_full() && self.out.has_errors() {
                    return;
                }
            } else if !chooses_its_keys && self.guesses < MOST_GUESSES {
                self.guesses += 1;
                let guess = spelling::guess(key, names.iter().copied());
                if let Some(guess) =
                    guess.filter(|guess| !object.has(guess.word) && !are_opposites(key, guess.word))
                {
                    self.out.add(finding().did_you_perhaps_mean(Some(guess)));
                }
            }
        }
    }
}

fn has_children(node: &Node) -> bool {
    node.descendant_count() > 1
}
