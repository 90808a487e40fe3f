//! A persistent B+ tree of rows. A write copies only the nodes on its path that a snapshot still shares.
//!
//! The tree does not know its own order: each search brings a test that is true for the entries before the wanted
//! place. So an index needs no copy of its keys, and can be searched by a prefix of them.

use crate::value::Row;
use std::cell::LazyCell;
use std::rc::Rc;

/// Small in tests, so that a few rows make a deep tree.
const NODE_SIZE: usize = if cfg!(test) { 4 } else { 48 };

#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// A summary of the key, so that most comparisons never read the row.
    pub rank: u64,
    /// Rows are numbered as they are inserted, which orders those with equal keys.
    pub id: u64,
    pub row: Row,
}

/// A leaf has no children. A branch has the last entry of each child, and no child is empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    entries: Vec<Entry>,
    children: Vec<Rc<Node>>,
    /// Where a leaf's next entry goes if it follows the last one, as rows with one key do. Trying there first reads two
    /// entries, where a search of a large tree would miss the cache several times in each node.
    expected: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Tree {
    Built(Rc<Node>),
    /// It is built when it is first used, once for all its clones. Most publishes read few of a database's tables, and
    /// search fewer of its indexes.
    Deferred(Rc<LazyCell<Rc<Node>, Builder>>),
}

type Builder = Box<dyn FnOnce() -> Rc<Node>>;

impl Default for Tree {
    fn default() -> Self {
        Tree::Built(Rc::default())
    }
}

/// Finds a place among entries: how many of them come before it.
pub(super) type Search<'a> = &'a dyn Fn(&[Entry]) -> usize;

impl Tree {
    /// `sorted` is called when the tree is first used.
    pub fn deferred<I: IntoIterator<Item = Entry>>(sorted: impl FnOnce() -> I + 'static) -> Tree {
        Tree::Deferred(Rc::new(LazyCell::new(Box::new(|| Node::over(&mut sorted().into_iter())))))
    }

    #[inline(always)]
    fn root(&self) -> &Rc<Node> {
        match self {
            Tree::Built(root) => root,
            Tree::Deferred(root) => root,
        }
    }

    #[inline]
    fn root_mut(&mut self) -> &mut Rc<Node> {
        match self {
            Tree::Built(root) => root,
            Tree::Deferred(root) => {
                *self = Tree::Built(Rc::clone(root));
                self.root_mut()
            }
        }
    }

    pub fn is_shared_with(&self, other: &Tree) -> bool {
        match (self, other) {
            (Tree::Deferred(ours), Tree::Deferred(theirs)) => Rc::ptr_eq(ours, theirs),
            _ => Rc::ptr_eq(self.root(), other.root()),
        }
    }

    /// The entry at the place.
    pub fn at(&self, search: Search<'_>) -> Option<&Entry> {
        let mut node = &**self.root();
        loop {
            let position = search(&node.entries);
            match node.children.get(position) {
                Some(child) => node = child,
                None => return node.entries.get(position),
            }
        }
    }

    #[inline]
    pub fn last(&self) -> Option<&Entry> {
        self.root().entries.last()
    }

    pub fn insert(&mut self, entry: Entry, search: Search<'_>) {
        let sibling = Rc::make_mut(self.root_mut()).insert(entry, search);
        self.adopt(sibling);
    }

    /// Adds an entry after all the others, which takes no search.
    pub fn push(&mut self, entry: Entry) {
        let sibling = Rc::make_mut(self.root_mut()).push(entry);
        self.adopt(sibling);
    }

    /// Puts a new root over the old one and its sibling.
    #[inline(always)]
    fn adopt(&mut self, sibling: Option<Rc<Node>>) {
        if let Some(sibling) = sibling {
            *self = Tree::Built(Rc::new(Node::branch(vec![self.root().clone(), sibling])));
        }
    }

    /// Replaces or removes the entry at the place.
    pub fn replace(&mut self, replacement: Option<Entry>, search: Search<'_>) {
        let root = self.root_mut();
        Rc::make_mut(root).replace(replacement, search);
        while let [only] = &*root.children {
            *root = only.clone();
        }
    }

    pub fn cursor(&self, search: Search<'_>) -> Cursor {
        let root = self.root();
        let mut cursor = Cursor { node: root.clone(), position: search(&root.entries), above: Vec::new() };
        while cursor.descend() {
            cursor.position = search(&cursor.node.entries);
        }
        cursor
    }

    pub fn start(&self) -> Cursor {
        self.cursor(&|_| 0)
    }
}

impl Node {
    fn new(entries: Vec<Entry>, children: Vec<Rc<Node>>) -> Node {
        Node { entries, children, expected: 0 }
    }

    fn branch(children: Vec<Rc<Node>>) -> Node {
        Node::new(children.iter().filter_map(|child| child.entries.last().cloned()).collect(), children)
    }

    fn over(sorted: &mut dyn Iterator<Item = Entry>) -> Rc<Node> {
        let leaves = std::iter::repeat_with(|| Vec::from_iter(sorted.take(NODE_SIZE))).take_while(|it| !it.is_empty());
        let mut level: Vec<_> = leaves.map(|entries| Rc::new(Node::new(entries, Vec::new()))).collect();
        while level.len() > 1 {
            level = level.chunks(NODE_SIZE).map(|children| Rc::new(Node::branch(children.to_vec()))).collect();
        }
        level.pop().unwrap_or_default()
    }

    fn is_expected(&self, search: Search<'_>) -> bool {
        let start = self.expected.saturating_sub(1);
        let neighbours = self.entries.get(start..self.entries.len().min(self.expected + 1));
        neighbours.is_some_and(|neighbours| start + search(neighbours) == self.expected)
    }

    /// Returns the node's new right sibling, if it had to split.
    fn insert(&mut self, entry: Entry, search: Search<'_>) -> Option<Rc<Node>> {
        let is_in_run = self.children.is_empty() && self.is_expected(search);
        let position = if is_in_run { self.expected } else { search(&self.entries) };
        let is_last = position == self.entries.len();
        self.expected = position;
        let slot = position.min(self.children.len().saturating_sub(1));
        match self.children.get_mut(slot) {
            None => self.entries.insert(position, entry),
            Some(child) => {
                let sibling = Rc::make_mut(child).insert(entry, search);
                if is_last || sibling.is_some() {
                    self.refresh(slot);
                }
                let sibling = sibling?;
                self.entries.insert(slot + 1, sibling.entries.last()?.clone());
                self.children.insert(slot + 1, sibling);
            }
        }
        self.expected += 1;
        // A run leaves full nodes behind it.
        let at = if is_in_run || is_last { position.max(NODE_SIZE / 2) } else { NODE_SIZE / 2 };
        (self.entries.len() >= NODE_SIZE).then(|| self.split(at))
    }

    /// As [`Node::insert`] at the end.
    fn push(&mut self, entry: Entry) -> Option<Rc<Node>> {
        match self.children.last_mut().zip(self.entries.last_mut()) {
            None => self.entries.push(entry),
            Some((child, last)) => {
                *last = entry.clone();
                let sibling = Rc::make_mut(child).push(entry)?;
                let moved = std::mem::replace(last, child.entries.last()?.clone());
                self.entries.push(moved);
                self.children.push(sibling);
            }
        }
        (self.entries.len() >= NODE_SIZE).then(|| self.split(NODE_SIZE - 1))
    }

    #[cold]
    fn split(&mut self, at: usize) -> Rc<Node> {
        let mut entries = Vec::with_capacity(NODE_SIZE);
        entries.extend(self.entries.drain(at..));
        let children = self.children.split_off(at.min(self.children.len()));
        Rc::new(Node { entries, children, expected: self.expected.saturating_sub(at) })
    }

    /// Empty nodes are dropped, but thin ones are not merged: a tree is never deeper than its past size needed.
    fn replace(&mut self, replacement: Option<Entry>, search: Search<'_>) {
        let position = search(&self.entries);
        if let Some(child) = self.children.get_mut(position) {
            Rc::make_mut(child).replace(replacement, search);
            self.refresh(position);
        } else if let Some(entry) = self.entries.get_mut(position) {
            match replacement {
                Some(replacement) => *entry = replacement,
                None => drop(self.entries.remove(position)),
            }
        }
    }

    /// Takes note of a child's last entry, or of its having none.
    fn refresh(&mut self, position: usize) {
        let (Some(child), Some(entry)) = (self.children.get(position), self.entries.get_mut(position)) else { return };
        match child.entries.last() {
            Some(last) => *entry = last.clone(),
            None => {
                self.children.remove(position);
                self.entries.remove(position);
            }
        }
    }
}

/// A place in a snapshot of a tree.
#[derive(Clone, Debug)]
pub(super) struct Cursor {
    node: Rc<Node>,
    position: usize,
    above: Vec<(Rc<Node>, usize)>,
}

impl Cursor {
    #[inline]
    pub fn entry(&self) -> Option<&Entry> {
        self.node.entries.get(self.position)
    }

    /// The leaf's entries, if the cursor is at the first.
    #[inline]
    pub fn entered_leaf(&self) -> Option<&[Entry]> {
        (self.position == 0).then_some(&self.node.entries)
    }

    #[inline]
    pub fn advance(&mut self) {
        self.position += 1;
        if self.position >= self.node.entries.len() {
            self.settle();
        }
    }

    /// If both cursors are in one shared leaf, moves them past the largest subtree around it that they share.
    pub fn skip_shared(&mut self, other: &mut Cursor) -> bool {
        if !Rc::ptr_eq(&self.node, &other.node) || self.position != other.position || self.entry().is_none() {
            return false;
        }
        while self.above.last().zip(other.above.last()).is_some_and(|(ours, theirs)| Rc::ptr_eq(&ours.0, &theirs.0)) {
            self.ascend();
            other.ascend();
        }
        for cursor in [self, other] {
            cursor.position = cursor.node.entries.len();
            cursor.settle();
        }
        true
    }

    /// Moves from the end of a node to the next entry, if there is one.
    fn settle(&mut self) {
        while self.position >= self.node.entries.len() && self.ascend() {
            self.position += 1;
        }
        while self.descend() {}
    }

    fn ascend(&mut self) -> bool {
        self.above.pop().map(|parent| (self.node, self.position) = parent).is_some()
    }

    fn descend(&mut self) -> bool {
        let Some(child) = self.node.children.get(self.position).cloned() else { return false };
        self.above.push((std::mem::replace(&mut self.node, child), std::mem::take(&mut self.position)));
        true
    }
}

impl Iterator for Cursor {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let entry = self.entry()?.clone();
        self.advance();
        Some(entry)
    }
}
