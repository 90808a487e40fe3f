//! One pass of a search over what is known of a tree.

use super::{Search, Tree, paths};
use std::cell::RefCell;
use std::collections::BTreeSet;

/// A file that has not been read yet looks missing, and is noted.
pub(super) struct Reader<'a> {
    pub tree: &'a Tree,
    unread: RefCell<BTreeSet<String>>,
}

impl<'a> Reader<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Reader { tree, unread: RefCell::default() }
    }

    /// A path as the user knows it, from the folder that they gave.
    pub fn shown(&self, path: &str) -> String {
        Some(paths::name_in(&self.tree.start, path)).filter(|name| !name.is_empty()).unwrap_or_else(|| ".".into())
    }

    pub fn text(&self, path: &str) -> Option<&'a str> {
        let known = self.tree.texts.get(path);
        if known.is_none() {
            self.unread.borrow_mut().insert(path.into());
        }
        Some(known?.as_deref()?.trim_start_matches('\u{feff}'))
    }

    /// Ends the pass if it has met a file that is not read yet, since what it has concluded may then be wrong.
    pub fn settle(&self) -> Result<(), Search> {
        let unread = self.unread.take();
        if unread.is_empty() { Ok(()) } else { Err(Search::Needs(unread.into_iter().collect())) }
    }

    /// The listed files in a folder, at any depth.
    pub fn listed(&self, folder: &str) -> impl Iterator<Item = &'a str> {
        let start = &self.tree.start;
        let is_skipped = move |path: &str| path.strip_prefix(start).unwrap_or(path).split('/').any(Tree::skips);
        self.tree
            .paths
            .iter()
            .map(String::as_str)
            .filter(move |path| paths::is_within(path, folder) && !is_skipped(path))
    }
}
