//! The users that a database knows of.

use crate::store::Store;
use crate::value::{Type, U256, Value};
use rustc_hash::FxHashSet;

/// Each identity in any row, at any depth, in the order of the tables and their rows. Each is a client's name.
pub fn identities(store: &Store) -> Vec<String> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for table in store.tables() {
        let columns = table.schema().columns.iter().enumerate();
        for (position, column) in columns.filter(|(_, it)| it.holds_identities()) {
            for value in table.scan().filter_map(|row| row.get(position).cloned()) {
                visit(&value, &column.ty, &mut |it| {
                    found.extend(seen.insert(it).then(|| hex::encode(it.to_be_bytes())))
                });
            }
        }
    }
    found
}

fn visit(value: &Value, ty: &Type, found: &mut dyn FnMut(U256)) {
    match (value, ty) {
        (Value::U256(identity), Type::Identity) => found(**identity),
        (Value::Array(items), Type::Array(element)) => items.iter().for_each(|item| visit(item, element, found)),
        (Value::Product(fields), _) => {
            fields.iter().zip(ty.members()).for_each(|(it, field)| visit(it, &field.ty, found))
        }
        (Value::Sum(variant), _) => {
            if let Some(member) = ty.members().get(usize::from(variant.tag())) {
                visit(variant.payload(), &member.ty, found);
            }
        }
        _ => {}
    }
}
