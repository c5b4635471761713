//! People tell of a trouble, and skills name the trade that mends it: "slow" is "performance".

use std::sync::LazyLock;

use super::words::term;

/// On each line, everyday words and then the terms of the trade that they hint at.
const TABLE: &str = include_str!("kin.txt");

/// The other words that a skill may have for a term of a plan.
pub fn kin_of(own: u32) -> Vec<&'static str> {
    // Each everyday term is in the high half of a number, and its line in the low half.
    static KEYS: LazyLock<Vec<u64>> = LazyLock::new(|| {
        let mut keys = Vec::new();
        for (line, at) in TABLE.lines().zip(0..) {
            for word in halves(line).0.split(' ') {
                keys.push(u64::from(term(word)) << 32 | at);
            }
        }
        keys
    });
    let mut kin = Vec::new();
    for &key in KEYS.iter().filter(|&key| key >> 32 == u64::from(own)) {
        let line = TABLE.lines().nth(key as u32 as usize).unwrap_or_default();
        for word in halves(line).1.trim().split(' ') {
            if term(word) != own && !kin.contains(&word) {
                kin.push(word);
            }
        }
    }
    kin
}

fn halves(line: &str) -> (&str, &str) {
    line.split_once(':').unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::words::telling;

    #[test]
    fn any_form_of_a_word_has_its_kin_once() {
        assert_eq!(kin_of(term("cancelled")), ["churn", "retention"]);
        assert_eq!(kin_of(term("tumours")), ["cancer"]);
        assert!(kin_of(term("porcelain")).is_empty());
    }

    #[test]
    fn each_word_of_the_table_can_be_met() {
        for line in TABLE.lines() {
            let (everyday, trade) = line.split_once(": ").unwrap();
            assert_eq!([telling(everyday).join(" "), telling(trade).join(" ")], [everyday, trade]);
        }
    }
}
