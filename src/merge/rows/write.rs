//! Writes the merged lock in our side's layout. Keys, strings and numbers keep their spelling.

use super::{Body, Row, Table};
use crate::base::text::BOM;
use crate::merge::decide::{ConflictReason, Side, Verdict};
use crate::merge::lock::{Held, Lock};
use crate::merge::markers::Label;

pub fn lock(table: &Table, ours: &Lock, marker_size: usize) -> String {
    let has_conflicts = table.rows().any(Row::is_conflict);
    let text = ours.text();
    let root = ours.root();
    let before_first_key = root
        .children()
        .next()
        .map_or("", |first| &text[root.spans().value().start..first.spans().whole().start]);
    let indent = before_first_key.rfind(['\n', '\r']).map(|end| &before_first_key[end + 1..]);
    let line_end = &text[crate::base::text::lines::line_end(text, 0)..];
    let line_break = if line_end.starts_with("\r\n") { "\r\n" } else { "\n" };

    let mut writer = Writer {
        out: String::with_capacity(text.len() + text.len() / 4),
        // Markers need lines, even if ours has none.
        indent: indent.or(has_conflicts.then_some("  ")),
        line_break,
        marker_size,
        copied: Some(ours).filter(|ours| ours.is_tidy),
    };
    if text.starts_with(BOM) {
        writer.out += BOM;
    }
    writer.rows(&table.fields, 0, false);
    if text[root.spans().value().end..].contains(['\n', '\r']) {
        writer.out += line_break;
    }
    writer.out
}

pub fn compact(value: Held) -> String {
    let mut writer =
        Writer { out: String::new(), indent: None, line_break: "", marker_size: 0, copied: None };
    writer.value(value, 0);
    writer.out
}

struct Writer<'a> {
    out: String,
    /// `None` for a text on one line.
    indent: Option<&'a str>,
    line_break: &'a str,
    marker_size: usize,
    /// The lock whose values are already in this layout.
    copied: Option<&'a Lock<'a>>,
}

impl Writer<'_> {
    fn rows(&mut self, rows: &[Row], depth: usize, is_list: bool) {
        let value_on =
            |row: &Row, side| row.merged().is_some() || row.is_conflict() && row.values.of(side).is_some();
        let last = [Side::Ours, Side::Theirs].map(|side| rows.iter().rposition(|row| value_on(row, side)));
        self.out.push(if is_list { '[' } else { '{' });
        let mut held_back = None;
        for (at, row) in rows.iter().enumerate() {
            let commas = last.map(|last| if last > Some(at) { "," } else { "" });
            if let Some(member) = row.merged() {
                self.key(member, depth + 1);
                match &row.body {
                    Body::Value => self.value(member, depth + 1),
                    Body::Rows(rows) => self.rows(rows, depth + 1, member.node.is_list()),
                    Body::Number(number) => self.out += &number.to_string(),
                }
                if commas[0] == commas[1] {
                    self.out += commas[0];
                } else {
                    // Only one side has more members, so this line belongs inside the next markers.
                    let line = self.out.split_off(self.out.rfind(self.line_break).unwrap_or_default());
                    held_back = Some(commas.map(|comma| line.clone() + comma));
                }
            } else if row.is_conflict() {
                self.hunk(row, depth + 1, held_back.take().unwrap_or_default(), commas);
            }
        }
        if last != [None; 2] {
            self.new_line(depth);
        }
        self.out.push(if is_list { ']' } else { '}' });
    }

    fn hunk(&mut self, row: &Row, depth: usize, lines_before: [String; 2], commas: [&str; 2]) {
        let label = match row.verdict {
            Verdict::Conflict(ConflictReason::BothUpgraded) => Label::Upgrade,
            Verdict::Conflict(ConflictReason::MixedByGit) => Label::Mixed,
            _ => Label::Choice,
        };
        self.marker("<", label.text());
        for (at, (side, sign, label)) in
            [(Side::Ours, "=", ""), (Side::Theirs, ">", "theirs")].into_iter().enumerate()
        {
            self.out += &lines_before[at];
            if let Some(member) = row.values.of(side) {
                self.key(member, depth);
                self.value(member, depth);
                self.out += commas[at];
            }
            self.marker(sign, label);
        }
    }

    fn marker(&mut self, sign: &str, label: &str) {
        self.out += self.line_break;
        self.out += format!("{} {label}", sign.repeat(self.marker_size)).trim_end();
    }

    /// Starts the line of a member or an item.
    fn key(&mut self, member: Held, depth: usize) {
        self.new_line(depth);
        if let Some(key) = member.spans().key() {
            self.out += &member.lock.text()[key];
            self.out += if self.indent.is_some() { ": " } else { ":" };
        }
    }

    fn value(&mut self, value: Held, depth: usize) {
        let written = value.written();
        let is_copied = self.copied.is_some_and(|lock| std::ptr::addr_eq(lock, value.lock));
        if is_copied || !value.node.is_object() && !value.node.is_list() {
            return self.out += written;
        }
        self.out += &written[..1];
        let mut is_empty = true;
        for child in value.children() {
            self.out += if is_empty { "" } else { "," };
            self.key(child, depth + 1);
            self.value(child, depth + 1);
            is_empty = false;
        }
        if !is_empty {
            self.new_line(depth);
        }
        self.out += &written[written.len() - 1..];
    }

    fn new_line(&mut self, depth: usize) {
        if let Some(indent) = self.indent {
            self.out += self.line_break;
            (0..depth).for_each(|_| self.out += indent);
        }
    }
}
