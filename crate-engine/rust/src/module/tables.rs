//! A table's declaration.

use super::reader::{Reader, mistake};
use crate::natives::spacetimedb::{IndexLayout, ShapeId, TableLayout};
use crate::problem::Checked;
use crate::syntax::ast::{Export, Ident, Span};
use crate::syntax::export::{Algorithm, Role, ScheduleExport, TableExport};
use crate::types::{Ty, TyKind};
use crate::{ModuleId, Problem};
use rehearsal_database::schema::{
    ColumnDeclaration, ColumnDefault, IndexDeclaration, IndexKind, ScheduleDeclaration, TableDeclaration,
};
use rehearsal_database::value::{IntType, Type, Value};
use std::rc::Rc;

impl Reader<'_> {
    pub fn table(&mut self, module: ModuleId, table: &TableExport) -> Checked<()> {
        let row = self.krate.resolve_type(module, &table.row)?;
        let stored = self.storable(&row, table.row.span)?;
        let shapes: Rc<[ShapeId]> = self.layout.shapes.fields(stored.shape).into();
        let mut columns = Vec::new();
        for ((member, column), &shape) in stored.ty.members().iter().zip(&table.columns).zip(&*shapes) {
            if column.is_auto_inc && !matches!(member.ty, Type::Int(_) | Type::Opaque(_)) {
                let message = format!("`#[auto_inc]` needs an integer column, but this is `{}`", member.ty.rust());
                return Err(Problem::error(column.span, message));
            }
            let default = column.default.as_ref().map(|name| self.default(module, name, column.span, shape));
            columns.push(ColumnDeclaration {
                is_primary_key: column.is_primary_key,
                is_unique: column.is_unique,
                is_auto_inc: column.is_auto_inc,
                default: default.transpose()?,
                at: self.locate(column.span),
                ..ColumnDeclaration::new(member.name.clone(), member.ty.clone())
            });
        }
        check_direct_indexes(table, &columns)?;
        let schedule =
            table.schedule.as_ref().map(|it| self.schedule(module, table, it, &row, &columns)).transpose()?;

        let indexes = table
            .indexes
            .iter()
            .map(|index| IndexLayout { columns: index.columns.clone(), is_hash: index.algorithm == Algorithm::Hash });
        let layout = TableLayout {
            position: self.declarations.tables.len(),
            columns: shapes,
            has_sequence: table.columns.iter().any(|column| column.is_auto_inc),
            indexes: indexes.collect(),
        };
        self.layout.tables.insert(table.accessor.name.clone(), layout);
        self.declarations.tables.push(TableDeclaration {
            accessor: table.accessor.name.clone(),
            name: table.explicit_name.as_deref().map(Into::into),
            row_name: stored.ty.name().cloned(),
            columns,
            indexes: self.indexes(table),
            is_public: table.is_public,
            is_event: table.is_event,
            schedule,
            at: self.locate(table.span),
        });
        Ok(())
    }

    fn indexes(&self, table: &TableExport) -> Vec<IndexDeclaration> {
        let declarations = table.indexes.iter().map(|index| IndexDeclaration {
            accessor: index.accessor.name.clone(),
            name: index.explicit_name.as_deref().map(Into::into),
            source_name: None,
            kind: match index.algorithm {
                Algorithm::BTree => IndexKind::BTree,
                Algorithm::Hash => IndexKind::Hash,
                Algorithm::Direct => IndexKind::Direct,
            },
            columns: index.columns.clone(),
            at: self.locate(index.accessor.span),
        });
        declarations.collect()
    }

    fn default(&self, module: ModuleId, constant: &Ident, column: Span, shape: ShapeId) -> Checked<ColumnDefault> {
        let value = match self.constant(module, constant) {
            Ok(value) => value,
            Err(problem) if problem.is_error() => return Err(problem),
            Err(lack) => return Ok(ColumnDefault::Unknown(lack.message)),
        };
        let Ok(value) = self.layout.shapes.codec().value_to_database(shape, &value) else {
            return Ok(ColumnDefault::Unknown("a default of a type whose definition is not in the module".into()));
        };
        // The real macro drops the default inside a constant, which rustc refuses if it owns memory.
        let (_, ty) = self.krate.signature(self.krate.entry(module, &constant.name)?)?;
        if ty.referent().is_none() && owns_memory(&value) {
            let message = format!("destructor of `{}` cannot be evaluated at compile-time", self.krate.display(&ty));
            return Err(Problem::error(column, message));
        }
        Ok(ColumnDefault::Value(value))
    }

    fn schedule(
        &self,
        module: ModuleId,
        table: &TableExport,
        schedule: &ScheduleExport,
        row: &Ty,
        columns: &[ColumnDeclaration],
    ) -> Checked<ScheduleDeclaration> {
        for (position, (column, written)) in columns.iter().zip(&table.columns).enumerate() {
            let complaint = match &column.ty {
                Type::Opaque(_) => continue,
                ty if column.is_primary_key && *ty != Type::Int(IntType::U64) => {
                    "scheduled table primary key must be a `u64`"
                }
                ty if position == schedule.at_column && !ty.is_schedule_at() => {
                    "mismatched types: expected `ScheduleAt`"
                }
                _ => continue,
            };
            let span = if column.is_primary_key { written.span } else { table.span };
            return Err(Problem::error(span, complaint));
        }
        let marker = self.krate.resolve_type(module, &schedule.function)?;
        let invalid = |ty: &Ty| {
            let row = self.krate.display(row);
            let message = format!(
                "invalid signature for scheduled table reducer or procedure: it must take `{row}` as its sole argument"
            );
            mistake(ty, schedule.function.span, message)
        };
        let TyKind::Adt(id, _) = marker.kind() else { return Err(invalid(&marker)) };
        let adt = self.krate.adt(id).ok_or_else(|| invalid(&marker))?;
        let function = self.krate.exports().iter().find_map(|(home, export)| match &**export {
            Export::Function(it) if *home == adt.module && it.function.name == adt.ast.name.name => Some(it),
            _ => None,
        });
        let function = function.filter(|it| !matches!(it.role, Role::View { .. })).ok_or_else(|| invalid(&marker))?;
        let [_, (_, argument)] = &function.params[..] else { return Err(invalid(&marker)) };
        let argument = self.resolve(adt.module, argument)?;
        if argument != *row {
            return Err(invalid(&argument));
        }
        Ok(ScheduleDeclaration {
            name: None,
            function: function.source_name.as_str().into(),
            at_column: schedule.at_column,
        })
    }
}

fn check_direct_indexes(table: &TableExport, columns: &[ColumnDeclaration]) -> Checked<()> {
    let direct = table.indexes.iter().filter(|index| index.algorithm == Algorithm::Direct);
    let keys = direct.flat_map(|index| &index.columns).filter_map(|&at| columns.get(at).zip(table.columns.get(at)));
    for (column, written) in keys {
        let is_small_unsigned = matches!(column.ty, Type::Int(int) if !int.is_signed() && int.bits() <= 64);
        if !(is_small_unsigned || column.ty.is_plain_enum() || column.ty.opaque().is_some()) {
            let message = "column type must be a one of: `u8`, `u16`, `u32`, `u64`, or plain `enum`";
            return Err(Problem::error(written.span, message));
        }
    }
    Ok(())
}

fn owns_memory(value: &Value) -> bool {
    match value {
        Value::String(_) | Value::Array(_) => true,
        Value::Sum(variant) => owns_memory(variant.payload()),
        _ => value.items().iter().any(owns_memory),
    }
}
