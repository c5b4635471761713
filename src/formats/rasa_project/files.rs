//! Reads the YAML files of a project as Rasa does.

use bumpalo::Bump;

use super::{Facts, Mention, RasaVersion, Scope, Sort, Summary, agent, integrations, layout};
use crate::base::diagnostics::{Edit, Finding, Findings, Place, Rule};
use crate::base::paths::file_name;
use crate::base::text::phrase::quote;
use crate::base::text::{BOM, Span, spelling};
use crate::formats::{Context, Surroundings, rasa_memory, rasa_responses, rasa_skill};
use crate::schema::{self, Checker, Schema, compiled};
use crate::syntax::document::{Node, Value};
use crate::syntax::yaml::{Reader, Version, Yaml};

pub struct YamlFile {
    /// Rasa has two readers. That of YAML 1.2 also refuses a repeated key.
    pub version: Version,
    pub schema: &'static Schema,
    /// The sorts of name that it declares.
    pub sorts: &'static [Sort],
    /// It is given a mapping, and the text of that unless it came as a value.
    pub check: for<'a> fn(&mut Scope<'a, '_, '_>, Node<'a>, Option<&Yaml>),
}

static AGENT: YamlFile = YamlFile {
    version: Version::V1_2,
    schema: &compiled::RASA_AGENT,
    sorts: &[Sort::Precondition],
    check: agent::check,
};
static INTEGRATIONS: YamlFile = YamlFile {
    version: Version::V1_2,
    schema: &compiled::RASA_INTEGRATIONS,
    sorts: &[Sort::Server, Sort::ModelGroup],
    check: integrations::check,
};

impl YamlFile {
    pub fn at(path: &str) -> Option<&'static Self> {
        let files = [&AGENT, &INTEGRATIONS, &rasa_memory::FILE, &rasa_responses::FILE];
        layout::ROOT_FILES.iter().position(|name| *name == file_name(path)).map(|position| files[position])
    }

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
        } else if root.is_rejected() || !is_empty || std::ptr::eq(self, &AGENT) {
            file.summary.gaps.extend(self.sorts);
            if !root.is_rejected() {
                file.out.add(schema::codes::WRONG_TYPE.at(root, "This file must hold keys and their values"));
            }
        }
        if let Some(project) = file.project.filter(|project| project.is_whole) {
            let has_agent = project.preconditions.state != super::State::Absent;
            if std::ptr::eq(self, if has_agent { &AGENT } else { &INTEGRATIONS }) {
                layout::check(&mut file, project);
            }
        }
        file.finish()
    }
}

/// Checks agent.yml or integrations.yml, which are no formats since they mean nothing outside a project.
pub fn check_file<'a>(source: &'a str, arena: &'a Bump, context: Context, out: &mut Findings) -> Yaml<'a> {
    YamlFile::at(context.path).unwrap_or(&AGENT).read(source, arena, context, out).0
}

/// Checks any file of a project as if it stood alone.
fn read_alone<'a>(
    path: &str,
    source: &'a str,
    arena: &'a Bump,
    version: Option<RasaVersion>,
    out: &mut Findings,
) -> (Yaml<'a>, Summary) {
    let context =
        Context { path, rasa_version: version, surroundings: Surroundings::InRasaProject, ..Context::ALONE };
    match YamlFile::at(path) {
        Some(file) => file.read(source, arena, context, out),
        None => rasa_skill::read(source, arena, context, out),
    }
}

pub fn summarise(path: &str, source: &str, version: Option<RasaVersion>) -> Summary {
    read_alone(path, source, &Bump::new(), version, &mut Findings::unheard()).1
}

/// The names in a file, each with where it is written, and whether it can be changed there and nowhere else.
pub fn locate_names(
    path: &str,
    source: &str,
    version: Option<RasaVersion>,
    out: &mut Findings,
) -> Vec<(Mention, (Span, bool))> {
    let arena = Bump::new();
    let (yaml, Summary { mentions, .. }) = read_alone(path, source, &arena, version, out);
    let spans = yaml.spans_of(&mut mentions.iter().map(|mention| &mention.place));
    mentions.into_iter().zip(spans).collect()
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
        sort: Sort,
        owner: &str,
        expected: &[&str],
        help: &str,
    ) {
        let mut is_missed = false;
        for stray in names {
            let name = stray.key().unwrap_or_default();
            self.declare(sort, owner, name, Place::key(*stray), Facts { is_stray: true, ..Facts::default() });
            is_missed |= self.project.is_some_and(|project| {
                let declared =
                    if sort == Sort::Field { project.fields(owner) } else { Some(&project.responses) };
                declared.and_then(|all| all.get(name)).is_some_and(|facts| facts.is_stray)
                    && !project.users(sort, owner, name).is_empty()
                    && !super::bundled::is_response(name, self.version)
            });
        }
        let key = member.key().unwrap_or_default();
        let message = format!("Rasa finds no {}s under {} here", sort.noun(), quote(key));
        let message = if names.first().is_some_and(|first| first.id() == member.id()) {
            format!("Rasa does not read the {} {} here", sort.noun(), quote(key))
        } else {
            message
        };
        let guess = spelling::guess(key, expected.iter().copied()).filter(|guess| guess.word != key);
        let finding = schema::codes::UNKNOWN_KEY.at(Place::key(member), message).help(help);
        self.out.add(finding.did_you_perhaps_mean(guess).only_warn_if(!is_missed));
    }
}
