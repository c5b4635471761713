//! The skills of an agent: those that its host would load, a list for its prompt, and the best for a request.

mod files;
mod folder;
mod prompt;
mod skill;

use std::cell::OnceCell;
use std::collections::BTreeMap;

pub use files::is_private;
pub use folder::FoundFile;
pub use prompt::{Prompt, PromptOptions};
use serde::Serialize;
use skill::Loaded;
pub use skill::Skill;

use crate::base::Misuse;
use crate::base::diagnostics::{Diagnostic, Finding};
use crate::base::text::phrase::quote;
use crate::base::text::spelling;
use crate::hosts::SkillHost;
use crate::rank::Ranking;
pub use crate::rank::ranked_part;
use crate::syntax::json::Json;

/// A finding about a file or a folder.
#[derive(Serialize, Clone, Debug)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
pub struct SkillProblem {
    pub path: String,
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
}

impl SkillProblem {
    fn all(path: &str, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Self> {
        diagnostics.into_iter().map(|diagnostic| Self { path: path.into(), diagnostic }).collect()
    }
}

pub struct SkillSet {
    host: SkillHost,
    /// In the order in which they count.
    skills: Vec<Loaded>,
    by_name: BTreeMap<String, usize>,
    pub problems: Vec<SkillProblem>,
    /// Of the skills that a model may invoke. An agent that only lists them in its prompt never needs it.
    ranking: OnceCell<Ranking>,
}

impl SkillSet {
    pub fn new(host: SkillHost) -> Self {
        Self {
            host,
            skills: Vec::new(),
            by_name: BTreeMap::new(),
            problems: Vec::new(),
            ranking: OnceCell::new(),
        }
    }

    pub fn list(&self) -> Vec<&Skill> {
        self.skills.iter().map(|loaded| &loaded.skill).collect()
    }

    /// The texts to make vectors of.
    pub fn passages(&self) -> String {
        let passages: Vec<String> = self.invocable().map(|loaded| loaded.about().passages()).collect();
        Ranking::texts(passages.iter().map(String::as_str))
    }

    pub fn set_vectors(&mut self, vectors: Vec<f32>) -> Result<(), Misuse> {
        let mut ranking = self.new_ranking();
        ranking.set_vectors(&self.passages(), vectors)?;
        self.ranking = ranking.into();
        Ok(())
    }

    /// The names of the skills that suit a request, the best first. `vector` is that of its `ranked_part`.
    pub fn pick(&self, request: &str, vector: Vec<f32>) -> Result<Vec<&str>, Misuse> {
        let scores = self.ranking.get_or_init(|| self.new_ranking()).score(&ranked_part(request), vector)?;
        let skills: Vec<&Loaded> = self.invocable().collect();
        Ok(scores.matches(&|_| true).into_iter().map(|entry| skills[entry].skill.name.as_str()).collect())
    }

    fn new_ranking(&self) -> Ranking {
        Ranking::new(self.invocable().map(|loaded| (loaded.skill.name.as_str(), loaded.about().words())))
    }

    /// In the order of their names.
    fn invocable(&self) -> impl Iterator<Item = &Loaded> {
        self.by_name.values().map(|&at| &self.skills[at]).filter(|loaded| loaded.skill.model_invocable)
    }

    /// The error is for a model to read.
    fn named(&self, name: &str) -> Result<&Loaded, String> {
        self.by_name.get(name).map(|&at| &self.skills[at]).ok_or_else(|| {
            let guess = spelling::guess(name, self.invocable().map(|loaded| loaded.skill.name.as_str()));
            let advice = guess.map(|guess| format!(" Did you mean {}?", quote(guess.word)));
            format!("There is no skill {}.{}", quote(name), advice.unwrap_or_default())
        })
    }

    fn add_problem(&mut self, path: &str, diagnostic: Diagnostic) {
        self.problems.push(SkillProblem { path: path.into(), diagnostic });
    }

    fn add_finding(&mut self, path: &str, finding: Finding) {
        self.problems.extend(SkillProblem::all(path, Json::unread("").locate(Some(finding))));
    }
}
