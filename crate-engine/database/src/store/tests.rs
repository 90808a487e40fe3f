//! Random writes and schema changes, checked against a plain list of rows.

use super::*;
use crate::random::Random;
use crate::schema::{Column, ColumnRule, Index};
use crate::value::{IntType, Row, Type, Value};
use std::ops::{Bound, RangeBounds};

impl Random {
    fn ty(&mut self) -> Type {
        let int = Type::Int;
        let types = [int(IntType::I32), int(IntType::U64), int(IntType::I128), Type::String, Type::F64];
        let ty = types[self.below(types.len())].clone();
        if self.below(6) == 0 { Type::option(ty) } else { ty }
    }

    /// Values that often collide, in full or in their first eight bytes.
    fn value(&mut self, ty: &Type) -> Value {
        let number = self.below(40) as i128 - 8;
        match ty {
            Type::Int(int) => int.wrapping(number),
            Type::String => Value::string(format!("{}{number}", "long key".repeat(self.below(2)))),
            Type::F64 => Value::F64(if number == 9 { f64::NAN } else { number as f64 / 4.0 }),
            _ => Value::option(ty.as_option().filter(|_| number > 0).map(|some| self.value(some))),
        }
    }

    fn row(&mut self, schema: &TableSchema) -> Row {
        schema.columns.iter().map(|column| self.value(&column.ty)).collect()
    }

    fn index(&mut self, width: usize) -> Index {
        let first = self.below(width);
        Index { columns: (0..=self.below(2)).map(|next| (first + next) % width).collect(), ..Index::default() }
    }

    fn bound(&mut self, ty: &Type) -> Bound<Value> {
        let value = self.value(ty);
        [Bound::Unbounded, Bound::Included(value.clone()), Bound::Excluded(value)][self.below(3)].clone()
    }
}

/// A table, and the rows that it should have, the oldest first.
#[derive(Clone)]
struct Model {
    table: Table,
    rows: Vec<Row>,
}

impl Model {
    fn new(random: &mut Random) -> Model {
        let columns = (0..3).map(|_| Column::new("column", random.ty())).collect();
        let mut schema = TableSchema { columns, ..TableSchema::default() };
        for column in 0..random.below(3) {
            schema.indexes.push(Index { columns: vec![column], ..Index::default() });
            schema.constraints.push(ColumnRule { name: "key".into(), column });
        }
        schema.indexes.push(random.index(3));
        Model { table: Table::new(Rc::new(schema)), rows: Vec::new() }
    }

    fn clashes(&self, row: &Row, except: Option<usize>) -> bool {
        let shares_key =
            |other: &Row| self.table.schema().constraints.iter().any(|it| other[it.column] == row[it.column]);
        self.rows.iter().enumerate().any(|(position, other)| Some(position) != except && shares_key(other))
    }

    fn change(&mut self, random: &mut Random) {
        let mut schema = TableSchema::clone(self.table.schema());
        let is_stored = !self.rows.is_empty() && random.below(4) == 0;
        let row = if is_stored { self.rows[random.below(self.rows.len())].clone() } else { random.row(&schema) };
        match random.below(200) {
            0 => assert_eq!(self.table.clear(), std::mem::take(&mut self.rows).len()),
            1..=2 => {
                schema.indexes.push(random.index(schema.columns.len()));
                self.table.adopt(Rc::new(schema));
            }
            3..=4 => {
                let ty = random.ty();
                let default = random.value(&ty);
                self.rows = self.rows.iter().map(|row| row.iter().chain([&default]).cloned().collect()).collect();
                schema.columns.push(Column::new("added", ty));
                self.table.append_cells(vec![default]);
                self.table.adopt(Rc::new(schema));
            }
            5..=7 => {
                let (index, wanted) = self.with_range(random, |table, index, range| table.delete_range(index, range));
                assert_eq!(index, wanted);
                self.rows.retain(|row| !wanted.contains(row));
            }
            8..=50 => {
                assert_eq!(self.table.delete(&row), self.rows.contains(&row));
                self.rows.retain(|other| *other != row);
            }
            51..=80 if !schema.constraints.is_empty() => {
                let old = self.rows.iter().position(|other| other[0] == row[0]);
                match (self.table.update(0, row.clone()), self.clashes(&row, old), old) {
                    (Ok(updated), false, Some(old)) => {
                        assert_eq!(updated.old, std::mem::replace(&mut self.rows[old], row))
                    }
                    (Err(UpdateError::Unique(_)), true, _) | (Err(UpdateError::NoSuchRow), false, None) => {}
                    wrong => panic!("{wrong:?}"),
                }
            }
            _ => {
                let wanted =
                    if self.rows.contains(&row) { Some(false) } else { (!self.clashes(&row, None)).then_some(true) };
                assert_eq!(self.table.insert(row.clone()).ok().map(|inserted| inserted.is_new), wanted);
                self.rows.extend((wanted == Some(true)).then_some(row));
            }
        }
    }

    /// What `use_range` gives for a random range of a random index, and the rows that are in that range.
    fn with_range(
        &mut self,
        random: &mut Random,
        use_range: fn(&mut Table, usize, KeyRange<'_>) -> Vec<Row>,
    ) -> (Vec<Row>, Vec<Row>) {
        let schema = self.table.schema().clone();
        let index = random.below(schema.indexes.len());
        let columns = &schema.indexes[index].columns;
        let key = |row: &Row| columns.iter().map(|&column| row[column].clone()).collect::<Vec<_>>();
        let fixed = random.below(columns.len());
        let prefix = &key(&random.row(&schema))[..fixed];
        let ty = &schema.columns[columns[fixed]].ty;
        let bounds = (random.bound(ty), random.bound(ty));

        let mut wanted = self.rows.clone();
        wanted.retain(|row| key(row).starts_with(prefix) && bounds.contains(&key(row)[fixed]));
        wanted.sort_by_key(key);
        (
            use_range(&mut self.table, index, KeyRange { prefix, start: bounds.0.as_ref(), end: bounds.1.as_ref() }),
            wanted,
        )
    }

    fn check(&mut self, random: &mut Random) {
        assert_eq!(self.table.scan().collect::<Vec<_>>(), self.rows);
        assert_eq!(self.table.len(), self.rows.len());
        let (found, wanted) = self.with_range(random, |table, index, range| table.range(index, range).collect());
        assert_eq!(found, wanted);
        let probe = random.row(self.table.schema());
        for (position, index) in self.table.schema().indexes.iter().enumerate() {
            assert_eq!(self.table.range(position, KeyRange::equal(&[])).count(), self.rows.len());
            let key: Vec<Value> = index.columns.iter().map(|&column| probe[column].clone()).collect();
            let first = self.rows.iter().find(|row| index.columns.iter().all(|&column| row[column] == probe[column]));
            assert_eq!(self.table.find(position, &key).as_ref(), first);
        }
    }
}

fn for_each_seed(test: fn(&mut Random, Model)) {
    for seed in 0..24 {
        println!("seed {seed}");
        let mut random = Random::new(seed);
        let model = Model::new(&mut random);
        test(&mut random, model);
    }
}

#[test]
fn indexes_agree_with_their_table() {
    for_each_seed(|random, mut model| {
        for _ in 0..400 {
            model.change(random);
            model.check(random);
        }
    });
}

#[test]
fn snapshots_and_scans_ignore_later_writes() {
    for_each_seed(|random, mut model| {
        let mut snapshots = Vec::new();
        for _ in 0..20 {
            snapshots.push((model.clone(), model.table.scan()));
            (0..20).for_each(|_| model.change(random));
        }
        for (mut snapshot, scan) in snapshots {
            assert_eq!(scan.collect::<Vec<_>>(), snapshot.rows);
            snapshot.check(random);
        }
    });
}

#[test]
fn changes_are_the_net_difference() {
    for_each_seed(|random, mut model| {
        for _ in 0..100 {
            let before = model.clone();
            (0..random.below(8)).for_each(|_| model.change(random));
            if before.table.schema().columns.len() == model.table.schema().columns.len() {
                let only_in =
                    |a: &Model, b: &Model| a.rows.iter().filter(|row| !b.rows.contains(row)).cloned().collect();
                let wanted = rows::Changes { inserted: only_in(&model, &before), deleted: only_in(&before, &model) };
                assert_eq!(model.table.changes_since(&before.table), wanted);
            }
        }
    });
}

#[test]
fn a_sequence_fills_zeros_and_wraps_with_its_column() {
    let (columns, sequences) =
        (vec![Column::new("id", Type::Int(IntType::U8))], vec![ColumnRule { name: "seq".into(), column: 0 }]);
    let mut table = Table::new(Rc::new(TableSchema { columns, sequences, ..TableSchema::default() }));
    let mut insert = |id| table.insert([Value::Int(id)].into()).unwrap().row[0].as_i128().unwrap();
    assert_eq!([insert(0), insert(9), insert(0)], [1, 9, 2]);
    assert_eq!((3..=257).map(|_| insert(0)).last(), Some(1));
}

#[test]
fn a_table_that_is_loaded_from_bytes_is_the_table_that_gave_them() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let mut table = Model::new(&mut random).table;
        let (schema, mut bytes) = (table.schema().clone(), Vec::new());
        (0..60).for_each(|_| drop(table.insert(random.row(&schema))));
        table.scan().for_each(|row| crate::value::bsatn::encode_row(&row, schema.types(), &mut bytes));

        let load = |count| Table::of_bsatn(schema.clone(), bytes.clone().into(), count);
        assert!(load(table.len() - 1).is_none() && load(table.len() + 1).is_none());
        let untouched = load(table.len()).unwrap();
        let (before, mut loaded) = (table.clone(), untouched.clone());
        for row in (0..20).map(|_| random.row(&schema)) {
            assert_eq!(loaded.insert(row.clone()).is_ok(), table.insert(row).is_ok());
        }
        assert!(loaded.scan().eq(table.scan()) && untouched.scan().eq(before.scan()));
        for index in 0..schema.indexes.len() {
            assert!(loaded.range(index, KeyRange::equal(&[])).eq(table.range(index, KeyRange::equal(&[]))));
        }
    }
}
