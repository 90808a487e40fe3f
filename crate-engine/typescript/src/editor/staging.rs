//! Writes the modules that a plan publishes on its way. The user's functions are never edited.
//!
//! The server looks an accessor up among the canonical names first. So while the old table is still called `player`,
//! the new one cannot have that accessor. It gets `playerNew`, and runtime/moving.ts leads `ctx.db.player` there.

use super::old_table::{declaration, field, named, scheduled_function};
use super::spelling::{literal, text};
use super::{block, convert, indented, lists};
use crate::spots::{Spot, Spots};
use rehearsal_database::migrate::{Move, Target};
use rehearsal_database::schema::{CasePolicy, Function, TableSchema, pascal_case};
use rehearsal_database::sql::rename_table;
use rehearsal_database::value::Row;
use rehearsal_host::program::{Edit, Patch, Source, Staging};
use rehearsal_syntax::Kind;

const MOVING: &str = include_str!("../../runtime/moving.ts");

/// The statement `const spacetimedb = schema({ .. })`.
pub struct Home<'a> {
    spots: &'a Spots<'a>,
    binding: Spot<'a>,
}

impl<'a> Home<'a> {
    pub fn of(spots: &'a Spots<'a>) -> Option<Self> {
        Some(Self {
            spots,
            binding: spots
                .schema()?
                .parent()
                .filter(|it| it.node.kind == Kind::Binding && it.node.name != "default")?,
        })
    }

    pub fn name(&self) -> &str {
        &self.binding.node.name
    }

    /// Puts statements before it and after it, and entries into it. `exports` are those of `after` that the root passes on.
    pub fn add(
        &self,
        before: &[String],
        entries: &[String],
        after: &[String],
        exports: &[String],
    ) -> Option<Vec<Patch>> {
        let (statement, root) = (self.binding.statement()?, self.spots.file(Source::SCRIPT_ROOT)?);
        let mut patches = vec![
            statement.before(before.iter().map(|it| format!("{it}\n\n")).collect::<String>()),
            statement.after(after.iter().map(|it| format!("\n\n{it}")).collect::<String>()),
        ];
        if !entries.is_empty() {
            patches.push(lists::push(
                self.binding.child()?.argument(0).filter(|it| it.node.kind == Kind::Object)?,
                entries,
            )?);
        }
        if statement.file.path != root.path && !exports.is_empty() {
            let from = text(&format!("./{}.js", statement.file.path.trim_end_matches(".ts")));
            patches.push(
                self.spots
                    .statements(root)
                    .last()?
                    .after(format!("\nexport {{ {} }} from {from};", exports.join(", "))),
            );
        }
        Some(patches)
    }
}

pub fn stage<'a>(spots: &'a Spots<'a>, staging: &'a Staging) -> Option<Edit> {
    let mut patches = Vec::new();
    for table in staging.tables() {
        patches.push(lists::set(spots.at(&table.at)?.argument(0)?.value(), "name", &text(&staging.name_of(table)))?);
        // An index's own name is the whole database's, and the table that is left behind has had it.
        let names = table.indexes.iter().filter_map(|it| Some((it, spots.at(&it.at)?.property("name")?)));
        let renamed = names.map(|(index, name)| name.replace(format!("name: '{}{}'", index.name, staging.suffix)));
        patches.extend(renamed.filter(|_| staging.is_detoured(table)));
    }
    for function in &staging.functions {
        patches.push(rename_function(spots.at(&function.at)?, function, &staging.suffix)?);
    }
    for (filter, sql) in staging.schema.filters.iter().filter_map(|it| Some((spots.at(&it.at)?, it.sql.to_string()))) {
        let rename = |sql: String, table: &TableSchema| {
            rename_table(&sql, |word| table.answers_to(word), &staging.name_of(table))
        };
        patches.push(filter.replace(text(&staging.tables().fold(sql, rename))));
    }
    if !staging.moves.is_empty() {
        patches.extend(movers(spots, &staging.moves, staging.schema.case_policy)?);
    }
    Some(Edit::new(patches))
}

fn rename_function(call: Spot, function: &Function, suffix: &str) -> Option<Patch> {
    let (name, first) = (text(&format!("{}{suffix}", function.name)), call.argument(0)?);
    match call.argument(if function.returns.is_some() { 3 } else { 2 }) {
        Some(_) => lists::set(first.value(), "name", &name),
        None => Some(first.before(format!("{{ name: {name} }}, "))),
    }
}

fn movers<'a>(spots: &'a Spots<'a>, moves: &'a [Move], policy: CasePolicy) -> Option<Vec<Patch>> {
    let (home, (mut before, mut entries, mut after, mut exports)) =
        (Home::of(spots)?, <(Vec<_>, Vec<_>, Vec<_>, Vec<_>)>::default());
    let mut patches = Vec::new();
    for moving in moves {
        let (Move { stem, from, .. }, reducer) = (moving, moving.reducer());
        let [old, batch, plan] = ["Old", "Batch", "Move"].map(|ending| named(stem, ending));
        let columns = ["scheduled_id: t.u64().primaryKey().autoInc()", "scheduled_at: t.scheduleAt()", "rows: t.u32()"]
            .map(String::from);
        before.extend([
            format!("/** `{}` as the database has it. The next stage of the migration takes it away. */\n{}", from.name, declaration(spots, from, stem, Some(moving), policy)?),
            format!(
                "/** The server lets only the owner call a scheduled reducer. This table makes `{reducer}` one, and stays empty. */\n\
                 const {batch} = table({{ scheduled: (): any => {reducer} }}, t.row('{}Batch', {}));",
                pascal_case(stem),
                block(columns)
            ),
        ]);
        let count = format!("console.info(`rows left in \\`{}\\`: ${{ctx.db.{old}.count()}}`);", from.name);
        after.extend([
            convert::function(spots, moving, policy)?,
            format!("const {plan}: RowMove = {};", description(moving, &old, policy)),
            format!(
                "/** Call it until no row is left. Each call is one transaction, so an interruption loses nothing. */\n\
                 export const {reducer} = {}.reducer({{ batch: {batch}.rowType }}, (ctx, {{ batch }}) => {{\n  moveRows(ctx.db, {plan}, batch.rows);\n  {count}\n}});",
                home.name()
            ),
        ]);
        if let Some(due) = scheduled_function(&home, from, stem, Some(&format!("finishMove(ctx.db, {plan})")), policy) {
            after.push(format!(
                "/** A row that falls due here moves, and then runs once, from the new table. */\n{due}"
            ));
            exports.push(format!("{old}Due"));
        }
        exports.push(reducer);
        entries.extend([old, batch]);
        for accessor in moving.targets.iter().map(|target| &target.table.accessor) {
            // The cast leaves the types of the module's own code as they are.
            let entry = spots.entry(accessor)?;
            patches.push(entry.patch(
                entry.node.bytes.start..entry.child()?.node.bytes.start,
                format!("['{accessor}New' as string as '{accessor}']: "),
            ));
        }
    }
    let plans = Vec::from_iter(moves.iter().map(|moving| named(&moving.stem, "Move"))).join(", ");
    after.extend(convert::helpers(&after.concat()).collect::<Vec<_>>());
    after.extend([
        MOVING.split_once("server\";")?.1.trim().into(),
        format!("redirectTables({}, [{plans}]);", home.name()),
    ]);
    // Of two patches at one spot the later comes first, and a new entry must follow a renamed one.
    Some(home.add(&before, &entries, &after, &exports)?.into_iter().chain(patches).collect())
}

/// A `RowMove` of runtime/moving.ts.
fn description(moving: &Move, old: &str, policy: CasePolicy) -> String {
    let target = |target: &Target| {
        let numbers = target.kept_numbers().map(|position| {
            let source = moving.numbered_source(target, position).map(|old| format!(", '{}'", field(old, policy)));
            let source = source.unwrap_or_default();
            format!("['{}'{source}]", target.table.columns[position].accessor)
        });
        format!("{{ accessor: '{}', numbers: [{}] }}", target.table.accessor, Vec::from_iter(numbers).join(", "))
    };
    let targets = Vec::from_iter(moving.targets.iter().map(target)).join(", ");
    block([
        format!("from: '{old}'"),
        format!("targets: [{targets}]"),
        format!("convert: {}", convert::function_name(moving)),
    ])
}

/// A reducer that inserts given rows.
pub fn add_rows<'a>(spots: &'a Spots<'a>, table: &'a TableSchema, rows: &[Row], reducer: &str) -> Option<Edit> {
    let (home, mut body) = (Home::of(spots)?, String::new());
    for row in rows {
        let cells = table
            .columns
            .iter()
            .zip(row.iter())
            .map(|(it, value)| Some(format!("{}: {}", it.accessor, literal(spots, value, &it.ty)?)));
        body += &format!("ctx.db.{}.insert({});\n", table.accessor, block(cells.collect::<Option<Vec<_>>>()?));
    }
    let function = format!(
        "/** Made-up rows, for trying a migration. */\nexport const {reducer} = {}.reducer((ctx) => {{\n{}}});",
        home.name(),
        indented(&body)
    );
    Some(Edit::new(home.add(&[], &[], &[function], &[reducer.into()])?))
}
