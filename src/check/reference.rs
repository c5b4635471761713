//! Every rule, with its examples made into whole files.

use serde::Serialize;

use crate::base::Misuse;
use crate::base::diagnostics::{Category, Rule, Severity};
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::check::codes;
use crate::formats::{Format, Kind, skill_file};
use crate::hosts::{Depth, HostFile, Place, SkillHost};
use crate::syntax::{json, yaml};

/// A rule as the reference describes it.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct RuleInfo {
    pub code: String,
    /// The default.
    pub severity: Severity,
    pub category: Category,
    pub summary: String,
    pub details: String,
    pub bad: Example,
    pub good: Example,
}

#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct Example {
    /// The lines that matter.
    pub excerpt: String,
    /// A whole file with those lines. `«3 × a»` stands for `aaa`, and where there are several files, a line
    /// `==> path <==` starts each. Lines with `$` above those are the commands that show the rule.
    pub text: String,
    pub path: String,
}

/// A format as lists and menus describe it.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct FormatInfo {
    pub kind: Kind,
    pub title: String,
    /// The usual path of a file, and the smallest one that is valid.
    pub path: String,
    pub text: String,
}

/// A row of the table of hosts, as lists and menus describe it.
#[derive(Serialize, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct HostInfo {
    pub host: SkillHost,
    pub title: String,
    /// The folders of a project that are meant for its skills.
    pub skills: Vec<String>,
    /// Other hosts' folders that it reads too.
    pub borrows: Vec<String>,
    /// Folders that it reads and no install writes.
    pub also_reads: Vec<String>,
    pub depth: Depth,
    /// Whether `NAME.md` in its own folder is a skill too.
    pub loads_lone_files: bool,
    /// The other files that capsift checks for it: the end of a path, with `**` for any folders, and its kind.
    pub files: Vec<(String, Kind)>,
}

/// The rules that belong to no one format, each with the format of its examples.
static SHARED: &[(&[&Rule], Kind)] = &[
    (crate::base::codes::ALL, Kind::AgentSpec),
    (codes::project::ALL, Kind::AgentSkill),
    (json::codes::ALL, Kind::AgentSpec),
    (yaml::codes::ALL, Kind::AgentSkill),
    (crate::syntax::toml::codes::ALL, Kind::CodexConfig),
    (skill_file::codes::ALL, Kind::AgentSkill),
    (crate::formats::codes::instructions::ALL, Kind::AgentSkill),
    (crate::formats::codes::rasa_project::ALL, Kind::RasaSkill),
    (crate::schema::codes::ALL, Kind::Capability),
    (super::safety::codes::ALL, Kind::Capability),
];

static OF_JOBS: &[(&[&Rule], Kind)] = &[
    (codes::verify::ALL, Kind::Capability),
    (codes::publish::ALL, Kind::Capability),
    (codes::resolve::ALL, Kind::Capability),
    (codes::spec_graph::ALL, Kind::AgentSpec),
    (crate::merge::codes::ALL, Kind::SkillsLock),
    (codes::tool::ALL, Kind::Capability),
];

#[inline(never)]
fn all() -> impl Iterator<Item = (&'static Rule, Kind)> {
    let families =
        [SHARED, &Vec::from_iter(Kind::all().map(|(kind, format)| (format.rules, kind))), OF_JOBS].concat();
    families.into_iter().flat_map(|(rules, kind)| rules.iter().map(move |rule| (*rule, kind)))
}

pub fn formats() -> Vec<FormatInfo> {
    let describe = |(kind, format): (Kind, &Format)| {
        let (path, text) = format.smallest;
        FormatInfo { kind, title: format.title.into(), path: path.into(), text: text.into() }
    };
    Kind::all().map(describe).collect()
}

pub fn hosts() -> Vec<HostInfo> {
    let strings = |list: &[&str]| list.iter().map(|&text| text.into()).collect();
    let file = |&(place, kind): &HostFile| match place {
        Place::File(path) | Place::Settings(path) => (path.into(), kind),
        Place::Prompts(folder) => (format!("{folder}/**/*.md"), kind),
        Place::Folder(folder, ending) => (format!("{folder}/**/*{ending}"), kind),
        Place::Ending(ending) => (format!("**/*{ending}"), kind),
    };
    let describe = |&host: &SkillHost| {
        let profile = host.profile();
        HostInfo {
            host,
            title: profile.title.into(),
            skills: strings(profile.skills),
            borrows: strings(profile.borrows),
            also_reads: strings(profile.also_reads),
            depth: profile.depth,
            loads_lone_files: profile.loads_lone_files,
            files: profile.files.iter().map(file).collect(),
        }
    };
    SkillHost::ALL.iter().map(describe).collect()
}

pub fn rules() -> Vec<RuleInfo> {
    all().map(|(rule, kind)| describe(rule, kind)).collect()
}

pub fn explain(code: &str) -> Result<RuleInfo, Misuse> {
    let (rule, kind) = all().find(|(rule, _)| rule.code == code).ok_or_else(|| Misuse(unknown_code(code)))?;
    Ok(describe(rule, kind))
}

pub(crate) fn is_code(code: &str) -> bool {
    category_of(code).is_some()
}

pub(crate) fn category_of(code: &str) -> Option<Category> {
    all().find(|(rule, _)| rule.code == code).map(|(rule, _)| rule.category)
}

/// The code that was probably meant: a near spelling, or the one that has this name in some family.
fn guess_code(code: &str) -> Option<&'static str> {
    let name = |code: &str| code.rsplit('/').next().map(str::to_owned);
    let codes = || all().map(|(rule, _)| rule.code);
    spelling::guess(code, codes())
        .map(|guess| guess.word)
        .or_else(|| codes().find(|known| name(known) == name(code)))
}

pub(crate) fn unknown_code(code: &str) -> String {
    let suggestion = guess_code(code).map(|known| format!(". Did you mean {}?", quote(known)));
    format!("No rule has the code {}{}", quote(code), suggestion.unwrap_or_default())
}

#[inline(never)]
fn describe(rule: &Rule, kind: Kind) -> RuleInfo {
    let (path, smallest) = kind.format().smallest;
    let whole = |part: &str| {
        let (members, next_heading) = part.split_at(part.find("==> ").unwrap_or(part.len()));
        if part.starts_with('"') {
            laid_over(smallest, members.trim_end()) + next_heading
        } else {
            part.into()
        }
    };
    let example = |excerpt: &str| Example {
        excerpt: excerpt.into(),
        text: excerpt.split_inclusive("<==\n").map(whole).collect(),
        path: if rule.path.is_empty() { path } else { rule.path }.into(),
    };
    RuleInfo {
        code: rule.code.into(),
        severity: rule.severity,
        category: rule.category,
        summary: rule.summary.into(),
        details: rule.details.into(),
        bad: example(rule.bad),
        good: example(rule.good),
    }
}

/// The JSON `file`, with these members in the place of its own of the same keys.
fn laid_over(file: &str, members: &str) -> String {
    let key = |line: &str| line.split(':').next().map(str::to_owned);
    let own = file.lines().filter_map(|line| line.strip_prefix("  "));
    let kept = own.filter(|own| members.lines().all(|line| key(line) != key(own)));
    let kept: String = kept.map(|line| format!("  {},\n", line.trim_end_matches(','))).collect();
    format!("{{\n{kept}  {}\n}}\n", members.replace('\n', "\n  "))
}
