//! What the engine has said about the workspace, and what it should be asked next.

use super::Workspace;
use crate::protocol::{Account, Entry, Question, Reply, Request};
use rehearsal_engine::host::{Description, Inspection, Page, PageRequest};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Answers {
    /// One for each step of the timeline that has been played, by this worker or an earlier one.
    pub accounts: Vec<Rc<Account>>,
    /// The database at the cursor.
    pub description: Answer<Rc<Description>>,
    /// The dry run of the draft.
    pub forecast: Answer<(Rc<Entry>, Rc<Account>)>,
    pub inspection: Answer<Rc<Inspection>>,
    pub page: Answer<(PageRequest, Rc<Page>)>,
    /// How many of the timeline's steps the present worker has played.
    pub(super) held: usize,
}

/// An outdated value is kept until the next one comes, so that the page does not flicker.
#[derive(Clone)]
pub struct Answer<T> {
    pub last: Option<T>,
    pub state: Freshness,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freshness {
    Outdated,
    Fresh,
    /// The user stopped the work, or it ended the worker. It is not asked for again until something changes.
    Abandoned,
}

/// What is on screen, and so worth asking for.
#[derive(Clone, Default)]
pub struct Interest {
    pub page: Option<PageRequest>,
    pub inspection: bool,
}

impl<T> Default for Answer<T> {
    fn default() -> Self {
        Self { last: None, state: Freshness::Outdated }
    }
}

impl<T> Answer<T> {
    pub fn fresh(&self) -> Option<&T> {
        self.last.as_ref().filter(|_| self.state == Freshness::Fresh)
    }

    fn is_wanted(&self) -> bool {
        self.state == Freshness::Outdated
    }

    fn set(&mut self, value: T) {
        *self = Self { last: Some(value), state: Freshness::Fresh };
    }

    fn abandon(&mut self) {
        *self = Self { last: None, state: Freshness::Abandoned };
    }
}

impl Answers {
    /// The most urgent question that has no answer: steps, then what is cheap, then the dry run.
    ///
    /// Steps after the cursor are not played until they are visited, since one of them may be endless.
    pub fn next_request(&self, workspace: &Workspace, interest: &Interest) -> Option<Request> {
        let has_page = |wanted: &&PageRequest| self.page.fresh().is_some_and(|(request, _)| request == *wanted);
        let question = if let Some(entry) = workspace.past().get(self.held) {
            return Some(Request::new(self.held, Question::Play(entry.clone())));
        } else if self.description.is_wanted() {
            Question::Describe
        } else if let Some(request) = interest.page.as_ref().filter(|wanted| !has_page(wanted)) {
            Question::Page(request.clone())
        } else if self.forecast.is_wanted() {
            Question::DryRun(Rc::new(workspace.draft.clone().into()))
        } else if interest.inspection && self.inspection.is_wanted() {
            Question::Inspect(workspace.draft.source.clone())
        } else {
            return None;
        };
        Some(Request::new(workspace.past().len(), question))
    }

    /// Whether this request only brings a new worker up to a step whose account is known.
    pub fn is_replay(&self, request: &Request) -> bool {
        matches!(request.question, Question::Play(_)) && request.after < self.accounts.len()
    }

    pub(super) fn accept(&mut self, request: Request, reply: Reply) {
        match (request.question, reply) {
            (Question::Play(_), Reply::Account(account)) => {
                self.held = request.after + 1;
                if self.accounts.len() < self.held {
                    self.accounts.push(account);
                }
            }
            (Question::DryRun(entry), Reply::Account(account)) => self.forecast.set((entry, account)),
            (Question::Page(request), Reply::Page(page)) => self.page.set((request, page)),
            (_, Reply::Description(description)) => self.description.set(description),
            (_, Reply::Inspection(inspection)) => self.inspection.set(inspection),
            _ => {}
        }
    }

    /// Stops asking a question about the draft, and tells whether it was one.
    pub(super) fn abandon(&mut self, question: &Question) -> bool {
        match question {
            Question::DryRun(_) => self.forecast.abandon(),
            Question::Inspect(_) => self.inspection.abandon(),
            _ => return false,
        }
        true
    }

    pub(super) fn retry(&mut self) {
        self.forecast.state = Freshness::Outdated;
        self.inspection.state = Freshness::Outdated;
    }

    pub(super) fn forget_worker(&mut self) {
        self.held = 0;
    }

    /// Drops the outdated values, which may stand in for the next ones only within one piece of work.
    pub(super) fn forget_other_work(&mut self) {
        *self = Self { accounts: std::mem::take(&mut self.accounts), held: self.held, ..Self::default() };
    }

    /// Marks what a change of the workspace has outdated.
    pub(super) fn outdate(&mut self, change: &Difference) {
        self.accounts.truncate(change.shared_steps);
        self.held = self.held.min(change.shared_steps);
        for (outdated, state) in [
            (change.database, &mut self.description.state),
            (change.database, &mut self.page.state),
            (change.database || change.draft, &mut self.forecast.state),
            (change.source, &mut self.inspection.state),
        ] {
            if outdated {
                *state = Freshness::Outdated;
            }
        }
    }
}

/// How two workspaces differ.
pub(super) struct Difference {
    cursor: usize,
    shared_steps: usize,
    database: bool,
    draft: bool,
    source: bool,
}

impl Difference {
    pub fn between(old: &Workspace, new: &Workspace) -> Self {
        let shared_steps = old.shared_steps(&new.timeline);
        Self {
            cursor: new.cursor,
            shared_steps,
            database: old.cursor != new.cursor || shared_steps < new.cursor,
            draft: old.draft != new.draft,
            source: old.draft.source != new.draft.source,
        }
    }

    /// A difference that outdates the dry run, and every step but the first `shared_steps`, though none of them changed.
    pub fn after(shared_steps: usize, Workspace { cursor, .. }: &Workspace) -> Self {
        Self { cursor: *cursor, shared_steps, database: shared_steps < *cursor, draft: true, source: false }
    }

    /// Whether the answer to a request that was made before this change is of no use after it.
    pub fn outdates(&self, request: &Request) -> bool {
        match request.question {
            Question::Play(_) => request.after >= self.shared_steps.min(self.cursor),
            Question::DryRun(_) => self.database || self.draft,
            Question::Describe | Question::Page(_) => self.database,
            Question::Inspect(_) => self.source,
            Question::Errand(_) => false,
        }
    }
}
