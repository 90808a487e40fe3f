//! The model against the real engine, with the test in the worker's place.

use super::*;
use crate::protocol::Question;
use crate::worker::Service;
use crate::{examples, json};
use rehearsal_engine::host::Verdict;

struct Bench {
    model: Model,
    service: Service,
    /// The request that the worker has been sent and has not answered.
    pending: Option<Request>,
    starts: usize,
    now: f64,
}

impl Bench {
    fn open(name: &str) -> Self {
        let workspace = examples::all().iter().find(|example| example.name == name).unwrap().workspace();
        let mut bench =
            Self { model: Model::new(workspace), service: Service::new(|_| {}), pending: None, starts: 0, now: 0.0 };
        bench.send(Message::Tick).settle();
        bench
    }

    fn send(&mut self, message: Message) -> &mut Self {
        self.model.update(message, self.now);
        while let Some(command) = self.model.next_command(self.now) {
            match command {
                Command::Start => {
                    (self.service, self.pending) = (Service::new(|_| {}), None);
                    self.starts += 1;
                    self.model.update(Message::Reply(Reply::Ready), self.now);
                }
                Command::Send(request) => self.pending = Some(request),
            }
        }
        self
    }

    /// Answers one request, by way of JSON as the worker does.
    fn answer(&mut self) -> &mut Self {
        let request = serde_json::to_string(&self.pending.take().unwrap()).unwrap();
        let reply = serde_json::to_string(&self.service.answer(serde_json::from_str(&request).unwrap())).unwrap();
        self.send(Message::Reply(json::read(&reply).unwrap()))
    }

    fn settle(&mut self) -> &mut Self {
        while self.pending.is_some() {
            self.answer();
        }
        self
    }

    fn wait(&mut self, milliseconds: f64) -> &mut Self {
        self.now += milliseconds;
        self.send(Message::Tick)
    }

    fn retype(&mut self, old: &str, new: &str) -> &mut Self {
        let text = self.model.workspace.draft.source.files[Source::ROOT].replace(old, new).into();
        self.send(Message::Type { file: Source::ROOT.into(), text })
    }

    fn forecast(&self) -> Option<Verdict> {
        self.model.forecast().map(|account| account.outcome.result)
    }

    fn players(&self) -> u64 {
        self.model.database().unwrap().row_counts["player"]
    }
}

#[test]
fn every_example_opens_on_its_message() {
    for example in examples::all().iter() {
        let bench = Bench::open(&example.name);
        let (entry, account) = bench.model.last_step().unwrap();
        let outcome = &account.outcome;
        assert!(entry.step.expect.map_or(outcome.result.passed(), |result| result == outcome.result), "{outcome:?}");
        if let Some(message) = &example.message {
            assert!(outcome.errors.iter().any(|error| error.contains(message)), "{}: {outcome:?}", example.name);
        }
    }
}

#[test]
fn an_outdated_dry_run_is_never_shown() {
    let mut bench = Bench::open("leaderboard");
    assert_eq!(bench.forecast(), Some(Verdict::NoUpdateNeeded));
    bench.retype("p.wins * 100,", "p.wins * 10,").retype("p.wins * 10,", "p.wins / p.games,");
    assert_eq!(bench.answer().forecast(), None);
    assert_eq!(bench.answer().forecast(), Some(Verdict::ErrorExecutingMigration));
}

#[test]
fn a_long_outdated_dry_run_is_cancelled() {
    let mut bench = Bench::open("leaderboard");
    bench.retype("p.wins * 100,", "loop {},").wait(5000.0);
    assert_eq!(bench.starts, 1);
    bench.retype("loop {},", "1,").wait(1.0).settle();
    assert_eq!((bench.starts, bench.forecast()), (2, Some(Verdict::UpdatePerformed)));
}

#[test]
fn stop_keeps_the_text_and_the_database() {
    let mut bench = Bench::open("leaderboard");
    bench.retype("p.wins * 100,", "p.wins,").settle();
    let draft = bench.model.workspace.draft.source.clone();
    bench.send(Message::Publish).wait(1000.0).send(Message::Stop).settle();
    assert_eq!((bench.model.workspace.timeline.len(), bench.players()), (5, 3));
    assert_eq!(bench.model.workspace.draft.source, draft);
    assert_eq!(bench.model.answers.forecast.state, Freshness::Abandoned);
}

#[test]
fn a_step_is_tried_again_after_one_lost_worker() {
    let mut bench = Bench::open("leaderboard");
    bench.send(Message::Play(Action::call("add_player", r#"["Di", 1, 1]"#)));
    bench.send(Message::WorkerLost("ended".into())).settle();
    assert_eq!(bench.players(), 4);
    assert!(bench.model.engine.incident.is_some());
}

#[test]
fn a_step_that_ends_two_workers_is_given_up() {
    let mut bench = Bench::open("leaderboard");
    bench.send(Message::Play(Action::sql("DELETE FROM player"))).send(Message::WorkerLost("ended".into()));
    while !matches!(bench.pending, Some(Request { after: 5, question: Question::Play(_), .. })) {
        bench.answer();
    }
    bench.send(Message::WorkerLost("ended".into())).settle();
    assert_eq!((bench.model.workspace.timeline.len(), bench.players()), (5, 3));
}

#[test]
fn going_on_from_an_earlier_step_can_be_undone() {
    let mut bench = Bench::open("leaderboard");
    assert_eq!(bench.send(Message::Visit(2)).settle().players(), 1);
    assert_eq!(bench.send(Message::Play(Action::sql("DELETE FROM player"))).settle().players(), 0);
    assert_eq!(bench.model.workspace.timeline.len(), 3);
    assert_eq!(bench.send(Message::Undo).send(Message::Visit(5)).settle().players(), 3);
}

#[test]
fn consent_lasts_until_a_publish_passes() {
    let mut bench = Bench::open("view-drift");
    assert!(bench.model.workspace.draft.publish.break_clients);
    bench.send(Message::Play(Action::Reconcile)).send(Message::Publish).settle();
    assert!(!bench.model.workspace.draft.publish.break_clients);
}

#[test]
fn typing_a_budget_makes_one_step() {
    let mut bench = Bench::open("view-over-budget");
    let steps = bench.model.workspace.timeline.len();
    bench.send(Message::Play(Action::Budget(9))).send(Message::Play(Action::Budget(900_000_000))).settle();
    assert_eq!((bench.model.workspace.timeline.len(), bench.forecast()), (steps + 1, Some(Verdict::UpdatePerformed)));
}
