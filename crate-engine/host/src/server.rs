//! One server, with at most one database.

use super::database::Database;
use super::invoke::Statics;
use super::turn::Turn;
use super::{Action, Drift, Evidence, Outcome, Publish, Report, Runner};
use crate::program::{Artifact, Environment, Languages, Program, Source};
use rehearsal_database::schema::Schema;
use rehearsal_database::sql::Health;
use rehearsal_database::store::Store;
use rehearsal_database::value::Name;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::rc::Rc;

/// 2026-01-01T00:00:00Z, in microseconds since 1970.
const START_OF_TIME: i64 = 1_767_225_600_000_000;

/// A clone is a snapshot, and costs the same at any size. Clones share the languages' work.
#[derive(Clone)]
pub struct Server {
    languages: Languages,
    modules: Rc<BTreeMap<String, Artifact>>,
    pub(crate) listener: Option<Listener>,
    pub(crate) budget: u64,
    pub(crate) work_cap: u64,
    /// What a `runner` step has put in the place of the program's own.
    pub(crate) runner: Option<Runner>,
    pub(crate) clock: i64,
    /// Databases and connections are numbered from one counter.
    pub(crate) last_id: u128,
    pub(crate) database: Option<Database>,
    pub(crate) statics: Statics,
}

type Listener = Rc<dyn Fn(&Progress)>;

/// All that a step gives back.
pub struct Played {
    pub outcome: Outcome,
    pub report: Report,
    pub evidence: Evidence,
}

/// A function that is still running, and the fuel that it has spent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub function: String,
    pub fuel: u64,
}

impl Server {
    /// The real server's budget for one call.
    pub const DEFAULT_BUDGET: u64 = 120_000_000_000;
    pub const DEFAULT_WORK_CAP: u64 = 2_000_000_000;

    pub fn new(languages: Languages) -> Self {
        Self {
            languages,
            modules: Rc::default(),
            listener: None,
            budget: Self::DEFAULT_BUDGET,
            work_cap: Self::DEFAULT_WORK_CAP,
            runner: None,
            clock: START_OF_TIME,
            last_id: 1,
            database: None,
            statics: Statics::default(),
        }
    }

    /// Gives a module the name by which steps publish it.
    pub fn define(&mut self, name: &str, artifact: Artifact) {
        Rc::make_mut(&mut self.modules).insert(name.into(), artifact);
    }

    pub fn play(&mut self, action: &Action) -> Played {
        Turn::play(self, action)
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// The module that is defined under this name.
    pub fn artifact(&self, name: &str) -> Option<&Artifact> {
        self.modules.get(name)
    }

    /// The module that the database runs.
    pub fn running_artifact(&self) -> Option<&Artifact> {
        Some(&self.database.as_ref()?.module.artifact)
    }

    /// `None` also if the running module is not source.
    pub fn running_source(&self) -> Option<&Source> {
        self.running_artifact()?.source()
    }

    /// A publish of the running module as it was built, under the name that it had then.
    pub fn running_publish(&self) -> Option<Publish> {
        let module = &self.database.as_ref()?.module;
        Some(Publish { module: module.name.clone(), build: module.options.clone(), ..Publish::default() })
    }

    pub fn program(&self) -> Option<&Rc<dyn Program>> {
        Some(&self.database.as_ref()?.module.program)
    }

    pub fn schema(&self) -> Option<&Rc<Schema>> {
        Some(self.database.as_ref()?.schema())
    }

    pub fn store(&self) -> Option<&Store> {
        Some(&self.database.as_ref()?.store)
    }

    pub fn environment(&self) -> Option<&Environment> {
        Some(&self.database.as_ref()?.environment)
    }

    pub fn drift(&self) -> Drift {
        self.database.as_ref().map(|database| database.views.catalog.drift(database.schema())).unwrap_or_default()
    }

    /// The tables and views that a refused publish has left half migrated.
    pub fn unrestored(&self) -> impl Iterator<Item = &Name> {
        self.database.iter().flat_map(|database| database.unrestored.names())
    }

    /// Each client's queries that have lost an index, or may have.
    pub fn harmed_subscriptions(&self) -> impl Iterator<Item = (&String, &String, Health)> {
        let clients = self.database.iter().flat_map(|database| database.clients.iter());
        let all = clients
            .flat_map(|(name, client)| client.subscriptions.iter().map(move |it| (name, &it.text, it.plan.health())));
        all.filter(|(.., health)| *health != Health::Sound)
    }

    pub fn budget(&self) -> u64 {
        self.budget
    }

    pub fn work_cap(&self) -> u64 {
        self.work_cap
    }

    pub fn set_work_cap(&mut self, fuel: u64) {
        self.work_cap = fuel;
    }

    pub fn on_progress(&mut self, listener: Listener) {
        self.listener = Some(listener);
    }

    /// Goes back to an earlier state, but keeps the modules and the listener.
    pub fn restore(&mut self, earlier: &Server) {
        *self = Self { modules: self.modules.clone(), listener: self.listener.take(), ..earlier.clone() };
    }
}
