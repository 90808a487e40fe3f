//! Each case is compiled into this test and also run by the engine, and the two must print the same.

#[allow(clippy::all, reason = "the cases are awkward on purpose")]
mod cases;

use libtest_mimic::{Failed, Trial};
use rehearsal_engine::scenario::{Scenario, Session};

const SOURCE: &str = include_str!("cases.rs");

pub fn trials() -> Vec<Trial> {
    macro_rules! trials {
        ($($case:ident)*) => {vec![$(
            Trial::test(concat!("semantics/", stringify!($case)), || check(stringify!($case), &cases::$case())),
        )*]};
    }
    trials! {
        operands_keep_their_values
        copies_are_apart
        moves_leave_the_other_fields
        options_nest
        closures_keep_their_state
        trait_objects_change_their_values
        loans_end_when_rust_ends_them
        constants_give_new_cells
        borrowed_temporaries_live_long_enough
        slices_are_windows
        places_go_deep
        loops_reach_the_ends_of_their_types
        patterns_try_every_alternative
        floats_may_be_unordered
        branches_coerce_to_the_first
        a_glob_follows_an_import
        a_macro_is_the_last_one_before_its_call
    }
}

fn check(case: &str, compiled: &dyn std::fmt::Debug) -> Result<(), Failed> {
    let reducer = format!(r#"fn run(_: &spacetimedb::ReducerContext) {{ log::info!("{{:?}}", {case}()) }}"#);
    let scenario = format!(
        "steps = [{{ publish = 'cases' }}, {{ call = 'run' }}]\n\
         modules.cases = '''{SOURCE}\n#[spacetimedb::reducer] {reducer}'''"
    );
    let scenario = Scenario::from_bytes(scenario.as_bytes())?;
    let outcomes: Vec<_> = Session::new().play_all(&scenario).map(|moment| moment.outcome.clone()).collect();
    let expected = format!("Info: {compiled:?}");
    match outcomes.last() {
        Some(outcome) if outcome.logs == [expected.as_str()] => Ok(()),
        _ => Err(format!("expected {expected}\ngot {}", serde_json::to_string(&outcomes)?).into()),
    }
}
