//! A scenario's file as text: where each step is, and writing what a step gave into it.

use crate::rewrite;
use rehearsal_engine::scenario::Moment;
use serde::Serialize;
use toml_edit::{Document, DocumentMut, Item, TableLike, Value};

/// The line on which a step starts.
pub fn line_of(text: &str, position: usize) -> Option<usize> {
    let document = Document::parse(text).ok()?;
    let span = match document.get("steps")? {
        Item::ArrayOfTables(steps) => steps.get(position)?.span(),
        steps => steps.as_array()?.get(position)?.span(),
    };
    Some(1 + text.get(..span?.start)?.matches('\n').count())
}

/// The text with the step's wrong expectations made right. All else stays as it is written.
pub fn bless(text: &str, position: usize, moment: &Moment) -> Result<String, String> {
    let unreadable = || "the file cannot be edited".to_owned();
    let mut document: DocumentMut = text.parse().map_err(|_| unreadable())?;
    let step = step_in(&mut document, position).ok_or_else(unreadable)?;
    for mismatch in moment.mismatches() {
        let shows_data = !["expect", "expect_plan", "expect_fuel_under"].contains(&mismatch.key);
        if shows_data && !moment.exposure.all().is_empty() {
            return Err(format!("`{}` may hold private data, and so is not written into the file", mismatch.key));
        }
        match mismatch.actual {
            Some(actual) => set(step, mismatch.key, value(&actual).ok_or_else(unreadable)?),
            None => drop(step.remove(mismatch.key)),
        }
    }
    let edited = document.to_string().replace("\r\n", "\n");
    Ok(rewrite::as_in(text, edited.trim_start_matches('\u{feff}')))
}

fn step_in(document: &mut DocumentMut, position: usize) -> Option<&mut dyn TableLike> {
    match document.get_mut("steps")? {
        Item::ArrayOfTables(steps) => Some(steps.get_mut(position)?),
        steps => Some(steps.as_array_mut()?.get_mut(position)?.as_inline_table_mut()?),
    }
}

fn value(actual: &serde_json::Value) -> Option<Value> {
    let mut text = String::new();
    actual.serialize(toml::ser::ValueSerializer::new(&mut text)).ok()?;
    text.parse().ok()
}

/// What stands around a value, such as a comment, stays. A new key takes over the space before a closing brace.
fn set(step: &mut dyn TableLike, key: &str, mut value: Value) {
    if let Some(old) = step.get_mut(key) {
        *value.decor_mut() = old.as_value().map(Value::decor).cloned().unwrap_or_default();
        *old = value.into();
        return;
    }
    let last = step.iter_mut().last().and_then(|(_, item)| item.as_value_mut()).map(Value::decor_mut);
    last.into_iter().filter(|it| it.suffix().and_then(|it| it.as_str()) == Some(" ")).for_each(|it| it.set_suffix(""));
    step.insert(key, value.into());
}
