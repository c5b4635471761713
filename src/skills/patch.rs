//! What changed between two versions of a skill, as `git diff` would show it.

use std::collections::BTreeMap;
use std::fmt::Write;

use diffy::DiffOptions;

use super::folder::{EntryKind, Folder, TreeEntry};

/// Comparing takes the square of this at worst.
const MOST_LINES: usize = 20_000;

/// A file in one version, if that has it.
type Side<'a> = Option<(&'a TreeEntry, &'a [u8])>;

pub fn patch(name: &str, old: &Folder, new: &Folder) -> String {
    let mut sides: BTreeMap<&str, [Side; 2]> = BTreeMap::new();
    for (side, folder) in [old, new].into_iter().enumerate() {
        for entry in folder.entries() {
            sides.entry(&entry.path).or_default()[side] = Some((entry, folder.content(entry)));
        }
    }
    let mut patch = String::new();
    for (path, sides) in sides {
        let [was, is] = sides
            .map(|side| side.map(|(entry, _)| if entry.kind == EntryKind::Executable { 755 } else { 644 }));
        let [before, after] = sides.map(|side| side.map_or(&[][..], |(_, content)| content));
        if (was, before) == (is, after) {
            continue;
        }
        let _ = writeln!(patch, "diff --git a/{name}/{path} b/{name}/{path}");
        let _ = match (was, is) {
            (None, Some(is)) => writeln!(patch, "new file mode 100{is}"),
            (Some(was), None) => writeln!(patch, "deleted file mode 100{was}"),
            (Some(was), Some(is)) if was != is => writeln!(patch, "old mode 100{was}\nnew mode 100{is}"),
            _ => Ok(()),
        };
        let label =
            |mode: Option<u32>, side| mode.map_or("/dev/null".into(), |_| format!("{side}/{name}/{path}"));
        let (from, to) = (label(was, "a"), label(is, "b"));
        let _ = match (as_text(before), as_text(after)) {
            _ if before == after => Ok(()),
            (Some(before), Some(after)) => {
                let mut options = DiffOptions::new();
                options.set_original_filename(from).set_modified_filename(to);
                write!(patch, "{}", options.create_patch(before, after))
            }
            _ => writeln!(patch, "Binary or very long files {from} and {to} differ"),
        };
    }
    patch
}

fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0') && text.lines().nth(MOST_LINES).is_none())
}
