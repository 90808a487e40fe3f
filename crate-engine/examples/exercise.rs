//! Publishes each module folder that is named, fills its tables, calls each reducer that can run, and reads each view.
//!
//! It prints what stopped a call other than the module's own doing, and fails if that was an internal error.

#[path = "../src/bin/rehearse/folder/mod.rs"]
#[allow(dead_code, unused_imports, reason = "only folders are read here")]
mod folder;

use rehearsal_engine::data::{Generate, identities};
use rehearsal_engine::host::{Action, OWNER, Publish, Verdict};
use rehearsal_engine::scenario::Session;
use rehearsal_engine::store::Store;
use rehearsal_engine::value::{Member, Value};
use std::collections::BTreeSet;
use std::process::ExitCode;

const ROWS: u64 = 6;
const ROUNDS: usize = 3;
const WORK_CAP: u64 = 20_000_000;

fn main() -> Result<ExitCode, String> {
    let mut is_sound = true;
    for path in std::env::args().skip(1) {
        let mut session = Session::new();
        session.define("module", folder::read_folder(path.as_ref(), &Default::default())?.source.into());
        exercise(&mut session);
        let outcomes = || session.timeline().map(|moment| &moment.outcome);
        let calls: usize = outcomes().map(|outcome| outcome.fuel.len()).sum();
        let committed = outcomes().filter(|outcome| outcome.result == Verdict::Committed).count();
        println!("{path}: {calls} calls, {committed} committed");
        let stops = outcomes().filter(|outcome| matches!(outcome.result, Verdict::Unsupported | Verdict::CompileError));
        for stop in stops.map(|it| format!("{} {}", it.at.join(" "), it.errors.join(" "))).collect::<BTreeSet<_>>() {
            is_sound &= !stop.contains("internal error");
            println!("    {stop}");
        }
    }
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn exercise(session: &mut Session) -> Option<()> {
    session.play(Action::WorkCap(WORK_CAP));
    for skip_init in [false, true] {
        if session.server().schema().is_none() {
            session.play(Action::Publish(Publish { module: "module".into(), skip_init, ..Publish::default() }));
        }
    }
    let (schema, program) = (session.server().schema()?.clone(), session.server().program()?.clone());
    for table in &schema.tables {
        session.play(Action::Generate(Generate { table: table.name.to_string(), rows: ROWS, seed: 1 }));
    }
    let mut random = fastrand::Rng::with_seed(1);
    let clients: Vec<String> = [OWNER.to_owned()].into_iter().chain(identities(session.server().store()?)).collect();
    for client in clients.iter().cycle().take(ROUNDS) {
        session.play(Action::Connect { client: client.clone() });
        for reducer in schema.reducers.iter().filter(|it| program.first_lack(&it.accessor).is_none()) {
            let store = session.server().store()?;
            let args = reducer.parameters.iter().map(|it| Some(argument(store, it, &mut random)?.to_json(&it.ty)));
            let args = format!("[{}]", args.collect::<Option<Vec<_>>>().unwrap_or_default().join(","));
            let client = if reducer.is_private { OWNER } else { client }.to_owned();
            session.play(Action::Call { reducer: reducer.name.to_string(), args, client });
        }
    }
    for view in schema.views.iter().filter(|view| program.first_lack(&view.accessor).is_none()) {
        for client in clients.iter().take(ROUNDS).cloned() {
            session.play(Action::Sql { statement: format!("SELECT * FROM {}", view.name), client });
        }
    }
    Some(())
}

/// A stored value of the parameter's type, by preference from a column of its name, so that lookups find rows.
fn argument(store: &Store, parameter: &Member, random: &mut fastrand::Rng) -> Option<Value> {
    let mut stored = Vec::new();
    for table in store.tables() {
        for (at, column) in table.schema().columns.iter().enumerate().filter(|(_, it)| it.ty == parameter.ty) {
            stored.extend(table.scan().map(|row| (column.name == parameter.name, row[at].clone())));
        }
    }
    random.shuffle(&mut stored);
    stored
        .into_iter()
        .max_by_key(|(is_namesake, _)| *is_namesake)
        .map(|(_, value)| value)
        .or_else(|| parameter.ty.zero())
}
