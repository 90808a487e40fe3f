//! One server, with at most one database.

use crate::execute::{Listener, Runtime};
use crate::program::{Artifact, Build, Environment, Languages, Program, Source};
use crate::state::Database;
use crate::{Drift, Publish};
use rehearsal_database::schema::Schema;
use rehearsal_database::sql::Health;
use rehearsal_database::store::Store;
use rehearsal_database::value::Name;
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

/// A clone is a snapshot, and costs the same at any size. Clones share the languages' work.
#[derive(Clone)]
pub struct Server {
    languages: Languages,
    modules: Rc<BTreeMap<String, Artifact>>,
    pub(crate) database: Option<Database>,
    pub(crate) runtime: Runtime,
}

impl Server {
    /// The real server's budget for one call.
    pub const DEFAULT_BUDGET: u64 = 120_000_000_000;
    pub const DEFAULT_WORK_CAP: u64 = 2_000_000_000;

    /// A server with no database, which builds modules in these languages.
    pub fn new(languages: Languages) -> Self {
        let runtime = Runtime::new(Self::DEFAULT_BUDGET, Self::DEFAULT_WORK_CAP);
        Self { languages, modules: Rc::default(), database: None, runtime }
    }

    /// Gives a module the name by which steps publish it.
    pub fn define(&mut self, name: &str, artifact: Artifact) {
        Rc::make_mut(&mut self.modules).insert(name.into(), artifact);
    }

    pub fn languages(&self) -> &Languages {
        &self.languages
    }

    /// The module that is defined under this name, or that was adopted under it.
    pub fn artifact(&self, name: &str) -> Option<&Artifact> {
        let running = self.database.as_ref().map(|database| &database.module).filter(|module| module.name == name);
        self.modules.get(name).or(running.map(|module| &module.artifact))
    }

    /// The module that the database runs.
    pub fn running_artifact(&self) -> Option<&Artifact> {
        Some(&self.database.as_ref()?.module.artifact)
    }

    /// What its language made of that module.
    pub fn running_build(&self) -> Option<&Build> {
        Some(&self.database.as_ref()?.module.build)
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

    /// How an adopted catalog differs from its module, beyond the [drift](Self::drift) of its views.
    pub fn discrepancies(&self) -> &[String] {
        self.database.as_ref().map_or(&[], |database| &database.discrepancies)
    }

    /// The number of each row of `st_view` that has been renamed, with the name that it had.
    pub fn renamed_views(&self) -> Vec<(u32, Name)> {
        let Some(catalog) = self.database.as_ref().map(|database| &database.views.catalog) else { return Vec::new() };
        let backings = catalog.backings().map(|backing| (backing.view_id, backing.view.name.clone()));
        backings.filter(|(id, name)| catalog.name_of(*id).is_some_and(|listed| listed != **name)).collect()
    }

    /// Who really owns an adopted database, as a client's name.
    pub fn real_owner(&self) -> Option<String> {
        Some(format!("{:064x}", self.database.as_ref()?.owner?))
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
        self.runtime.budget
    }

    pub fn work_cap(&self) -> u64 {
        self.runtime.work_cap
    }

    pub fn set_work_cap(&mut self, fuel: u64) {
        self.runtime.work_cap = fuel;
    }

    pub fn on_progress(&mut self, listener: Listener) {
        self.runtime.listener = Some(listener);
    }

    /// Goes back to an earlier state, but keeps the modules and the listener.
    pub fn restore(&mut self, earlier: &Server) {
        let runtime = Runtime { listener: self.runtime.listener.take(), ..earlier.runtime.clone() };
        *self = Self { modules: self.modules.clone(), runtime, ..earlier.clone() };
    }

    /// A server with the same languages and modules, in another state.
    pub(crate) fn with_state(&self, runtime: Runtime, database: Option<Database>) -> Self {
        Self { languages: self.languages.clone(), modules: self.modules.clone(), database, runtime }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("database", &self.database).finish_non_exhaustive()
    }
}
