//! Draws a report as a compiler would: each message over its line, with carets.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Deserialize;

use crate::diagnostics::{Diagnostic, Range, Report, Severity};
use crate::text::lines::Lines;
use crate::text::phrase::escape;
use crate::text::{BOM, Span};

/// A longer line is cut down to what stands around the mistake.
const WIDEST_LINE: usize = 120;
const WIDEST_CARETS: usize = 70;
const CONTEXT: usize = 30;

#[derive(Deserialize, Default)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct RenderOptions {
    /// What to call the file.
    pub path: Option<String>,
    /// Whether to use ANSI colours.
    pub color: bool,
}

/// Each diagnostic ends with a blank line. Nothing from the file reaches the terminal unescaped.
pub fn render(report: &Report, source: &[u8], options: &RenderOptions) -> String {
    let text = crate::source::decode(source).0;
    let page = Page {
        text: &text,
        lines: Lines::new(&text),
        path: escape(options.path.as_deref().unwrap_or("<input>")),
    };
    let renderer =
        if options.color { Renderer::styled() } else { Renderer::plain() }.term_width(usize::MAX / 2);
    report.diagnostics.iter().map(|diagnostic| renderer.render(&[page.group(diagnostic)]) + "\n\n").collect()
}

struct Page<'a> {
    text: &'a str,
    lines: Lines<'a>,
    path: String,
}

impl Page<'_> {
    fn group<'g>(&'g self, diagnostic: &'g Diagnostic) -> Group<'g> {
        let level = match diagnostic.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Info => Level::INFO,
        };
        let mut group =
            Group::with_title(level.primary_title(&diagnostic.message).id(escape(&diagnostic.code)));
        match diagnostic.range.filter(|range| *range != Range::default()) {
            Some(range) => {
                let (line, column) = (range.start.line as usize + 1, range.start.character as usize + 1);
                group = group.element(Origin::path(&self.path).line(line).char_column(column));
                let related = diagnostic
                    .related
                    .iter()
                    .filter_map(|related| Some((related.range?, Some(&related.message))));
                let mut marks: Vec<_> = related.chain([(range, None)]).collect();
                marks.sort_by_key(|(range, _)| range.start);
                for (range, label) in marks {
                    let (excerpt, span) = self.excerpt(range);
                    let kind =
                        if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
                    let annotation = kind.span(span).label(label.map(|label| escape(label)));
                    group = group.element(
                        Snippet::source(excerpt)
                            .line_start(range.start.line as usize + 1)
                            .annotation(annotation),
                    );
                }
            }
            None if diagnostic.pointer.is_empty() => group = group.element(Origin::path(&self.path)),
            None => {
                group =
                    group.element(Origin::path(format!("{} at {}", self.path, escape(&diagnostic.pointer))))
            }
        }
        if let Some(help) = &diagnostic.help {
            group = group.element(Level::HELP.message(escape(help)));
        }
        if let Some(fix) = &diagnostic.fix {
            group = group.element(
                Level::HELP.with_name(if fix.safe { "fix" } else { "try" }).message(escape(&fix.title)),
            );
        }
        group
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
