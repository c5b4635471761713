//! The links between the Markdown pages of a skill.

use super::Project;
use crate::base::paths::{ancestors, follow, is_markdown, parent};
use crate::base::text::unicode::lower_case;
use crate::check::{Options, Report, Run};
use crate::formats::instructions::{check_page, linked_pages};

pub struct Page {
    options: Options,
    /// The paths that it links to, so that its text is read again only if one is missing.
    targets: Vec<String>,
}

impl Page {
    /// `None` if it has no links to check. Those of a template hold where it is copied to.
    pub fn read(key: &str, source: &[u8], options: &Options) -> Option<Self> {
        let is_a_sample = |name: &str| {
            ["asset", "template", "example", "sample", "fixture"].iter().any(|word| name.contains(word))
        };
        if !is_markdown(key)
            || options.schema_only
            || key.rsplit('/').take(3).any(|name| is_a_sample(&lower_case(name)))
        {
            return None;
        }
        let pages = linked_pages(simdutf8::compat::from_utf8(source).ok()?);
        let targets: Vec<String> =
            pages.iter().filter_map(|(_, target)| follow(parent(key), target)).collect();
        (!targets.is_empty()).then(|| Self { options: options.clone(), targets })
    }
}

pub fn reports(project: &Project) -> Vec<(String, Report)> {
    let report = |(key, page): (&String, &Page)| {
        page.targets.iter().find(|target| project.files.known_kind(target).is_none())?;
        let skill = ancestors(key).find(|folder| project.files.has_file(folder, "SKILL.md"))?;
        let (text, bundle) = (project.text(key)?, project.bundle());
        let mut report =
            Run::new(&page.options).report_in(&text, |out| check_page(&text, key, skill, bundle, out));
        report.withhold_fixes();
        (!report.diagnostics.is_empty()).then(|| (key.into(), report))
    };
    project.pages.iter().filter_map(report).collect()
}
