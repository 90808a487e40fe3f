//! The page's state and every change to it, with no browser in sight.
//!
//! Three rules hold, and `tests/random.rs` tries them on random actions:
//!
//! - Nothing is cut. Each change can be undone (`changes`), and what it would cut off is a branch (`branches`).
//! - An answer of the engine is dropped by the edit that outdates it (`answers`), and the views keep none of their own.
//! - Whatever the user brings in is marked as private on its way into the workspace (`privacy`).

mod answers;
mod branches;
mod changes;
mod draft;
mod editing;
mod engine;
mod errands;
mod hiding;
mod message;
mod opening;
mod privacy;
mod queries;
pub mod saved;
mod screen;
mod sharing;
#[cfg(test)]
mod tests;
mod workspace;

pub use answers::{Answers, Freshness};
pub use branches::Branch;
pub use changes::{Change, Changes};
pub use draft::Draft;
pub use engine::{Command, Engine, Job, Status};
pub use errands::Asked;
pub use message::Message;
pub use opening::{Arrival, Work};
pub use screen::{Pane, Screen, Subject, Tab};
pub use workspace::{Workspace, entries_of};

use answers::Difference;
use changes::Keystroke;
use rehearsal_engine::scenario::Marks;
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Model {
    pub workspace: Workspace,
    pub changes: Changes,
    /// The keys whose private values the page does not show. An undo leaves it alone, and so never shows a secret.
    hidden: BTreeSet<String>,
    /// How the work came onto the page. Each opening makes a new `Rc`, by which saving knows that it is other work.
    pub arrival: Rc<Arrival>,
    /// What came with a snapshot. It is not saved in the browser until the user asks.
    pub unsaved: Marks,
    /// It grows with each thing that the user does to the work.
    pub revision: u32,
    pub answers: Answers,
    pub engine: Engine,
    pub screen: Screen,
    pub notice: Option<Notice>,
    /// Saved work or a link may yet take the place of the first work.
    expects_other_work: bool,
    last_keystroke: Option<Keystroke>,
    errands: VecDeque<Asked>,
    held_back: Vec<Message>,
}

/// Tells of a change whose effect is not in plain view.
#[derive(Clone)]
pub struct Notice {
    pub text: String,
    /// A button's label, and what it does.
    pub offer: Option<(&'static str, Message)>,
}

impl Model {
    pub fn new(workspace: Workspace) -> Self {
        Self {
            screen: Screen { file: workspace.draft.source.root().into(), ..Screen::default() },
            workspace,
            ..Self::default()
        }
    }

    /// `now` is in milliseconds.
    pub fn update(&mut self, message: Message, now: f64) {
        let Some(message) = self.in_turn(message) else { return };
        match message {
            Message::Type { file, text } => self.type_in(file, text, now),
            Message::Revise(draft) => self.revise(draft, now),
            Message::Replace(draft, notice) => self.replace(draft, notice),
            Message::LoadEnv(values) => self.load_env(values),
            Message::Publish => self.publish(),
            Message::Play(action) => self.play(action),
            Message::Adjust(action) => self.adjust(action, now),
            Message::LeaveField => self.last_keystroke = None,
            Message::Apply { fix, diagnosed, played } => self.apply(&fix, &diagnosed, played),
            Message::AddFile { file, text } => {
                self.change(&format!("adding {file}"), |it| {
                    _ = it.draft.source.files.entry(file.clone()).or_insert(text)
                });
                self.screen = Screen { pane: Pane::Source, file, ..self.screen.clone() };
            }
            Message::Amend => self.change("the change of a step", Workspace::amend),
            Message::Skip(position) => self.change("skipping a step", |workspace| workspace.skip(position)),
            Message::ReturnTo(branch) => self.change("the change of branch", |workspace| workspace.return_to(&branch)),
            Message::DeleteBranch(branch) => {
                self.change("deleting a branch", |workspace| workspace.delete_branch(&branch));
            }
            Message::Undo => self.travel(Changes::undo, "Undid", ("Redo", Message::Redo)),
            Message::Redo => self.travel(Changes::redo, "Redid", ("Undo", Message::Undo)),

            Message::Visit(steps) => self.visit(steps),
            Message::ToggleSecret(key) => self.toggle_secret(key),
            Message::SavePulled => (self.unsaved, self.revision) = (Marks::default(), self.revision + 1),
            Message::Open(workspace) => self.open(Rc::unwrap_or_clone(workspace).into(), Rc::default()),
            Message::Resume(work, arrival) => self.open(Rc::unwrap_or_clone(work), arrival),
            Message::Settle => self.expects_other_work = false,
            Message::Tell(text) => self.notice = Some(Notice { text, offer: None }),
            Message::DismissNotice => self.notice = None,

            Message::ShowPane(pane) => self.screen.pane = pane,
            Message::ShowTab(tab) => self.screen.tab = tab,
            Message::ShowForecast => self.screen.show_report(Subject::Forecast),
            Message::ShowFile(file) => self.screen.file = file,
            Message::ShowLine { file, line } => {
                self.screen = Screen { pane: Pane::Source, file, reveal: Some(Rc::new(line)), ..self.screen.clone() };
            }
            Message::ShowRows(request) => self.screen.page = Some(request),

            Message::Ask(asked) => self.errands.push_back(asked),
            Message::Reply(reply) => self.receive(reply, now),
            Message::WorkerLost(cause) => self.lose_worker(cause),
            Message::Tick => self.tick(now),
            Message::Stop => self.stop(),
            Message::Retry => self.retry(),
            Message::DismissIncident => self.engine.incident = None,
        }
        if let Some(account) = self.workspace.sent.and_then(|position| self.answers.accounts.get(position)) {
            let passed = account.outcome.result.passed();
            self.edit(|workspace| workspace.learn_result(passed));
        }
        if self.workspace.draft.source.file(&self.screen.file).is_none() {
            self.screen.file = self.workspace.draft.source.root().into();
            self.screen.reveal = None;
        }
        self.go_on(now);
    }

    /// The one way to alter the workspace, so that no answer outlives its question. Gives the workspace as it was.
    fn edit(&mut self, edit: impl FnOnce(&mut Workspace)) -> Workspace {
        let old = self.workspace.clone();
        edit(&mut self.workspace);
        self.outdate(&Difference::between(&old, &self.workspace));
        old
    }

    fn outdate(&mut self, difference: &Difference) {
        self.answers.outdate(difference);
        if let Status::Working(job) = &mut self.engine.status {
            job.outdated |= difference.outdates(&job.request);
        }
    }
}
