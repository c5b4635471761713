//! The words of a text that can tell what it is about. The stemming and the list are for English.

use rust_stemmers::{Algorithm, Stemmer};

/// In order, for a binary search.
const FILLERS: &[&str] = &[
    "a", "about", "after", "all", "also", "an", "and", "any", "are", "as", "at", "be", "before", "but", "by",
    "can", "could", "do", "does", "each", "for", "from", "has", "have", "how", "i", "if", "in", "into", "is",
    "it", "its", "me", "more", "my", "need", "no", "not", "of", "on", "one", "or", "our", "out", "s",
    "should", "so", "some", "t", "than", "that", "the", "their", "them", "then", "there", "these", "they",
    "this", "to", "up", "us", "use", "used", "using", "want", "was", "we", "what", "when", "where", "which",
    "while", "who", "will", "with", "would", "you", "your",
];

pub fn stems(text: &str) -> Vec<String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let text = text.to_lowercase();
    // The signs tell C++ and C# from C.
    let words = text
        .split(|c: char| !c.is_alphanumeric() && c != '+' && c != '#')
        .map(|word| word.trim_start_matches(['+', '#']));
    let telling = words.filter(|word| !word.is_empty() && FILLERS.binary_search(word).is_err());
    telling.map(|word| stemmer.stem(word).into_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_word_meet() {
        assert!(FILLERS.is_sorted());
        assert_eq!(stems("Migrating the C++ tests"), stems("migration of a c++ test"));
        assert_ne!(stems("C#"), stems("C"));
    }
}
