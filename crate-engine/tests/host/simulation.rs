//! Seeded random steps, with the invariants checked after each.
//!
//! `make simulate` runs a million of them. `REHEARSAL_SEED` is the seed of the first 150.

use crate::{Contents, contents, readings};
use fastrand::Rng;
use rehearsal_engine::host::{Action, Cells, Ending, Materialized, Outcome, Publish, Runner, Server, Verdict};
use rehearsal_engine::scenario::{Moment, Session};
use rehearsal_engine::store::Table;
use rehearsal_engine::value::Row;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

const STEPS_IN_A_RUN: u64 = 150;
const DEFAULT_STEPS: u64 = 1_500;

/// A line of the module that ends in a comment with one of these words is in some versions and not in others.
const FEATURES: [&str; 7] = ["unique", "indexed", "wide", "visits", "guarded", "brittle", "podium"];
const QUERIES: [&str; 9] = [
    "SELECT * FROM member",
    "SELECT * FROM member WHERE score > 4",
    "SELECT m.* FROM member m JOIN team t ON m.team = t.id WHERE t.open = true",
    "SELECT * FROM visit",
    "SELECT * FROM mine",
    "SELECT * FROM roster(1)",
    "SELECT * FROM roster(2)",
    "SELECT * FROM podium",
    "SELECT * FROM team",
];

fn source(version: u8) -> String {
    let is_off = |word: &str| FEATURES.iter().position(|it| *it == word).is_some_and(|bit| version & 1 << bit == 0);
    let lines = include_str!("guild.rs.in").lines().filter(|line| !line.rsplit("// ").next().is_some_and(is_off));
    lines.collect::<Vec<_>>().join("\n")
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn random_action(rng: &mut Rng, session: &mut Session) -> Action {
    let client = pick(rng, &["owner", "ada", "bo"]).to_owned();
    let (a, b, query) = (rng.u32(1..8), rng.u32(1..10), pick(rng, &QUERIES).to_owned());
    let running = session.server().running_publish().and_then(|publish| publish.module.parse::<u8>().ok());
    match if running.is_some() { rng.u32(..40) } else { 0 } {
        0..5 => {
            let version = running.map_or(rng.u8(..128), |running| (running ^ 1 << rng.u8(..8)) & 127);
            session.define(&version.to_string(), source(version).as_str().into());
            let env = (rng.u8(..3) == 0).then(|| ("DIVISOR".into(), pick(rng, &["1", "2", "3", "0", "x"]).into()));
            Action::Publish(Publish {
                module: version.to_string(),
                env: env.into_iter().collect(),
                replace_env: rng.u8(..6) == 0,
                break_clients: rng.bool(),
                delete_data: rng.u8(..40) == 0,
                ..Publish::default()
            })
        }
        5..15 => Action::Call { reducer: "join".into(), args: format!("[{a}, {b}]"), client },
        15..18 => Action::call("transfer", &format!("[{a}, {b}]")),
        18 => Action::call("curse", &format!("[{a}, {b}]")),
        19..21 => Action::sql(&format!("INSERT INTO team (id, open) VALUES ({a}, {})", rng.bool())),
        21 => Action::sql(&format!("UPDATE team SET open = {} WHERE id < {a}", rng.bool())),
        22 => Action::sql(&format!("UPDATE member SET score = {b} WHERE team = {a}")),
        23..25 => Action::sql(&format!("DELETE FROM member WHERE score = {b} OR team = {a}")),
        25..28 => Action::Sql { statement: query, client },
        28..33 => Action::Subscribe { query, client },
        33 => Action::Unsubscribe { query, client },
        34 => Action::Disconnect { client },
        35 => Action::Advance(Duration::from_secs(pick(rng, &[3, 20, 700]))),
        36 => Action::Budget(pick(rng, &[4_000, Server::DEFAULT_BUDGET, Server::DEFAULT_BUDGET])),
        37 => Action::Runner(pick(rng, &[Runner::Wasm, Runner::JavaScript])),
        38 if rng.u8(..3) == 0 => Action::DropView(pick(rng, &["mine", "podium"]).into()),
        _ => Action::Reconcile,
    }
}

fn sorted(rows: impl Iterator<Item = Row>) -> Vec<Row> {
    let mut rows: Vec<Row> = rows.collect();
    rows.sort();
    rows
}

fn indexes_agree(table: &Table) -> bool {
    let rows = sorted(table.scan());
    rows.len() == table.len() && readings(table).into_iter().all(|reading| sorted(reading.into_iter()) == rows)
}

/// A copy on which a view may run to its end.
fn unhurried(server: &Server) -> Server {
    let mut server = server.clone();
    server.play(&Action::Budget(Server::DEFAULT_BUDGET));
    server
}

/// Whether running the view now would give the instance the same rows.
fn is_fresh(server: &Server, view: &str, instance: &Materialized) -> bool {
    let again = unhurried(server).try_view(view, instance.sender.as_deref().unwrap_or_default(), &instance.args);
    again.is_some_and(|(call, rows)| {
        call.ending == Ending::Returned && sorted(rows.scan()) == sorted(instance.rows.scan())
    })
}

/// Whether an instance of the view was fresh before the step, and is not after it.
fn went_stale(Moment { before, after, .. }: &Moment, view: &str) -> bool {
    let earlier = before.instances_of(view);
    after.instances_of(view).iter().filter(|new| !is_fresh(after, view, new)).any(|new| {
        earlier.iter().any(|old| (&old.sender, &old.args) == (&new.sender, &new.args) && is_fresh(before, view, old))
    })
}

/// By client, table and row.
type Copies = BTreeMap<(String, String, Cells), i64>;

fn count_sent(outcome: &Outcome, sign: i64, copies: &mut Copies) {
    for (client, tables) in &outcome.sent {
        for (table, sent) in tables {
            let signed = sent.insert.iter().map(|row| (row, sign)).chain(sent.delete.iter().map(|row| (row, -sign)));
            signed.for_each(|(row, sign)| {
                *copies.entry((client.clone(), table.clone(), row.clone())).or_default() += sign
            });
        }
    }
}

/// Adds up the rows of every subscription. A client that unsubscribes is told to delete them all, by a query that runs
/// from scratch and runs no view. `None` if one cannot be run, as when its view is lost.
fn count_subscribed_rows(server: &Server, sign: i64, copies: &mut Copies) -> Option<()> {
    for client in server.describe().database?.clients {
        for query in client.subscriptions {
            let outcome = server.clone().play(&Action::Unsubscribe { query, client: client.name.clone() }).outcome;
            outcome.result.passed().then(|| count_sent(&outcome, -sign, copies))?;
        }
    }
    Some(())
}

fn sent_matches_queries(moment: &Moment) -> Option<bool> {
    let mut copies = Copies::new();
    count_subscribed_rows(&moment.before, 1, &mut copies)?;
    count_subscribed_rows(&moment.after, -1, &mut copies)?;
    count_sent(&moment.outcome, 1, &mut copies);
    Some(copies.values().all(|count| *count == 0))
}

/// The first invariant that the step broke.
fn broken_invariant(moment: &Moment, contents_before: &Contents) -> Option<&'static str> {
    let Moment { step, outcome, report, before, after, .. } = moment;
    let is_write = match &step.action {
        Action::Sql { statement, .. } => !statement.starts_with("SELECT"),
        Action::Publish(_) => outcome.result == Verdict::UpdatePerformed,
        action => matches!(action, Action::Call { .. } | Action::Advance(_)),
    };
    // A refused subscriber stays connected, a subscription to a lost view ends with an error, and a deleted database stays deleted.
    let is_two_things = matches!(
        &step.action,
        Action::Subscribe { .. } | Action::Unsubscribe { .. } | Action::Publish(Publish { delete_data: true, .. })
    );
    let is_knowable = before.unrestored().next().is_none() && before.harmed_subscriptions().next().is_none();
    if outcome.result == Verdict::CompileError || (outcome.result == Verdict::Unsupported && is_knowable) {
        return Some("every step has the server's verdict");
    }
    if !outcome.result.passed() && !is_two_things && (contents(after) != *contents_before || !outcome.sent.is_empty()) {
        return Some("a failed step changes nothing");
    }
    if contents(before) != *contents_before || before.clone().play(&step.action).outcome != *outcome {
        return Some("a snapshot stays as it was, and plays the step alike");
    }
    if !after.store()?.tables().all(indexes_agree) {
        return Some("every index agrees with its table");
    }
    if is_write && is_knowable && sent_matches_queries(moment) == Some(false) {
        return Some("subscribers are sent the change in their queries");
    }
    let went_well = is_write && report.calls.iter().all(|call| call.ending == Ending::Returned);
    let mut views = after.schema()?.views.iter();
    (went_well && views.any(|view| went_stale(moment, &view.name))).then_some("a write runs the views that it changes")
}

#[test]
fn random_steps_keep_the_invariants() {
    let setting = |name, default: u64| std::env::var(name).map_or(default, |number| number.parse().unwrap());
    let steps = setting("REHEARSAL_STEPS", DEFAULT_STEPS);
    let (blank, mut results) = (Session::new(), BTreeSet::new());
    let first_seed = setting("REHEARSAL_SEED", 0);
    for seed in first_seed..first_seed + steps.div_ceil(STEPS_IN_A_RUN) {
        let (mut rng, mut session) = (Rng::with_seed(seed), blank.clone());
        for _ in 0..STEPS_IN_A_RUN {
            let (action, before) = (random_action(&mut rng, &mut session), contents(session.server()));
            let moment = session.play(action);
            if let Some(invariant) = broken_invariant(&moment, &before) {
                let scenario = session.scenario().to_toml().unwrap();
                panic!("{scenario}\n# Seed {seed}. The last step breaks \"{invariant}\": {:?}", moment.outcome);
            }
            let result = Some(moment.outcome.result).filter(|&result| result != Verdict::Unsupported);
            results.extend(result.map(|result| result.to_string()));
        }
    }
    assert_eq!(results.len(), 11, "every result of the server's should come up: {results:?}");
}
