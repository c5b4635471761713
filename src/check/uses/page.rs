use bumpalo::Bump;

use crate::base::diagnostics::Findings;
use crate::base::text::Span;
use crate::formats::{Context, Kind, skill_file};
use crate::syntax::document::Node;
use crate::syntax::yaml::{Reader, Version, Yaml};

/// `read` also gets where the body lies.
pub fn with_frontmatter<T>(source: &str, read: impl FnOnce(Option<Node>, &Yaml, Span) -> T) -> T {
    let arena = Bump::new();
    let mut reader = Reader::new(source, &arena, Version::V1_2);
    let parts =
        skill_file::read(source, Kind::AgentSkill, &mut reader, Context::ALONE, &mut Findings::unheard());
    let yaml = reader.finish();
    let body = if parts.frontmatter.is_some() { parts.body } else { 0..source.len() };
    read(yaml.document.root(), &yaml, body)
}
