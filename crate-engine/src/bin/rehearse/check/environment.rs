//! The environment values that a publish carries.

use super::Side;
use super::arguments::read;
use rehearsal_engine::data::read_env_file;
use rehearsal_engine::host::Server;
use std::collections::BTreeMap;
use std::path::Path;

type Values = BTreeMap<String, String>;

/// The values in `file`. Without one, they are what `spacetime publish` would send: for each key that the module
/// declares, the process's own variable, or else the project's configuration. A note names each such variable.
pub(super) fn of(side: &Side, file: Option<&Path>, server: &Server, notes: &mut Vec<String>) -> Result<Values, String> {
    if let Some(file) = file {
        return from_file(file);
    }
    let mut values = side.module.env.clone();
    let program = server.languages().build(&side.artifact, &side.options).program;
    for key in program.iter().flat_map(|program| &program.declarations().environment) {
        if let Ok(value) = std::env::var(&*key.name) {
            notes.push(format!("`{}` has its value from this process's environment", key.name));
            values.insert(key.name.to_string(), value);
        }
    }
    Ok(values)
}

pub fn from_file(file: &Path) -> Result<Values, String> {
    // A line that cannot be read may still hold a secret.
    read_env_file(&read(file)?).map_err(|cause| format!("{}: {}", file.display(), cause.without_quotation()))
}
