//! What makes the server panic in the middle of a publish. Its transaction is lost, so the database stays as it was.

use crate::schema::{Column, IndexKind, Schema};
use crate::value::{IntType, Location, Name, Type};
use std::fmt;

/// `Display` gives the server's message, less the number of the task that panicked.
#[derive(Clone, Debug)]
pub enum Crash {
    /// A column is created with a type that contains itself.
    StoresRecursion(Recursion),
    /// The plan compares a column of a table, or else of a view, whose type contains itself.
    ComparesRecursion { recursion: Recursion, is_view: bool },
    /// A unique direct index is added over a key above `u32::MAX`.
    LargeDirectKey { table: Name, index: Name, at: Option<Location> },
    /// A column of an event table changes type and gains `auto_inc`, and its old index is searched by the new type.
    RetypedIndex { table: Name, column: Column, old: IntType, kind: IndexKind, is_unique: bool },
    /// An index or a sequence passes from one table to another, and the plan looks for it in one that is not there.
    PartChangesTable { part: Name, at: Option<Location> },
}

/// A column or a parameter whose type contains itself. Validation allows that, and nothing after it does.
#[derive(Clone, Debug)]
pub struct Recursion {
    /// The table or the view.
    pub owner: Name,
    pub column: Column,
    /// The struct or enum that is met inside itself.
    pub ty: Name,
    /// That type's number in the module.
    number: usize,
}

impl Recursion {
    pub(super) fn among<'a>(
        columns: impl IntoIterator<Item = &'a Column>,
        owner: &Name,
        schema: &Schema,
    ) -> Option<Recursion> {
        columns.into_iter().find_map(|column| {
            let found = column.ty.find(&|ty| matches!(ty, Type::Recursive(_)))?;
            let (ty, number) = (found.to_string().into(), schema.type_number(found).unwrap_or_default());
            Some(Recursion { owner: owner.clone(), column: column.clone(), ty, number })
        })
    }

    fn unresolved(&self, expectation: &str) -> String {
        format!("{expectation}: RecursiveTypeRef(AlgebraicTypeRef({}))", self.number)
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = match self {
            Crash::StoresRecursion(recursion) => recursion.unresolved("validated module should have all types resolve"),
            Crash::ComparesRecursion { recursion, is_view: true } => {
                recursion.unresolved("valid ViewDefs must have valid type refs")
            }
            Crash::ComparesRecursion { recursion, .. } => {
                recursion.unresolved("valid TableDef must have valid type refs")
            }
            Crash::LargeDirectKey { .. } => "internal error: entered unreachable code: non-matching index kinds".into(),
            Crash::RetypedIndex { column, old, kind, is_unique, .. } => {
                format!("value {}(1) is not compatible with index {}", column.ty, empty_index(*old, *kind, *is_unique))
            }
            Crash::PartChangesTable { .. } => "called `Option::unwrap()` on a `None` value".into(),
        };
        write!(f, "a task panicked with message {message:?}")
    }
}

/// As the server's `{:?}` prints it. Only a btree's contents are spelled out.
fn empty_index(key: IntType, kind: IndexKind, is_unique: bool) -> String {
    match (kind, is_unique) {
        (IndexKind::BTree, true) => format!("UniqueBTree{key:?}(UniqueBTreeIndex {{ map: {{}}, num_key_bytes: () }})"),
        (IndexKind::BTree | IndexKind::Direct, false) => {
            format!("BTree{key:?}(BTreeIndex {{ map: {{}}, num_rows: 0, num_key_bytes: () }})")
        }
        (IndexKind::Direct, true) => format!("UniqueDirect{key:?}(..)"),
        (IndexKind::Hash, true) => format!("UniqueHash{key:?}(..)"),
        (IndexKind::Hash, false) => format!("Hash{key:?}(..)"),
    }
}
