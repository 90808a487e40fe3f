//! What the dialogs that run a view many times have in common: its arguments, which are never chosen unseen.

use crate::errand::Fields;
use crate::ui::Ui;
use rehearsal_engine::host::{ParamInfo, ViewInfo};

/// The arguments of the view's largest instance, or none if it takes some and has not been read.
pub fn known_arguments(ui: &Ui, view: &ViewInfo) -> Option<Vec<(ParamInfo, String)>> {
    let instances = ui.database().into_iter().flat_map(|database| &database.instances);
    let largest = instances.filter(|instance| instance.view == view.name).max_by_key(|instance| instance.rows);
    let args = largest.map(|instance| instance.args.clone()).or_else(|| view.params.is_empty().then(Vec::new))?;
    Some(view.params.iter().cloned().zip(args).collect())
}

/// A space, and then words such as "with `room = 7`". It is empty for a view that takes no arguments.
pub fn with_arguments(view: &ViewInfo, fields: &Fields) -> String {
    let pairs = view.params.iter().zip(&fields.texts).map(|(param, text)| format!("`{} = {text}`", param.name));
    if view.params.is_empty() { String::new() } else { format!(" with {}", pairs.collect::<Vec<_>>().join(", ")) }
}
