//! ```text
//! condition  = negation { ("and" | "or") negation }
//! negation   = { "not" } value { ("==" | "!=" | "<" | "<=" | ">" | ">=") value }
//! value      = reference | string | number | "True" | "False" | "None" | "(" condition ")"
//! reference  = ("session" | "memory") "." name "." name | "agent" "." name { "." name }
//! ```
//!
//! Nothing is evaluated, so `and` and `or` need no precedence here.

use super::lexer::{Lexer, Token, TokenKind};
use super::{Mistake, Reference};
use crate::base::limits::MAX_NESTING;
use crate::base::text::phrase::quote;
use crate::base::text::{span_of, spelling};

const ROOTS: [&str; 3] = ["session", "memory", "agent"];
const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except finally for from \
                        global if import in is lambda nonlocal not or pass raise return try while with yield";
const REFERENCE_FORM: &str =
    "Memory is read as session.SKILL.ENTRY or session.project.ENTRY, and text goes in quotes.";

type Parsed<'a> = Result<(), Mistake<'a>>;

/// A word or a mark from another language is noted and read as what it stands for. Any other mistake
/// is the last.
pub fn parse(condition: &str) -> (Vec<Reference<'_>>, Vec<Mistake<'_>>) {
    let start = Token { kind: TokenKind::End, text: &condition[..0] };
    let mut parser = Parser {
        condition,
        lexer: Lexer::new(condition),
        token: start,
        previous: start.text,
        references: Vec::new(),
        mistakes: Vec::new(),
    };
    let last = parser.whole().err();
    parser.mistakes.extend(last);
    (parser.references, parser.mistakes)
}

struct Parser<'a> {
    condition: &'a str,
    lexer: Lexer<'a>,
    token: Token<'a>,
    previous: &'a str,
    references: Vec<Reference<'a>>,
    mistakes: Vec<Mistake<'a>>,
}

impl<'a> Parser<'a> {
    fn whole(&mut self) -> Parsed<'a> {
        self.advance()?;
        if self.token.kind == TokenKind::End {
            return Err(Mistake::new("", "The condition is empty"));
        }
        self.condition(0)?;
        if self.token.kind == TokenKind::End { Ok(()) } else { Err(self.not_an_operator()) }
    }

    fn advance(&mut self) -> Parsed<'a> {
        self.previous = std::mem::replace(&mut self.token, self.lexer.next()?).text;
        Ok(())
    }

    /// Steps over the token if it is `word`, or one of the `foreign` spellings of that.
    fn accept(&mut self, word: &str, foreign: &[&str]) -> Result<bool, Mistake<'a>> {
        let text = self.token.text;
        let is_foreign = text != word && (foreign.contains(&text) || text.eq_ignore_ascii_case(word));
        if is_foreign && self.mistakes.len() <= crate::base::limits::MAX_DIAGNOSTICS {
            let span = span_of(text, self.condition);
            let pad = |is_joined: bool| {
                if is_joined && word.starts_with(char::is_alphabetic) && self.token.kind == TokenKind::Mark {
                    " "
                } else {
                    ""
                }
            };
            let before =
                pad(self.condition[..span.start].ends_with(|c: char| !c.is_whitespace() && c != '('));
            let after = pad(!self.condition[span.end..].starts_with(char::is_whitespace));
            let mistake = Mistake::new(
                text,
                format!("A condition is Python, which writes {} as {}", quote(text), quote(word)),
            );
            // "!" binds more tightly than "not" does.
            self.mistakes.push(mistake.replace_with(format!("{before}{word}{after}"), text != "!"));
        }
        if text == word || is_foreign {
            self.advance()?;
        }
        Ok(text == word || is_foreign)
    }

    fn condition(&mut self, depth: usize) -> Parsed<'a> {
        loop {
            while self.accept("not", &["!"])? {}
            self.value(depth)?;
            while self.comparison()? {
                self.value(depth)?;
            }
            if !self.accept("and", &["&&", "&"])? && !self.accept("or", &["||", "|"])? {
                return Ok(());
            }
        }
    }

    fn comparison(&mut self) -> Result<bool, Mistake<'a>> {
        if matches!(self.token.text, "<" | "<=" | ">" | ">=") {
            return self.advance().map(|()| true);
        }
        if self.token.text == "is" {
            self.advance()?;
            let (is, is_negated) = (self.previous, self.token.text == "not");
            let (written, meant) =
                if is_negated { (self.stretch(is, self.token.text), "!=") } else { (is, "==") };
            let mistake = Mistake::new(written, format!("A condition cannot use {}", quote(written)));
            self.mistakes.push(mistake.replace_with(meant, true));
            return self.accept("not", &[]).map(|_| true);
        }
        Ok(self.accept("==", &["=", "==="])? || self.accept("!=", &["!==", "<>"])?)
    }

    fn value(&mut self, depth: usize) -> Parsed<'a> {
        if self.accept("True", &[])?
            || self.accept("False", &[])?
            || self.accept("None", &["null", "nil", "undefined"])?
        {
            return Ok(());
        }
        let Token { kind, text } = self.token;
        match (kind, text) {
            (TokenKind::Number, _) => self.advance(),
            (TokenKind::Text, _) => {
                while self.token.kind == TokenKind::Text {
                    self.advance()?;
                }
                Ok(())
            }
            (TokenKind::Word, _) if !is_keyword(text) => self.reference(),
            (_, "(") if depth == MAX_NESTING => Err(Mistake::new(
                text,
                format!("Parentheses are nested more than {MAX_NESTING} deep, which is the limit"),
            )),
            (_, "(") => {
                self.advance()?;
                self.condition(depth + 1)?;
                match self.token.text {
                    ")" => self.advance(),
                    "" => Err(Mistake::new(text, "This parenthesis is never closed")),
                    _ => Err(self.not_an_operator()),
                }
            }
            (_, "-" | "+") => Err(Mistake::new(text, "A number in a condition cannot have a sign")
                .help("Rasa takes no negative numbers. Compare with 0, or have a tool store the result.")),
            (_, "[" | "{") => {
                Err(Mistake::new(text, "A condition cannot have a list or a template").help(REFERENCE_FORM))
            }
            (TokenKind::End, _) => Err(Mistake::new(
                self.previous,
                format!("The condition ends after {}, where a value should follow", quote(self.previous)),
            )),
            _ => Err(Mistake::new(text, format!("A value should stand here, not {}", quote(text)))),
        }
    }

    fn reference(&mut self) -> Parsed<'a> {
        let mut parts = vec![self.token.text];
        self.advance()?;
        while self.token.text == "." {
            self.advance()?;
            let Token { kind: TokenKind::Word, text: name } = self.token else {
                return Err(Mistake::new(self.previous, "A name should follow this dot").help(REFERENCE_FORM));
            };
            if is_keyword(name) {
                return Err(Mistake::new(
                    name,
                    format!("{} is a keyword of Python, so no condition can read it", quote(name)),
                )
                .help("Give it another name."));
            }
            parts.push(name);
            self.advance()?;
        }
        let whole = self.stretch(parts[0], self.previous);
        let is_hyphenated = self.token.text == "-"
            && span_of(self.token.text, self.condition).start == span_of(whole, self.condition).end;
        let mistake = match parts[..] {
            _ if self.token.text == "(" => {
                return Err(Mistake::new(self.previous, "A condition cannot call a function")
                    .help("Have a tool store the result in memory."));
            }
            [_, _, ..] if is_hyphenated => {
                return Err(Mistake::new(
                    self.token.text,
                    "Python reads this hyphen as a minus, so no condition can read this name",
                )
                .help("Rename it with underscores."));
            }
            ["agent", _, ..] | ["session" | "memory", _, _] => {
                let memory = (parts[0] != "agent").then(|| (parts[1], parts[2]));
                self.references.push(Reference { root: parts[0], memory });
                return Ok(());
            }
            [_, _, _] if let Some(guess) = spelling::guess(parts[0], ROOTS) => Mistake::new(
                parts[0],
                format!(
                    "A reference cannot start with {}. Did you mean {}?",
                    quote(parts[0]),
                    quote(guess.word)
                ),
            )
            .replace_with(guess.word, false),
            [root, ..] if ROOTS.contains(&root) => Mistake::new(
                whole,
                format!(
                    "{} has {}, and a reference has 3",
                    quote(whole),
                    crate::base::text::phrase::count(parts.len(), "part")
                ),
            )
            .help(REFERENCE_FORM),
            _ => Mistake::new(whole, format!("{} is neither a reference nor a value", quote(whole)))
                .help(REFERENCE_FORM),
        };
        self.mistakes.push(mistake);
        Ok(())
    }

    /// What stands where only an operator or the end could.
    fn not_an_operator(&self) -> Mistake<'a> {
        let text = self.token.text;
        match text {
            "in" | "not" => Mistake::new(text, "A condition cannot use \"in\" or \"not in\"")
                .help("Compare with each value, and join the comparisons with \"or\" or \"and\"."),
            "+" | "-" | "*" | "/" | "%" => Mistake::new(text, "A condition cannot do arithmetic")
                .help("Have a tool store the result in memory."),
            "[" | "." => Mistake::new(text, "A condition cannot look inside a value")
                .help("Have a tool store that part in an entry of its own."),
            ")" => Mistake::new(text, "This parenthesis was never opened"),
            _ => Mistake::new(
                text,
                format!("A comparison, \"and\" or \"or\" should stand here, not {}", quote(text)),
            ),
        }
    }

    fn stretch(&self, first: &str, last: &str) -> &'a str {
        &self.condition[span_of(first, self.condition).start..span_of(last, self.condition).end]
    }
}

pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|keyword| keyword == word)
}
