//! Tables, with their indexes, constraints, sequences and schedules.

use super::{Validator, all};
use crate::schema::typespace::row_type;
use crate::schema::{
    Column, ColumnDeclaration, ColumnRule, Function, Index, IndexDeclaration, IndexKind, Problem, Schedule,
    TableDeclaration, TableSchema,
};
use crate::value::{IntType, Name, Type};

impl Validator<'_> {
    pub(super) fn table(&mut self, declared: &TableDeclaration) -> Option<TableSchema> {
        let at = &declared.at;
        let name = self.canonical_name(&declared.accessor, declared.name.as_ref(), at)?;
        let columns = all(declared
            .columns
            .iter()
            .map(|it| Some(Column { default: it.default.clone(), ..self.column(&it.name, &it.ty, &it.at)? })))?;
        let mut table = TableSchema {
            name,
            accessor: declared.accessor.clone(),
            row_name: declared.row_name.clone(),
            columns,
            primary_key: declared.columns.iter().position(|column| column.is_primary_key),
            is_public: declared.is_public,
            is_event: declared.is_event,
            at: at.clone(),
            ..TableSchema::default()
        };
        let indexes = all(declared.indexes.iter().map(|index| self.index(&table, index)));
        let constraints = self.rules(&table, declared, "key", |column| {
            (column.is_unique || column.is_primary_key).then_some(&column.constraint_name)
        });
        let sequences =
            self.rules(&table, declared, "seq", |column| column.is_auto_inc.then_some(&column.sequence_name));
        let sequence_types = all(sequences.iter().flatten().map(|sequence| self.check_sequence(&table, sequence)));

        self.claim(table.accessor.clone(), at)?;
        if table.name.starts_with("st_") {
            return self.refuse(Problem::ReservedTableName { table: table.name }, at);
        }
        if table.name != table.accessor {
            self.claim(table.name.clone(), at)?;
        }
        sequence_types?;
        (table.indexes, table.constraints, table.sequences) = (indexes?, constraints?, sequences?);
        self.identifier(&table.accessor, at)?;
        Some(table)
    }

    fn index(&mut self, table: &TableSchema, declared: &IndexDeclaration) -> Option<Index> {
        let IndexDeclaration { kind, columns, at, .. } = declared.clone();
        let generate = |table_name: &str, spelling: fn(&Column) -> &str| -> Name {
            let columns: Vec<&str> = table.project(&columns).map(spelling).collect();
            format!("{table_name}_{}_idx_{}", columns.join("_"), kind.keyword()).into()
        };
        let source_name = declared.source_name.clone();
        let source_name =
            self.claim(source_name.unwrap_or_else(|| generate(&table.accessor, |it| &it.accessor)), &at)?;
        let name = declared.name.clone().unwrap_or_else(|| generate(&table.name, |column| &column.name));
        let name = self.identifier(&name, &at)?;
        if name != source_name {
            self.claim(name.clone(), &at)?;
        }
        if columns.iter().enumerate().any(|(seen, column)| columns.iter().take(seen).any(|other| other == column)) {
            return self.refuse(Problem::RepeatedIndexColumn { index: name, columns }, &at);
        }
        if let Some(column) = table.project(&columns).find(|it| kind == IndexKind::Direct && !is_direct_key(&it.ty)) {
            let ty = self.typespace.spell_use(&column.ty);
            return self.refuse(Problem::DirectIndexType { index: name, column: column.name.clone(), ty }, &at);
        }
        let accessor =
            if declared.accessor.is_empty() { Name::default() } else { self.identifier(&declared.accessor, &at)? };
        Some(Index { name, accessor, source_name, kind, columns, at })
    }

    /// The constraints or the sequences of a table. For a column that has one, `given` has any name that it was given.
    fn rules(
        &mut self,
        table: &TableSchema,
        declared: &TableDeclaration,
        suffix: &str,
        given: fn(&ColumnDeclaration) -> Option<&Option<Name>>,
    ) -> Option<Vec<ColumnRule>> {
        let columns = table.columns.iter().zip(&declared.columns).enumerate();
        let ruled = columns.filter_map(|(position, (column, declared))| Some((position, column, given(declared)?)));
        all(ruled.map(|(position, column, name)| {
            let name = name.clone().unwrap_or_else(|| format!("{}_{}_{suffix}", table.name, column.name).into());
            Some(ColumnRule { name: self.claim(name, &column.at)?, column: position })
        }))
    }

    fn check_sequence(&mut self, table: &TableSchema, sequence: &ColumnRule) -> Option<()> {
        match table.columns.get(sequence.column) {
            Some(column) if !matches!(column.ty, Type::Int(_) | Type::Opaque(_)) => {
                let (sequence, ty) = (sequence.name.clone(), self.typespace.spell_use(&column.ty));
                let problem =
                    Problem::SequenceType { sequence, table: table.accessor.clone(), column: column.name.clone(), ty };
                self.refuse(problem, &column.at)
            }
            _ => Some(()),
        }
    }

    pub(super) fn schedule(&mut self, table: &TableSchema, declared: &TableDeclaration) -> Option<Schedule> {
        let schedule = declared.schedule.as_ref()?;
        let name = schedule.name.clone().unwrap_or_else(|| format!("{}_sched", table.name).into());
        let name = self.claim(name, &table.at);
        let mut functions = self.module.reducers.iter().chain(&self.module.procedures);
        let explicit =
            functions.find(|function| function.accessor == schedule.function).and_then(|it| it.name.as_ref());
        let function = self.canonical_name(&schedule.function, explicit, &table.at);
        let type_of = |column: usize| table.columns.get(column).map(|column| &column.ty);
        let id_column = table.primary_key.filter(|&key| type_of(key) == Some(&Type::Int(IntType::U64)));
        let (Some(id_column), true) = (id_column, type_of(schedule.at_column).is_some_and(Type::is_schedule_at)) else {
            let columns = self.typespace.spell_definition(&row_type(declared));
            return self.refuse(Problem::ScheduleColumns { table: table.accessor.clone(), columns }, &table.at);
        };
        Some(Schedule {
            name: name?,
            function: function?,
            is_procedure: false,
            at_column: schedule.at_column,
            id_column,
        })
    }

    /// Checks that each schedule has a function that takes its row, and makes that function private.
    pub(super) fn link_schedules(
        &mut self,
        tables: &mut [TableSchema],
        reducers: &mut [Function],
        procedures: &mut [Function],
    ) -> Option<()> {
        if let Some(table) = tables.iter().find(|table| table.is_event && table.schedule.is_some()) {
            return self.refuse(Problem::ScheduledEventTable { table: table.name.clone() }, &table.at);
        }
        for table in tables {
            let Some(schedule) = &mut table.schedule else { continue };
            schedule.is_procedure = procedures.iter().any(|procedure| procedure.name == schedule.function);
            let function = schedule.function.clone();
            let Some(target) = reducers.iter_mut().chain(&mut *procedures).find(|it| it.name == function) else {
                self.report(Problem::ScheduledFunctionMissing { schedule: schedule.name.clone(), function }, &table.at);
                continue;
            };
            target.is_private |= !self.module.is_1x;
            if !matches!(&*target.parameters, [row] if row.ty.name() == table.row_name.as_ref()) {
                let row = self.typespace.number(table.row_name.as_ref()).unwrap_or_default();
                let actual = self.typespace.spell_definition(&Type::product(None, target.parameters.clone()));
                self.report(Problem::ScheduledFunctionParameters { function, row, actual }, &target.at);
            }
        }
        self.so_far_so_good()
    }
}

fn is_direct_key(ty: &Type) -> bool {
    match ty {
        Type::Int(int) => !int.is_signed() && int.bits() <= 64,
        Type::Opaque(_) => true,
        _ => ty.is_plain_enum(),
    }
}
