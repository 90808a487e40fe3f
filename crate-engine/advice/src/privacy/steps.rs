//! The private data that is written in steps.

use crate::explain::words::names;
use rehearsal_host::{Action, Publish};
use rehearsal_session::{Exposure, Marks, Scenario, Step};
use std::collections::BTreeSet;

const STAND_IN: &str = "(left out ";

/// The marks of an action that a user has just made, on a database in which private data has spread this far.
///
/// Rows that are imported are private, and so is what is copied out of private rows: an edit spells out its whole row,
/// and a client that goes by an identity was found in one. Every value of a publish is private, unless the caller knows
/// better. Source, SQL and arguments are the user's own words, and go along as they were typed.
pub fn marks_of(action: &Action, exposure: &Exposure) -> Marks {
    match action {
        Action::Publish(publish) => Marks { keys: keys_of(publish).cloned().collect(), ..Marks::default() },
        Action::Adopt(snapshot) => Marks::of_snapshot(snapshot),
        Action::Import(import) => Marks::of_table(&import.table),
        Action::Edit(_) => exposure.rows.clone(),
        Action::Call { client, .. }
        | Action::Procedure { client, .. }
        | Action::Request { client, .. }
        | Action::Sql { client, .. }
        | Action::Subscribe { client, .. }
        | Action::Unsubscribe { client, .. }
        | Action::Connect { client }
        | Action::Disconnect { client }
            if is_identity(client) =>
        {
            exposure.rows.clone()
        }
        _ => Marks::default(),
    }
}

pub(crate) fn is_identity(client: &str) -> bool {
    let digits = client.trim_start_matches("0x");
    digits.len() == 64 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

fn keys_of(publish: &Publish) -> impl Iterator<Item = &String> {
    publish.env.keys().chain(publish.build.env.keys())
}

/// A scenario without the private data that `consent` does not name. What does go along keeps its marks.
///
/// A value gets a stand-in such as `(left out 1)`. Its key stays set and equal values stay equal, so the same publishes
/// change the environment. Any other step becomes a `left_out` step, which tells the recipient what is missing.
pub fn shareable(scenario: &Scenario, consent: &Marks) -> Scenario {
    Scenario { steps: without_private(&scenario.steps, consent), ..scenario.clone() }
}

pub(super) fn without_private(steps: &[Step], consent: &Marks) -> Vec<Step> {
    let mut withheld: Vec<String> = Vec::new();
    let mut stand_in = |value: &String| {
        let position = withheld.iter().position(|earlier| earlier == value).unwrap_or_else(|| {
            withheld.push(value.clone());
            withheld.len() - 1
        });
        format!("{STAND_IN}{})", position + 1)
    };
    let strip = |mut step: Step| {
        let refused =
            Marks { keys: &step.private.keys - &consent.keys, tables: &step.private.tables - &consent.tables };
        match &mut step.action {
            _ if refused.is_empty() => step,
            Action::Publish(publish) => {
                let values = publish.env.iter_mut().chain(&mut publish.build.env);
                for (_, value) in values.filter(|(key, value)| refused.keys.contains(*key) && !is_stand_in(value)) {
                    *value = stand_in(value);
                }
                step.private.keys.retain(|key| !refused.keys.contains(key));
                step
            }
            Action::Import(import) => Action::LeftOut(rows_of(&import.table)).into(),
            Action::Adopt(_) => Action::LeftOut("a snapshot of a database".into()).into(),
            _ if refused.tables.is_empty() => {
                Action::LeftOut(format!("a step that shows {}", names(&refused.keys))).into()
            }
            _ => Action::LeftOut(format!("a step that shows rows of {}", names(&refused.tables))).into(),
        }
    };
    steps.iter().cloned().map(strip).collect()
}

fn rows_of(table: &str) -> String {
    format!("rows of `{table}`")
}

/// Whether this is what [`shareable`] puts in the place of a value.
pub fn is_stand_in(value: &str) -> bool {
    value.strip_prefix(STAND_IN).and_then(|rest| rest.strip_suffix(')')).is_some_and(|it| it.parse::<u32>().is_ok())
}

/// What the sender of these steps kept back, such as "rows of `player`" and "the value of `TOKEN`".
///
/// Rows stop being missing once the recipient imports rows of their own into that table.
pub fn left_out<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Vec<String> {
    let mut missing = BTreeSet::new();
    for step in steps {
        match &step.action {
            Action::LeftOut(what) => drop(missing.insert(what.clone())),
            Action::Import(import) => drop(missing.remove(&rows_of(&import.table))),
            Action::Publish(publish) => {
                let stand_ins = publish.env.iter().chain(&publish.build.env).filter(|(_, value)| is_stand_in(value));
                missing.extend(stand_ins.map(|(key, _)| format!("the value of `{key}`")));
            }
            _ => {}
        }
    }
    missing.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MARKED: &str = r#"
        steps = [
          { publish = "v1", env = { MOTD = "hello", A = "hunter2", B = "hunter2" }, private_keys = ["A", "B"] },
          { import = "player", data = "kit@example.com", private_rows = ["player"] },
          { sql = "DELETE FROM player WHERE email = 'kit@example.com'", private_rows = ["player"] },
        ]
        modules.v1 = ""
    "#;

    #[test]
    fn the_recipient_is_told_what_stayed_behind() {
        let shared = shareable(&Scenario::from_toml(MARKED).unwrap(), &Marks::default());
        let text = shared.to_toml().unwrap();
        assert!(text.contains(r#"A = "(left out 1)", B = "(left out 1)", MOTD = "hello""#), "{text}");
        assert!(!text.contains("kit@"), "{text}");
        assert_eq!(
            left_out(&Scenario::from_toml(&text).unwrap().steps),
            ["a step that shows rows of `player`", "rows of `player`", "the value of `A`", "the value of `B`"]
        );
    }

    #[test]
    fn the_recipients_own_rows_stand_in_for_those_that_stayed_behind() {
        let import = Scenario::from_toml(MARKED).unwrap().steps.remove(1);
        let missing = without_private(std::slice::from_ref(&import), &Marks::default());
        assert_eq!(left_out([&import].into_iter().chain(&missing)), ["rows of `player`"]);
        assert_eq!(left_out(missing.iter().chain([&import])), [""; 0]);
    }

    #[test]
    fn what_goes_along_stays_marked() {
        let scenario = Scenario::from_toml(MARKED).unwrap();
        let everything = Marks { keys: ["A".into(), "B".into()].into(), ..Marks::of_table("player") };
        let reopened = Scenario::from_toml(&shareable(&scenario, &everything).to_toml().unwrap());
        assert_eq!(reopened, Ok(scenario));
    }
}
