//! Changes to a module's bytes, and how they are made.

use super::{Rewrite, Source};
use std::cmp::Reverse;
use std::ops::Range;

/// New text for some bytes of a file.
pub struct Patch {
    pub file: String,
    pub bytes: Range<usize>,
    pub text: String,
}

/// A [`Rewrite`] that has not been applied yet.
pub struct Edit {
    pub patches: Vec<Patch>,
    title: Option<String>,
    cost: Option<String>,
}

impl Edit {
    pub fn new(patches: impl IntoIterator<Item = Patch>) -> Self {
        Self { patches: patches.into_iter().collect(), title: None, cost: None }
    }

    pub fn titled(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    pub fn costing(self, cost: impl Into<String>) -> Self {
        Self { cost: Some(cost.into()), ..self }
    }

    /// `None` in the same cases as [`apply`].
    pub fn apply(self, source: &Source) -> Option<Rewrite> {
        Some(Rewrite { source: apply(source, self.patches)?, title: self.title, cost: self.cost })
    }
}

/// `None` if the patches change nothing, or if two overlap. Of two insertions at one spot, the later comes first.
pub fn apply(source: &Source, patches: impl IntoIterator<Item = Patch>) -> Option<Source> {
    let mut patches: Vec<Patch> = patches.into_iter().collect();
    patches.sort_by_key(|patch| (patch.file.clone(), Reverse(patch.bytes.start)));
    let mut edited = source.clone();
    for of_one_file in patches.chunk_by(|a, b| a.file == b.file) {
        let file = edited.files.get_mut(&of_one_file.first()?.file)?;
        let newline = if file.contains("\r\n") { "\r\n" } else { "\n" };
        let (mut rest, mut pieces) = (&**file, Vec::new());
        for Patch { bytes, text, .. } in of_one_file {
            pieces.push(rest.get(bytes.end..)?.to_owned());
            pieces.push(text.replace("\r\n", "\n").replace('\n', newline));
            rest = rest.get(..bytes.start)?;
        }
        pieces.push(rest.to_owned());
        *file = pieces.into_iter().rev().collect::<String>().into();
    }
    (edited != *source).then_some(edited)
}
