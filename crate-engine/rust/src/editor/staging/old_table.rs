//! Declares a table as the database has it, from its schema alone. Its source may be lost, or in another language.

use super::super::Edit;
use super::spelling::{Home, compose, identifier, standard_variant};
use super::{block, indented};
use crate::editor::Patch;
use rehearsal_database::migrate::{Becomes, Conversion, KeptKey, Move};
use rehearsal_database::schema::{CasePolicy, TableSchema, pascal_case};
use rehearsal_database::value::{Member, Type};
use rehearsal_host::program::Source;

/// The structs and enums of an old table. A part that has not changed is the user's own type, and so needs no converting.
pub struct OldTypes<'a> {
    home: Option<&'a Home<'a>>,
    policy: CasePolicy,
    /// The name of the row's struct, with which the other names start.
    pub row: String,
    /// What each of them derives, besides `SpacetimeType`.
    derives: &'static str,
    /// Each one's name, and its definition without that.
    declared: Vec<(String, String)>,
}

impl<'a> OldTypes<'a> {
    pub fn new(home: Option<&'a Home<'a>>, table: &TableSchema, stem: &str, policy: CasePolicy) -> Self {
        let derives = if table.schedule.as_ref().is_some_and(|it| it.is_procedure) { "Clone, " } else { "" };
        Self { home, policy, row: format!("{}Old", pascal_case(stem)), derives, declared: Vec::new() }
    }

    pub fn spell(&mut self, ty: &Type, becomes: Becomes) -> Option<String> {
        match (becomes, self.home) {
            (Some((new, Conversion::Same)), Some(home)) => return home.ty(new),
            (Some((new, Conversion::Wrap(inner))), _) => return self.spell(ty, Some((new.as_option()?, inner))),
            _ => {}
        }
        compose(ty, &mut |position, part| self.spell(part, Conversion::of_part(becomes, position)))
            .or_else(|| self.declare(ty, becomes))
    }

    fn declare(&mut self, ty: &Type, becomes: Becomes) -> Option<String> {
        let (is_enum, mut members) = (matches!(ty, Type::Sum(_)), Vec::new());
        for (position, member) in ty.composite()?.members.iter().enumerate() {
            let spelled = self.spell(&member.ty, Conversion::of_part(becomes, position))?;
            members.push(match is_enum {
                true if member.ty.is_unit() => self.variant_name(member),
                true => format!("{}({spelled})", self.variant_name(member)),
                false => format!("{}: {spelled}", identifier(&member.name)),
            });
        }
        let definition = block(if is_enum { "enum {name}" } else { "struct {name}" }, members);
        if let Some((name, _)) = self.declared.iter().find(|(_, earlier)| *earlier == definition) {
            return Some(name.clone());
        }
        let wanted = format!("{}{}", self.row, pascal_case(ty.name().map_or("Part", |it| &it.name)));
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let name =
            [wanted.clone()].into_iter().chain(numbered).find(|it| self.declared.iter().all(|(name, _)| name != it))?;
        self.declared.push((name.clone(), definition));
        Some(name)
    }

    /// The server knows the variant `RedFox` as `redFox`, unless the module has turned that off.
    fn variant_name(&self, member: &Member) -> String {
        let usual = pascal_case(&member.name);
        if self.policy.canonical_variant(&usual) == member.name { usual } else { identifier(&member.name) }
    }

    /// Such as `PlayerOldClass::Mage` or `Some`.
    pub fn variant(&mut self, ty: &Type, becomes: Becomes, tag: usize) -> Option<String> {
        let own = || Some(format!("{}::{}", self.spell(ty, becomes)?, self.variant_name(ty.members().get(tag)?)));
        standard_variant(ty, tag).or_else(own)
    }

    /// The table's struct and the types within it. It is private, and has only what the server would refuse to drop.
    pub fn items(&mut self, table: &TableSchema, accessor: &str, moving: Option<&Move>) -> Option<Vec<String>> {
        let mut fields = Vec::new();
        for (position, column) in table.columns.iter().enumerate() {
            let taken = moving.and_then(|moving| moving.taken(position));
            let ty = match (taken, self.home) {
                (Some((new, Conversion::Same)), Some(home)) => home.column_type(new)?,
                _ => self.spell(&column.ty, taken.map(|(new, conversion)| (&new.ty, conversion)))?,
            };
            let key = match KeptKey::of(table, position, moving.is_some()) {
                KeptKey::Primary => "#[primary_key]\n",
                KeptKey::Unique => "#[unique]\n",
                KeptKey::None => "",
            };
            let sequence = if table.is_numbered(position) { "#[auto_inc]\n" } else { "" };
            fields.push(format!("{key}{sequence}{}: {ty}", identifier(&column.accessor)));
        }
        let schedule = table.schedule.as_ref().map(|schedule| {
            format!(", scheduled({accessor}_due, at = {})", identifier(&table.columns[schedule.at_column].accessor))
        });
        let arguments = format!("accessor = {accessor}, name = {:?}{}", table.name, schedule.unwrap_or_default());
        let derive = if self.derives.is_empty() { "" } else { "#[derive(Clone)]\n" };
        let row = block(&format!("{derive}#[spacetimedb::table({arguments})]\nstruct {}", self.row), fields);
        let types = self.declared.iter().map(|(name, definition)| {
            format!("#[derive({}spacetimedb::SpacetimeType)]\n{}", self.derives, definition.replace("{name}", name))
        });
        Some([row].into_iter().chain(types).collect())
    }

    /// The function that the table's rows are scheduled for, under the name that the server knows. `body` is its
    /// statements, which have `ctx` and `row`.
    pub fn scheduled_function(&self, table: &TableSchema, accessor: &str, body: &str) -> Option<String> {
        let schedule = table.schedule.as_ref()?;
        let (kind, context) = match schedule.is_procedure {
            true => ("procedure", "&mut spacetimedb::ProcedureContext"),
            false => ("reducer", "&spacetimedb::ReducerContext"),
        };
        let parameter = |name: &str| format!("{}{name}", if body.contains(&format!("{name}.")) { "" } else { "_" });
        let head = format!("fn {accessor}_due({}: {context}, {}: {})", parameter("ctx"), parameter("row"), self.row);
        Some(format!("#[spacetimedb::{kind}(name = {:?})]\n{head} {{\n{}}}", schedule.function, indented(body)))
    }
}

/// Adds a table that the module no longer has to the end of its root file.
pub fn keep(source: &Source, table: &TableSchema, policy: CasePolicy) -> Option<Edit> {
    let (mut types, accessor) = (OldTypes::new(None, table, &table.name, policy), format!("{}_old", table.name));
    let mut items = types.items(table, &accessor, None)?;
    items.extend(types.scheduled_function(table, &accessor, ""));
    let text = format!(
        "\n/// The server removes `{name}` only once it is empty. Until then, this keeps its rows.\n\
         #[allow(dead_code)]\nmod {name}_kept {{\n{}\n}}\n",
        indented(&items.join("\n\n")),
        name = table.name
    );
    let end = source.file(Source::ROOT)?.len();
    Some(Edit::new([Patch { file: Source::ROOT.into(), bytes: end..end, text }]))
}
