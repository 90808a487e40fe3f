//! How types and values are written.

use crate::spots::{Spot, Spots};
use rehearsal_database::value::{Member, Type, Value};
use rehearsal_host::program::{Edit, Patch};
use std::collections::BTreeMap;

/// What an edit may use: how that shows in its text, the name to import, and from where.
const IMPORTS: [(&str, &str, &str); 9] = [
    ("new ConnectionId(", "ConnectionId", "spacetimedb"),
    ("new Identity(", "Identity", "spacetimedb"),
    ("new TimeDuration(", "TimeDuration", "spacetimedb"),
    ("new Timestamp(", "Timestamp", "spacetimedb"),
    ("new Uuid(", "Uuid", "spacetimedb"),
    ("Infer<", "type Infer", "spacetimedb/server"),
    ("new SenderError(", "SenderError", "spacetimedb/server"),
    (" t.", "t", "spacetimedb/server"),
    (" table(", "table", "spacetimedb/server"),
];

/// The edit, with an import of each of the SDK's names that it brings into a file.
pub fn with_imports<'a>(mut edit: Edit, spots: &'a Spots<'a>) -> Edit {
    let mut wanted: BTreeMap<(String, &str), Vec<&str>> = BTreeMap::new();
    for (sign, name, from) in IMPORTS {
        let lacks = |path: &str| {
            spots.file(path).is_some_and(|file| spots.binding(file, name.trim_start_matches("type ")).is_none())
        };
        for patch in edit.patches.iter().filter(|it| it.text.contains(sign) && lacks(&it.file)) {
            let names = wanted.entry((patch.file.clone(), from)).or_default();
            names.extend(Some(name).filter(|name| !names.contains(name)));
        }
    }
    for ((file, from), names) in wanted {
        let first =
            spots.file(&file).and_then(|file| spots.statements(file).next()).map_or(0, |it| it.node.bytes.start);
        edit.patches.push(Patch {
            file,
            bytes: first..first,
            text: format!("import {{ {} }} from '{from}';\n", names.join(", ")),
        });
    }
    edit
}

pub fn text(value: &str) -> String {
    let quoted = crate::graph::quoted(value);
    if value.contains(['\'', '"']) { quoted } else { quoted.replace('"', "'") }
}

/// How the source writes a member. The schema has only its canonical name, such as `hit_points` for `hitPoints`.
pub fn member<'a>(spots: &'a Spots<'a>, member: &'a Member) -> &'a str {
    spots.at(&member.at).map_or(&member.name, |it: Spot| &it.node.name)
}

pub fn is_bigint(ty: &Type) -> bool {
    matches!(ty, Type::Int(int) if int.bits() >= 64)
}

/// A type that has no name of its own, as a builder. `part` spells each type within it, by its position.
pub fn compose(ty: &Type, part: &mut dyn FnMut(usize, &Type) -> Option<String>) -> Option<String> {
    let plain = match (ty, ty.as_option(), ty.as_result()) {
        _ if ty.name().is_some() => return None,
        (_, Some(some), _) => return Some(format!("t.option({})", part(0, some)?)),
        (_, _, Some((ok, err))) => return Some(format!("t.result({}, {})", part(0, ok)?, part(1, err)?)),
        _ if ty.is_bytes() => "byteArray".into(),
        (Type::Array(item), ..) => return Some(format!("t.array({})", part(0, item)?)),
        _ if ty.is_unit() => "unit".into(),
        (Type::Product(_) | Type::Sum(_) | Type::Recursive(_) | Type::Opaque(_), ..) if !ty.is_schedule_at() => {
            return None;
        }
        _ => ty.rust(),
    };
    Some(format!("t.{}{}()", plain[..1].to_lowercase(), &plain[1..]))
}

/// A type as a diagnosis names it.
pub fn brief(ty: &Type) -> String {
    compose(ty, &mut |_, part| Some(brief(part))).unwrap_or_else(|| ty.rust())
}

pub fn literal<'a>(spots: &'a Spots<'a>, value: &Value, ty: &'a Type) -> Option<String> {
    Some(match (value, ty) {
        (Value::String(value), _) => text(value),
        (Value::F32(number), _) => f64::from(*number).to_string(),
        (Value::F64(number), _) => number.to_string(),
        (_, Type::Int(_)) => value.cell(ty) + if is_bigint(ty) { "n" } else { "" },
        _ if let Some((_, int)) = ty.wrapped() => format!("new {}({}n)", ty.rust(), value.cell(&Type::Int(int))),
        (_, Type::Array(item)) => {
            let items = value.items().iter().map(|it| literal(spots, it, item)).collect::<Option<Vec<_>>>()?.join(", ");
            if ty.is_bytes() { format!("new Uint8Array([{items}])") } else { format!("[{items}]") }
        }
        _ if ty.is_unit() => "{}".into(),
        (_, Type::Product(_)) => {
            let field = |(it, value): (&'a Member, _)| {
                Some(format!("{}: {}", member(spots, it), literal(spots, value, &it.ty)?))
            };
            format!(
                "{{ {} }}",
                ty.members().iter().zip(value.items()).map(field).collect::<Option<Vec<_>>>()?.join(", ")
            )
        }
        (Value::Sum(chosen), _) => {
            let variant = ty.members().get(usize::from(chosen.tag()))?;
            let payload = literal(spots, chosen.payload(), &variant.ty)?;
            match (ty.as_option(), ty.as_result()) {
                (Some(_), _) if chosen.tag() == 0 => payload,
                (Some(_), _) => "undefined".into(),
                (_, Some(_)) => format!("{{ {}: {payload} }}", variant.name),
                _ => tagged(member(spots, variant), (!variant.ty.is_unit()).then_some(&payload)),
            }
        }
        _ => value.cell(ty),
    })
}

pub fn tagged(variant: &str, payload: Option<&String>) -> String {
    format!("{{ tag: {}{} }}", text(variant), payload.map(|it| format!(", value: {it}")).unwrap_or_default())
}
