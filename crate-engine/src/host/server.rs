//! One server, with at most one database.

use super::database::Database;
use super::invoke::Statics;
use super::turn::Turn;
use super::{Action, Drift, Evidence, Outcome, Publish, Report, Runner};
use crate::program::{Build, Compiler, Environment, Program, Source};
use crate::schema::Schema;
use crate::sql::Health;
use crate::store::Store;
use crate::value::Name;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// 2026-01-01T00:00:00Z, in microseconds since 1970.
const START_OF_TIME: i64 = 1_767_225_600_000_000;

/// A clone is a snapshot, and costs the same at any size. Clones share the compiler's work.
#[derive(Clone)]
pub struct Server {
    compiler: Rc<RefCell<dyn Compiler>>,
    /// A dry run, the publish that follows it and the fixes tried on it all build one source.
    last_build: Rc<RefCell<Option<(Source, BuildEnv, Build)>>>,
    sources: Rc<BTreeMap<String, Source>>,
    pub(super) listener: Option<Listener>,
    pub(super) budget: u64,
    pub(super) work_cap: u64,
    pub(super) runner: Runner,
    pub(super) clock: i64,
    /// Databases and connections are numbered from one counter.
    pub(super) last_id: u128,
    pub(super) database: Option<Database>,
    pub(super) statics: Statics,
}

type BuildEnv = BTreeMap<String, String>;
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

    pub fn new(compiler: impl Compiler + 'static) -> Self {
        Self {
            compiler: Rc::new(RefCell::new(compiler)),
            last_build: Rc::default(),
            sources: Rc::default(),
            listener: None,
            budget: Self::DEFAULT_BUDGET,
            work_cap: Self::DEFAULT_WORK_CAP,
            runner: Runner::default(),
            clock: START_OF_TIME,
            last_id: 1,
            database: None,
            statics: Statics::default(),
        }
    }

    /// Gives a module's source the name by which steps publish it.
    pub fn define(&mut self, name: &str, source: Source) {
        Rc::make_mut(&mut self.sources).insert(name.into(), source);
    }

    pub fn play(&mut self, action: &Action) -> Played {
        Turn::play(self, action)
    }

    /// Builds a module without publishing it.
    pub fn compile(&self, source: &Source, build_env: &BTreeMap<String, String>) -> Build {
        let mut last = self.last_build.borrow_mut();
        last.take_if(|(built, with, _)| built != source || with != build_env);
        let compile = || (source.clone(), build_env.clone(), self.compiler.borrow_mut().compile(source, build_env));
        let (.., build) = last.get_or_insert_with(compile);
        build.clone()
    }

    pub(super) fn builds_alike(&self, first: &Source, second: &Source) -> bool {
        self.compiler.borrow().builds_alike(first, second)
    }

    /// The source that is defined under this name.
    pub fn source(&self, name: &str) -> Option<&Source> {
        self.sources.get(name)
    }

    /// The source of the module that the database runs.
    pub fn running_source(&self) -> Option<&Source> {
        Some(&self.database.as_ref()?.module.source)
    }

    /// A publish of the running module as it was built, under the name that it had then.
    pub fn running_publish(&self) -> Option<Publish> {
        let module = &self.database.as_ref()?.module;
        Some(Publish { module: module.name.clone(), build_env: module.build_env.clone(), ..Publish::default() })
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
    pub(crate) fn unrestored(&self) -> impl Iterator<Item = &Name> {
        self.database.iter().flat_map(|database| database.unrestored.names())
    }

    /// Each client's queries that have lost an index, or may have.
    pub(crate) fn harmed_subscriptions(&self) -> impl Iterator<Item = (&String, &String, Health)> {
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

    pub(crate) fn set_work_cap(&mut self, fuel: u64) {
        self.work_cap = fuel;
    }

    pub(crate) fn on_progress(&mut self, listener: Listener) {
        self.listener = Some(listener);
    }

    /// Goes back to an earlier state, but keeps the sources and the listener.
    pub(crate) fn restore(&mut self, earlier: &Server) {
        *self = Self { sources: self.sources.clone(), listener: self.listener.take(), ..earlier.clone() };
    }
}
