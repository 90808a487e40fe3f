//! The page's state and every change to it, with no browser in sight.

mod answers;
mod draft;
mod engine;
mod errands;
mod privacy;
mod queries;
mod sharing;
#[cfg(test)]
mod tests;
mod workspace;

pub use answers::{Answers, Freshness};
pub use draft::Draft;
pub use engine::{Engine, Job, Status};
pub use errands::Asked;
pub use privacy::Privacy;
pub use sharing::Consent;
pub use workspace::{Workspace, entries_of};

use crate::protocol::{Entry, Reply, Request};
use crate::wording::count;
use answers::Change;
use rehearsal_engine::explain::Fix;
use rehearsal_engine::host::{Action, PageRequest};
use rehearsal_engine::program::Source;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

#[derive(Clone)]
pub struct Model {
    pub workspace: Workspace,
    pub answers: Answers,
    pub engine: Engine,
    pub screen: Screen,
    pub notice: Option<Notice>,
    pub arrival: Arrival,
    errands: VecDeque<Asked>,
}

/// How the work came onto the page, which decides where it is saved.
#[derive(Clone, Copy, Default)]
pub struct Arrival {
    /// How often other work has taken the place of the one before.
    pub openings: u32,
    pub is_resumed: bool,
    /// It holds changes that the user made.
    pub is_own: bool,
}

/// Where the user is looking.
#[derive(Clone, Default)]
pub struct Screen {
    /// The one that a narrow page shows.
    pub pane: Pane,
    pub tab: Tab,
    pub subject: Subject,
    pub file: String,
    /// A line of that file to show. Each request to show one is a new `Rc`.
    pub reveal: Option<Rc<u32>>,
    /// The rows that the grid needs.
    pub page: Option<PageRequest>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Pane {
    #[default]
    Source,
    Output,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tab {
    #[default]
    Publish,
    Data,
    Console,
    Clients,
    Module,
}

/// What the Publish tab is about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Subject {
    #[default]
    Welcome,
    Forecast,
    /// The publish just before the cursor.
    LastStep,
}

/// Tells of a change that replaced some of the user's work, and offers the way back.
#[derive(Clone)]
pub struct Notice {
    pub text: String,
    pub undo: Workspace,
}

#[derive(Clone)]
pub enum Message {
    Type {
        file: String,
        text: Rc<str>,
    },
    Revise(Draft),
    /// A revision that loses text, with the words for its notice.
    Replace(Draft, String),
    Publish,
    Play(Action),
    /// Moves the cursor to just after this many steps.
    Visit(usize),
    /// Applies a fix for the draft, or for the step just before the cursor.
    Apply {
        fix: Rc<Fix>,
        diagnosed: Rc<Entry>,
        played: bool,
    },
    Open(Rc<Workspace>),
    /// Goes on with saved work.
    Resume {
        workspace: Rc<Workspace>,
        is_own: bool,
    },
    LoadEnv(BTreeMap<String, String>),
    /// Hides or shows the private values of a key.
    ToggleSecret(String),
    Undo,
    DismissNotice,

    ShowPane(Pane),
    ShowTab(Tab),
    ShowForecast,
    ShowFile(String),
    ShowLine {
        file: String,
        line: u32,
    },
    ShowRows(PageRequest),

    Ask(Asked),
    Reply(Reply),
    WorkerLost(String),
    Tick,
    Stop,
    Retry,
    DismissIncident,
}

/// What the model needs done to the worker.
pub enum Command {
    /// Ends the worker, if there is one, and starts another.
    Start,
    Send(Request),
}

impl Model {
    pub fn new(workspace: Workspace) -> Self {
        let screen = Screen { file: Source::ROOT.into(), ..Screen::default() };
        Self {
            workspace,
            answers: Answers::default(),
            engine: Engine::default(),
            screen,
            notice: None,
            arrival: Arrival::default(),
            errands: VecDeque::new(),
        }
    }

    /// `now` is in milliseconds.
    pub fn update(&mut self, message: Message, now: f64) {
        match message {
            Message::Type { file, text } => {
                self.work(|workspace| drop(workspace.draft.source.files.insert(file, text)))
            }
            Message::Revise(draft) => self.work(|workspace| workspace.draft = draft),
            Message::Replace(draft, text) => self.replace(text, |workspace| workspace.draft = draft),
            Message::Publish => {
                self.work(Workspace::publish);
                self.show_last_step();
            }
            Message::Play(action) => self.work(|workspace| workspace.play(action)),
            Message::Visit(steps) => self.visit(steps),
            Message::Apply { fix, diagnosed, played } => self.apply(&fix, &diagnosed, played),
            Message::Open(opened) => self.open(&opened),
            Message::Resume { workspace, is_own } => {
                self.open(&workspace);
                (self.arrival.is_resumed, self.arrival.is_own) = (true, is_own);
                (self.notice, self.screen.pane) = (None, Pane::Source);
            }
            Message::LoadEnv(values) => {
                let stored = self.database().map(|database| database.env.clone()).unwrap_or_default();
                let text = format!("Loaded {} for the next publish, hidden.", count(values.len() as u64, "key"));
                self.replace(text, |workspace| workspace.load_env(values, &stored));
            }
            Message::ToggleSecret(key) => drop(self.edit(|workspace| workspace.privacy.toggle(key))),
            Message::Undo => self.undo(),
            Message::DismissNotice => self.notice = None,

            Message::ShowPane(pane) => self.screen.pane = pane,
            Message::ShowTab(tab) => self.screen.tab = tab,
            Message::ShowForecast => self.show_publish(Subject::Forecast),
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
        if self.workspace.draft.source.file(&self.screen.file).is_none() {
            self.screen.file = Source::ROOT.into();
            self.screen.reveal = None;
        }
    }

    /// The one way to change the workspace, so that no answer outlives its question. Gives the workspace as it was.
    fn edit(&mut self, edit: impl FnOnce(&mut Workspace)) -> Workspace {
        let old = self.workspace.clone();
        edit(&mut self.workspace);
        let change = Change::between(&old, &self.workspace);
        self.answers.outdate(&change);
        if let Status::Working(job) = &mut self.engine.status {
            job.outdated |= change.outdates(&job.request);
        }
        old
    }

    /// An ordinary edit by the user. It ends the offer to undo, which would now lose this edit.
    fn work(&mut self, edit: impl FnOnce(&mut Workspace)) {
        let undo = self.edit(edit);
        let later = undo.timeline.len() - undo.past().len();
        let went_on = later > 0 && undo.shared_steps(&self.workspace) < undo.timeline.len();
        let text = format!("Went on from step {}, in place of {}.", undo.cursor, count(later as u64, "later step"));
        self.notice = went_on.then_some(Notice { text, undo });
        self.screen.subject = Subject::Forecast;
    }

    fn replace(&mut self, text: String, edit: impl FnOnce(&mut Workspace)) {
        let undo = self.edit(edit);
        self.notice = Some(Notice { text, undo });
        self.screen.subject = Subject::Forecast;
    }

    fn visit(&mut self, steps: usize) {
        self.edit(|workspace| workspace.cursor = steps.min(workspace.timeline.len()));
        let tab = self.screen.tab;
        self.show_last_step();
        if !matches!(tab, Tab::Publish | Tab::Console) {
            self.screen.tab = tab;
        }
    }

    fn apply(&mut self, fix: &Fix, diagnosed: &Entry, played: bool) {
        // A step that failed changed nothing and can stay. One that passed is what the fix replaces.
        let take_back = played && self.last_step().is_some_and(|(_, account)| account.outcome.result.passed());
        self.replace(format!("Applied: {}", fix.title), |workspace| {
            if take_back {
                workspace.truncate(workspace.cursor - 1);
            }
            workspace.apply(fix, diagnosed);
        });
    }

    fn open(&mut self, opened: &Workspace) {
        let text = if opened.title.is_empty() { "Opened.".into() } else { format!("Opened “{}”.", opened.title) };
        let is_untouched = self.screen.subject == Subject::Welcome;
        self.replace(text, |workspace| *workspace = opened.clone());
        self.notice.take_if(|_| is_untouched);
        self.answers.forecast.last = None;
        self.arrival = Arrival { openings: self.arrival.openings + 1, ..Arrival::default() };
        if opened.past().last().is_some_and(|entry| entry.source.is_some()) {
            self.show_publish(Subject::LastStep);
        } else {
            self.screen.tab = Tab::Publish;
        }
    }

    fn undo(&mut self) {
        if let Some(Notice { undo, .. }) = self.notice.take() {
            self.edit(|workspace| *workspace = undo);
            self.screen.subject = Subject::Forecast;
        }
    }

    fn show_last_step(&mut self) {
        match self.workspace.past().last() {
            Some(entry) if entry.source.is_some() => self.show_publish(Subject::LastStep),
            _ => (self.screen.tab, self.screen.subject) = (Tab::Console, Subject::Forecast),
        }
    }

    fn show_publish(&mut self, subject: Subject) {
        (self.screen.pane, self.screen.tab, self.screen.subject) = (Pane::Output, Tab::Publish, subject);
    }
}
