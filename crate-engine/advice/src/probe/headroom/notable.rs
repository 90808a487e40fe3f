//! The values that a view's code may single out, as `.filter(|it| it.room == 42)` does.

use super::subjects::Reading;
use rehearsal_database::value::{Type, Value};
use rehearsal_host::identity_of;
use rehearsal_host::program::Source;
use std::collections::BTreeSet;
use std::rc::Rc;

/// How many of the source's literals are tried for one column.
const MAX_LITERALS: usize = 16;

/// The view's arguments, its reader, and the constants of its module, as far as they are of this type.
pub fn values(reading: &Reading<'_>, ty: &Type) -> BTreeSet<Value> {
    let Reading { server, view, client, .. } = reading;
    let declared = server.schema().and_then(|schema| schema.view(view.view));
    let lines = || {
        let at = declared.and_then(|view| view.at.as_ref()).map(|at| (&*at.file, at.line as usize));
        server.running_source().map(|source| likeliest_lines(source, at)).unwrap_or_default().into_iter()
    };
    let constants: BTreeSet<Value> = match (ty, ty.as_option()) {
        (_, Some(some)) => values(reading, some).into_iter().map(|it| Value::option(Some(it))).collect(),
        (Type::Bool, _) => [Value::Bool(true)].into(),
        (Type::Int(int), _) => {
            first_few([1].into_iter().chain(lines().flat_map(numbers)).filter_map(|it| int.checked(it)))
        }
        (Type::String, _) => first_few(lines().flat_map(|line| line.split('"').skip(1).step_by(2)).map(Value::string)),
        (Type::Identity, _) => [Value::U256(Rc::new(identity_of(client)))].into(),
        _ if ty.is_plain_enum() => {
            (0..=u8::MAX).zip(ty.members()).map(|(tag, _)| Value::sum(tag, Value::Unit)).collect()
        }
        _ => BTreeSet::new(),
    };
    let arguments = declared.into_iter().flat_map(|it| &it.parameters).zip(&view.args);
    let arguments = arguments.filter(|(parameter, _)| parameter.ty.same_shape(ty)).map(|(_, it)| it.clone());
    arguments.chain(constants).chain(ty.zero()).collect()
}

/// Comparisons and constants come first, and among them those nearest to the view, which is at this file and line.
fn likeliest_lines<'a>(source: &'a Source, view: Option<(&str, usize)>) -> Vec<&'a str> {
    let ranked = source.files.iter().flat_map(|(path, text)| {
        (1usize..).zip(text.lines()).map(move |(number, line)| {
            let is_telling = ["==", " > ", " >= ", "const "].iter().any(|sign| line.contains(sign));
            let distance = view.filter(|(file, _)| file == path).map_or(usize::MAX, |(_, at)| number.abs_diff(at));
            (!is_telling, distance, line)
        })
    });
    ranked.collect::<BTreeSet<_>>().into_iter().map(|(.., line)| line).collect()
}

/// The whole numbers in a line, such as `1_000u32`. A row passes `level > 90` only with the next one, so that comes too.
fn numbers(line: &str) -> impl Iterator<Item = i128> {
    let words = line.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '-');
    let written =
        words.filter_map(|word| word.split(char::is_alphabetic).next()?.replace('_', "").parse::<i128>().ok());
    written.flat_map(|number| number..=number.saturating_add(line.contains(" > ").into()))
}

fn first_few(values: impl Iterator<Item = Value>) -> BTreeSet<Value> {
    let mut seen = BTreeSet::new();
    values.filter(|value| seen.insert(value.clone())).take(MAX_LITERALS).collect()
}
