//! Makes each recorded publish fail at each point where it can, and checks that it leaves nothing behind.

use super::contents;
use crate::host::turn::{Fault, Result};
use crate::host::{Action, FunctionKind, Played, Server, Stage, Verdict};
use crate::program::Meter;
use crate::scenario::{Moment, Scenario, Session};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const MESSAGE: &str = "an injected fault";
const POINTS_IN_A_VIEW: u64 = 8;

#[derive(Clone, Copy, Debug)]
enum Injection {
    /// Fail after passing this many checkpoints.
    Interrupt(usize),
    /// Give the step's call at this position only this much fuel.
    Starve { call: usize, fuel: u64 },
}

thread_local! {
    static INJECTION: Cell<Option<Injection>> = const { Cell::new(None) };
}

/// A checkpoint, just after a publish has changed something.
pub(in crate::host) fn interrupt() -> Result {
    match INJECTION.get() {
        Some(Injection::Interrupt(0)) => return Err(Fault::while_migrating(MESSAGE)),
        Some(Injection::Interrupt(left)) => INJECTION.set(Some(Injection::Interrupt(left - 1))),
        _ => {}
    }
    Ok(())
}

pub(in crate::host) fn starve(meter: Meter, position: usize) -> Meter {
    match INJECTION.get() {
        Some(Injection::Starve { call, fuel }) if call == position => Meter { budget: fuel, ..meter },
        _ => meter,
    }
}

fn play_with(injection: Injection, moment: &Moment) -> (Server, Played) {
    let mut server = moment.before.clone();
    INJECTION.set(Some(injection));
    let played = server.play(&moment.step.action);
    INJECTION.set(None);
    (server, played)
}

/// Gives the number of faults that it injected.
fn sabotage(case: &Path, moment: &Moment) -> usize {
    let before = contents(&moment.before);
    let mut failed = Vec::new();
    for passed in 0.. {
        let (server, played) = play_with(Injection::Interrupt(passed), moment);
        if played.outcome.errors != [MESSAGE] {
            break;
        }
        failed.push((Injection::Interrupt(passed), server, played));
    }
    // Calls that come after the commit, for clients that are being disconnected, cannot undo it.
    let views = moment.report.calls.iter().take_while(|call| call.kind == FunctionKind::View);
    let (runs_views, mut seen) = (moment.report.stages.contains(&Stage::Views), BTreeSet::new());
    // One instance stands for its view, since reaching a later one means running all those before it.
    for (call, account) in views.enumerate().filter(|(_, call)| runs_views && seen.insert(&call.function)) {
        for point in 0..POINTS_IN_A_VIEW {
            let injection = Injection::Starve { call, fuel: account.fuel * point / POINTS_IN_A_VIEW };
            let (server, played) = play_with(injection, moment);
            failed.push((injection, server, played));
        }
    }
    for (injection, server, Played { outcome, .. }) in &failed {
        let context = format!("{}: {} with {injection:?}", case.display(), moment.step.action);
        assert_eq!(outcome.result, Verdict::ErrorExecutingMigration, "{context}");
        assert!(outcome.sent.is_empty() && outcome.disconnected.is_empty(), "{context} reached a client");
        assert!(contents(server) == before, "{context} changed the database");
    }
    if let Some((_, server, _)) = failed.last_mut() {
        assert_eq!(server.play(&moment.step.action).outcome.result, moment.outcome.result, "{}", case.display());
    }
    failed.len()
}

fn sabotage_folder(folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../conformance").join(folder);
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let (blank, mut faults) = (Session::new(), 0);
    for case in files.filter(|path| path.extension().is_some_and(|ending| ending == "toml")) {
        let scenario = Scenario::from_bytes(&fs::read(&case).unwrap()).unwrap();
        let last_publish = scenario.steps.iter().rposition(|step| matches!(step.action, Action::Publish(_)));
        for moment in blank.clone().play_all(&scenario).take(last_publish.map_or(0, |last| last + 1)) {
            if matches!(&moment.step.action, Action::Publish(publish) if !publish.delete_data) {
                faults += sabotage(&case, &moment);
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

folders! { budget core data env migrate reports rust views }
