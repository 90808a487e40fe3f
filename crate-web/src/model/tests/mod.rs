//! The model against the real engine, with the test in the worker's place.

mod keeping;
mod verdicts;

use super::*;
use crate::examples;
use crate::protocol::{Question, Reply, Request};
use crate::worker::Service;
use rehearsal_engine::host::{Action, Verdict};

fn example(name: &str) -> Workspace {
    examples::all().iter().find(|example| example.name == name).unwrap().workspace()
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

    fn with(workspace: Workspace) -> Self {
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

    fn players(&self) -> u64 {
        self.model.database().unwrap().row_counts["player"]
    }
}
