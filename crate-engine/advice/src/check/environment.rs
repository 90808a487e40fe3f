//! What may go otherwise when the deployed environment was not given.

use super::{Doubt, Missing};
use rehearsal_database::schema::EnvironmentVariable;
use rehearsal_host::{Action, Publish, Server};
use rehearsal_session::Moment;

/// Whether a publish that changes nothing here may still change the real environment, and so run the views.
pub(super) fn may_change(publish: &Moment) -> bool {
    request(publish).is_some_and(|it| it.replace_env || !it.env.is_empty() || !it.unset_env.is_empty())
}

/// One for each key that is unset here, and whose real value would stay and could fail the publish.
pub(super) fn doubts(publish: &Moment) -> Vec<Doubt> {
    let Some((request, stored)) = request(publish).zip(publish.after.environment()) else { return Vec::new() };
    let is_unknown = |name: &str| {
        !request.replace_env && !stored.contains_key(name) && !request.unset_env.iter().any(|unset| unset == name)
    };
    let doubt = |key: &EnvironmentVariable| {
        let message = format!("{}, and the deployed value is not known", risk(publish, key)?);
        Some(Doubt::new(message, Missing::Environment).at(key.at.as_ref()))
    };
    declared(&publish.after).iter().filter(|key| is_unknown(&key.name)).filter_map(doubt).collect()
}

/// How a stored value of this key could fail the publish.
fn risk(publish: &Moment, key: &EnvironmentVariable) -> Option<String> {
    let earlier = declared(&publish.before).iter().find(|earlier| earlier.name == key.name);
    // The server stores values also for keys that are not declared, and holds each against the new module.
    if key.allowed.is_some() && earlier.is_none_or(|earlier| earlier.allowed != key.allowed) {
        return Some(format!("`{}` now allows only some values", key.name));
    }
    let mut calls = publish.report.calls.iter();
    let reader = calls.find(|call| call.env_read.iter().any(|read| *read.key == *key.name))?;
    Some(format!("the view `{}` reads `{}`", reader.function, earlier?.name))
}

fn request(publish: &Moment) -> Option<&Publish> {
    if let Action::Publish(request) = &publish.step.action { Some(request) } else { None }
}

fn declared(server: &Server) -> &[EnvironmentVariable] {
    server.schema().map_or(&[], |schema| &schema.environment)
}
