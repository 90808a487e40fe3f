//! The limits on a module's declared environment. The server reports only the first that is broken.

use crate::schema::{EnvironmentVariable, Problem, ValidationError, is_valid_key};

const MAX_DECLARATIONS: usize = 256;
const MAX_CHOICES: usize = 256;
const MAX_CHOICE_BYTES: usize = 8 * 1024;
const MAX_TOTAL_BYTES: usize = 2 * 1024 * 1024;

pub(super) fn check(variables: &[EnvironmentVariable]) -> Result<(), ValidationError> {
    let refuse = |variable: &EnvironmentVariable, message: String| {
        Err(ValidationError { problem: Problem::Environment(message), at: variable.at.clone() })
    };
    let refuse_key = |variable, reason| refuse(variable, format!("environment key {:?}: {reason}", variable.name));
    if let Some(extra) = variables.get(MAX_DECLARATIONS) {
        return refuse(extra, "too many declarations".into());
    }
    let mut bytes = 0;
    for variable in variables {
        if !is_valid_key(&variable.name) {
            return refuse(variable, "invalid name".into());
        }
        let choices = variable.allowed.as_deref();
        bytes += variable.name.len() + choices.unwrap_or_default().iter().map(String::len).sum::<usize>();
        let reason = match choices {
            Some([]) => "string union must not be empty",
            Some(choices) if choices.len() > MAX_CHOICES => "string union has too many entries",
            Some(choices) if choices.iter().any(|choice| choice.len() > MAX_CHOICE_BYTES) => {
                "declared literal exceeds value size limit"
            }
            _ if bytes > MAX_TOTAL_BYTES => "declaration schema exceeds size limit",
            _ => continue,
        };
        return refuse_key(variable, reason);
    }
    let mut names = rustc_hash::FxHashSet::default();
    match variables.iter().find(|variable| !names.insert(&variable.name)) {
        Some(repeat) => refuse_key(repeat, "duplicate declaration"),
        None => Ok(()),
    }
}
