//! The arguments of an attribute, such as `accessor = player, public`.

use super::{Code, Patch};
use rehearsal_database::value::Location;
use rehearsal_host::program::Source;
use std::ops::Range;

pub struct Arguments<'a> {
    code: Code<'a>,
    items: Vec<Range<usize>>,
}

impl<'a> Arguments<'a> {
    /// Those of the first attribute of this name from a place on.
    pub fn of(source: &'a Source, attribute: &str, from: &Location) -> Option<Self> {
        let (code, tokens) = Code::at(source, from)?;
        let name = code.find(&[attribute, "("]).find(|&token| token >= tokens.start)?;
        Some(Self { items: code.items(name + 1), code })
    }

    /// Those that this place is among.
    pub fn around(source: &'a Source, at: &Location) -> Option<Self> {
        let (code, tokens) = Code::at(source, at)?;
        let opener = code.opener(tokens.start).filter(|&opener| code.spelling(opener) == "(")?;
        Some(Self { items: code.items(opener), code })
    }

    fn named(&self, key: &str) -> Option<Range<usize>> {
        self.items.iter().find(|item| self.code.spelling(item.start) == key).cloned()
    }

    /// What stands after `key =`.
    pub fn value(&self, key: &str) -> Option<&'a str> {
        self.named(key).map(|item| self.code.text(item.start + 2..item.end))
    }

    /// A new argument goes second, after the accessor.
    pub fn set(&self, key: &str, value: &str) -> Option<Patch> {
        Some(match self.named(key) {
            Some(item) => self.code.replace(item, format!("{key} = {value}")),
            None => self.code.insert_after(self.items.first()?.end - 1, format!(", {key} = {value}")),
        })
    }

    /// Adds an argument that has no value.
    pub fn push(&self, word: &str) -> Option<Patch> {
        Some(self.code.insert_after(self.items.last()?.end - 1, format!(", {word}")))
    }

    pub fn remove(&self, key: &str) -> Option<Patch> {
        let item = self.named(key)?;
        Some(match self.code.spelling(item.end) {
            "," => self.code.remove(item.start..item.end + 1),
            _ => self.code.replace(item.start - 1..item.end, ""),
        })
    }
}
