//! Makes each recorded update fail at each point where it can, and checks that it leaves nothing behind.

use crate::contents;
use crate::saboteur::{REBUILD, Sabotage, Saboteur};
use rehearsal_engine::host::{Action, FunctionKind, Played, Publish, Stage, Verdict};
use rehearsal_engine::program::Languages;
use rehearsal_engine::scenario::{Moment, Scenario};
use rehearsal_session::Session;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::rc::Rc;

const POINTS_IN_A_VIEW: u64 = 8;

/// Every way to spoil an update that passed, with the stage at which it must then fail.
fn sabotages(moment: &Moment) -> Vec<(Sabotage, Stage)> {
    let mut all = vec![(Sabotage::Environment, Stage::Environment)];
    all.extend([Sabotage::Table, Sabotage::View, Sabotage::Filter].map(|sabotage| (sabotage, Stage::Migrate)));
    // Calls that come after the commit, for clients that are being disconnected, cannot undo it.
    let views = moment.report.calls.iter().take_while(|call| call.kind == FunctionKind::View);
    let (runs_views, mut seen) = (moment.report.stages.contains(&Stage::Views), BTreeSet::new());
    // One instance stands for its view, since reaching a later one means running all those before it.
    for (call, account) in views.enumerate().filter(|(_, call)| runs_views && seen.insert(&call.function)) {
        let starve = |point| (Sabotage::Starve { call, fuel: account.fuel * point / POINTS_IN_A_VIEW }, Stage::Views);
        all.extend((0..POINTS_IN_A_VIEW).map(starve));
    }
    all
}

/// Fails the update in each way in turn on one server, which must then still take it. Gives the number of faults.
fn spoil_publish(case: &str, moment: &Moment, publish: &Publish, next: &Cell<Option<Sabotage>>) -> usize {
    let (before, mut server, sabotages) = (contents(&moment.before), moment.before.clone(), sabotages(moment));
    for &(sabotage, stage) in &sabotages {
        let mut publish = Publish { break_clients: true, ..publish.clone() };
        publish.build.env.insert(REBUILD.into(), format!("{sabotage:?}"));
        next.set(Some(sabotage));
        let Played { outcome, report, .. } = server.play(&Action::Publish(publish));
        let context = format!("{case}: {} with {sabotage:?}", moment.step.action);
        assert!(!outcome.result.passed() && outcome.result != Verdict::Unsupported, "{context}: {outcome:?}");
        assert_eq!(report.stages.last(), Some(&stage), "{context}: {outcome:?}");
        assert!(outcome.sent.is_empty() && outcome.disconnected.is_empty(), "{context} reached a client");
        assert!(contents(&server) == before, "{context} changed the database");
    }
    assert_eq!(server.play(&moment.step.action).outcome.result, moment.outcome.result, "{case}");
    sabotages.len()
}

/// Abandons the plan after its first step, then after its second, and so on. Gives the number of steps.
fn abandon_plan(case: &str, moment: &Moment) -> usize {
    let (Some(plan), Some(committed)) = (&moment.evidence.plan, moment.before.store()) else { return 0 };
    let (before, mut store) = (contents(&moment.before), committed.clone());
    for step in &plan.steps {
        plan.run(step, &mut store, std::iter::empty()).unwrap();
        assert!(contents(&moment.before) == before, "{case}: {step} changed the committed database");
    }
    plan.steps.len()
}

fn sabotage_folder(folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance").join(folder);
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let (next, mut faults) = (Rc::new(Cell::new(None)), 0);
    let saboteur = Saboteur { honest: rehearsal_engine::languages(), next: next.clone() };
    let blank = Session::with_languages(Languages::only(saboteur));
    for path in files.filter(|path| path.extension().is_some_and(|ending| ending == "toml")) {
        let (scenario, case) = (Scenario::from_bytes(&fs::read(&path).unwrap()).unwrap(), path.display().to_string());
        let is_publish = |step: &rehearsal_session::Step| matches!(step.action, Action::Publish(_));
        let last_update = scenario.steps.iter().rposition(is_publish).filter(|&last| last > 0);
        for moment in blank.clone().play_all(&scenario).take(last_update.map_or(0, |last| last + 1)) {
            if let Action::Publish(publish) = &moment.step.action
                && moment.evidence.plan.is_some()
                && moment.outcome.result.passed()
            {
                faults += spoil_publish(&case, &moment, publish, &next) + abandon_plan(&case, &moment);
            }
        }
    }
    println!("{faults} faults");
    assert!(faults > 0);
}

macro_rules! folders {
    ($($folder:ident)*) => {$(
        #[test]
        fn $folder() {
            sabotage_folder(stringify!($folder));
        }
    )*};
}

folders! { core edges env migrate reports views }
