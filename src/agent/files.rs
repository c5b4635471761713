//! What a model may read of a skill.

use bumpalo::Bump;

use super::SkillSet;
use crate::base::diagnostics::{Diagnostic, Findings, Severity};
use crate::base::paths::{Hazard, file_name, hazard, holds_credentials, is_left_by_use, tidy};
use crate::base::secrets::mask;
use crate::base::source;
use crate::base::text::BOM;
use crate::base::text::phrase::{all_of, quote};
use crate::check::audit::audit;
use crate::check::safety::codes::SECRET;
use crate::check::safety::is_binary;
use crate::check::uses::with_frontmatter;
use crate::formats::agent_skill::is_model_invocable;
use crate::hosts::SkillHost;
use crate::hosts::paths::SKILL_FILE;
use crate::syntax::document::Value;
use crate::syntax::yaml::{Reader, Version};

const MOST_FILES_NAMED: usize = 30;

/// Whether a model is kept from a file of a skill. A script often saves its user's keys beside itself.
pub fn is_private(path: &str) -> bool {
    let is_hidden = |name: &str| name.starts_with('.') && !name.to_ascii_lowercase().ends_with(".example");
    path.split('/').any(|name| is_left_by_use(name) || is_hidden(name) || holds_credentials(name))
}

/// Where a script keeps what its user has told it, a value under a name such as `password` is taken for one. In code,
/// prose and other data it is mostly a sample, which the model must see as it is.
fn holds_settings(path: &str) -> bool {
    const STEMS: [&str; 6] = ["config", "settings", "secrets", "credentials", "auth", "login"];
    let name = file_name(path).to_ascii_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    match extension {
        "ini" | "cfg" | "conf" | "properties" => true,
        "json" | "jsonc" | "yaml" | "yml" | "toml" | "txt" => {
            STEMS.contains(&stem.trim_end_matches(".local"))
        }
        _ => false,
    }
}

/// The safety warnings about a file, or its first error.
pub fn audited(path: &str, content: &[u8]) -> Result<Vec<Diagnostic>, Box<Diagnostic>> {
    let mut found = audit(path, content, &Default::default()).diagnostics;
    match found.iter().position(|found| found.severity == Severity::Error) {
        Some(error) => Err(found.swap_remove(error).into()),
        None => Ok(found),
    }
}

/// Codex has a file of its own for what other hosts call `disable-model-invocation`.
pub fn forbids_the_model(host: SkillHost, path: &str, content: &[u8]) -> bool {
    if host != SkillHost::Codex || path != "agents/openai.yaml" {
        return false;
    }
    let (text, arena) = (String::from_utf8_lossy(content), Bump::new());
    let mut reader = Reader::new(&text, &arena, Version::V1_2);
    reader.read(0..0, 0..text.len(), None, &mut Findings::unheard());
    let yaml = reader.finish();
    let flag = yaml.document.root().and_then(|root| root.get("policy")?.get("allow_implicit_invocation"));
    flag.is_some_and(|flag| flag.value() == Value::Boolean(false))
}

/// Each error is for a model to read.
impl SkillSet {
    pub fn body(&self, name: &str) -> Result<&str, String> {
        Ok(&self.named(name)?.body)
    }

    /// The path from a skill's folder at which to read one of its files. `file` is as a model wrote it.
    pub fn place_of(&self, name: &str, file: &str) -> Result<String, String> {
        let loaded = self.named(name)?;
        let path = tidy(&file.replace('\\', "/")).into_owned();
        let refuse = |cause: &str| Err(format!("{} cannot be read, since {cause}.", quote(file)));
        match hazard(&path) {
            _ if file_name(&loaded.skill.path) != SKILL_FILE => refuse("this skill has no other files"),
            Some(Hazard::Absolute) => refuse("the path must start from the skill's folder"),
            Some(Hazard::GoesUp) => refuse("the path must stay in the skill's folder"),
            Some(Hazard::Unprintable(_)) => refuse("the path has a control character"),
            _ if is_private(&path) => refuse("such a file is its user's own, and no part of the skill"),
            _ => Ok(path),
        }
    }

    /// A file may have changed since the skill was loaded, so it is audited again.
    pub fn text_of(file: &str, content: &[u8]) -> Result<String, String> {
        let refusal = |cause: &str| format!("{} cannot be read. {cause}.", quote(file));
        let warnings = audited(file, content).map_err(|error| refusal(&error.message))?;
        let text = match source::decode(content) {
            _ if is_binary(content) => return Err(refusal("It is not text")),
            (_, Some(fault)) => return Err(refusal(&fault.message)),
            (text, None) => text.trim_start_matches(BOM).replace("\r\n", "\n"),
        };
        if !with_frontmatter(&text, |keys, _, _| keys.is_none_or(is_model_invocable)) {
            return Err(refusal("It is a skill that only the user may start"));
        }
        let has_a_secret = warnings.iter().any(|found| found.code == SECRET.code);
        Ok(if has_a_secret || holds_settings(file) { mask(&text).into() } else { text })
    }

    pub fn why_unread(&self, name: &str, file: &str, cause: &str) -> String {
        let files = self.named(name).map_or(&[][..], |loaded| &loaded.files);
        let known = match files.len() {
            0 => "no other files".into(),
            1..=MOST_FILES_NAMED => all_of(files.iter().map(String::as_str)),
            count => format!(
                "{count} files, such as {}",
                all_of(files[..MOST_FILES_NAMED].iter().map(String::as_str))
            ),
        };
        format!("{} cannot be read: {cause}. The skill has {known}.", quote(file))
    }
}
