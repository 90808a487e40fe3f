//! The rules for a database's environment, and what a publish asks of it.

use super::{EnvChange, Publish};
use rehearsal_database::schema::EnvironmentVariable;
use rehearsal_database::schema::is_valid_key;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

const MAX_VALUES: usize = 256;
const MAX_VALUE_BYTES: usize = 8 * 1024;

type Values = BTreeMap<String, String>;

/// `Display` gives the server's message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnvRefusal {
    /// The key at fault, also where the server's message leaves it out.
    pub key: Option<String>,
    pub problem: EnvProblem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnvProblem {
    InvalidName,
    TooLarge,
    TooMany,
    /// A key is both set and unset, or unset twice.
    Conflict,
    Missing,
    /// The value is not among those that the module allows.
    NotAllowed,
}

impl fmt::Display for EnvRefusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = match self.problem {
            EnvProblem::InvalidName => return f.write_str("invalid name"),
            EnvProblem::TooMany => return f.write_str("too many stored values"),
            EnvProblem::TooLarge => "value exceeds size limit",
            EnvProblem::Conflict => "conflicting environment update operations",
            EnvProblem::Missing => "required value is missing",
            EnvProblem::NotAllowed => "value does not satisfy its declared string constraint",
        };
        write!(f, "environment key {:?}: {reason}", self.key.as_deref().unwrap_or_default())
    }
}

fn require(holds: bool, problem: EnvProblem, key: Option<&str>) -> Result<(), EnvRefusal> {
    if holds { Ok(()) } else { Err(EnvRefusal { key: key.map(String::from), problem }) }
}

/// The values that an update would leave, if its request is sound whatever the module declares.
pub(crate) fn requested(publish: &Publish, stored: &Values) -> Result<Values, EnvRefusal> {
    check(&publish.env, &[])?;
    let mut values = Values::new();
    if !publish.replace_env {
        require(publish.unset_env.len() <= MAX_VALUES, EnvProblem::TooMany, None)?;
        let mut unset = BTreeSet::new();
        for key in &publish.unset_env {
            require(is_valid_key(key), EnvProblem::InvalidName, Some(key))?;
            require(!publish.env.contains_key(key) && unset.insert(key), EnvProblem::Conflict, Some(key))?;
        }
        values.extend(stored.clone().into_iter().filter(|(key, _)| !unset.contains(key)));
    }
    values.extend(publish.env.clone());
    check(&values, &[]).map(|()| values)
}

/// A bad value is found before a missing one.
pub(crate) fn check(values: &Values, declared: &[EnvironmentVariable]) -> Result<(), EnvRefusal> {
    require(values.len() <= MAX_VALUES, EnvProblem::TooMany, None)?;
    for (key, value) in values {
        require(is_valid_key(key), EnvProblem::InvalidName, Some(key))?;
        require(value.len() <= MAX_VALUE_BYTES, EnvProblem::TooLarge, Some(key))?;
        let allowed = declared.iter().find(|variable| *variable.name == **key).and_then(|it| it.allowed.as_ref());
        require(allowed.is_none_or(|allowed| allowed.contains(value)), EnvProblem::NotAllowed, Some(key))?;
    }
    let mut required = declared.iter().filter(|variable| !variable.is_optional);
    required.try_for_each(|it| require(values.contains_key(&*it.name), EnvProblem::Missing, Some(&it.name)))
}

pub(crate) fn changes(before: &Values, after: &Values) -> Vec<EnvChange> {
    let keys: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let all = keys.into_iter().map(|key| EnvChange {
        key: key.clone(),
        before: before.get(key).cloned(),
        after: after.get(key).cloned(),
    });
    all.filter(|change| change.before != change.after).collect()
}
