//! Reads any file of a project, by its name.

use bumpalo::Bump;

use super::{agent, integrations};
use crate::base::diagnostics::Findings;
use crate::base::paths::file_name;
use crate::base::text::Span;
use crate::formats::rasa_model::{Mention, NameKind, RasaProject, RasaVersion, Summary, locate};
use crate::formats::rasa_scope::files::YamlFile;
use crate::formats::{Context, Surroundings, rasa_memory, rasa_responses, rasa_skill};
use crate::schema::compiled;
use crate::syntax::yaml::{Version, Yaml};

static AGENT: YamlFile = YamlFile {
    name: "agent.yml",
    version: Version::V1_2,
    schema: &compiled::RASA_AGENT,
    kinds: &[NameKind::Precondition],
    check: agent::check,
};
static INTEGRATIONS: YamlFile = YamlFile {
    name: "integrations.yml",
    version: Version::V1_2,
    schema: &compiled::RASA_INTEGRATIONS,
    kinds: &[NameKind::Server, NameKind::ModelGroup],
    check: integrations::check,
};

pub fn yaml_file_at(path: &str) -> Option<&'static YamlFile> {
    [&AGENT, &INTEGRATIONS, &rasa_memory::FILE, &rasa_responses::FILE]
        .into_iter()
        .find(|file| file.name == file_name(path))
}

/// Checks agent.yml or integrations.yml, which are no formats since they mean nothing outside a project.
pub fn check_file<'a>(source: &'a str, arena: &'a Bump, context: Context, out: &mut Findings) -> Yaml<'a> {
    yaml_file_at(context.path).unwrap_or(&AGENT).read(source, arena, context, out).0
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
    match yaml_file_at(path) {
        Some(file) => file.read(source, arena, context, out),
        None => rasa_skill::read(source, arena, context, out),
    }
}

/// What a file says about names. `text` is `None` if the file is there and cannot be read.
pub fn summarise(path: &str, text: Option<&str>, version: Option<RasaVersion>) -> Summary {
    let mut summary =
        read_alone(path, text.unwrap_or_default(), &Bump::new(), version, &mut Findings::unheard()).1;
    if text.is_none() {
        summary.gaps.extend(kinds_in(path));
    }
    summary
}

/// Adds to a project what one of its files declares.
pub fn learn(project: &mut RasaProject, path: &str, summary: &Summary, is_reported: bool) {
    if let Some((_, id)) = locate(path) {
        project.learn(id, kinds_in(path), summary, is_reported);
    }
}

fn kinds_in(path: &str) -> &'static [NameKind] {
    yaml_file_at(path).map_or(&[], |file| file.kinds)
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
