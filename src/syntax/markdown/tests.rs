use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use super::*;

fn texts(source: &str) -> Vec<&str> {
    Body::read(source, 0..source.len()).pieces.iter().map(|piece| piece.text).collect()
}

#[test]
fn links_are_found_outside_code() {
    assert_eq!(
        texts("[a](a.md) `[b](b.md)` ![c](<c d.png> \"C\") [e](e(1).md)"),
        ["a.md", "[b](b.md)", "c d.png", "e(1).md"]
    );
    assert_eq!(texts("[a]: a.md\n[^1]: note\n[b]: not a link\n[c](not a link) \\[d\\](d.md)"), ["a.md"]);
    assert_eq!(texts("`` a ` b `` \\` [`c`](c.md)"), [" a ` b ", "c", "c.md"]);
}

#[test]
fn a_fence_ends_at_its_own_marks() {
    assert_eq!(texts("````\n```\n[a](a.md)\n````\n[b](b.md)"), ["```\n[a](a.md)\n", "b.md"]);
    assert_eq!(texts("1. ~~~sh\r\n   ls\r\n   ~~~\r\n`a`"), ["   ls\r\n", "a"]);
    assert_eq!(texts("```md\n```sh\nls\n```\n[a](a.md)\n```\n`b`"), ["```sh\nls\n```\n[a](a.md)\n", "b"]);
    assert_eq!(texts("```\nopen"), ["open"]);
}

#[test]
fn indented_code_has_no_links() {
    assert_eq!(texts("Text\n\n    [a](a.md)\n\n[b](b.md)"), ["[a](a.md)\n", "b.md"]);
    assert_eq!(texts("1. Item\n\n    [a](a.md)\n\nText\n    [b](b.md)"), ["a.md", "b.md"]);
}

#[test]
fn a_lone_backtick_is_text() {
    assert_eq!(texts("Type ` and see [a](a.md), or ``b``."), ["a.md", "b"]);
    assert_eq!(texts("| ` | [a](a.md) |\n| `b` | c |"), ["a.md", "b"]);
}

#[test]
fn markdown_goes_on_between_tags() {
    assert_eq!(texts("<steps>\nSee [a](a.md).\n</steps>"), ["a.md"]);
}

/// A piece without the white space, escapes and quotation marks that pulldown-cmark takes out.
fn describe(kind: &str, text: &str) -> String {
    format!("{kind}: {text}").replace(|c: char| c.is_whitespace() || matches!(c, '>' | '\\'), "")
}

fn by_scan(text: &str) -> Vec<String> {
    let pieces = Body::read(text, 0..text.len()).pieces;
    let described = pieces.iter().map(|piece| match piece.kind {
        PieceKind::Fence { language } => describe(&format!("block {language}"), piece.text),
        PieceKind::Code { .. } => describe("code", piece.text),
        PieceKind::Link => describe("link", piece.text),
    });
    described.collect()
}

fn by_pulldown(text: &str) -> Vec<String> {
    let mut events = Parser::new(text).into_offset_iter();
    let definitions = events.reference_definitions().iter().filter(|(label, _)| !label.starts_with('^'));
    let mut found: Vec<_> =
        definitions.map(|(_, link)| (link.span.end, describe("link", &link.dest))).collect();
    while let Some((event, span)) = events.next() {
        match event {
            Event::Code(code) => found.push((span.end, describe("code", &code))),
            Event::Start(
                Tag::Link { link_type: LinkType::Inline, dest_url, .. }
                | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
            ) if !dest_url.is_empty() => found.push((span.end, describe("link", &dest_url))),
            Event::Start(Tag::CodeBlock(kind)) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { &**info } else { "" };
                let mut code = String::new();
                while let Some((event, _)) =
                    events.next().filter(|(event, _)| *event != Event::End(TagEnd::CodeBlock))
                {
                    if let Event::Text(part) = event {
                        code += &part;
                    }
                }
                found.push((span.end, describe(&format!("block {}", blocks::language(info)), &code)));
            }
            _ => {}
        }
    }
    found.sort_by_key(|(end, _)| *end);
    found.into_iter().map(|(_, piece)| piece).collect()
}

#[test]
fn generated_text_is_read_as_pulldown_cmark_reads_it() {
    const MARGINS: [&str; 16] =
        ["", "", "", " ", "  ", "   ", "    ", "\t", "> ", ">", "- ", "* ", "1. ", "2) ", "-     ", "10.  "];
    const LINES: [&str; 12] =
        ["", "", "", "```", "```sh", "````", "~~~", "~~~ a`", "---", "===", "* * *", "-"];
    const WORDS: [&str; 22] = [
        "a",
        "é",
        " ",
        " ",
        "# ",
        "`",
        "`",
        "``",
        "`b`",
        "\\",
        "[",
        "![",
        "]",
        "(",
        ")",
        "](c)",
        "[d](e)",
        "[f](g(h))",
        "[i]( j \"k`\" )",
        "[l](<1 m>)",
        "[n](o p)",
        "*",
    ];
    let mut state = 1_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    for _ in 0..50_000 {
        let (mut text, line_end) = (String::new(), ["\n", "\r\n"][below(2)]);
        for line in 0..1 + below(7) {
            (0..below(3)).for_each(|_| text += MARGINS[below(MARGINS.len())]);
            match below(10) {
                0 => text += &format!("[label {line}]: target 'title'"),
                1..5 => text += LINES[below(LINES.len())],
                _ => (0..1 + below(6)).for_each(|_| text += WORDS[below(WORDS.len())]),
            }
            text += line_end;
        }
        // pulldown-cmark lets a quotation go on after a tab, which by CommonMark is too deep.
        if !text.contains("\t>") {
            assert_eq!(by_scan(&text), by_pulldown(&text), "{text:?}");
        }
    }
}

#[test]
fn real_files_are_read_as_pulldown_cmark_reads_them() {
    fn compare(path: &Path) {
        if let Ok(entries) = path.read_dir() {
            entries.for_each(|entry| compare(&entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "md") {
            // This takes out the tags and the fences of Markdown, where the scan means to differ.
            let text = std::fs::read_to_string(path).unwrap().replace('<', "‹");
            let text = text.replace("```markdown", "```text").replace("```md", "```text");
            assert_eq!(by_scan(&text), by_pulldown(&text), "{}", path.display());
        }
    }
    ["README.md", "docs", "examples", "../shared/corpus"].iter().for_each(|path| compare(Path::new(path)));
}
