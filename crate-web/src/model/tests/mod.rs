//! The model against the real engine, with the test in the worker's place.

mod keeping;
mod privacy;
mod random;
mod typing;
mod verdicts;

use super::*;
use crate::examples;
use crate::protocol::{Question, Reply, Request};
use crate::summary::{Light, Summary, reason};
use crate::worker::Service;
use rehearsal_engine::data::Import;
use rehearsal_engine::host::{Action, Verdict};
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::{Marks, Scenario};

/// A module that stores and logs its secret, and has a view for each member.
const MEMBERS: &str = r#"
use spacetimedb::{Identity, ReducerContext, Table, ViewContext};
#[spacetimedb::env]
pub struct Env { pub TOKEN: String }
#[spacetimedb::table(accessor = member, public)]
pub struct Member { #[primary_key] who: Identity, email: String, level: u32 }
#[spacetimedb::table(accessor = note, public)] pub struct Note { text: String }
#[spacetimedb::reducer]
fn jot(ctx: &ReducerContext) {
    log::info!("0 notes before {}", ctx.env.TOKEN());
    ctx.db.note().insert(Note { text: ctx.env.TOKEN() });
}
#[spacetimedb::view(accessor = me, public)]
fn me(ctx: &ViewContext) -> Option<Member> {
    ctx.db.member().who().find(ctx.sender()).filter(|it| it.level < 100)
}"#;

/// Each private text of these tests has `secret` in it, but for an identity, which has `5ec2e7`.
fn leaks(text: &str) -> bool {
    text.contains("secret") || text.contains("5ec2e7")
}

fn member(number: usize) -> String {
    format!("c2005ec2e7{number:054x}")
}

/// Two members with one email address. The first has the level 0.
fn import_members(first: usize) -> Action {
    let rows = [0, 1].map(|level| format!("{},kit@secret.example,{level}\n", member(first + level)));
    Action::Import(Import {
        table: "member".into(),
        text: format!("who,email,level\n{}", rows.concat()),
        ..Import::default()
    })
}

fn example(name: &str) -> Workspace {
    examples::all().iter().find(|example| example.name == name).unwrap().workspace()
}

/// It knows no steps, but shares what earlier ones have compiled.
fn new_worker() -> Service {
    thread_local!(static BLANK: Service = Service::new(|_| {}));
    BLANK.with(Service::clone)
}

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
        Self::with(example(name))
    }

    /// [`MEMBERS`], published with a hidden `TOKEN`.
    fn members() -> Self {
        let mut bench = Self::with(Workspace::default());
        bench.send(Message::Type { file: Source::ROOT.into(), text: MEMBERS.into() });
        bench.send(Message::LoadEnv([("TOKEN".into(), "secret-token".into())].into())).send(Message::Publish).settle();
        bench
    }

    fn with(workspace: Workspace) -> Self {
        let mut bench =
            Self { model: Model::new(workspace), service: new_worker(), pending: None, starts: 0, now: 0.0 };
        bench.send(Message::Tick).settle();
        bench
    }

    fn send(&mut self, message: Message) -> &mut Self {
        self.model.update(message, self.now);
        while let Some(command) = self.model.next_command(self.now) {
            match command {
                Command::Start => {
                    (self.service, self.pending) = (new_worker(), None);
                    self.starts += 1;
                    self.model.update(Message::Reply(Reply::Ready), self.now);
                }
                Command::Send(request) => self.pending = Some(request),
            }
        }
        self
    }

    /// Answers one request, by way of serde as the worker does.
    fn answer(&mut self) -> &mut Self {
        let request = serde_json::to_string(&self.pending.take().unwrap()).unwrap();
        let reply = serde_json::to_string(&self.service.answer(serde_json::from_str(&request).unwrap())).unwrap();
        self.send(Message::Reply(serde_json::from_str(&reply).unwrap()))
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

    fn revise(&mut self, revise: impl FnOnce(&mut Draft)) -> &mut Self {
        let mut draft = self.model.workspace.draft.clone();
        revise(&mut draft);
        self.send(Message::Revise(draft))
    }

    /// Applies the first fix for the last step whose title has these words.
    fn fix(&mut self, words: &str) -> &mut Self {
        let (entry, account) = self.model.last_step().unwrap();
        let mut fixes = account.diagnoses.iter().flat_map(|diagnosis| &diagnosis.fixes);
        let fix = fixes.find(|fix| fix.title.contains(words)).unwrap_or_else(|| panic!("{:#?}", account.diagnoses));
        self.send(Message::Apply { fix: fix.clone().into(), diagnosed: entry.clone(), played: true })
    }

    fn return_to_newest_branch(&mut self) -> &mut Self {
        self.send(Message::ReturnTo(self.model.workspace.branches.last().unwrap().clone())).settle()
    }

    fn source(&self) -> &str {
        &self.model.workspace.draft.source.files[Source::ROOT]
    }

    fn steps(&self) -> usize {
        self.model.workspace.timeline.len()
    }

    fn forecast(&self) -> Option<Verdict> {
        self.model.forecast().map(|account| account.outcome.result)
    }

    fn summary(&mut self) -> (Summary, String) {
        let account = self.settle().model.forecast().unwrap();
        (Summary::of_forecast(account), reason(account))
    }

    /// The text of the scenario file, and so of the link.
    fn shared(&self, consent: &Marks) -> String {
        self.model.workspace.scenario(consent).to_toml().unwrap()
    }

    fn receive(&mut self, toml: &str, ends_in_draft: bool) -> &mut Self {
        let work = Work::received(Scenario::from_toml(toml).unwrap(), ends_in_draft);
        self.send(Message::Resume(work.into(), Rc::default()))
    }

    fn players(&self) -> u64 {
        self.model.database().unwrap().row_counts["player"]
    }
}
