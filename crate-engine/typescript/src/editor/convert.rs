//! The one function that makes new rows of an old one. It is the only part of a plan that its user may have to write.

use super::old_table::{declaration, field, named};
use super::spelling::{brief, is_bigint, literal, member, tagged, text};
use super::{block, indented};
use crate::spots::Spots;
use rehearsal_database::migrate::{Conversion, Move, Origin};
use rehearsal_database::schema::{CasePolicy, Column, pascal_case};
use rehearsal_database::value::Type;
use rehearsal_host::program::{Converter, Source};
use rehearsal_syntax::Depth;

const GAP: &str = "fillIn(";
const REFUSAL: &str = "refuseRow(";

pub fn function_name(moving: &Move) -> String {
    format!("convert{}", pascal_case(&moving.stem))
}

fn file_name(moving: &Move) -> String {
    format!("convert_{}.ts", moving.stem)
}

/// The function as a file for the user to edit, or that file if the module has it already.
pub fn converter(source: &Source, moving: &Move, policy: CasePolicy) -> Option<Converter> {
    let file = file_name(moving);
    if let Some(text) = source.file(&file) {
        return Some(Converter::of_user(file, text, GAP));
    }
    let spots = Spots::of(source, Depth::Declarations);
    let old: String = declaration(&spots, &moving.from, &moving.stem, Some(moving), policy)?
        .lines()
        .map(|line| format!("//     {line}\n"))
        .collect();
    let head = format!(
        "// FILL IN: this makes each row of `{}` anew. `refuseRow(why)` stops the batch, and loses nothing.",
        moving.from.name
    );
    let text = format!("{head} The old row is:\n//\n{old}{}\n", function(&spots, moving, policy)?);
    Some(Converter { file, text, is_filled_in: false })
}

/// Those that the functions call.
pub fn helpers(functions: &str) -> impl Iterator<Item = String> {
    let bodies = [(GAP, "`the conversion is not filled in: ${why}`"), (REFUSAL, "why")];
    let called = bodies.into_iter().filter(|(call, _)| functions.contains(call));
    called.map(|(call, message)| {
        format!("function {call}why: string): never {{\n  throw new SenderError({message});\n}}")
    })
}

/// The function, as the user has filled it in or else as far as it is known.
pub fn function<'a>(spots: &'a Spots<'a>, moving: &'a Move, policy: CasePolicy) -> Option<String> {
    if let Some(text) = spots.source.file(&file_name(moving)) {
        return Some(text.trim().into());
    }
    let mut rows = Vec::new();
    for target in &moving.targets {
        let property = |(column, origin): (&'a Column, _)| {
            let value = Writer { spots, column: &column.name }.cell(moving, column, origin, policy)?;
            Some(format!("{}: {value}", column.accessor))
        };
        rows.push(block(target.table.columns.iter().zip(&target.origins).map(property).collect::<Option<Vec<_>>>()?));
    }
    let (name, old, body) =
        (function_name(moving), named(&moving.stem, "Old"), indented(&format!("return [{}];", rows.join(", "))));
    Some(format!("function {name}(old: Infer<typeof {old}.rowType>): object[] {{\n{body}\n}}"))
}

struct Writer<'a> {
    spots: &'a Spots<'a>,
    /// The column that is being written, for its errors.
    column: &'a str,
}

impl<'a> Writer<'a> {
    fn cell(&self, moving: &Move, column: &'a Column, origin: &Origin, policy: CasePolicy) -> Option<String> {
        match origin {
            Origin::Taken(position, conversion) => {
                let old = &moving.from.columns[*position];
                self.value(&format!("old.{}", field(old, policy)), &old.ty, &column.ty, conversion)
            }
            Origin::Default(value) => literal(self.spots, value, &column.ty),
            Origin::Numbered | Origin::Absent => literal(self.spots, &column.ty.zero()?, &column.ty),
            Origin::Unknown => Some(self.stop(GAP, "is new")),
        }
    }

    fn stop(&self, call: &str, why: &str) -> String {
        format!("{call}{})", text(&format!("`{}` {why}", self.column)))
    }

    fn value(&self, from: &str, old: &Type, new: &'a Type, conversion: &Conversion) -> Option<String> {
        let cast = match (is_bigint(old), is_bigint(new)) {
            (false, true) => format!("BigInt({from})"),
            (true, false) => format!("Number({from})"),
            _ => from.into(),
        };
        let checked = |fits: String| {
            format!("{fits} ? {cast} : {}", self.stop(REFUSAL, &format!("does not fit `{}`", brief(new))))
        };
        let unless_absent = |absent: &str, present: String| format!("{from} === undefined ? {absent} : {present}");
        Some(match (conversion, old, new) {
            (Conversion::Same | Conversion::Widen, ..) => cast,
            (Conversion::Narrow, _, Type::Int(int)) => checked(format!(
                "BigInt.as{}N({}, BigInt({from})) === BigInt({from})",
                if int.is_signed() { "Int" } else { "Uint" },
                int.bits()
            )),
            (Conversion::Narrow, Type::F64, _) => checked(format!("Object.is(Math.fround({from}), {from})")),
            (Conversion::Narrow, _, Type::F32) => checked(format!("BigInt(Math.fround({cast})) === BigInt({from})")),
            (Conversion::Narrow, ..) => checked(format!("BigInt({cast}) === BigInt({from})")),
            (Conversion::Wrap(inner), ..) => self.value(from, old, new.as_option()?, inner)?,
            (Conversion::Unwrap(inner), ..) => {
                unless_absent(&self.stop(REFUSAL, "has no value"), self.value(from, old.as_option()?, new, inner)?)
            }
            (Conversion::Each(inner), Type::Array(old), Type::Array(item)) => {
                let list = if new.is_bytes() { "Uint8Array" } else { "Array" };
                format!("{list}.from({from}, (item) => ({}))", self.value("item", old, item, inner)?)
            }
            (Conversion::Fields(origins), ..) => self.fields(from, old, new, origins)?,
            (Conversion::Variants(variants), ..) if let Some((old, new)) = old.as_option().zip(new.as_option()) => {
                unless_absent("undefined", self.value(from, old, new, &variants.first()?.as_ref()?.1)?)
            }
            (Conversion::Variants(variants), ..) if old.name().and(new.name()).is_some() => {
                self.variants(from, old, new, variants)?
            }
            _ if old.is_unit() => self.stop(GAP, &format!("needs a `{}` here", brief(new))),
            _ => self.stop(GAP, &format!("needs a `{}` for `{from}`, which is a `{}`", brief(new), brief(old))),
        })
    }

    fn fields(&self, from: &str, old: &Type, new: &'a Type, origins: &[Origin]) -> Option<String> {
        let mut fields = Vec::new();
        for (field, origin) in new.members().iter().zip(origins) {
            let value = match origin {
                Origin::Taken(position, conversion) => {
                    let source = old.members().get(*position)?;
                    self.value(&format!("{from}.{}", source.name), &source.ty, &field.ty, conversion)?
                }
                Origin::Absent => "undefined".into(),
                _ => self.stop(GAP, &format!("has the new field `{}`", field.name)),
            };
            fields.push(format!("{}: {value}", member(self.spots, field)));
        }
        Some(block(fields))
    }

    fn variants(
        &self,
        from: &str,
        old: &Type,
        new: &'a Type,
        variants: &[Option<(usize, Conversion)>],
    ) -> Option<String> {
        let mut arms = String::new();
        for (position, (variant, becomes)) in old.members().iter().zip(variants).enumerate() {
            let value = match becomes {
                Some((tag, conversion)) => {
                    let target = new.members().get(*tag)?;
                    let payload = self.value(&format!("{from}.value"), &variant.ty, &target.ty, conversion)?;
                    // A payload that the variant no longer has is for the user to give up.
                    let has_payload = !target.ty.is_unit() || conversion.may_fail();
                    tagged(member(self.spots, target), has_payload.then_some(&payload))
                }
                None => self.stop(REFUSAL, &format!("holds the variant `{}`, which is gone", variant.name)),
            };
            arms += &match position + 1 == variants.len() {
                true => value,
                false => format!("{from}.tag === {} ? {value}\n  : ", text(&variant.name)),
            };
        }
        Some(arms)
    }
}
