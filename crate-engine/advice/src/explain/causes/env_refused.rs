//! The environment that a publish asks for breaks a rule, of the server's or of the module's own.

use super::env_unset::{readers, restore};
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use crate::explain::words::{brief, listed};
use rehearsal_database::schema::EnvironmentVariable;
use rehearsal_host::program::Change;
use rehearsal_host::{EnvChange, EnvProblem, EnvRefusal};

pub fn find(case: &Case, EnvRefusal { key, problem }: &EnvRefusal) -> Finding {
    let key = key.as_deref().unwrap_or_default();
    let declared = case.schema().and_then(|schema| schema.environment.iter().find(|it| &*it.name == key));
    let stored = case.before.environment().and_then(|stored| stored.get(key));
    let undo = restore(case, &[&EnvChange { key: key.into(), before: stored.cloned(), after: None }]);
    let invalid = |message: String| Finding::error("env-invalid", key, message);
    let finding = match problem {
        EnvProblem::Missing => {
            let message = format!("`{key}` is required, and after this publish it would have no value.");
            let finding = Finding::error("env-missing", key, message).facts(readers(case, &[], key));
            let optional = declared.into_iter().flat_map(|key| make_optional(case, key));
            finding.remedies(undo).remedies(carry_over(case, key)).remedies(optional).remedies(choose(case, declared))
        }
        EnvProblem::NotAllowed => {
            let given = case.publish().and_then(|publish| publish.env.get(key));
            let whose = if given.is_some() { "The value given for" } else { "The stored value of" };
            let allowed = declared.iter().flat_map(|it| it.allowed.iter().flatten()).map(|it| format!("\"{it}\""));
            Finding::error("env-not-allowed", key, format!("{whose} `{key}` is not one that the module allows."))
                .fact("Value", case.value(key, given.or(stored).map_or("", String::as_str)))
                .fact("Allowed", listed(allowed))
                .remedies(undo)
                .remedies(choose(case, declared))
        }
        EnvProblem::InvalidName => invalid(format!(
            "`{}` cannot be a key. A key has 1 to 256 ASCII letters, digits or underscores, and starts with no digit.",
            brief(key)
        ))
        .remedies(undo.map(|remedy| Remedy { title: "Leave that key out".into(), ..remedy })),
        EnvProblem::TooLarge => invalid(format!("The value of `{key}` has more than 8,192 bytes.")).remedies(undo),
        EnvProblem::TooMany => invalid("The database would have more than 256 keys, undeclared ones included.".into()),
        EnvProblem::Conflict => invalid(format!("The publish unsets `{key}`, and also sets it or unsets it again."))
            .remedies(case.republish(format!("Do not unset `{key}`"), |it| it.unset_env.retain(|unset| unset != key))),
    };
    finding.at(declared.and_then(|it| it.at.as_ref()))
}

/// Gives a missing key the value of the one key that the module no longer declares, which was probably renamed.
fn carry_over(case: &Case, key: &str) -> Option<Remedy> {
    let (old, new) = (&case.old_schema()?.environment, &case.schema()?.environment);
    let mut dropped = old.iter().filter(|it| new.iter().all(|kept| kept.name != it.name));
    let (Some(EnvironmentVariable { name, .. }), None) = (dropped.next(), dropped.next()) else { return None };
    let value = case.before.environment()?.get(&**name)?;
    let title = format!("Give `{key}` the value of `{name}`");
    let remedy = case.republish(title, |publish| drop(publish.env.insert(key.into(), value.clone())))?;
    Some(remedy.marking(key, case.exposure.keys.contains(&**name)))
}

/// The allowed value that differs from the given one only in case, or else each of the first few.
fn choose(case: &Case, declared: Option<&EnvironmentVariable>) -> Vec<Remedy> {
    let Some(EnvironmentVariable { name, allowed: Some(allowed), .. }) = declared else { return Vec::new() };
    let setting = |title: String, value: &String| {
        case.republish(title, |publish| {
            publish.unset_env.retain(|unset| **unset != **name);
            publish.env.insert(name.to_string(), value.clone());
        })
    };
    let given = case.publish().and_then(|publish| publish.env.get(&**name));
    // An allowed value is in the source for all to see. The one that was meant, though, tells what was given.
    if let Some(meant) = allowed.iter().find(|value| given.is_some_and(|it| it.trim().eq_ignore_ascii_case(value))) {
        return Vec::from_iter(setting(format!("Correct the spelling of the value of `{name}`"), meant));
    }
    let any =
        |value: &String| Some(setting(format!("Set `{name}` to \"{}\"", brief(value)), value)?.marking(name, false));
    allowed.iter().take(3).filter_map(any).collect()
}

fn make_optional(case: &Case, key: &EnvironmentVariable) -> Vec<Remedy> {
    case.changing(Change::MakeKeyOptional { key }, Remedy::new(format!("Make `{}` optional", key.name)))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;
    use crate::privacy::Veil;

    #[test]
    fn a_renamed_key_takes_over_the_value() {
        let diagnoses = example("env-key-renamed", &[]);
        check(
            &diagnoses,
            "
            env-missing (lib.rs:5): `MAIL_RELAY` is required, and after this publish it would have no value.
            Read by (lib.rs:10): `report`
            Fix: Give `MAIL_RELAY` the value of `MAIL_HOST` => UpdatePerformed
            Fix: Make `MAIL_RELAY` optional => UpdatePerformed
            - While it is not set, it reads as empty.",
        );
        check_edit(&diagnoses, "ctx.env.MAIL_RELAY().unwrap_or_default()");
    }

    #[test]
    fn a_hidden_value_stays_hidden_under_its_new_key() {
        let veil = Veil { hidden: ["mail.example.com"].into_iter().collect(), ..Veil::default() };
        let marked = (r#"example.com" }"#, r#"example.com" }, private_keys = ["MAIL_HOST"]"#);
        let fix = example_behind(&veil, "env-key-renamed", &[marked]).remove(0).fixes.remove(0);
        assert_eq!(Vec::from_iter(&fix.steps[0].private.keys), ["MAIL_RELAY"]);
        assert_eq!(serde_json::json!(veil.steps(&fix.steps))[0]["env"]["MAIL_RELAY"], "(left out 1)");
    }

    #[test]
    fn a_corrected_secret_stays_private_and_a_chosen_value_does_not() {
        let module = r#"#[spacetimedb::env] pub struct Env { #[env(values("free", "pro"))] pub TIER: String }"#;
        let first_fix = |value: &str| {
            let step = format!("{{ publish = 'v1', env = {{ TIER = '{value}' }}, private_keys = ['TIER'] }}");
            let fix = played(&step, &[module]).remove(0).fixes.remove(0);
            (fix.title, fix.steps[0].private.keys.contains("TIER"))
        };
        assert_eq!(first_fix("PRO"), ("Correct the spelling of the value of `TIER`".into(), true));
        assert_eq!(first_fix("gold"), ("Set `TIER` to \"free\"".into(), false));
    }

    #[test]
    fn the_allowed_values_are_offered() {
        let diagnoses = recorded("env/stored-before-declared", 4);
        check(
            &diagnoses,
            r#"
            env-not-allowed (lib.rs:11): The stored value of `TIER` is not one that the module allows.
            Value: "gold"
            Allowed: "free" and "pro"
            Fix: Set `TIER` to "free" => UpdatePerformed
            Fix: Set `TIER` to "pro" => UpdatePerformed"#,
        );
    }
}
