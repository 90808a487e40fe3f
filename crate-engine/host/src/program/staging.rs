//! A module on the way to the one that its author wants, which a [`Change::Stage`](super::Change::Stage) asks for.

use rehearsal_database::migrate::Move;
use rehearsal_database::schema::{Function, Schema, TableSchema};
use std::rc::Rc;

/// How a stage differs from the wanted module.
///
/// For each move, the editor declares the old table, and a [reducer](Move::reducer) that only the owner can call. That
/// is a scheduled one, whose row ends in the size of a batch. Every other use of a target must first finish the move.
#[derive(Clone, Debug)]
pub struct Staging {
    /// That of the wanted module.
    pub schema: Rc<Schema>,
    /// What ends a name that has to be another for now, such as `_v2`.
    pub suffix: String,
    /// The tables that have such a name, since an old one has theirs or has just had it.
    pub detours: Vec<Rc<TableSchema>>,
    /// The functions that have one, since a table's schedule is tied to its function's name.
    pub functions: Vec<Function>,
    pub moves: Vec<Move>,
}

impl Staging {
    pub fn is_detoured(&self, table: &TableSchema) -> bool {
        self.detours.iter().any(|it| it.name == table.name)
    }

    /// The canonical name that a wanted table has in this stage.
    pub fn name_of(&self, table: &TableSchema) -> String {
        format!("{}{}", table.name, if self.is_detoured(table) { &self.suffix } else { "" })
    }

    /// The wanted tables that have another name, or that rows are moving to.
    pub fn tables(&self) -> impl Iterator<Item = &TableSchema> {
        let targets = self.moves.iter().flat_map(|moving| &moving.targets).map(|target| &target.table);
        self.detours.iter().chain(targets.filter(|table| !self.is_detoured(table))).map(|table| &**table)
    }
}

/// The function that makes a move's new rows, as a file of its own.
///
/// A stage takes the function from the module's file of this name, if there is one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Converter {
    pub file: String,
    pub text: String,
    /// Whether it is the user's own, and has no gap left.
    pub is_filled_in: bool,
}

impl Converter {
    /// The user's own file. `gap` is the call that marks what is left to write.
    pub fn of_user(file: String, text: &str, gap: &str) -> Self {
        let has_gap = text.lines().any(|line| line.split("//").next().is_some_and(|code| code.contains(gap)));
        Self { file, text: text.into(), is_filled_in: !has_gap }
    }
}
