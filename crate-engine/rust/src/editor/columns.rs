//! Edits to the fields of a table's struct.

use super::members::spelling;
use super::{Code, Edit, Members, patch};
use rehearsal_database::schema::{Column, TableSchema};
use rehearsal_database::value::Type;
use rehearsal_host::program::Source;

pub fn add_default(source: &Source, column: &Column, has_rows: bool) -> Option<Edit> {
    let (code, field) = Code::at(source, column.at.as_ref()?)?;
    let (name, value) = (&column.accessor, default(source, &column.ty)?);
    let attribute = format!("#[default({value})]");
    let edit = Edit::new([code.insert_before(field.start, format!("{attribute}{}", code.gap_before(field.start)))])
        .titled(format!("Add `{attribute}` to `{name}`"));
    Some(if has_rows { edit.costing(format!("The stored rows get `{name} = {value}`.")) } else { edit })
}

/// What can stand in `#[default(..)]`. The attribute takes a string literal for a `String`, but not for one in a struct.
pub fn default(source: &Source, ty: &Type) -> Option<String> {
    if *ty == Type::String { Some("\"\"".into()) } else { constant(source, ty) }
}

/// The plainest value of a type that can be written in a constant.
fn constant(source: &Source, ty: &Type) -> Option<String> {
    let spelling = |member| spelling(source, member);
    Some(match ty {
        Type::Bool => "false".into(),
        Type::Int(int) if int.bits() > 128 => format!("spacetimedb::sats::{}::ZERO", ty.rust()),
        Type::Int(_) => "0".into(),
        Type::F32 => "0.0f32".into(),
        Type::F64 => "0.0".into(),
        Type::Identity | Type::ConnectionId | Type::TimeDuration => format!("spacetimedb::{}::ZERO", ty.rust()),
        Type::Timestamp => "spacetimedb::Timestamp::UNIX_EPOCH".into(),
        Type::Uuid => "spacetimedb::Uuid::NIL".into(),
        Type::Sum(_) if ty.as_option().is_some() => "None".into(),
        Type::Sum(sum) => {
            format!("{}::{}", ty.name()?.name, spelling(sum.members.iter().find(|variant| variant.ty.is_unit())?)?)
        }
        Type::Product(product) => {
            let fields =
                product.members.iter().map(|it| Some(format!("{}: {}", spelling(it)?, constant(source, &it.ty)?)));
            format!("{} {{ {} }}", ty.name()?.name, fields.collect::<Option<Vec<_>>>()?.join(", "))
        }
        Type::String | Type::Array(_) | Type::Recursive(_) | Type::Opaque(_) => return None,
    })
}

/// Copies a field from the published struct, and gives it a value in every literal.
pub fn restore(
    source: &Source,
    table: &TableSchema,
    old_source: &Source,
    old_table: &TableSchema,
    position: usize,
) -> Option<Edit> {
    let gone = old_table.columns.get(position)?;
    let field = Members::around(old_source, gone.at.as_ref()?)?.texts.get(position)?.clone();
    let fields = Members::around(source, table.columns.first()?.at.as_ref()?)?;
    let kept = old_table.columns.iter().take(position).filter(|it| table.column_position(&it.name).is_some());
    let (before, after) = fields.texts.split_at_checked(kept.count())?;
    let value = constant(source, &gone.ty).unwrap_or_else(|| "Default::default()".into());
    let mut patches = patch::fill_literals(source, &table.row_name.as_ref()?.name, &gone.accessor, &value);
    patches.push(fields.write(before.iter().chain([&field]).chain(after)));
    Some(Edit::new(patches).costing(format!("New rows get `{value}` there.")))
}

pub fn drop_unique(source: &Source, column: &Column) -> Option<Edit> {
    let (code, hash) = attribute(source, column, "unique")?;
    Some(Edit::new([code.replace(hash + 2..hash + 3, "index(btree)")]))
}

pub fn drop_sequence(source: &Source, column: &Column) -> Option<Edit> {
    let (code, hash) = attribute(source, column, "auto_inc")?;
    Some(Edit::new([code.remove(hash..hash + 4)]))
}

/// The file of a column, and the `#` of its attribute `#[name]` or `#[name(..)]`.
pub fn attribute<'a>(source: &'a Source, column: &Column, name: &str) -> Option<(Code<'a>, usize)> {
    let (code, field) = Code::at(source, column.at.as_ref()?)?;
    let own = code.items(code.opener(field.start)?).into_iter().find(|item| item.contains(&field.start))?;
    let hash = (own.start..field.start).find(|&token| code.reads(token, &["#", "[", name]))?;
    Some((code, hash))
}
