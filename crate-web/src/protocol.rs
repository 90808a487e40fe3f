//! The messages between a client and the worker. Each is posted as a structured value, in the form of `wire.rs`.
//!
//! The worker says [`Reply::Ready`] once, and then answers each [`Request`] in turn with any number of
//! [`Reply::Progress`], perhaps a [`Reply::Verdict`], and one other reply.

use crate::errand::{Answer, Errand};
use rehearsal_engine::check::Conclusion;
use rehearsal_engine::explain::Diagnosis;
use rehearsal_engine::host::{
    Description, Inspection, ModuleInfo, Outcome, Page, PageRequest, Progress, Report, Verdict,
};
use rehearsal_engine::privacy::Mask;
use rehearsal_engine::program::Source;
use rehearsal_engine::scenario::{Exposure, Step};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Clients that share a worker each choose a number, and get a timeline of their own.
    pub session: u32,
    /// The point in that timeline, as a number of steps, at which the question is asked.
    pub after: usize,
    pub question: Question,
    /// The values to cover in whatever text of the answer a module made.
    #[serde(default)]
    pub hidden: Mask,
}

impl Request {
    /// A request of the page, which has one session.
    pub fn new(after: usize, question: Question) -> Self {
        Self { session: 0, after, question, hidden: Mask::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// Plays a step, in place of any that came after this point.
    Play(Rc<Entry>),
    /// Checks a publish, on a snapshot.
    DryRun(Rc<Entry>),
    Describe,
    Page(PageRequest),
    Inspect(Source),
    Errand(Rc<Errand>),
}

/// A step and, if it is a publish, the source that it publishes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub step: Step,
    pub source: Option<Source>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Ready,
    Progress(Progress),
    /// The result of a dry run that is sure to fail, ahead of its account, which waits until each fix has been tried.
    Verdict(Verdict),
    Account(Rc<Account>),
    Description(Rc<Description>),
    Page(Rc<Page>),
    Inspection(Rc<Inspection>),
    /// An errand's answer, or why it has none.
    Done(Result<Rc<Answer>, String>),
    /// The request made no sense, or the engine panicked and must be started again.
    Fault(String),
}

/// All there is to show of a step. Long lists are cut short, since a million rows would freeze the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub outcome: Outcome,
    pub report: Report,
    pub diagnoses: Vec<Diagnosis>,
    pub totals: Totals,
    /// What a publish found, did and left.
    pub comparison: Vec<Comparison>,
    /// What the module of a publish declares, if the publish got as far as running it.
    pub module: Option<ModuleInfo>,
    /// What the check makes of a publish.
    pub conclusion: Option<Conclusion>,
    pub slip: Option<Slip>,
    pub had_database: bool,
    /// How far private data has spread by the end of the step.
    pub exposure: Exposure,
    /// The identity, as 64 hex digits, and the name of the client who made the step.
    pub client: (String, String),
}

impl Account {
    pub fn rows_deleted(&self) -> u64 {
        self.conclusion.as_ref().map_or(0, |conclusion| conclusion.rows_deleted)
    }
}

/// Why a publish is probably not what its author meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    EmptyModule,
    UnnamedFile(String),
}

/// The lengths of an account's lists before they were cut short.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub rows: usize,
    pub logs: usize,
    pub calls: usize,
    /// Rows inserted and deleted, by client and table.
    pub sent: BTreeMap<String, BTreeMap<String, (usize, usize)>>,
}

/// One part of the database through a publish. `None` means that it did not exist.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub part: Part,
    pub name: String,
    pub before: Option<String>,
    /// Inside the transaction, when it ended.
    pub during: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Table,
    Column,
    View,
    Key,
}

impl Comparison {
    pub fn changed(&self) -> bool {
        self.before != self.during || self.before != self.after
    }
}
