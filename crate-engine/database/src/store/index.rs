//! Rows in the order of some of their columns. Btree, hash and direct indexes all give the same answers.

use super::rows::{Padding, Rows};
use super::tree::{Entry, Tree};
use crate::value::{Row, Type, Value, compare_bits};
use std::cmp::Ordering;
use std::ops::Bound;
use std::rc::Rc;

/// About the square root of a node's size.
const STRIDE: usize = if cfg!(test) { 2 } else { 6 };

/// Keys of an index: its first columns equal `prefix`, and the next one is between the bounds.
#[derive(Clone, Copy, Debug)]
pub struct KeyRange<'a> {
    pub prefix: &'a [Value],
    pub start: Bound<&'a Value>,
    pub end: Bound<&'a Value>,
}

impl<'a> KeyRange<'a> {
    /// The keys that equal `prefix`, or begin with it.
    pub fn equal(prefix: &'a [Value]) -> Self {
        KeyRange { prefix, start: Bound::Unbounded, end: Bound::Unbounded }
    }
}

#[derive(Clone, Debug)]
pub(super) struct IndexTree {
    pub order: Order,
    pub is_unique: bool,
    pub tree: Tree,
}

/// How an index sorts its entries: by rank, then by its columns, then by id.
#[derive(Clone, Debug)]
pub(super) struct Order {
    pub columns: Rc<[usize]>,
    /// 1 if equal ranks mean equal first columns, as for integers, and otherwise 0.
    pub settled_by_rank: usize,
    pub padding: Padding,
    /// It finds the very same row, and so tells -0 from 0.
    pub is_bitwise: bool,
}

impl Order {
    pub fn new(columns: Rc<[usize]>, first: Option<&Type>, padding: Padding) -> Order {
        let is_exact = match first {
            Some(Type::Int(int)) => int.bits() <= 64,
            other => matches!(other, Some(Type::Bool | Type::Timestamp | Type::TimeDuration)),
        };
        Order { columns, settled_by_rank: is_exact.into(), padding, is_bitwise: false }
    }

    pub fn key<'a>(&'a self, row: &'a [Value]) -> impl Iterator<Item = &'a Value> + Clone {
        self.columns.iter().map(|&column| self.padding.cell(row, column))
    }

    #[inline(always)]
    pub fn entry(&self, id: u64, row: &Row) -> Entry {
        let rank = self.columns.first().map_or(0, |&column| self.padding.cell(row, column).sort_key());
        Entry { rank, id, row: row.clone() }
    }

    #[inline]
    pub fn compare_keys(&self, a: &Entry, b: &Entry) -> Ordering {
        match a.rank.cmp(&b.rank) {
            Ordering::Equal if self.columns.len() > self.settled_by_rank => self.compare_cells(&a.row, &b.row),
            order => order,
        }
    }

    fn compare_cells(&self, a: &[Value], b: &[Value]) -> Ordering {
        match self.key(a).cmp(self.key(b)) {
            Ordering::Equal if self.is_bitwise => compare_bits(self.key(a), self.key(b)),
            order => order,
        }
    }

    /// Finds where `wanted` is, or belongs.
    fn place<'a>(&'a self, wanted: &'a Entry) -> impl Fn(&[Entry]) -> usize {
        |entries| match self.columns.len() > self.settled_by_rank {
            true => partition(entries, |entry| self.compare_keys(entry, wanted).then(entry.id.cmp(&wanted.id)).is_lt()),
            false => count(entries, |it| (it.rank < wanted.rank) | (it.rank == wanted.rank) & (it.id < wanted.id)),
        }
    }

    /// Finds the first entry that begins with `prefix` and `last`, or with `is_after`, the first one past those.
    fn edge<'a>(&'a self, prefix: &'a [Value], last: Option<&'a Value>, is_after: bool) -> impl Fn(&[Entry]) -> usize {
        let rank = prefix.first().or(last).map(Value::sort_key);
        let length = prefix.len() + usize::from(last.is_some());
        let compare = move |entry: &Entry| match rank.map_or(Ordering::Equal, |rank| entry.rank.cmp(&rank)) {
            Ordering::Equal if length > self.settled_by_rank => {
                self.key(&entry.row).take(length).cmp(prefix.iter().chain(last))
            }
            order => order,
        };
        move |entries| {
            partition(entries, |entry| if is_after { compare(entry).is_le() } else { compare(entry).is_lt() })
        }
    }
}

/// How many entries come before a place. New keys usually go last, so that is tried first.
#[inline]
pub(super) fn partition(entries: &[Entry], is_before: impl Fn(&Entry) -> bool) -> usize {
    if entries.last().is_none_or(&is_before) { entries.len() } else { entries.partition_point(is_before) }
}

/// As [`partition`], for a cheap test. Counting reads memory in order and has no branch to mispredict, so in a node it
/// beats halving.
#[inline(always)]
fn count(entries: &[Entry], is_before: impl Fn(&Entry) -> bool) -> usize {
    if entries.last().is_none_or(&is_before) {
        return entries.len();
    }
    let mut start = 0;
    for last in (STRIDE - 1..entries.len()).step_by(STRIDE) {
        start += STRIDE * usize::from(is_before(&entries[last]));
    }
    for entry in &entries[start..entries.len().min(start + STRIDE)] {
        start += usize::from(is_before(entry));
    }
    start
}

impl IndexTree {
    pub fn build(order: Order, is_unique: bool, rows: &Tree) -> IndexTree {
        let (by, rows) = (order.clone(), rows.clone());
        let tree = Tree::deferred(move || {
            let mut entries: Vec<Entry> = rows.start().map(|entry| by.entry(entry.id, &entry.row)).collect();
            entries.sort_unstable_by(|a, b| by.compare_keys(a, b).then(a.id.cmp(&b.id)));
            entries
        });
        IndexTree { order, is_unique, tree }
    }

    /// Adds a row whose id is the highest, and which so goes after those with its key.
    pub fn add(&mut self, id: u64, row: &Row) {
        let entry @ Entry { rank, .. } = self.order.entry(id, row);
        if self.is_past_all(&entry) {
            self.tree.push(entry);
        } else if self.order.columns.len() == self.order.settled_by_rank {
            self.tree.insert(entry, &|entries| count(entries, |other| other.rank <= rank));
        } else {
            self.insert(entry);
        }
    }

    fn insert(&mut self, entry: Entry) {
        self.tree.insert(entry.clone(), &self.order.place(&entry));
    }

    /// Whether its rank alone puts an entry last, as that of a new number from a sequence does.
    #[inline(always)]
    fn is_past_all(&self, entry: &Entry) -> bool {
        self.tree.last().is_none_or(|last| last.rank < entry.rank)
    }

    pub fn remove(&mut self, id: u64, row: &Row) {
        self.tree.replace(None, &self.order.place(&self.order.entry(id, row)));
    }

    pub fn update(&mut self, id: u64, old: &Row, new: &Row) {
        let (before, after) = (self.order.entry(id, old), self.order.entry(id, new));
        if self.order.compare_keys(&before, &after).is_eq() {
            self.tree.replace(Some(after), &self.order.place(&before));
        } else {
            self.remove(id, old);
            self.insert(after);
        }
    }

    /// The first entry with the same key as `row`.
    pub fn holder(&self, row: &Row) -> Option<&Entry> {
        let wanted = Some(self.order.entry(0, row)).filter(|wanted| !self.is_past_all(wanted))?;
        self.tree.at(&self.order.place(&wanted)).filter(|entry| self.order.compare_keys(entry, &wanted).is_eq())
    }

    pub fn find(&self, key: &[Value]) -> Option<&Entry> {
        let entry = self.tree.at(&self.order.edge(key, None, false))?;
        self.order.key(&entry.row).take(key.len()).eq(key).then_some(entry)
    }

    pub fn range(&self, range: KeyRange<'_>) -> Rows {
        let edge = |bound, is_end: bool| match bound {
            Bound::Included(value) => self.order.edge(range.prefix, Some(value), is_end),
            Bound::Excluded(value) => self.order.edge(range.prefix, Some(value), !is_end),
            Bound::Unbounded => self.order.edge(range.prefix, None, is_end),
        };
        let (cursor, end) = (self.tree.cursor(&edge(range.start, false)), edge(range.end, true));
        // Bounds in the wrong order put the first entry past the end.
        let end = cursor.entry().filter(|&first| end(std::slice::from_ref(first)) == 0).or_else(|| self.tree.at(&end));
        let end = end.map(|entry| entry.id);
        Rows::new(cursor, end, self.order.padding.clone())
    }

    /// Each set of two or more rows with one key, in key order.
    pub fn duplicates(&self) -> Vec<Vec<Entry>> {
        let entries: Vec<Entry> = self.tree.start().collect();
        let groups = entries.chunk_by(|a, b| self.order.compare_keys(a, b).is_eq());
        groups.filter(|group| group.len() > 1).map(<[Entry]>::to_vec).collect()
    }
}
