//! Reads a YAML file of a project as Rasa does.

use bumpalo::Bump;

use super::{Facts, NameKind, Scope, Summary, layout};
use crate::base::diagnostics::{Edit, Finding, Findings, Place, Rule};
use crate::base::text::phrase::quote;
use crate::base::text::{BOM, spelling};
use crate::formats::Context;
use crate::schema::{self, Checker, Schema};
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::{Reader, Version, Yaml};

pub struct YamlFile {
    pub name: &'static str,
    /// Rasa has two readers. That of YAML 1.2 also refuses a repeated key.
    pub version: Version,
    pub schema: &'static Schema,
    /// The kinds of name that it declares.
    pub kinds: &'static [NameKind],
    /// It is given a mapping, and the text of that unless it came as a value.
    pub check: for<'a> fn(&mut Scope<'a, '_, '_>, Node<'a>, Option<&Yaml>),
}

impl YamlFile {
    pub fn read<'a>(
        &self,
        source: &'a str,
        arena: &'a Bump,
        context: Context,
        out: &mut Findings,
    ) -> (Yaml<'a>, Summary) {
        let mut reader = Reader::new(source, arena, self.version).in_python();
        reader.read(0..0, source.len() - source.trim_start_matches(BOM).len()..source.len(), None, out);
        let yaml = reader.finish();
        let mut summary = Summary::default();
        if let Some(root) = yaml.document.root() {
            if context.is_schema_only {
                Checker::verdict_only(out).check(root, self.schema);
            } else {
                yaml.check_repeated_keys(self.version == Version::V1_1, out);
                summary = self.check_tree(root, Some(&yaml), context, out);
            }
        }
        (yaml, summary)
    }

    pub fn check_tree(
        &self,
        root: Node,
        yaml: Option<&Yaml>,
        context: Context,
        out: &mut Findings,
    ) -> Summary {
        let mut file = Scope::new(context, out);
        // To Rasa, a file that holds only `---` or `[]` is an empty one.
        let is_empty = matches!(root.value(), Value::Null | Value::List) && root.children().next().is_none();
        if root.is_object() {
            (self.check)(&mut file, root, yaml);
        } else if root.is_rejected() || !is_empty || self.name == "agent.yml" {
            file.summary.gaps.extend(self.kinds);
            if !root.is_rejected() {
                file.out.add(schema::codes::WRONG_TYPE.at(root, "This file must hold keys and their values"));
            }
        }
        if let Some(project) = file.project.filter(|project| project.is_whole) {
            let has_agent = project.preconditions.state != super::State::Absent;
            if self.name == if has_agent { "agent.yml" } else { "integrations.yml" } {
                layout::check(&mut file, project);
            }
        }
        file.finish()
    }
}

/// Puts a finding of the schema under the rule that names Rasa's code for it.
pub fn under(rule: &'static Rule, mut finding: Finding, node: Node) -> Option<Finding> {
    if finding.rule.is(&schema::codes::MISSPELT_KEY) {
        return Some(finding);
    }
    if finding.message.contains("must be a string, not")
        && matches!(node.value(), Value::Boolean(_) | Value::Number(_) | Value::Date)
    {
        let (key, read_as) = (node.key().map_or("This".into(), quote), node.value().type_name());
        finding.message = format!("{key} must be text, but YAML reads it as {read_as}");
        finding = finding.fix("Put it in quotes", Edit::Quote(node.id()));
    }
    if matches!(node.value(), Value::Text(text) if text.contains(":\u{a0}")) {
        finding = finding.help("The colon here has a no-break space after it, and needs a plain one.");
    }
    finding.rule = rule;
    Some(finding)
}

impl Scope<'_, '_, '_> {
    /// Reports a key that Rasa passes by, with the names that were meant to be declared under it. That does harm only
    /// if one of them is used. `expected` are the keys that could stand in its place.
    pub fn pass_by(
        &mut self,
        member: Node,
        names: &[Node],
        kind: NameKind,
        owner: &str,
        expected: &[&str],
        help: &str,
    ) {
        let mut is_missed = false;
        for stray in names {
            let name = stray.key().unwrap_or_default();
            self.declare(kind, owner, name, Place::key(*stray), Facts { is_stray: true, ..Facts::default() });
            is_missed |= self.project.is_some_and(|project| {
                let declared =
                    if kind == NameKind::Field { project.fields(owner) } else { Some(&project.responses) };
                declared.and_then(|all| all.get(name)).is_some_and(|facts| facts.is_stray)
                    && !project.users(kind, owner, name).is_empty()
                    && !super::bundled::is_response(name, self.version)
            });
        }
        let key = member.key().unwrap_or_default();
        let message = format!("Rasa finds no {}s under {} here", kind.noun(), quote(key));
        let message = if names.first().is_some_and(|first| first.id() == member.id()) {
            format!("Rasa does not read the {} {} here", kind.noun(), quote(key))
        } else {
            message
        };
        let guess = spelling::guess(key, expected.iter().copied()).filter(|guess| guess.word != key);
        let finding = schema::codes::UNKNOWN_KEY.at(Place::key(member), message).help(help);
        self.out.add(finding.did_you_perhaps_mean(guess).only_warn_if(!is_missed));
    }
}
