//! The model's three rules, under random actions. A failure prints its seed last, which gives the same actions again.

use super::*;
use crate::protocol::Entry;
use rehearsal_engine::check::{Deployment, check};
use rehearsal_engine::host::Edit;
use rehearsal_engine::scenario::Session;

const SEEDS: u64 = 16;
const ACTIONS: usize = 50;

/// Each is made in the source if it is not there, and taken back if it is.
const EDITS: [(&str, &str); 6] = [
    ("it.level < 100", "100 / it.level > 1"),
    (", email: String", ", #[unique] email: String"),
    ("level: u32 }", "level: u32, gold: u32 }"),
    ("TOKEN", "API_KEY"),
    ("#[spacetimedb::table(accessor = note, public)] pub", "#[spacetimedb::table(accessor = memo, public)] pub"),
    ("fn jot", "fn  jot"),
];

/// SplitMix64.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mix = |bits: u64, shift: u32, factor: u64| (bits ^ (bits >> shift)).wrapping_mul(factor);
        let bits = mix(mix(mix(self.0, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1);
        (bits % bound.max(1) as u64) as usize
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> Option<T> {
        among.get(self.below(among.len())).cloned()
    }
}

/// Something that the page offers in this state.
fn any_message(model: &Model, dice: &mut Dice) -> Option<Message> {
    let Workspace { draft, timeline, branches, .. } = &model.workspace;
    let revised = |revise: &dyn Fn(&mut Draft)| {
        let mut draft = draft.clone();
        revise(&mut draft);
        draft
    };
    let number = dice.below(1000);
    Some(match dice.below(28) {
        0..4 => {
            let (text, (old, new)) = (&draft.source.files[Source::ROOT], dice.pick(&EDITS)?);
            let text = if text.contains(new) { text.replace(new, old) } else { text.replace(old, new) };
            Message::Type { file: Source::ROOT.into(), text: text.into() }
        }
        4..7 => Message::Publish,
        7..11 => Message::Play(any_action(model, dice)?),
        11..15 => any_fix(model, dice)?,
        15 => Message::Revise(revised(&|it| it.set_key("TOKEN", Some(&format!("secret-{number}")), None))),
        16 => Message::LoadEnv([("OTHER".into(), format!("secret-{number}"))].into()),
        17 if number < 700 => Message::Revise(revised(&|it| it.publish.break_clients ^= true)),
        17 => Message::Revise(revised(&|it| it.publish.delete_data ^= true)),
        18 if draft.source.file("a.txt").is_none() => Message::Revise(revised(&|it| drop(it.name_file("a.txt", None)))),
        18 => Message::Replace(revised(&|it| drop(it.source.files.remove("a.txt"))), String::new()),
        19 => Message::Adjust(Some(Action::Budget(1_000_000_000 + number as u64))),
        20 => Message::Visit(dice.below(timeline.len() + 1)),
        21 if number < 300 => Message::Amend,
        21 => Message::Skip(1 + dice.below(timeline.len())),
        22 if number < 700 => Message::ReturnTo(dice.pick(branches)?),
        22 => Message::DeleteBranch(dice.pick(branches)?),
        23 | 24 => Message::Undo,
        25 => Message::Redo,
        26 => Message::ToggleSecret("TOKEN".into()),
        _ => dice.pick(&[Message::Stop, Message::Retry, Message::WorkerLost("ended".into())])?,
    })
}

fn any_action(model: &Model, dice: &mut Dice) -> Option<Action> {
    let has_members = model.database().and_then(|it| it.row_counts.get("member")).is_some_and(|rows| *rows > 0);
    // What comes out of the rows can be copied only while they are in view.
    let are_in_view = has_members && model.answers.description.fresh().is_some();
    let row = |level: u32| vec![format!(r#"[["0x{}"], "kit@secret.example", {level}]"#, member(1))];
    Some(match dice.below(8) {
        0 => import_members(1 + 2 * dice.below(3)),
        1 => Action::call("jot", "[]"),
        2 => Action::Empty("note".into()),
        3 => Action::ReadAsEveryone("me".into()),
        _ if !are_in_view => import_members(1),
        4 | 5 => Action::Sql { statement: "SELECT * FROM me".into(), client: member(1) },
        6 => Action::sql("SELECT * FROM member WHERE email = 'kit@secret.example'"),
        _ => Action::Edit(Edit { table: "member".into(), delete: row(0), insert: row(7) }),
    })
}

fn any_fix(model: &Model, dice: &mut Dice) -> Option<Message> {
    let played = dice.below(2) == 0;
    let (entry, account) = match played {
        true => model.last_step()?,
        false => model.answers.forecast.fresh().map(|(entry, account)| (entry, account))?,
    };
    let is_offered = |fix: &&rehearsal_engine::explain::Fix| fix.plan.as_ref().is_none_or(|plan| plan.gaps.is_empty());
    let fixes: Vec<_> = account.diagnoses.iter().flat_map(|diagnosis| &diagnosis.fixes).filter(is_offered).collect();
    Some(Message::Apply { fix: dice.pick(&fixes)?.clone().into(), diagnosed: entry.clone(), played })
}

/// Plays random actions, with the worker now behind and now caught up. `look` sees the bench before each, and at the end.
fn wander(seed: u64, mut look: impl FnMut(&Bench)) -> Bench {
    let (mut bench, mut dice) = (Bench::members(), Dice(seed));
    bench.send(Message::Play(import_members(1))).settle();
    for _ in 0..ACTIONS {
        look(&bench);
        if let Some(message) = any_message(&bench.model, &mut dice) {
            bench.send(message).send(Message::LeaveField);
        }
        match dice.below(12) {
            0 | 1 => _ = bench.wait(1000.0),
            2 if bench.pending.is_some() => _ = bench.answer(),
            3 => reload(&mut bench),
            _ => _ = bench.settle(),
        }
    }
    look(bench.settle());
    bench
}

fn reload(bench: &mut Bench) {
    let work = saved::read_backup(&saved::backup(&bench.model.work())).unwrap();
    assert_eq!(work, bench.model.work());
    bench.model = Model::default();
    bench.send(Message::Resume(work.into(), Rc::default()));
}

/// The cursor is no work. Nor are the options of a publish that has been made, which leave the draft when it passes.
fn is_the_same_work(one: &Workspace, other: &Workspace) -> bool {
    (&one.timeline, &one.branches, &one.draft.source) == (&other.timeline, &other.branches, &other.draft.source)
        && (one.draft == other.draft || one.sent.is_some() || other.sent.is_some())
}

fn assert_undo_reaches(mut earlier: Vec<Workspace>, mut model: Model) {
    while model.changes.next_redo().is_some() {
        model.update(Message::Redo, 0.0);
    }
    loop {
        earlier.retain(|state| !is_the_same_work(state, &model.workspace));
        if model.changes.next_undo().is_none() {
            break;
        }
        model.update(Message::Undo, 0.0);
    }
    assert_eq!(earlier.first(), None, "undo does not get this back");
}

/// `session` has no steps. It plays the timeline by itself, with none of what the model and the worker remember.
fn assert_verdict_is_fresh(model: &Model, mut session: Session) {
    let Some(shown) = model.forecast() else { return };
    let define = |session: &mut Session, entry: &Entry| {
        if let Some(Draft { source, publish, .. }) = Draft::of(entry) {
            session.define(&publish.module, source.into());
        }
        entry.step.clone()
    };
    assert_eq!(model.history().len(), model.workspace.cursor);
    for (entry, account) in model.history() {
        let step = define(&mut session, entry);
        assert_eq!(account.outcome.result, session.play(step).outcome.result);
    }
    let draft = define(&mut session, &model.workspace.draft.clone().into());
    let fresh = check(&Deployment::new((*session).clone()), draft);
    assert_eq!((shown.outcome.result, &shown.conclusion), (fresh.moment.outcome.result, &Some(fresh.conclusion)));
}

/// It also looks at what leaves the page of someone who is sent everything. Gives the file with everything ticked.
fn assert_nothing_private_leaves(bench: &Bench) -> String {
    let [unticked, ticked] = [Marks::default(), bench.model.workspace.private()].map(|consent| bench.shared(&consent));
    let recipient = Work::received(Scenario::from_toml(&ticked).unwrap(), false).workspace;
    for text in [unticked, recipient.scenario(&Marks::default()).to_toml().unwrap()] {
        assert!(!leaks(&text), "{text}");
    }
    ticked
}

#[test]
fn nothing_is_lost_stale_or_leaked() {
    let (blank, mut verdicts, mut has_fix_quoted_a_row) = (Session::new(), BTreeSet::new(), false);
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut states = Vec::new();
        let bench = wander(seed, |bench| {
            states.push(bench.model.workspace.clone());
            assert_verdict_is_fresh(&bench.model, blank.clone());
            verdicts.extend(bench.model.forecast().map(|account| Summary::of_forecast(account).title));
            let ticked = assert_nothing_private_leaves(bench);
            has_fix_quoted_a_row |= ticked.lines().any(|line| line.contains("DELETE") && leaks(line));
        });
        assert_undo_reaches(states, bench.model);
    }
    // Actions that never get this far would prove little.
    assert!(has_fix_quoted_a_row);
    for verdict in ["Will pass", "Cannot tell", "Will roll back", "Will be refused", "Nothing to compare with"] {
        assert!(verdicts.contains(verdict), "no action led to {verdict}");
    }
}
