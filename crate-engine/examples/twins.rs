//! Writes the TypeScript twins of some cases: the same tables and statements, and a reducer that fills each table at random.
//!
//! `cargo run --example twins -- conformance/twins conformance/migrate/*.toml`. A case that has no twin is named.

use anyhow::{Context, Result};
use rehearsal_engine::host::{Action, Publish};
use rehearsal_engine::program::{BuildOptions, Source};
use rehearsal_engine::scenario::Scenario;
use rehearsal_engine::schema::{
    CasePolicy, ColumnDeclaration, ColumnDefault, Declarations, IndexKind, TableDeclaration,
};
use rehearsal_engine::value::Type;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<()> {
    let mut paths = env::args_os().skip(1).map(PathBuf::from);
    let out = paths.next().context("name a folder to write")?;
    fs::create_dir_all(&out)?;
    for path in paths {
        match twin(Scenario::from_bytes(&fs::read(&path)?)?) {
            Some(twin) => fs::write(out.join(path.file_name().context("name files")?), twin.to_toml()?)?,
            None => println!("{} has no twin", path.display()),
        }
    }
    Ok(())
}

/// The real host cannot run a twin's code, so the steps that would are left out.
fn twin(mut scenario: Scenario) -> Option<Scenario> {
    let languages = rehearsal_engine::languages();
    for artifact in scenario.modules.values_mut() {
        let program = languages.build(artifact, &BuildOptions::default()).program.ok()?;
        *artifact = Source::from_iter([(Source::SCRIPT_ROOT, module(program.declarations())?)]).into();
    }
    scenario.steps.retain(|step| matches!(step.action, Action::Publish(_) | Action::Sql { .. }));
    for step in &mut scenario.steps {
        if let Action::Publish(Publish { module, break_clients, .. }) = step.action.clone() {
            *step = Action::Publish(Publish { module, break_clients, ..Publish::default() }).into();
        }
    }
    Some(scenario)
}

fn module(declared: &Declarations) -> Option<String> {
    let is_plain =
        declared.views.is_empty() && declared.environment.is_empty() && declared.case_policy == CasePolicy::SnakeCase;
    (is_plain && declared.tables.iter().all(|it| it.schedule.is_none())).then_some(())?;
    let mut types = Types::default();
    let tables: String = declared.tables.iter().map(|it| types.table(it)).collect::<Option<_>>()?;
    let row = |table: &TableDeclaration| {
        list(table.columns.iter().map(|it| Some(format!("{}: {}", it.name, value(&it.ty, true)?))))
    };
    let fill = |it: &TableDeclaration| Some(format!("  fill(ctx.db.{}, () => ({{ {} }}));\n", it.accessor, row(it)?));
    let fills: String = declared.tables.iter().map(fill).collect::<Option<_>>()?;
    Some(format!(
        "import * as sdk from 'spacetimedb';
import {{ schema, t, table }} from 'spacetimedb/server';

{}const db = schema({{
{tables}}});
export default db;

function fill(table: any, row: () => object) {{
  for (let left = 4; left > 0; left--) try {{ console.info(table.insert(row())); }} catch (error) {{ console.warn(String(error)); }}
  console.info(table.count(), [...table.iter()]);
}}

export const exercise = db.reducer((ctx) => {{
{fills}}});
",
        types.text
    ))
}

fn list(items: impl Iterator<Item = Option<String>>) -> Option<String> {
    Some(items.collect::<Option<Vec<_>>>()?.join(", "))
}

#[derive(Default)]
struct Types {
    names: BTreeMap<String, Type>,
    text: String,
}

impl Types {
    fn table(&mut self, table: &TableDeclaration) -> Option<String> {
        let is_implied = |columns: &[usize]| matches!(columns, [only] if table.columns[*only].is_unique || table.columns[*only].is_primary_key);
        let indexes = table.indexes.iter().filter(|it| !is_implied(&it.columns)).map(|index| {
            let names = list(index.columns.iter().map(|at| Some(format!("'{}'", table.columns[*at].name))))?;
            let columns = if index.kind == IndexKind::Direct {
                format!("column: {names}")
            } else {
                format!("columns: [{names}]")
            };
            Some(format!("{{ accessor: '{}', algorithm: '{}', {columns} }}", index.accessor, index.kind.keyword()))
        });
        let name: String = table.name.iter().map(|name| format!("name: '{name}', ")).collect();
        let options =
            format!("{name}public: {}, event: {}, indexes: [{}]", table.is_public, table.is_event, list(indexes)?);
        let columns = list(table.columns.iter().map(|it| self.column(it)))?;
        Some(format!("  {}: table({{ {options} }}, {{ {columns} }}),\n", table.accessor))
    }

    /// Each default is the plainest of its type.
    fn column(&mut self, column: &ColumnDeclaration) -> Option<String> {
        let calls = [
            (column.is_primary_key, ".primaryKey()"),
            (column.is_unique, ".unique()"),
            (column.is_auto_inc, ".autoInc()"),
        ];
        let calls: String = calls.iter().filter(|(is_set, _)| *is_set).map(|(_, call)| *call).collect();
        let default = match column.default {
            Some(ColumnDefault::Value(_)) => format!(".default({})", value(&column.ty, false)?),
            _ => String::new(),
        };
        Some(format!(
            "{}: {}{calls}{default}",
            column.name.strip_prefix("r#").is_none().then_some(&column.name)?,
            self.ty(&column.ty)?
        ))
    }

    fn ty(&mut self, ty: &Type) -> Option<String> {
        if let Some(name) = ty.name().map(|it| it.name.to_string()) {
            if self.names.insert(name.clone(), ty.clone()).is_none() {
                let members = list(ty.members().iter().map(|it| Some(format!("{}: {}", it.name, self.ty(&it.ty)?))))?;
                let kind = if matches!(ty, Type::Sum(_)) { "enum" } else { "object" };
                self.text += &format!("const {name} = t.{kind}('{name}', {{ {members} }});\n");
            }
            return Some(name);
        }
        Some(match (ty, ty.as_option()) {
            (_, Some(some)) => format!("t.option({})", self.ty(some)?),
            (Type::Array(item), _) => format!("t.array({})", self.ty(item)?),
            _ if ty.is_unit() => "t.unit()".into(),
            (Type::Product(_) | Type::Sum(_) | Type::Recursive(_) | Type::Opaque(_), _) => return None,
            _ => format!("t.{}{}()", ty.rust()[..1].to_lowercase(), &ty.rust()[1..]),
        })
    }
}

fn value(ty: &Type, is_random: bool) -> Option<String> {
    let number = if is_random { "ctx.random.integerInRange(0, 99)" } else { "0" };
    let fields = || list(ty.members().iter().map(|it| Some(format!("{}: {}", it.name, value(&it.ty, is_random)?))));
    Some(match (ty, ty.as_option()) {
        (_, Some(some)) if is_random => value(some, true)?,
        (_, Some(_)) => "undefined".into(),
        (Type::Bool, _) => format!("{number} > 49"),
        (Type::Int(int), _) if int.bits() >= 64 => format!("BigInt({number})"),
        (Type::Int(_), _) => number.into(),
        (Type::F32 | Type::F64, _) => format!("{number} / 7"),
        (Type::String, _) => format!("'né'.repeat({number} % 5)"),
        _ if ty.is_bytes() => format!("new Uint8Array([{number}])"),
        (Type::Array(item), _) => format!("[{}]", value(item, is_random)?),
        (Type::Product(_), _) => format!("{{ {} }}", fields()?),
        (Type::Sum(sum), _) => sum
            .members
            .last()
            .and_then(|it| Some(format!("{{ tag: '{}', value: {} }}", it.name, value(&it.ty, is_random)?)))?,
        _ => format!("new sdk.{}(BigInt({number}))", ty.wrapped().map(|_| ty.rust())?),
    })
}
