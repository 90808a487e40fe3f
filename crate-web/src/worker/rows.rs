//! Reads the values that people type, paste and import.

use crate::errand::{Fields, Typed};
use rehearsal_engine::data::{Edit, Import, Preview, Remedy, read_arguments};
use rehearsal_engine::host::{Action, Server};
use rehearsal_engine::value::Member;

const PREVIEW_ROWS: usize = 8;
const NO_DATABASE: &str = "There is no database yet.";

pub(super) fn preview(server: &Server, import: &Import) -> Result<Preview, String> {
    let control = |remedy| match remedy {
        Remedy::ChooseDateOrder => "choose \"Day first\" or \"Month first\" under Options",
        Remedy::SkipColumn => "rename it, or add it to \"Columns to leave out\" under Options",
    };
    import.preview(server.store().ok_or(NO_DATABASE)?, PREVIEW_ROWS).map_err(|error| error.worded(control))
}

pub(super) fn action(server: &Server, typed: Typed) -> Result<Option<Action>, String> {
    match typed {
        Typed::Cell { table, row, column, text } => {
            let edit = Edit::of_cell(server.store().ok_or(NO_DATABASE)?, &table, &row, column, &text);
            Ok(edit.map_err(|error| error.worded(in_a_field))?.map(Action::Edit))
        }
        Typed::Call { arguments: fields, client } => {
            Ok(Some(Action::Call { args: arguments(server, &fields)?, reducer: fields.function, client }))
        }
    }
}

pub(super) fn arguments(server: &Server, Fields { function, texts }: &Fields) -> Result<String, String> {
    let schema = server.schema().ok_or(NO_DATABASE)?;
    let parameters = match (schema.reducer(function), schema.view(function)) {
        (Some((_, reducer)), _) => reducer.parameters.clone(),
        (_, Some(view)) => view.parameters.iter().map(|it| Member::new(it.name.clone(), it.ty.clone())).collect(),
        _ => return Err(format!("The module has no `{function}` any more.")),
    };
    read_arguments(texts, &parameters).map_err(|error| error.worded(in_a_field))
}

/// A field has no options, and no columns to leave out.
fn in_a_field(_: Remedy) -> &'static str {
    "write the year first, as in 2024-03-15"
}
