//! A view panics, or is killed.

use super::run;
use crate::explain::case::Case;
use crate::explain::finding::Finding;
use crate::explain::remedy::Remedy;
use rehearsal_host::Call;
use rehearsal_host::program::Change;

pub fn find(case: &Case, call: &Call) -> Finding {
    let message =
        format!("{} {}{}", run::subject(call), run::crash(case, call).unwrap_or_default(), run::consequence(case));
    Finding::error("view-panicked", &call.function, message)
        .at(run::stopped_at(call))
        .at(run::definition(case, call))
        .facts(run::circumstances(case, call))
        .remedies(go_on(case, call))
}

fn go_on(case: &Case, call: &Call) -> Vec<Remedy> {
    let Some(view) = case.schema().and_then(|schema| schema.view(&call.function)) else { return Vec::new() };
    let change = Change::AvoidPanic { view, at: run::stopped_at(call), is_in_view: run::stack(call).len() <= 1 };
    case.changing(change, Remedy::new("Return no rows, or use a default value, where the view now fails"))
}

#[cfg(test)]
mod tests {
    use crate::explain::testing::*;
    use crate::privacy::Veil;

    #[test]
    fn an_expect_becomes_an_early_return() {
        let diagnoses = example("view-panics", &[]);
        check(
            &diagnoses,
            "
            view-panicked (lib.rs:19): The view `featured` panicked: no champion. A publish runs every view that has
              been read, so it is rolled back.
            In (lib.rs:19): `featured`
            Fix: Return no rows instead of panicking => UpdatePerformed
            - Readers see an empty view wherever it would have panicked.
            Fix: Keep the published `featured` => NoUpdateNeeded
            - Takes out your change to `featured`. Any other change goes ahead.",
        );
        check_edit(&diagnoses, "let Some(champion) = ctx.db.player().id().find(7) else { return Vec::new() };");
    }

    #[test]
    fn a_division_is_checked_and_the_row_is_shown() {
        let diagnoses = example("view-duplicate-key", &[("p.level.into()", "p.id + p.id * 10 / (p.id - 2)")]);
        check(
            &diagnoses,
            r#"
            view-panicked (lib.rs:26): The view `featured` panicked: attempt to divide by zero. A publish runs every
              view that has been read, so it is rolled back.
            Last row read, of `player`: id = 2, name = "Bo", level = 1
            In (lib.rs:26): `featured`
            Fix: Use 0 where the divisor is 0 => UpdatePerformed
            Fix: Keep the published `featured` => NoUpdateNeeded
            - Takes out your change to `featured`. Any other change goes ahead."#,
        );
        check_edit(&diagnoses, "(p.id * 10).checked_div(p.id - 2).unwrap_or(0)");
    }

    #[test]
    fn a_panic_beside_a_division_is_not_taken_for_one() {
        let diagnoses = example("view-duplicate-key", &[("p.level.into()", "[7][p.id as usize / 1] / 2")]);
        assert_eq!(diagnoses[0].code, "view-panicked");
        assert_eq!(Vec::from_iter(diagnoses[0].fixes.iter().map(|fix| &*fix.title)), ["Keep the published `featured`"]);
    }

    #[test]
    fn a_veil_lets_through_what_the_source_spells() {
        let import =
            r#"{ import = "player", data = "id,name,level\n3,Kit,1", private_rows = ["player"] }, { subscribe"#;
        let behind = |edits: &[(&str, &str)]| example_behind(&Veil::full(), "view-panics", edits).remove(0);
        assert!(behind(&[("{ subscribe", import)]).message.starts_with("The view `featured` panicked: no champion."));
        let killed = behind(&[("{ subscribe", import), ("let champion", "ctx.env.get(\"MOTD\"); let champion")]);
        assert!(killed.message.starts_with("The view `featured` was stopped by the server: ***."));
        assert_eq!((&*killed.evidence[0].label, &*killed.evidence[0].text), ("Undeclared key", "`MOTD`"));
    }
}
