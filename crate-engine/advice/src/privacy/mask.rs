//! Covers secrets on their owner's own screen.
//!
//! A search cannot find what a module has made of a secret, so it is no way to decide what may leave. It only spares
//! the owner from showing a value to the room.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// A shorter value is masked only as a whole word, or `DEBUG=1` would eat every number.
const SHORT: usize = 4;
/// This many bytes from the start of a secret are masked also without the rest, as when a message was cut short.
const TELLING: usize = 12;
/// A word of a secret is masked by itself from this length on, as a module may show one field or one item of it.
const TELLING_WORD: usize = 6;

/// Hides some values, as they are and as Rust and JSON quote them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mask {
    spellings: BTreeSet<String>,
}

impl<Secret: AsRef<str>> FromIterator<Secret> for Mask {
    fn from_iter<I: IntoIterator<Item = Secret>>(secrets: I) -> Self {
        let mut spellings = BTreeSet::new();
        for secret in secrets {
            let secret = secret.as_ref();
            let quoted = [format!("{secret:?}"), serde_json::to_string(secret).unwrap_or_default()];
            let unquoted = quoted.iter().filter_map(|quoted| quoted.strip_prefix('"')?.strip_suffix('"'));
            let words = secret.split(|it: char| it.is_whitespace() || "\"',;:=&|/@{}[]".contains(it));
            let parts = secret.lines().map(str::trim).chain(words.filter(|word| word.len() >= TELLING_WORD));
            let all = unquoted.chain([secret]).chain(parts);
            spellings.extend(all.filter(|spelling| !spelling.trim().is_empty()).map(String::from));
        }
        Self { spellings }
    }
}

impl Mask {
    /// What stands in place of a secret, whatever its length.
    pub const COVER: &str = "***";

    pub fn is_empty(&self) -> bool {
        self.spellings.is_empty()
    }

    pub fn apply(&self, text: &str) -> String {
        let mut masked = String::with_capacity(text.len());
        let (mut covered_to, mut in_word) = (0, false);
        for (offset, character) in text.char_indices() {
            let rest = text.get(offset..).unwrap_or_default();
            // Secrets may overlap, so the inside of one is searched too.
            let length = self.spellings.iter().filter_map(|secret| found(secret, rest, in_word)).max();
            if offset >= covered_to {
                match length {
                    Some(_) => masked.push_str(Self::COVER),
                    None => masked.push(character),
                }
            }
            covered_to = covered_to.max(offset + length.unwrap_or_default());
            in_word = character.is_alphanumeric();
        }
        masked
    }
}

/// How many bytes of `secret` are at the start of `text`, if they give it away.
fn found(secret: &str, text: &str, in_word: bool) -> Option<usize> {
    let shared = secret.bytes().zip(text.bytes()).take_while(|(ours, theirs)| ours == theirs).count();
    let gives_away = if secret.len() < SHORT {
        !in_word && text.strip_prefix(secret).is_some_and(|after| !after.starts_with(char::is_alphanumeric))
    } else {
        shared >= secret.len().min(TELLING)
    };
    gives_away.then_some(shared)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masked(secrets: &[&str], text: &str) -> String {
        Mask::from_iter(secrets).apply(text)
    }

    #[test]
    fn a_secret_is_masked_wherever_it_stands() {
        assert_eq!(masked(&["hunter2", ""], "é hunter2, xhunter2y, hunter"), "é ***, x***y, hunter");
    }

    #[test]
    fn a_short_value_is_masked_as_a_word() {
        assert_eq!(masked(&["eu"], "queue in eu, not europe"), "queue in ***, not europe");
    }

    #[test]
    fn quoting_cutting_and_splitting_do_not_show_it() {
        let secret = "line \"one\"\nline two";
        assert_eq!(masked(&[secret], &format!("Err({secret:?})")), "Err(\"***\")");
        assert_eq!(masked(&[secret], "got line two"), "got ***");
        assert_eq!(masked(&["sk_live_0123456789abcdef"], "is sk_live_01234567…"), "is ***…");
    }

    #[test]
    fn a_field_or_an_item_is_masked_alone() {
        assert_eq!(masked(&[r#"{"id":1,"pass":"hunter22"}"#, "k1_AAAA,k2_BBBB"], "1 hunter22 k2_BBBB"), "1 *** ***");
    }

    #[test]
    fn overlapping_secrets_leave_nothing_of_either() {
        assert_eq!(masked(&["abcdef", "defghi"], "<abcdefghi>"), "<***>");
    }
}
