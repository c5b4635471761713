//! Draws a report as a compiler would: each message over its line, with carets.

use anstyle::{AnsiColor, Style};
use serde::Deserialize;
use unicode_width::UnicodeWidthStr;

use crate::base::diagnostics::{Diagnostic, Range, Severity};
use crate::base::secrets::{mask, mask_document};
use crate::base::text::lines::Lines;
use crate::base::text::phrase::escape;
use crate::base::text::{BOM, Span};
use crate::check::Report;

/// A longer line is cut down to what stands around the mistake.
const WIDEST_LINE: usize = 120;
const WIDEST_CARETS: usize = 70;
const CONTEXT: usize = 30;

const BOLD: Style = Style::new().bold();
const FRAME: Style = AnsiColor::Blue.on_default().bold();

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct RenderOptions {
    /// What to call the file.
    pub path: Option<String>,
    /// Whether to use ANSI colours.
    pub color: bool,
}

/// Each diagnostic ends with a blank line. Nothing from the file reaches the terminal unescaped, and no secret at all.
pub fn render(report: &Report, source: &[u8], options: &RenderOptions) -> String {
    let text = crate::base::source::shown(source);
    let path = escape(&mask(options.path.as_deref().unwrap_or("<input>")));
    let masked = mask_document(&text);
    let page = Page { text: &masked, lines: Lines::new(&text), path, color: options.color };
    report.diagnostics.iter().map(|diagnostic| page.draw(diagnostic).join("\n") + "\n\n").collect()
}

struct Page<'a> {
    text: &'a str,
    lines: Lines<'a>,
    path: String,
    color: bool,
}

impl Page<'_> {
    fn draw(&self, diagnostic: &Diagnostic) -> Vec<String> {
        let (severity, color) = match diagnostic.severity {
            Severity::Error => ("error", AnsiColor::Red),
            Severity::Warning => ("warning", AnsiColor::Yellow),
            Severity::Info => ("info", AnsiColor::Cyan),
        };
        let accent = color.on_default().bold();
        // An empty range at the very start stands for the file as a whole.
        let range = diagnostic.range.filter(|range| *range != Range::default());
        let related =
            diagnostic.related.iter().filter_map(|other| Some((other.range?, Some(&other.message))));
        let mut marks: Vec<_> = related.chain(range.map(|range| (range, None))).collect();
        marks.sort_by_key(|(range, _)| range.start);

        let number = |range: Range| (u64::from(range.start.line) + 1).to_string();
        let width = marks.last().map_or(1, |&(range, _)| number(range).len());
        let margin = |label: &str, sign: &str| self.paint(FRAME, &format!("{label:>width$}{sign}"));
        let place = match range {
            Some(range) => format!(":{}:{}", number(range), u64::from(range.start.character) + 1),
            None if diagnostic.pointer.is_empty() => String::new(),
            None => format!(" at {}", escape(&diagnostic.pointer)),
        };
        let label = self.paint(accent, &format!("{severity}[{}]", escape(&diagnostic.code)));
        let mut rows = vec![
            format!("{label}: {}", self.paint(BOLD, &escape(&diagnostic.message))),
            format!("{} {}{place}", margin("", "-->"), self.path),
        ];
        let mut shown = None;
        for (range, label) in marks {
            let (excerpt, span) = self.excerpt(range);
            let row = format!("{} {excerpt}", margin(&number(range), " |"));
            if shown.as_ref() != Some(&row) {
                rows.push(shown.insert(row).trim_end().into());
            }
            let length = excerpt[span.clone()].width().max(1);
            let underline = match label {
                Some(label) => self.paint(FRAME, &format!("{} {}", "-".repeat(length), escape(label))),
                None => self.paint(accent, &"^".repeat(length)),
            };
            rows.push(format!(
                "{} {}{underline}",
                margin("", " |"),
                " ".repeat(excerpt[..span.start].width())
            ));
        }
        let help = diagnostic.help.as_ref().map(|help| ("help", help));
        let fix = diagnostic.fix.as_ref().map(|fix| (if fix.safe { "fix" } else { "try" }, &fix.title));
        for (name, text) in help.into_iter().chain(fix) {
            rows.push(format!("{} {}: {}", margin("", " ="), self.paint(BOLD, name), escape(text)));
        }
        rows
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.into() }
    }

    /// The first line of a range, made fit to print, and where the range lies in that.
    fn excerpt(&self, range: Range) -> (String, Span) {
        let Span { start, end } = self.lines.span(range);
        let is_break = |c: char| c == '\n' || c == '\r';
        let from = self.text.floor_char_boundary(start.saturating_sub(4 * WIDEST_LINE));
        let to = self.text.floor_char_boundary(start + 4 * WIDEST_LINE);
        let before =
            self.text[from..start].rsplit(is_break).next().unwrap_or_default().trim_start_matches(BOM);
        let rest = self.text[start..to].split(is_break).next().unwrap_or_default();
        let (marked, after) = rest.split_at(rest.len().min(end.saturating_sub(start)));

        let [mut before, mut marked, mut after] =
            [before, marked, after].map(|part| escape(&part.replace('\t', "    ")));
        if [&before, &marked, &after].iter().map(|part| part.chars().count()).sum::<usize>() > WIDEST_LINE {
            if let Some((cut, _)) = before.char_indices().nth_back(CONTEXT).filter(|&(cut, _)| cut > 0) {
                before.replace_range(..cut, "…");
            }
            if shorten(&mut marked, WIDEST_CARETS) {
                after.clear();
            }
            shorten(&mut after, CONTEXT);
        }
        (format!("{before}{marked}{after}"), before.len()..before.len() + marked.len())
    }
}

/// True if anything was cut.
fn shorten(text: &mut String, width: usize) -> bool {
    let cut = text.char_indices().nth(width).map(|(cut, _)| cut);
    cut.inspect(|&cut| text.replace_range(cut.., "…")).is_some()
}
