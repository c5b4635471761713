use std::ops::{Deref, DerefMut};

use super::{Rule, Severity};
use crate::base::text::Span;
use crate::base::text::phrase::quote;
use crate::base::text::spelling::Guess;

/// A mistake as a check describes it: by nodes, with no knowledge of how they were written.
///
/// It is one pointer, and its methods stay out of line, so that the code which reports a mistake
/// adds little to the checks that every good document runs through.
pub struct Finding(Box<Details>);

pub struct Details {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
    pub related: Option<(Place, &'static str)>,
    pub repair: Option<Repair>,
}

/// A node of a document's tree, by its place in the order of the text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct NodeId(pub u32);

impl NodeId {
    pub const ROOT: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub enum Place {
    /// A value. A list or an object is shown by its key or its opening bracket.
    Value(NodeId),
    Key(NodeId),
    /// Part of a string, in bytes of the string's value.
    Within(NodeId, Span),
    /// Part of the source text.
    Source(Span),
}

pub struct Repair {
    pub title: String,
    pub is_safe: bool,
    pub edits: Vec<Edit>,
}

pub enum Edit {
    /// Makes a value this string.
    Text(NodeId, String),
    /// Makes a value this number, boolean or null.
    Literal(NodeId, String),
    /// Replaces part of a string.
    Within(NodeId, Span, String),
    Key(NodeId, String),
    /// Makes a string of a value, as it is written.
    Quote(NodeId),
    /// Puts a value in a list of its own.
    Enlist(NodeId),
    /// Takes out a member or an item.
    Remove(NodeId),
    /// Replaces part of the source text.
    Source(Span, String),
}

impl Edit {
    pub fn replacing(place: Place, text: &str) -> Self {
        match place {
            Place::Value(id) => Self::Text(id, text.into()),
            Place::Key(id) => Self::Key(id, text.into()),
            Place::Within(id, span) => Self::Within(id, span, text.into()),
            Place::Source(span) => Self::Source(span, text.into()),
        }
    }
}

impl Finding {
    #[cold]
    #[inline(never)]
    pub(super) fn new(rule: &'static Rule, place: Place, message: String) -> Self {
        Self(Box::new(Details {
            rule,
            severity: rule.severity,
            place,
            message,
            help: None,
            related: None,
            repair: None,
        }))
    }

    pub fn into_details(self) -> Details {
        *self.0
    }

    #[cold]
    #[inline(never)]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    #[cold]
    #[inline(never)]
    pub fn related(mut self, place: impl Into<Place>, label: &'static str) -> Self {
        self.related = Some((place.into(), label));
        self
    }

    /// Makes an error a warning in a case where it may do no harm.
    #[cold]
    #[inline(never)]
    pub fn only_warn_if(mut self, is_doubtful: bool) -> Self {
        if is_doubtful {
            self.severity = self.severity.max(Severity::Warning);
        }
        self
    }

    /// Adds a fix that keeps the author's meaning and loses nothing.
    #[cold]
    #[inline(never)]
    pub fn fix(self, title: impl Into<String>, edit: Edit) -> Self {
        self.repair(title, true, vec![edit])
    }

    /// Adds a fix that a person should look at first.
    #[cold]
    #[inline(never)]
    pub fn suggest(self, title: impl Into<String>, edit: Edit) -> Self {
        self.repair(title, false, vec![edit])
    }

    #[cold]
    #[inline(never)]
    pub fn repair(mut self, title: impl Into<String>, is_safe: bool, edits: Vec<Edit>) -> Self {
        self.repair = Some(Repair { title: title.into(), is_safe, edits });
        self
    }

    /// Offers `text` in the place of the key or string that this finding is about.
    #[cold]
    #[inline(never)]
    pub fn replace_with(self, text: &str, is_safe: bool) -> Self {
        let edit = Edit::replacing(self.place.clone(), text);
        self.repair(format!("Change to {}", quote(text)), is_safe, vec![edit])
    }

    /// Ends the message with the guess, if there is one, and offers it as a fix.
    #[cold]
    #[inline(never)]
    pub fn did_you_mean(mut self, guess: Option<Guess>) -> Self {
        let Some(guess) = guess else { return self };
        self.message += &format!(". Did you mean {}?", quote(guess.word));
        self.replace_with(guess.word, guess.is_sure)
    }

    /// As [`Self::did_you_mean`], where the wrong guess would change what the file does.
    #[cold]
    #[inline(never)]
    pub fn did_you_perhaps_mean(self, guess: Option<Guess>) -> Self {
        self.did_you_mean(guess.map(|guess| Guess { is_sure: false, ..guess }))
    }
}

impl Deref for Finding {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Finding {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl From<Span> for Place {
    fn from(span: Span) -> Self {
        Self::Source(span)
    }
}
