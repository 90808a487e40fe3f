//! A reducer that inserts given rows. The real server's SQL has no way to write a struct, or a scheduled row.

use super::super::Edit;
use super::spelling::{Home, identifier};
use super::{block, indented};
use rehearsal_database::schema::TableSchema;
use rehearsal_database::value::{Row, Type, Value};
use rehearsal_host::program::Source;

pub fn add_rows(source: &Source, table: &TableSchema, rows: &[Row], reducer: &str) -> Option<Edit> {
    let (home, mut body) = (Home::of(source, table)?, String::new());
    for row in rows {
        let fields = table.columns.iter().zip(row.iter());
        let fields =
            fields.map(|(it, value)| Some(format!("{}: {}", identifier(&it.accessor), literal(&home, value, &it.ty)?)));
        let row = block(home.row(), fields.collect::<Option<Vec<_>>>()?);
        body += &format!("let _ = ctx.db.{}().try_insert({row});\n", identifier(&table.accessor));
    }
    let function =
        format!("#[spacetimedb::reducer]\nfn {reducer}(ctx: &spacetimedb::ReducerContext) {{\n{}}}", indented(&body));
    let head = format!("/// Made-up rows, for trying a migration.\nmod {}_examples", table.accessor);
    Some(Edit::new([home.append(&home.module(&head, &[function]))]))
}

fn literal(home: &Home, value: &Value, ty: &Type) -> Option<String> {
    let each = |types: &mut dyn Iterator<Item = &Type>| {
        value.items().iter().zip(types).map(|(item, ty)| literal(home, item, ty)).collect::<Option<Vec<_>>>()
    };
    Some(match (value, ty) {
        (Value::String(text), _) => format!("{text:?}.into()"),
        (Value::F32(number), _) => format!("{number:?}"),
        (Value::F64(number), _) => format!("{number:?}"),
        (Value::Int(micros), Type::Timestamp) => {
            format!("spacetimedb::Timestamp::from_micros_since_unix_epoch({micros})")
        }
        (Value::Int(micros), Type::TimeDuration) => format!("spacetimedb::TimeDuration::from_micros({micros})"),
        (Value::U256(number), Type::Identity) => {
            format!("spacetimedb::Identity::from_hex(\"{:064x}\").unwrap()", **number)
        }
        (Value::U128(number), Type::ConnectionId | Type::Uuid) => format!("{}::from_u128({number})", home.ty(ty)?),
        (Value::U256(_) | Value::I256(_), _) => format!("{}::new({})", home.ty(ty)?, value.as_i128()?),
        (_, Type::Array(item)) => format!("vec![{}]", each(&mut std::iter::repeat(&**item))?.join(", ")),
        (_, Type::Product(_)) if ty.name().is_none() => "()".into(),
        (_, Type::Product(product)) => {
            let values = each(&mut product.members.iter().map(|field| &field.ty))?;
            let fields =
                product.members.iter().zip(values).map(|(field, it)| Some(format!("{}: {it}", home.member(field)?)));
            format!("{} {{ {} }}", home.named(ty)?, fields.collect::<Option<Vec<_>>>()?.join(", "))
        }
        (Value::Sum(variant), _) => {
            let (tag, payload) = (usize::from(variant.tag()), &ty.members().get(usize::from(variant.tag()))?.ty);
            let is_bare = payload.is_unit() && (ty.name().is_some() || (ty.as_option().is_some() && tag == 1));
            let name = home.variant(ty, tag)?;
            if is_bare { name } else { format!("{name}({})", literal(home, variant.payload(), payload)?) }
        }
        _ => value.cell(ty),
    })
}
