//! Taking a table's rows to another table, which is how they get past a change that the server refuses.

use super::{Conversion, Origin};
use crate::schema::{Column, ColumnDefault, TableSchema};
use crate::value::{Member, Name, Row, Value};
use std::rc::Rc;

/// All the rows of one table, each of which becomes a row in each target.
#[derive(Clone, Debug)]
pub struct Move {
    /// What the names of its functions and helpers are made from.
    pub stem: Name,
    pub from: Rc<TableSchema>,
    /// The table that takes its place, and then any that are split off from it.
    pub targets: Vec<Target>,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub table: Rc<TableSchema>,
    /// For each of its columns.
    pub origins: Vec<Origin>,
}

/// The constraint that a column still has while a plan keeps its table in the old shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeptKey {
    Primary,
    Unique,
    None,
}

impl KeptKey {
    pub fn of(table: &TableSchema, column: usize, is_moving: bool) -> Self {
        // A copy of a row is inserted to learn the sequence's next number, which a key on another column would refuse.
        let may_be_key = table.is_numbered(column) || table.sequences.is_empty() || table.schedule.is_some();
        if table.primary_key == Some(column) && may_be_key {
            Self::Primary
        } else if table.is_unique(column) && !is_moving {
            Self::Unique
        } else {
            Self::None
        }
    }
}

impl Move {
    /// `split_off` are new tables, which may have taken the columns that `to` lacks.
    pub fn new(stem: Name, from: &Rc<TableSchema>, to: &Rc<TableSchema>, split_off: &[&Rc<TableSchema>]) -> Self {
        let members = |table: &TableSchema| Column::row_type(&table.columns).members().to_vec();
        let (old, new) = (members(from), members(to));
        let has = |table: &TableSchema, name: &Name| table.columns.iter().any(|it| it.name == *name);
        let lost = |name: &Name| has(from, name) && !has(to, name);
        let split_off = split_off.iter().filter(|table| table.columns.iter().any(|it| lost(&it.name)));
        let split_off: Vec<Target> = split_off
            .map(|table| Target::new(table, |position| split_origin(from, &table.columns[position])))
            .collect();

        let has_gone_elsewhere = |name: &Name| lost(name) && split_off.iter().any(|it| has(&it.table, name));
        let origin = |position: usize| match (Origin::of(&old, &new, position), &new[position]) {
            (Origin::Taken(source, _), _) if has_gone_elsewhere(&old[source].name) => Origin::Unknown,
            (origin, _) => origin,
        };
        let mut successor = Target::new(to, origin);
        // With `#[default(0)] losses` where `wins` was, the author may have meant a new name or a new column.
        for (origin, Column { name, default, .. }) in successor.origins.iter_mut().zip(&to.columns) {
            if matches!(origin, Origin::Taken(..)) && default.is_some() && !has(from, name) {
                *origin = Origin::Unknown;
            }
        }
        Self { stem, from: from.clone(), targets: [successor].into_iter().chain(split_off).collect() }
    }

    /// The accessor of the reducer that moves a batch.
    pub fn reducer(&self) -> String {
        format!("migrate_{}_rows", self.stem)
    }

    /// Each column of each target, with its origin.
    pub fn columns(&self) -> impl Iterator<Item = (&Target, &Column, &Origin)> {
        let targets = self.targets.iter();
        targets
            .flat_map(|it| it.table.columns.iter().zip(&it.origins).map(move |(column, origin)| (it, column, origin)))
    }

    /// The columns whose values only the module's author knows.
    pub fn unknown(&self) -> impl Iterator<Item = &Column> {
        self.columns().filter(|(.., origin)| !origin.is_known()).map(|(_, column, _)| column)
    }

    /// The first column that takes its values from this old one, and how.
    pub fn taken(&self, position: usize) -> Option<(&Column, &Conversion)> {
        self.columns().find_map(|(_, new, origin)| match origin {
            Origin::Taken(source, conversion) if *source == position => Some((new, conversion)),
            _ => None,
        })
    }

    /// The old column that a target's column keeps the numbers of, if that had a sequence too.
    pub fn numbered_source(&self, target: &Target, position: usize) -> Option<&Column> {
        let origin @ Origin::Taken(source, _) = &target.origins[position] else { return None };
        (origin.is_known() && self.from.is_numbered(*source)).then(|| &self.from.columns[*source])
    }

    /// How many columns take their values from this old one.
    pub fn uses(&self, position: usize) -> usize {
        self.columns().filter(|(.., origin)| matches!(origin, Origin::Taken(source, _) if *source == position)).count()
    }

    /// The old columns whose values go nowhere.
    pub fn dropped(&self) -> impl Iterator<Item = &Column> {
        self.from.columns.iter().enumerate().filter(|(position, _)| self.uses(*position) == 0).map(|(_, it)| it)
    }
}

impl Target {
    fn new(table: &Rc<TableSchema>, origin_by_name: impl Fn(usize) -> Origin) -> Self {
        let origin = |(position, column): (usize, &Column)| match (origin_by_name(position), &column.default) {
            (taken @ Origin::Taken(..), _) => taken,
            (_, Some(ColumnDefault::Value(value))) => Origin::Default(value.clone()),
            (_, Some(ColumnDefault::Unknown(_))) => Origin::Unknown,
            _ if table.is_numbered(position) => Origin::Numbered,
            (other, None) => other,
        };
        Self { table: table.clone(), origins: table.columns.iter().enumerate().map(origin).collect() }
    }

    /// The `auto_inc` columns whose numbers come with the rows, and which the new sequence must therefore pass.
    pub fn kept_numbers(&self) -> impl Iterator<Item = usize> {
        self.table.sequences.iter().map(|it| it.column).filter(|&column| self.origins[column] != Origin::Numbered)
    }

    /// The row that an old one becomes.
    ///
    /// # Errors
    ///
    /// The first column whose value does not fit. A kept number of 0 does not, since an insert would replace it.
    pub fn convert(&self, old: &[Value]) -> Result<Row, &Column> {
        let cells =
            self.origins.iter().zip(&self.table.columns).map(|(origin, it)| origin.apply(old, &it.ty).ok_or(it));
        let row = cells.collect::<Result<Row, _>>()?;
        self.kept_numbers().find(|&it| row[it].as_i128() == Some(0)).map_or(Ok(row), |it| Err(&self.table.columns[it]))
    }
}

/// In a table that is split off from `player`, `gold` is its `gold`, and `player_id` its key.
fn split_origin(from: &TableSchema, column: &Column) -> Origin {
    let is_key = |key: &usize| {
        let endings = ["", "_id", &format!("_{}", from.columns[*key].name)];
        column.name.strip_prefix(&*from.name).is_some_and(|ending| endings.contains(&ending))
    };
    match from.columns.iter().position(|it| it.name == column.name).or(from.primary_key.filter(is_key)) {
        Some(source) => Origin::Taken(source, Conversion::between(&from.columns[source].ty, &column.ty)),
        None => Origin::of(&[], &[Member::new(column.name.clone(), column.ty.clone())], 0),
    }
}
