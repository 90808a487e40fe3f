//! From a description's tables to their declarations.

use super::Undescribed;
use super::declare::Declarer;
use super::raw::{self, Access, Algorithm, Owner, RawType, Rule};
use super::types::unusual;
use crate::schema::{
    ColumnDeclaration, ColumnDefault, IndexDeclaration, IndexKind, ScheduleDeclaration, TableDeclaration,
};
use crate::value::bsatn::{DecodeError, Reader};
use crate::value::{Name, Type};

impl Declarer<'_> {
    /// `None` if it has a flaw that leaves nothing to declare.
    pub fn table(&mut self, table: &raw::Table) -> Result<Option<TableDeclaration>, Undescribed> {
        let accessor = &table.accessor;
        if !matches!(self.module.typespace.get(table.row as usize), Some(RawType::Product(_))) {
            self.flaws.push(format!("Table {accessor} has invalid product_type_ref &{}", table.row));
            return Ok(None);
        }
        let row = self.types.used(&RawType::Ref(table.row))?;
        let mut schedules = self.module.schedules.iter().filter(|schedule| schedule.table == *accessor);
        let schedule = schedules.next().map(|it| ScheduleDeclaration {
            name: it.name.clone().filter(|_| self.module.is_1x),
            function: it.function.clone(),
            at_column: it.at_column.into(),
        });
        let is_nameless = |index: &raw::Index| index.source_name.is_none() && !self.module.is_1x;
        if row.name().is_none()
            || matches!(table.owner, Owner::System)
            || schedules.next().is_some()
            || table.indexes.iter().any(is_nameless)
        {
            return Err(unusual(format!("the table `{accessor}`")));
        }
        let column = |name: &Name, ty: &Type| ColumnDeclaration::new(name.clone(), ty.clone());
        let mut declared = TableDeclaration {
            accessor: accessor.clone(),
            name: self.table_names.get(accessor).cloned(),
            row_name: row.name().cloned(),
            columns: row.members().iter().map(|field| column(&field.name, &field.ty)).collect(),
            indexes: table.indexes.iter().map(|index| self.index(index)).collect(),
            is_public: matches!(table.access, Access::Public),
            is_event: table.is_event,
            schedule,
            at: None,
        };
        for index in &declared.indexes {
            let name = index.name.as_ref().or(index.source_name.as_ref()).unwrap_or(&index.accessor);
            if index.columns.is_empty() && index.kind != IndexKind::BTree {
                return Err(unusual(format!("the index `{name}`")));
            }
            let missing = index.columns.iter().filter(|&&column| column >= declared.columns.len());
            self.flaws.extend(missing.map(|&column| no_column(column, name, accessor)));
        }
        self.keys(table, &mut declared)?;
        self.sequences(table, &mut declared)?;
        self.defaults(table, &mut declared)?;
        Ok(Some(declared))
    }

    fn index(&self, index: &raw::Index) -> IndexDeclaration {
        let (kind, columns) = match &index.algorithm {
            Algorithm::BTree(columns) => (IndexKind::BTree, &columns[..]),
            Algorithm::Hash(columns) => (IndexKind::Hash, &columns[..]),
            Algorithm::Direct(column) => (IndexKind::Direct, std::slice::from_ref(column)),
        };
        let source_name = index.source_name.clone();
        let name = match self.module.is_1x {
            true => source_name.clone(),
            false => source_name.as_ref().and_then(|it| self.index_names.get(it)).cloned(),
        };
        let (accessor, columns) = (index.accessor.clone().unwrap_or_default(), columns.iter().map(|&it| it.into()));
        IndexDeclaration { accessor, name, source_name, kind, columns: columns.collect(), at: None }
    }

    /// The unique columns and the primary key.
    fn keys(&mut self, table: &raw::Table, declared: &mut TableDeclaration) -> Result<(), Undescribed> {
        let accessor = &table.accessor;
        for raw::Constraint { name, rule: Rule::Unique(columns) } in &table.constraints {
            let &[position] = &columns[..] else {
                return Err(Undescribed::Unsupported(format!(
                    "a unique constraint on several columns of `{accessor}`"
                )));
            };
            let is_indexed = declared.indexes.iter().any(|index| index.columns == [usize::from(position)]);
            match declared.columns.get_mut(usize::from(position)) {
                Some(column) if is_indexed && !column.is_unique => {
                    (column.is_unique, column.constraint_name) = (true, name.clone().filter(|_| self.module.is_1x));
                }
                _ => return Err(unusual(format!("a unique constraint of `{accessor}`"))),
            }
        }
        match table.primary_key[..] {
            [] => {}
            [key] => match declared.columns.get_mut(usize::from(key)) {
                Some(column) if column.is_unique => column.is_primary_key = true,
                Some(ColumnDeclaration { name, .. }) => self
                    .flaws
                    .push(format!("table `{accessor}` column `{name}` is primary key but has no unique constraint")),
                None => self.flaws.push(no_column(key.into(), accessor, accessor)),
            },
            _ => self.flaws.push(format!("table `{accessor}` has multiple primary key annotations")),
        }
        Ok(())
    }

    fn sequences(&mut self, table: &raw::Table, declared: &mut TableDeclaration) -> Result<(), Undescribed> {
        let owner = declared.name.as_ref().unwrap_or(&declared.accessor);
        for sequence in &table.sequences {
            let column = declared.columns.get_mut(usize::from(sequence.column)).filter(|it| !it.is_auto_inc);
            let column = column.ok_or_else(|| unusual(format!("a sequence of `{owner}`")))?;
            (column.is_auto_inc, column.sequence_name) = (true, sequence.name.clone());
            let name = sequence.name.clone().unwrap_or_else(|| format!("{owner}_{}_seq", column.name).into());
            let options = [
                ("increment", Some(sequence.step).filter(|&step| step != 1), "1"),
                ("max_value", sequence.most, "None"),
                ("min_value", sequence.least, "None"),
                ("start", sequence.start, "None"),
            ];
            for (option, value, wanted) in options {
                self.flaws.extend(value.map(|value| {
                    format!(
                        "sequence definition `{name}` specifies unsupported option `{option}` with value {value}, \
                         should be {wanted}"
                    )
                }));
            }
        }
        Ok(())
    }

    fn defaults(&mut self, table: &raw::Table, declared: &mut TableDeclaration) -> Result<(), Undescribed> {
        let accessor = &table.accessor;
        for raw::ColumnDefault { column: position, value } in &table.defaults {
            let Some(column) = declared.columns.get_mut(usize::from(*position)) else {
                self.flaws.push(no_column((*position).into(), accessor, accessor));
                continue;
            };
            match Reader::new(value).value(&column.ty) {
                Ok(value) => column.default = Some(ColumnDefault::Value(value)),
                Err(error @ DecodeError::PastLimit) => column.default = Some(ColumnDefault::Unknown(error.to_string())),
                Err(error) => self.flaws.push(format!(
                    "Failed to deserialize default value for table {accessor} column {position}: {error}"
                )),
            }
        }
        Ok(())
    }
}

fn no_column(column: usize, user: &Name, table: &Name) -> String {
    format!("column `{column}` referenced by def {user} not found in table `{table}`")
}
