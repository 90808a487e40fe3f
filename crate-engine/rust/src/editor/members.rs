//! The fields of a struct or the variants of an enum, as text that can be moved about.

use super::{Code, Patch};
use rehearsal_database::value::{Location, Member, Name};
use rehearsal_host::program::Source;
use std::ops::Range;

pub struct Members<'a> {
    code: Code<'a>,
    bytes: Range<usize>,
    /// Each with the space, comments and attributes before it, a comma, and the comment that ends its line.
    pub texts: Vec<String>,
}

impl<'a> Members<'a> {
    /// The list that has a member at this place.
    pub fn around(source: &'a Source, member: &Location) -> Option<Self> {
        let (code, tokens) = Code::at(source, member)?;
        let opener = code.opener(tokens.start)?;
        let comment_after = |token: usize| {
            let line = code.slice(code.end(token)..code.start(token + 1)).lines().next();
            line.filter(|line| line.trim_start().starts_with("//")).unwrap_or_default()
        };
        let start = code.end(opener) + comment_after(opener).len();
        let (mut end, mut texts) = (start, Vec::new());
        for item in code.items(opener) {
            let last = if code.spelling(item.end) == "," { item.end } else { item.end - 1 };
            texts.push(format!("{},{}", code.slice(end..code.end(item.end - 1)), comment_after(last)));
            end = code.end(last) + comment_after(last).len();
        }
        Some(Self { code, bytes: start..end, texts })
    }

    /// Sorts the members, which are called `names`, as they are in `published`, with the others last.
    /// `None` if the text has other members too, as under a `#[cfg]`.
    pub fn restore_order(&self, names: &[Name], published: &[Name]) -> Option<Patch> {
        let mut order: Vec<(usize, &Name)> = names.iter().enumerate().collect();
        order.sort_by_key(|(_, name)| published.iter().position(|old| old == *name).unwrap_or(usize::MAX));
        (self.texts.len() == names.len()).then(|| self.arrange(order.into_iter().map(|(position, _)| position)))
    }

    /// Writes the members at these positions, in this order.
    pub fn arrange(&self, order: impl IntoIterator<Item = usize>) -> Patch {
        self.write(order.into_iter().filter_map(|position| self.texts.get(position)))
    }

    pub fn write<'t>(&self, texts: impl IntoIterator<Item = &'t String>) -> Patch {
        self.code.patch(self.bytes.clone(), texts.into_iter().map(String::as_str).collect::<String>())
    }
}

/// How the source writes a member. The schema has only its canonical name, such as `hit_points` for `hitPoints`.
pub fn spelling<'a>(source: &'a Source, member: &Member) -> Option<&'a str> {
    let (code, tokens) = Code::at(source, member.at.as_ref()?)?;
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    tokens.map(|token| code.spelling(token)).find(|word| plain(word) == plain(&member.name))
}
