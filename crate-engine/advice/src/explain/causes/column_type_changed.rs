//! A column's type changed in a way that the stored values cannot follow.

use super::columns_reordered::restore_order;
use super::table_not_empty::rows_in_the_way;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::names;
use rehearsal_database::migrate::{TypeChange, TypeChangeKind};
use rehearsal_database::schema::TableSchema;
use rehearsal_database::value::{Name, Type};
use rehearsal_host::program::{Change, Term};

pub fn find(case: &Case, old: &TableSchema, new: &TableSchema, column: &str, change: &TypeChange) -> Option<Finding> {
    let (before, after) =
        (old.columns.get(old.column_position(column)?)?, new.columns.get(new.column_position(column)?)?);
    let replacement = replaced_wrapper(&before.ty, &after.ty).map(|(old, new)| TypeChange {
        kind: TypeChangeKind::Replaced,
        old: old.clone(),
        new: new.clone(),
        ..change.clone()
    });
    let change = replacement.as_ref().unwrap_or(change);
    let (table, ty) = (&new.name, case.spell(Term::Type(&change.new)));
    let (was, is) = (member_names(&change.old), member_names(&change.new));
    let what = match change.kind {
        TypeChangeKind::Replaced => {
            format!("{} became {ty}, and no stored value is ever converted", case.spell(Term::Type(&change.old)))
        }
        TypeChangeKind::FewerVariants => format!("{ty} lost a variant that a row may hold"),
        TypeChangeKind::RenamedVariant(_) => {
            format!("the variants of {ty} are renamed or moved. Rows hold their positions, so new ones must go last")
        }
        TypeChangeKind::Size | TypeChangeKind::Alignment => {
            format!("a new variant's payload makes {ty} take more room in a row than it did")
        }
        TypeChangeKind::FieldCount => format!("{ty} gained or lost a field, which only a table's own struct may"),
        TypeChangeKind::RenamedField(_) => format!("the fields of {ty} are renamed or moved"),
    };
    let message = format!("The server cannot change the type of `{column}` in `{table}`: {what}.");
    let culprit = change.new.members().iter().enumerate().find(|(position, it)| was.get(*position) != Some(&it.name));
    let mut finding = Finding::error("column-type-changed", format_args!("{table}.{column}"), message);
    if change.kind != TypeChangeKind::Replaced && change.new.name().is_some() {
        let definition = change.new.name().and_then(|name| name.at.as_ref());
        finding = finding.at(culprit.and_then(|(_, member)| member.at.as_ref()).or(definition));
        finding = finding.fact("Published", names(&was)).fact("Now", names(&is));
    }
    let any_member = change.new.members().first().and_then(|member| member.at.clone());
    let order =
        restore_order(case, format!("Put {ty} back in its order, with what is new last"), &any_member, &was, &is);
    let finding = finding.at(&after.at).facts(rows_in_the_way(case, table));
    let restored = if change.kind == TypeChangeKind::FewerVariants {
        let put_back = Remedy::new(format!("Put back the variants that {ty} had"));
        case.changing(Change::RestoreVariants { ty: &change.new, published: &change.old }, put_back)
    } else {
        let keep = Remedy::new(format!("Keep `{}` as {}", after.accessor, case.spell(Term::Type(&before.ty))));
        case.changing(Change::RestoreType { column: after, published: before }, keep)
    };
    Some(finding.remedies(order).remedies(restore_name(case, change).into_iter().flatten()).remedies(restored))
}

/// An identity, a time or the like that has become another type, or has taken the place of one.
///
/// The server sees these as structs. To it, an `Identity` that becomes a `Timestamp` is a `U256` field that becomes an
/// `I64` and changes its name, which is nothing that the module's author wrote.
fn replaced_wrapper<'a>(old: &'a Type, new: &'a Type) -> Option<(&'a Type, &'a Type)> {
    match (old, new) {
        _ if old.same_shape(new) => None,
        _ if old.wrapped().or(new.wrapped()).is_some() => Some((old, new)),
        (Type::Array(old), Type::Array(new)) => replaced_wrapper(old, new),
        _ => {
            let mut kept = old.members().iter().zip(new.members()).filter(|(old, new)| old.name == new.name);
            kept.find_map(|(old, new)| replaced_wrapper(&old.ty, &new.ty))
        }
    }
}

fn member_names(ty: &Type) -> Vec<Name> {
    ty.members().iter().map(|member| member.name.clone()).collect()
}

fn restore_name(case: &Case, change: &TypeChange) -> Option<Vec<Remedy>> {
    let (TypeChangeKind::RenamedVariant(position) | TypeChangeKind::RenamedField(position)) = change.kind else {
        return None;
    };
    let (before, after) = (change.old.members().get(position)?, change.new.members().get(position)?);
    if member_names(&change.new).contains(&before.name) || member_names(&change.old).contains(&after.name) {
        return None;
    }
    let keep = Remedy::new(format!("Keep the name `{}`", before.name));
    Some(case.changing(Change::KeepMemberName { member: after, published: before }, keep))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;

    #[test]
    fn an_inserted_variant_moves_to_the_end() {
        let diagnoses = example("enum-variant-inserted", &[]);
        check(
            &diagnoses,
            "
            column-type-changed (lib.rs:6): The server cannot change the type of `class` in `player`: the variants
              of `Class` are renamed or moved. Rows hold their positions, so new ones must go last.
            Published: `knight` and `mage`
            Now: `knight`, `archer` and `mage`
            In the way: 2 rows of `player`
            Fix: Put `Class` back in its order, with what is new last => UpdatePerformed",
        );
        check_edit(&diagnoses, "    Mage,\n    Archer,\n}");
    }

    #[test]
    fn a_wider_type_is_refused() {
        let diagnoses = example("column-type-changed", &[]);
        check(
            &diagnoses,
            "
            column-type-changed (lib.rs:8): The server cannot change the type of `level` in `player`: `u8` became
              `u32`, and no stored value is ever converted.
            In the way: 2 rows of `player`
            Fix: Keep `level` as `u8` => NoUpdateNeeded",
        );
    }

    #[test]
    fn a_type_is_spelled_as_the_module_spells_it() {
        let module = |ty: &str| format!("#[table(accessor = seat)] pub struct Seat {{ owner: {ty} }}");
        for (old, new, words) in [
            ("Identity", "String", "`Identity` became `String`"),
            ("u64", "Timestamp", "`u64` became `Timestamp`"),
            ("Vec<Identity>", "Vec<Timestamp>", "`Identity` became `Timestamp`"),
        ] {
            let diagnosis = played("{ publish = 'v1' }, { publish = 'v2' }", &[&module(old), &module(new)]).remove(0);
            assert!(diagnosis.message.contains(words), "{}", diagnosis.message);
            assert_eq!(single_fixes(&[diagnosis])[0].title, format!("Keep `owner` as `{old}`"));
        }
    }
}
