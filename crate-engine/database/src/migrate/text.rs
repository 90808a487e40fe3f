//! A plan as `spacetime publish` prints it.

use super::plan::index_named;
use super::server_debug::ServerDebug;
use super::{Plan, Step, StepKind};
use crate::schema::{Column, ColumnDefault, ColumnRule, Schedule, Schema, TableSchema, ViewSchema};

impl Plan {
    /// The server's own rendering, without colours.
    pub fn text(&self) -> String {
        let rule = "━".repeat(60);
        let steps: String = self.steps.iter().filter_map(|step| self.step_text(step)).collect();
        format!("{rule}\nDatabase Migration Plan\n{rule}\n\n{steps}")
    }

    /// The step's part of [`Plan::text`]. Some steps have none.
    pub fn step_text(&self, step: &Step) -> Option<String> {
        use StepKind::*;
        let (name, old, new) = (&step.name, self.old_table(step), self.new_table(step));
        let (verb, schema, table) = match step.kind {
            RemoveIndex
            | RemoveConstraint
            | RemoveSequence
            | RemoveSchedule
            | RemoveView
            | RemoveRowLevelSecurity
            | RemoveTable => ("Removed", &self.old, old),
            AddColumns | AddTable | AddIndex | AddConstraint | AddSequence | AddSchedule | AddView
            | AddRowLevelSecurity => ("Created", &self.new, new),
            _ => ("Changed", &self.new, new),
        };
        let owner = step.table.as_deref().unwrap_or_default();
        let column =
            |rules: &[ColumnRule]| Some(column_names(table?, &[rules.iter().find(|it| it.name == *name)?.column]));
        let subject = match step.kind {
            AddTable => table_text(table?),
            RemoveTable => format!("table: {name}\n\n"),
            AddView | RemoveView => return Some(format!("▸ ▸ {verb} {}", view_text(schema.view(name)?))),
            AddIndex | RemoveIndex | ChangeIndexSourceName => {
                format!(
                    "index {name} on [{}] of table {owner}\n",
                    column_names(table?, &index_named(table?, name)?.columns)
                )
            }
            AddConstraint | RemoveConstraint => {
                format!("unique constraint {name} on [{}] of table {owner}\n", column(&table?.constraints)?)
            }
            AddSequence | RemoveSequence => {
                format!("auto-increment constraint {name} on column {} of table {owner}\n", column(&table?.sequences)?)
            }
            AddSchedule | RemoveSchedule => {
                let schedule = table?.schedule.as_ref()?;
                format!("schedule for table {owner} calling {} {}\n", function_kind(schedule), schedule.function)
            }
            AddRowLevelSecurity | RemoveRowLevelSecurity => {
                let has = |schema: &Schema| schema.filters.iter().any(|filter| filter.sql == *name);
                (has(&self.old) != has(&self.new)).then(|| format!("row level security policy:\n    `{name}`\n"))?
            }
            ChangeColumns => format!("columns for table {name}\n{}", self.modified_columns(old?, new?)),
            AddColumns => added_columns(name, new?.columns.get(old?.columns.len()..)?),
            ReschemaEventTable => format!("schema of event table {name}\n"),
            ChangeTableAccessorName => format!("table accessor name for {name}\n"),
            ChangeColumnAccessorName => format!("column accessor name for {name}.{}\n", step.column.as_ref()?),
            ChangeAccess => format!("access for table {name} ({} → {})\n", access(old?), access(new?)),
            ChangePrimaryKey => match (old?.primary_key, new?.primary_key) {
                (_, None) => format!("primary key on table {name} (removed)\n"),
                (None, Some(key)) => format!("primary key on table {name} (added on column {key})\n"),
                (Some(_), Some(key)) => format!("primary key on table {name} (changed to column {key})\n"),
            },
            UpdateView => return None,
            DisconnectAllUsers => {
                return Some("!!! Warning: All clients will be disconnected due to breaking schema changes\n".into());
            }
        };
        Some(format!("▸ {verb} {subject}"))
    }

    /// The server compares the numbers of the module's types here, so it lists a column when its number has changed.
    fn modified_columns(&self, old: &TableSchema, new: &TableSchema) -> String {
        let pairs = old.columns.iter().zip(&new.columns);
        let modified = pairs.filter(|(old, new)| self.old.spell_use(&old.ty) != self.new.spell_use(&new.ty));
        modified.map(|(old, new)| format!("    ~ Modified: {} ({} → {})\n", new.name, old.ty, new.ty)).collect()
    }
}

fn added_columns(table: &str, added: &[Column]) -> String {
    let lines = added.iter().map(|Column { name, ty, default, .. }| match default {
        Some(ColumnDefault::Value(value)) => format!("    + {name}: {ty} (default: {:#?})\n", ServerDebug(value, ty)),
        _ => format!("    + {name}: {ty}\n"),
    });
    format!("column{} in table {table}\n{}", if added.len() > 1 { "s" } else { "" }, lines.collect::<String>())
}

fn table_text(table: &TableSchema) -> String {
    let sorted = |mut lines: Vec<String>| {
        lines.sort();
        lines
    };
    let names = |columns: &[usize]| column_names(table, columns);
    let constraints = table.constraints.iter().map(|it| format!("{} on [{}]", it.name, names(&[it.column])));
    let indexes = table.indexes.iter().map(|it| format!("{} on [{}]", it.name, names(&it.columns)));
    let sequences = table.sequences.iter().map(|it| format!("{} on {}", it.name, names(&[it.column])));
    let schedule = table.schedule.iter().map(|it| format!("Calls {}: {}", function_kind(it), it.function));
    let sections = [
        section("Columns", typed(&table.columns)),
        section("Unique constraints", sorted(constraints.collect())),
        section("Indexes", sorted(indexes.collect())),
        section("Auto-increment constraints", sorted(sequences.collect())),
        section("Schedule", schedule.collect()),
    ];
    format!("user table: {} ({})\n{}\n", table.name, access(table), sections.concat())
}

fn view_text(view: &ViewSchema) -> String {
    let kind = if view.is_anonymous { "anonymous view" } else { "view" };
    let (parameters, columns) =
        (section("Parameters", typed(&view.parameters)), section("Columns", typed(&view.columns)));
    format!("{kind}: {}\n{parameters}{columns}\n", view.name)
}

fn section(title: &str, items: Vec<String>) -> String {
    let bullets: String = items.iter().map(|item| format!("        • {item}\n")).collect();
    if items.is_empty() { bullets } else { format!("    {title}:\n{bullets}") }
}

fn typed(columns: &[Column]) -> Vec<String> {
    columns.iter().map(|column| format!("{}: {}", column.name, column.ty)).collect()
}

fn column_names(table: &TableSchema, positions: &[usize]) -> String {
    table.project(positions).map(|column| &*column.name).collect::<Vec<_>>().join(", ")
}

fn access(table: &TableSchema) -> &'static str {
    if table.is_public { "public" } else { "private" }
}

fn function_kind(schedule: &Schedule) -> &'static str {
    if schedule.is_procedure { "procedure" } else { "reducer" }
}
