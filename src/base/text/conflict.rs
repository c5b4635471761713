//! The lines with which git marks a conflict.

/// Git lets people set the length of its markers.
pub fn is_marker(line: &str) -> bool {
    marker(line).is_some_and(|run| run.len() >= 3)
}

/// The run of signs that starts a marker line.
pub fn marker(line: &str) -> Option<&str> {
    let sign = line.chars().next().filter(|first| "<|=>".contains(*first))?;
    let label = line.trim_start_matches(sign);
    label.chars().next().is_none_or(char::is_whitespace).then(|| &line[..line.len() - label.len()])
}
