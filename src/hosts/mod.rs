//! The programs that load skills: the one table of them, and what follows from it. It knows no format's rules.

mod cover;
pub mod loading;
pub mod paths;
pub mod plugin;
mod profile;
pub mod search;
mod set;
mod table;
pub mod tools;

pub use cover::{all_skill_folders, hosts_present, skill_folders};
pub use profile::{Depth, HostFile, Parents, Place, Profile, SHARED_SKILLS, Skip};
pub use set::Hosts;
pub use table::SkillHost;
