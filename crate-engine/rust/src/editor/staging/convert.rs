//! The one function that makes new rows of an old one. It is the only part of a plan that its user may have to write.

use super::super::{Code, columns};
use super::block;
use super::old_table::OldTypes;
use super::spelling::{Home, identifier};
use rehearsal_database::migrate::{Conversion, Move, Origin};
use rehearsal_database::schema::{CasePolicy, Column};
use rehearsal_database::value::Type;
use rehearsal_host::program::{Converter, Source};

const GAP: &str = "fill_in(";

/// The function as a file for the user to edit, or that file if the module has it already.
pub fn converter(source: &Source, moving: &Move, policy: CasePolicy) -> Option<Converter> {
    let file = file_name(moving);
    if let Some(text) = source.file(&file) {
        return Some(Converter::of_user(file, text, GAP));
    }
    let home = Home::of(source, &moving.targets.first()?.table)?;
    let mut types = OldTypes::new(Some(&home), &moving.from, &moving.stem, policy);
    let old = types.items(&moving.from, "old", Some(moving))?.join("\n");
    let old: String = old.lines().filter(|it| !it.contains("#[")).map(|line| format!("//     {line}\n")).collect();
    let text = format!(
        "// FILL IN: this makes each row of `{}` anew. An `Err` stops the batch, and loses nothing. The old row is:\n//\n{old}{}\n",
        moving.from.name,
        written(&home, &mut types, moving)?,
    );
    Some(Converter { file, text, is_filled_in: false })
}

fn file_name(moving: &Move) -> String {
    format!("convert_{}.rs", moving.stem)
}

/// The function, as the user has filled it in or else as far as it is known, with the helpers that it calls.
pub fn items(home: &Home, types: &mut OldTypes, moving: &Move) -> Option<Vec<String>> {
    let own = home.source.file(&file_name(moving)).map(|text| text.trim().to_owned());
    let function = own.or_else(|| written(home, types, moving))?;
    let gap = "fn fill_in<T>(gap: &str) -> Result<T, String> {\n    Err(format!(\"the conversion is not filled in: {gap}\"))\n}";
    let helper = function.contains(GAP).then(|| gap.into());
    Some([function].into_iter().chain(helper).collect())
}

fn written(home: &Home, types: &mut OldTypes, moving: &Move) -> Option<String> {
    let (mut rows, mut names) = (Vec::new(), Vec::new());
    for target in &moving.targets {
        let place = Home::of(home.source, &target.table)?;
        let mut fields = Vec::new();
        for (column, origin) in target.table.columns.iter().zip(&target.origins) {
            let value = Writer { home, types, column: &column.name }.cell(moving, column, origin)?;
            fields.push(format!("{}: {value}", identifier(&column.accessor)));
        }
        names.push(home.path_to(&place, place.row()));
        rows.push(block(names.last()?, fields));
    }
    let tuple = |items: &[String]| if items.len() == 1 { items.concat() } else { format!("({})", items.join(", ")) };
    let (old, body) = (&types.row, super::indented(&format!("Ok({})", tuple(&rows))));
    Some(format!("fn convert(old: {old}) -> Result<{}, String> {{\n{body}\n}}", tuple(&names)))
}

struct Writer<'a, 't> {
    home: &'a Home<'a>,
    types: &'a mut OldTypes<'t>,
    /// The column that is being written, for its errors.
    column: &'a str,
}

impl Writer<'_, '_> {
    fn cell(&mut self, moving: &Move, column: &Column, origin: &Origin) -> Option<String> {
        match origin {
            Origin::Taken(position, conversion) => {
                let old = &moving.from.columns[*position];
                let is_copy = !matches!(old.ty, Type::String | Type::Array(_) | Type::Product(_) | Type::Sum(_));
                let clone = if moving.uses(*position) > 1 && !is_copy { ".clone()" } else { "" };
                self.value(&format!("old.{}{clone}", identifier(&old.accessor)), &old.ty, &column.ty, conversion)
            }
            Origin::Default(_) => default_of(self.home.source, column),
            Origin::Numbered => Some("0".into()),
            Origin::Absent => Some("None".into()),
            Origin::Unknown => Some(self.gap("is new")),
        }
    }

    fn gap(&self, why: &str) -> String {
        format!("{GAP}\"`{}` {why}\")?", self.column)
    }

    fn value(&mut self, from: &str, old: &Type, new: &Type, conversion: &Conversion) -> Option<String> {
        let (column, spelled) = (self.column, new.rust());
        let misfit = format!("\"`{column}` does not fit `{spelled}`\"");
        Some(match (conversion, old, new) {
            (Conversion::Same, ..) => from.into(),
            (Conversion::Widen, ..) => format!("{from}.into()"),
            (Conversion::Narrow, _, Type::Int(_)) => format!("{spelled}::try_from({from}).map_err(|_| {misfit})?"),
            (Conversion::Narrow, Type::F64, _) => {
                format!("Some({from} as f32).filter(|&it| f64::from(it) == {from} || it.is_nan()).ok_or({misfit})?")
            }
            (Conversion::Narrow, ..) => {
                format!("Some({from} as {spelled}).filter(|&it| it as i128 == i128::from({from})).ok_or({misfit})?")
            }
            (Conversion::Wrap(inner), ..) => format!("Some({})", self.value(from, old, new.as_option()?, inner)?),
            (Conversion::Unwrap(inner), ..) => {
                let (some, present) = (old.as_option()?, format!("{from}.ok_or(\"`{column}` has no value\")?"));
                match **inner {
                    Conversion::Same => present,
                    _ => format!(
                        "{{\n    let value = {present};\n{}\n}}",
                        super::indented(&self.value("value", some, new, inner)?)
                    ),
                }
            }
            (Conversion::Each(inner), Type::Array(old), Type::Array(new)) => {
                match self.value("item", old, new, inner)? {
                    item if inner.may_fail() => {
                        format!("{from}.into_iter().map(|item| Ok({item})).collect::<Result<Vec<_>, String>>()?")
                    }
                    item => format!("{from}.into_iter().map(|item| {item}).collect()"),
                }
            }
            (Conversion::Fields(origins), ..) => self.fields(from, old, new, origins)?,
            (Conversion::Variants(_), ..) => self.variants(from, old, new, conversion)?,
            _ if old.is_unit() => self.gap(&format!("needs a `{spelled}` here")),
            _ => self.gap(&format!("needs a `{spelled}` for `{from}`, which is a `{}`", old.rust())),
        })
    }

    fn fields(&mut self, from: &str, old: &Type, new: &Type, origins: &[Origin]) -> Option<String> {
        let mut fields = Vec::new();
        for (field, origin) in new.members().iter().zip(origins) {
            let value = match origin {
                Origin::Taken(position, conversion) => {
                    let source = old.members().get(*position)?;
                    self.value(&format!("{from}.{}", identifier(&source.name)), &source.ty, &field.ty, conversion)?
                }
                Origin::Absent => "None".into(),
                _ => self.gap(&format!("has the new field `{}`", field.name)),
            };
            fields.push(format!("{}: {value}", self.home.member(field)?));
        }
        Some(block(&self.home.named(new)?, fields))
    }

    fn variants(&mut self, from: &str, old: &Type, new: &Type, conversion: &Conversion) -> Option<String> {
        let Conversion::Variants(variants) = conversion else { return None };
        let with = |variant: String, ty: &Type, payload: &str| {
            if ty.is_unit() { variant } else { format!("{variant}({payload})") }
        };
        let mut arms = Vec::new();
        for (position, (member, becomes)) in old.members().iter().zip(variants).enumerate() {
            let pattern = self.types.variant(old, Some((new, conversion)), position)?;
            arms.push(match becomes {
                Some((tag, payload)) => {
                    let ty = &new.members().get(*tag)?.ty;
                    let value = self.value("value", &member.ty, ty, payload)?;
                    // A payload that the variant no longer has is for the user to give up.
                    let result = if ty.is_unit() && payload.may_fail() {
                        value
                    } else {
                        with(self.home.variant(new, *tag)?, ty, &value)
                    };
                    format!("{} => {result}", with(pattern, &member.ty, "value"))
                }
                None => {
                    let error = format!("`{}` holds the variant `{}`, which is gone", self.column, member.name);
                    format!("{} => return Err({error:?}.into())", with(pattern, &member.ty, "_"))
                }
            });
        }
        Some(block(&format!("match {from}"), arms))
    }
}

/// What stands in the column's `#[default(..)]`.
fn default_of(source: &Source, column: &Column) -> Option<String> {
    let (code, hash): (Code, _) = columns::attribute(source, column, "default")?;
    let value = code.text(hash + 4..code.closer(hash + 3)?);
    Some(if column.ty == Type::String { format!("{value}.into()") } else { value.into() })
}
