//! Turns a new column of type `T`, which can have no default, into an `Option<T>` that has one.
//!
//! The code that uses the column is changed to match, so that an absent value reads as an empty one:
//!
//! | before | after |
//! |---|---|
//! | `Player { tags }` | `Player { tags: Some(tags) }` |
//! | `player.tags = tags` | `player.tags = Some(tags)` |
//! | `player.tags.push(tag)` | `player.tags.get_or_insert_default().push(tag)` |
//! | `player.tags.len()` | `player.tags.as_deref().unwrap_or_default().len()` |

use super::{Code, Edit, Patch, columns};
use rehearsal_database::schema::{Column, TableSchema};
use rehearsal_database::value::Type;
use rehearsal_host::program::Source;

const CHANGING_METHODS: &str = "append clear dedup drain extend extend_from_slice insert iter_mut pop push remove \
                                retain reverse sort sort_by sort_by_key sort_unstable swap swap_remove truncate";
const OWNING_METHODS: &str = "clone into_iter";

pub fn edits(source: &Source, table: &TableSchema, column: &Column) -> Option<Vec<Edit>> {
    if columns::default(source, &column.ty).is_some() {
        return None;
    }
    let (row, name) = (&table.row_name.as_ref()?.name, &*column.accessor);
    let (code, field) = Code::at(source, column.at.as_ref()?)?;
    let ty = field.clone().find(|&token| code.spelling(token) == ":")? + 1..field.end;
    let optional = format!("Option<{}>", code.text(ty.clone()));
    let edit = |owned: Option<&str>| {
        let mut patches = vec![
            code.insert_before(field.start, format!("#[default(None)]{}", code.gap_before(field.start))),
            code.replace(ty.clone(), &optional),
        ];
        for code in Code::mentioning(source, name) {
            patches.extend(code.literals(row).flat_map(|opener| wrap_in_literal(&code, opener, name)));
            if let Some(owned) = owned {
                patches.extend(code.find(&[".", name]).flat_map(|dot| adapt_use(&code, dot + 1, &column.ty, owned)));
            }
        }
        Edit::new(patches).titled(format!("Make `{name}` an `{optional}` with `#[default(None)]`"))
    };
    // Tokens cannot tell whether the value is `Clone`, or whether `.tags` is a field of some other struct. So there is a
    // candidate that clones, one that moves, and one that leaves each use alone.
    Some([Some(".clone().unwrap_or_default()"), Some(".unwrap_or_default()"), None].map(edit).into())
}

fn wrap_in_literal(code: &Code, opener: usize, name: &str) -> Vec<Patch> {
    match code.items(opener).into_iter().find(|field| code.spelling(field.start) == name) {
        Some(field) if field.len() == 1 => vec![code.insert_after(field.start, format!(": Some({name})"))],
        Some(field) => wrap(code, field.start + 2, field.end - 1),
        None => Vec::new(),
    }
}

/// `owned` is what to write after the field where its value is taken.
fn adapt_use(code: &Code, field: usize, ty: &Type, owned: &str) -> Vec<Patch> {
    let calls = |methods: &str| methods.split(' ').any(|method| code.reads(field + 1, &[".", method]));
    let adapter = match code.spelling(field + 1) {
        "(" => return Vec::new(),
        "=" if code.spelling(field + 2) != "=" => {
            let block = code.opener(field);
            let end = code.find(&[";"]).find(|&token| token > field && code.opener(token) == block);
            return end.map_or_else(Vec::new, |end| wrap(code, field + 2, end - 1));
        }
        _ if calls(CHANGING_METHODS) => ".get_or_insert_default()",
        "." | "[" if matches!(ty, Type::Array(_)) && !calls(OWNING_METHODS) => ".as_deref().unwrap_or_default()",
        _ => owned,
    };
    vec![code.insert_after(field, adapter)]
}

fn wrap(code: &Code, first: usize, last: usize) -> Vec<Patch> {
    vec![code.insert_before(first, "Some("), code.insert_after(last, ")")]
}
