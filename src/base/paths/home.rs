//! Home folders, as the usual systems write them. Paths here are tidy.

use super::has_drive;

const HOMES: [&str; 7] =
    ["/root", "/var/root", "/var/roothome", "$HOME", "${HOME}", "%USERPROFILE%", "$env:USERPROFILE"];
const PARENTS: [&str; 6] =
    ["/home", "/Users", "/var/home", "/usr/home", "/export/home", "/System/Volumes/Data/Users"];

/// What follows somebody's home folder, which is nothing for that folder itself.
pub fn below_home(path: &str) -> Option<&str> {
    let from_home = below_parent_of_homes(path)
        .filter(|rest| !rest.is_empty())
        .or_else(|| path.strip_prefix('~'))
        .map(|from_name| from_name.split_once('/').map_or("", |(_, rest)| rest));
    from_home.or_else(|| HOMES.iter().find_map(|home| inside(path.strip_prefix(home)?)))
}

pub fn holds_homes(path: &str) -> bool {
    below_parent_of_homes(path) == Some("")
}

fn below_parent_of_homes(path: &str) -> Option<&str> {
    let on_windows = || {
        let (users, rest) = after_drive(path)?.split_at_checked("/Users".len())?;
        inside(rest).filter(|_| users.eq_ignore_ascii_case("/Users"))
    };
    PARENTS.iter().find_map(|parent| inside(path.strip_prefix(parent)?)).or_else(on_windows)
}

/// WSL, Cygwin and Git Bash each have their own way to write a drive.
fn after_drive(path: &str) -> Option<&str> {
    if has_drive(path) {
        return Some(&path[2..]);
    }
    let from_letter = ["/mnt/", "/cygdrive/", "/"].iter().find_map(|mounts| path.strip_prefix(mounts))?;
    from_letter.strip_prefix(|letter: char| letter.is_ascii_alphabetic())
}

/// `rest` follows the name of a folder, unless it makes that name longer.
fn inside(rest: &str) -> Option<&str> {
    rest.strip_prefix('/').or(rest.is_empty().then_some(""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_has_its_homes() {
        let homes =
            ["~", "~ada", "/root", "/home/a", "/var/home/a", "c:/users/a", "/mnt/c/Users/a", "/c/Users/a"];
        for home in homes {
            assert_eq!(below_home(home), Some(""), "{home}");
            assert_eq!(below_home(&format!("{home}/skills/jq")), Some("skills/jq"), "{home}");
        }
        for other in ["/rooted/a", "/homes/a", "/var/home", "/opt/Users/a", "home/a", "/mnt/data/Users/a"] {
            assert_eq!(below_home(other), None, "{other}");
        }
        assert!(holds_homes("/var/home") && !holds_homes("/var/home/a"));
    }
}
