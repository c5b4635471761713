//! That the capability, its tools and their executables agree on where they run.

use super::codes;
use crate::base::diagnostics::{Findings, Place};
use crate::base::text::phrase::{all_of, any_of, quote};
use crate::base::text::same;
use crate::syntax::document::Node;

pub const NAMES: [&str; 6] =
    ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64", "win32-arm64"];

/// One bit for each of [`NAMES`].
#[derive(Clone, Copy, PartialEq)]
pub struct Platforms(u8);

impl Platforms {
    const ALL: Self = Self((1 << NAMES.len()) - 1);

    fn named(name: &str) -> Self {
        NAMES.iter().position(|known| same(known, name)).map_or(Self::ALL, |index| Self(1 << index))
    }

    /// What `owner` lists under "platforms", or `None` if a mistake there leaves that open.
    fn listed_by(owner: Node) -> Option<Self> {
        let Some(list) = owner.member("platforms") else { return Some(Self::ALL) };
        let mut names = (!list.is_rejected()).then(|| list.children().map(Node::as_str))?;
        names.try_fold(Self(0), |all, name| Some(Self(all.0 | Self::named(name?).0)))
    }

    pub fn of_capability(manifest: Node) -> Option<Self> {
        manifest
            .member("compat")
            .map_or(Some(Self::ALL), |compat| Self::listed_by(compat).filter(|_| !compat.is_rejected()))
    }

    pub fn has_windows(self) -> bool {
        self.names().any(|name| name.starts_with("win32"))
    }

    fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    fn names(self) -> impl Iterator<Item = &'static str> {
        NAMES.into_iter().enumerate().filter(move |(index, _)| self.0 & 1 << index != 0).map(|(_, name)| name)
    }
}

pub fn check(manifest: Node, out: &mut Findings) {
    for owner in manifest.get("compat").into_iter().chain(manifest.each("tools")) {
        let names = owner.each_text("platforms");
        if let Some((any, _)) = names.clone().find(|(_, name)| *name == "any")
            && names.clone().any(|(_, name)| name != "any")
        {
            let finding = codes::PLATFORM_MISMATCH
                .at(any, "\"any\" admits every platform, so the others listed limit nothing");
            out.add(finding.help("Keep either \"any\" or the others."));
        }
    }
    let Some(supported) = Platforms::of_capability(manifest) else { return };
    for tool in manifest.each("tools") {
        let mut is_consistent = true;
        let mut check_supported = |place: Place, name: &str| {
            if !supported.overlaps(Platforms::named(name)) {
                is_consistent = false;
                let finding = codes::PLATFORM_MISMATCH
                    .at(place, format!("The capability does not support {}", quote(name)));
                out.add(
                    finding.help(format!("Its \"compat.platforms\" has only {}.", all_of(supported.names()))),
                );
            }
        };
        tool.each_text("platforms").for_each(|(node, name)| check_supported(node.into(), name));
        let runtime = tool.get("runtime").filter(|runtime| runtime.str("type") == Some("binary"));
        let Some(entries) = runtime.and_then(|runtime| runtime.get("entries")) else { continue };
        for entry in entries.children() {
            entry.sound_key().into_iter().for_each(|name| check_supported(Place::key(entry), name));
        }
        if let Some(own) = Platforms::listed_by(tool).filter(|_| is_consistent) {
            missing_executables(entries, Platforms(own.0 & supported.0), out);
        }
    }
}

fn missing_executables(entries: Node, wanted: Platforms, out: &mut Findings) {
    let Some(built) =
        entries.children().try_fold(0, |all, entry| Some(all | Platforms::named(entry.sound_key()?).0))
    else {
        return;
    };
    let missing = Platforms(wanted.0 & !built);
    if built != 0 && missing.0 != 0 {
        let finding = codes::PLATFORM_MISMATCH
            .at(entries, format!("This tool has no executable for {}", any_of(missing.names())));
        out.add(finding.help("Add one, or say where the tool runs in its \"platforms\"."));
    }
}
