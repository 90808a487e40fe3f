//! Plays random steps and fixes on private data, and looks for that data in all that may leave.
//!
//! Every private value and cell holds a canary. The module takes its secrets apart, reverses them and changes their
//! case, so that no search for a whole value would find what it shows.

use super::testing::session;
use super::{Diagnosis, Explained, diagnose};
use crate::privacy::{Veil, left_out, marks_of, shareable};
use fastrand::Rng;
use rehearsal_host::program::Source;
use rehearsal_host::{Action, Publish, Verdict};
use rehearsal_session::{Marks, Moment, Scenario, Session, Step};
use std::collections::BTreeSet;

const SEEDS: u64 = 40;
const STEPS: usize = 8;
/// A plan that winds a sequence past the pins has hundreds of calls, which hold nothing but a number.
const MOST_STEPS_PLAYED: usize = 20;
/// A word, that word reversed, a part of each identity, and a part of each number.
const CANARIES: [&str; 4] = ["qzx", "xzq", "c0ffee", "765432"];
/// With no veil, each of these must have shown a canary in some run. Otherwise the test has lost its teeth.
const QUOTING: [&str; 13] = [
    "clients-disconnected",
    "compile-error",
    "duplicate-values",
    "env-breaks-view",
    "env-missing",
    "env-not-allowed",
    "reducer-failed",
    "sequence-in-use",
    "subscription-deaf",
    "view-bad-query",
    "view-duplicate-key",
    "view-panicked",
    "view-will-fail",
];

const MODULE: &str = r#"
use spacetimedb::*;

#[spacetimedb::env]
pub struct Env { pub ACCOUNT: String, pub KEYS: Option<String>, pub LEVEL: Option<String>, pub TIER: Option<String> }

#[table(accessor = user, public)]
pub struct User { #[primary_key] email: String, #[index(btree)] who: Identity, hash: String, #[index(btree)] pin: u32 }

#[table(accessor = note, public)]
pub struct Note { #[primary_key] text: String, kind: u8 }

#[table(accessor = job, scheduled(run_job))]
pub struct Job { #[primary_key] #[auto_inc] scheduled_id: u64, scheduled_at: ScheduleAt, about: String }

#[derive(SpacetimeType)]
pub struct Line { key: String, text: String }

fn password(account: String) -> String { account.split('"').nth(7).unwrap_or_default().into() }
fn reversed(text: &str) -> String { text.chars().rev().collect() }

#[reducer]
fn stash(ctx: &ReducerContext) {
    let secret = password(ctx.env.ACCOUNT());
    log::info!("{}", secret.to_uppercase());
    for text in [reversed(&secret), secret.to_uppercase()] {
        ctx.db.job().insert(Job { scheduled_id: 0, scheduled_at: ctx.timestamp.into(), about: text.clone() });
        let _ = ctx.db.note().try_insert(Note { text, kind: 1 });
    }
}

#[reducer]
fn complain(ctx: &ReducerContext) -> Result<(), String> {
    Err(ctx.db.user().iter().map(|user| reversed(&user.hash)).collect())
}

#[reducer]
fn run_job(_ctx: &ReducerContext, job: Job) { panic!("{}", job.about) }

#[view(accessor = mine, public, primary_key = key)]
fn mine(ctx: &ViewContext) -> Vec<Line> {
    let mut lines = Vec::new();
    let keys = ctx.env.KEYS().unwrap_or_default();
    assert!(keys.split(',').count() < 3, "{:?}", keys.split(',').nth(1));
    for user in ctx.db.user().who().filter(ctx.sender()) {
        lines.push(Line { key: reversed(&user.email), text: user.hash });
    }
    lines
}

#[view(accessor = others, public)]
fn others(ctx: &ViewContext) -> impl Query<User> {
    ctx.from.user().r#where(|user| user.hash.eq(String::new()))
}
"#;

/// The changes that a new version may make to the module.
const EDITS: [(&str, &str); 14] = [
    ("ACCOUNT", "LOGIN"),
    ("pub TIER", r#"#[env(values("free", "pro"))] pub TIER"#),
    (" hash: String", " #[unique] hash: String"),
    (" kind: u8", " #[unique] kind: u8"),
    (" pin: u32", " #[auto_inc] pin: u32"),
    ("#[index(btree)] pin", "pin"),
    ("pin: u32 }", "pin: u32, stars: u32 }"),
    ("accessor = note,", r#"accessor = note, name = "memo","#),
    ("text: user.hash", "text: user.email.parse::<u8>().expect(&reversed(&user.hash)).to_string()"),
    ("    lines\n", "    ctx.env.get(&password(ctx.env.ACCOUNT()).to_uppercase());\n    lines\n"),
    (
        "    lines\n",
        "    for text in [keys, password(ctx.env.ACCOUNT())] { lines.push(Line { key: reversed(&ctx.env.ACCOUNT()), text }) }\n    lines\n",
    ),
    ("eq(String::new())", "eq(password(ctx.env.ACCOUNT())).not()"),
    ("fn reversed", "compile_error!(env!(\"TOKEN\"));\nfn reversed"),
    ("fn reversed", "// Nothing changes.\nfn reversed"),
];

fn identity(user: u32) -> String {
    format!("c200c0ffee{user:054x}")
}

fn step(toml: &str) -> Action {
    Scenario::from_toml(&format!("steps = [{toml}]\nmodules.v0 = ''")).unwrap().steps.remove(0).action
}

fn opening(rng: &mut Rng) -> Vec<Action> {
    let user = |number: u32| format!(r"\nqzx{number}@example.com,{},qzxhash,765432{number}", identity(number));
    let rows: String = (1..=3).map(user).collect();
    let mut actions = vec![
        // A secret that is spelled `0` must not spoil a fix's `#[default(0)]`.
        step(
            r#"{ publish = "v0", env = { ACCOUNT = '{"user":"svc","pass":"qzxpass"}', LEVEL = "0", TIER = "qzxgold" } }"#,
        ),
        step(&format!(r#"{{ import = "user", data = "email,who,hash,pin{rows}" }}"#)),
        step(&format!("{{ subscribe = 'SELECT * FROM user WHERE pin = 7654321', as = '{}' }}", identity(1))),
        step("{ read_as_everyone = 'mine' }"),
    ];
    // With no private rows, only the secrets are left to keep the module's texts in.
    if rng.u8(..4) == 0 {
        actions.splice(1.., [step("{ subscribe = 'SELECT * FROM mine', as = 'alice' }")]);
    }
    actions.truncate(actions.len() - usize::from(rng.bool()));
    actions
}

fn random_action(rng: &mut Rng, session: &mut Session) -> Action {
    let has_users = session.exposure().rows.tables.contains("user");
    let client = if has_users { identity(rng.u32(1..=3)) } else { "alice".into() };
    match rng.u8(..14) {
        0 | 1 => step("{ call = 'stash' }"),
        2 => step(&format!("{{ call = 'complain', as = '{client}' }}")),
        3 => step("{ advance = '1s' }"),
        4 => {
            step(&format!("{{ subscribe = 'SELECT * FROM {}', as = '{client}' }}", ["mine", "others"][rng.usize(..2)]))
        }
        5 => Action::sql(["SELECT * FROM note", "SELECT * FROM st_env", "UPDATE note SET kind = 2"][rng.usize(..3)]),
        6 => step(r#"{ import = "note", data = "text,kind\nqzxnote,qzxkind" }"#),
        _ => {
            let (from, to) = EDITS[rng.usize(..EDITS.len())];
            let module = format!("v{}", session.timeline().len());
            session.define(&module, Source::from(&*MODULE.replace(from, to)).into());
            let mut publish = Publish { module, break_clients: rng.bool(), ..Publish::default() };
            publish.env.extend((rng.u8(..5) == 0).then(|| ("KEYS".into(), "qzx1,qzx2,qzx3".into())));
            publish.build.env.extend(to.contains("TOKEN").then(|| ("TOKEN".into(), "qzxtoken".into())));
            Action::Publish(publish)
        }
    }
}

fn has_canary(text: &str) -> bool {
    let text = text.to_lowercase();
    CANARIES.iter().any(|canary| text.contains(canary))
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

/// Checks a step as a stranger sees it. `plain` are its diagnoses with no veil.
fn check_behind_the_veil(before: &Session, moment: &Moment, plain: &[Diagnosis]) {
    let veiled = json(&Explained::behind(&Veil::full(), moment));
    assert!(!has_canary(&veiled), "{} shows {veiled}", moment.step.action);

    let Explained { diagnoses, .. } = serde_json::from_str(&veiled).unwrap();
    let fixes = |diagnoses: &[Diagnosis]| diagnoses.iter().flat_map(|it| it.fixes.clone()).collect::<Vec<_>>();
    assert_eq!(fixes(&diagnoses).len(), fixes(plain).len());
    for (veiled, plain) in fixes(&diagnoses).iter().zip(fixes(plain)) {
        assert_eq!(
            (&veiled.title, &veiled.modules, veiled.steps.len()),
            (&plain.title, &plain.modules, plain.steps.len())
        );
        let is_waiting = plain.plan.as_ref().is_some_and(|plan| !plan.gaps.is_empty());
        if is_waiting || plain.steps.len() > MOST_STEPS_PLAYED {
            continue;
        }
        // A fix either is whole and does what it promises, or says what it lacks. Either way its modules build.
        let result = veiled.play_on(&mut before.clone()).pop().unwrap().outcome.result;
        assert_ne!(result, Verdict::CompileError, "{}", plain.title);
        if left_out(&veiled.steps).is_empty() {
            assert_eq!(result, plain.result, "{}", plain.title);
        }
    }
}

/// Gives the codes of the diagnoses that quoted private data.
fn play(seed: u64) -> BTreeSet<String> {
    let (mut rng, mut session, mut quoting) = (Rng::with_seed(seed), session(), BTreeSet::new());
    session.define("v0", Source::from(MODULE).into());
    let marked =
        |action: Action, session: &Session| Step { private: marks_of(&action, &session.exposure()), ..action.into() };
    for action in opening(&mut rng) {
        let outcome = &session.play(marked(action, &session)).outcome;
        assert!(outcome.result.passed(), "{outcome:?}");
    }
    for _ in 0..STEPS {
        let action = random_action(&mut rng, &mut session);
        let mut before = session.clone();
        let moment = session.play(marked(action, &before));
        let diagnoses = diagnose(&moment);
        check_behind_the_veil(&before, &moment, &diagnoses);
        quoting.extend(diagnoses.iter().filter(|it| has_canary(&json(it))).map(|it| it.code.clone()));

        let fixes = Vec::from_iter(
            diagnoses.iter().flat_map(|diagnosis| &diagnosis.fixes).filter(|fix| fix.steps.len() <= MOST_STEPS_PLAYED),
        );
        if let Some(fix) = rng.choice(fixes).filter(|_| rng.bool()) {
            for moment in fix.play_on(&mut before) {
                assert!(!has_canary(&json(&Veil::full().outcome(&moment))), "{}", fix.title);
            }
            session = before;
        }
    }
    let shared = shareable(&session.scenario(), &Marks::default());
    let text = shared.to_toml().unwrap();
    assert!(!has_canary(&text), "the link holds {text}");
    assert_eq!(Scenario::from_toml(&text), Ok(shared));
    quoting
}

#[test]
fn nothing_private_leaves_without_consent() {
    let quoting: BTreeSet<String> = (0..SEEDS).inspect(|seed| println!("seed {seed}")).flat_map(play).collect();
    let unreached = Vec::from_iter(QUOTING.iter().filter(|code| !quoting.contains(**code)));
    assert!(unreached.is_empty(), "no run quoted private data in {unreached:?}");
}
