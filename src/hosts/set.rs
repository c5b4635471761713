//! A set of hosts.

use super::paths::host_folder_of;
use super::{Profile, SkillHost};
use crate::base::paths::{file_name, parent};
use crate::base::text::phrase::join;

#[derive(Clone, Copy, PartialEq)]
pub struct Hosts([bool; SkillHost::ALL.len()]);

impl Hosts {
    pub const CLAUDE_CODE: Self = Self::of(&[SkillHost::ClaudeCode]);
    pub const STANDARD: Self = Self::of(&[SkillHost::Generic]);

    pub const fn of(hosts: &[SkillHost]) -> Self {
        let (mut set, mut rest) = (Self([false; _]), hosts);
        while let [host, others @ ..] = rest {
            (set, rest) = (set.with(*host), others);
        }
        set
    }

    /// The host in whose own folder of skills a path lies.
    pub fn owning(path: &str) -> Option<Self> {
        let name = file_name(host_folder_of(path)?);
        let owner = SkillHost::ALL.iter().find(|host| parent(host.profile().own_folder()) == name);
        Some(owner.map_or(Self::STANDARD, |&host| Self::of(&[host])))
    }

    pub const fn with(mut self, host: SkillHost) -> Self {
        self.0[host as usize] = true;
        self
    }

    pub fn has(self, host: SkillHost) -> bool {
        self.0[host as usize]
    }

    /// In the order of the table.
    pub fn iter(self) -> impl Iterator<Item = SkillHost> + Clone {
        SkillHost::ALL.iter().copied().filter(move |&host| self.has(host))
    }

    /// The hosts for which something holds, if there are any.
    pub fn that(self, holds: impl Fn(SkillHost, &Profile) -> bool) -> Option<Self> {
        let mut chosen = self.iter().filter(|&host| holds(host, host.profile()));
        let first = Self::of(&[chosen.next()?]);
        Some(chosen.fold(first, Self::with))
    }

    pub fn titles(self) -> String {
        join(self.iter().map(|host| host.profile().title), "and")
    }
}
