//! Makes a deployment out of what a team has at hand: the deployed module, its environment and dumps of its tables.

use super::Deployment;
use super::holding::Habits;
use crate::drift;
use crate::privacy::{Veil, marks_of};
use rehearsal_database::data::{Generate, Import, Remedy};
use rehearsal_database::schema::TableSchema;
use rehearsal_host::program::Artifact;
use rehearsal_host::snapshot::Snapshot;
use rehearsal_host::{Action, Cause, Publish, Server, Verdict};
use rehearsal_session::{Session, Step};
use std::rc::Rc;

/// Stands for every table or view in a list of them.
const ALL: &str = "*";

type Advise = fn(Remedy) -> &'static str;

/// All that is known of a database. Its values and its imported rows are private.
pub struct Setup {
    pub start: Start,
    /// Each with the name of its file. A table's files hold all its rows, also those that `init` gave it.
    pub imports: Vec<(String, Import)>,
    /// The tables that are known to be empty. `*` is each that has no rows here.
    pub empty: Vec<String>,
    /// The table `*` is each that has no rows here, and of which nothing else is said.
    pub generate: Vec<Generate>,
    /// The views that nobody reads. `*` is each that `read` does not name.
    pub unread: Vec<String>,
    /// How views are read, each as it would stand after `FROM`, such as `top(10)`.
    pub read: Vec<String>,
    /// The fuel that a call may spend in a publish. Views are materialized under the server's own budget.
    pub budget: Option<u64>,
}

/// How the database comes to be, before it is given any rows.
pub enum Start {
    Published {
        module: Artifact,
        /// How the module was published. It is given a name here.
        publish: Publish,
        /// Whether the publish has all of the deployed environment, so that a key which it lacks is known to be unset.
        knows_environment: bool,
    },
    Pulled(Rc<Snapshot>),
}

/// Why a part of the set-up could not be done, after the name of that part.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SetupError {
    /// The real database cannot be like this.
    #[error("{0}")]
    Wrong(String),
    /// Rehearsal cannot tell what the real database is like.
    #[error("{0}")]
    Unsupported(String),
}

impl Setup {
    /// Plays it on a session that has no database.
    ///
    /// `veil` is for the audience of the error and of the notes, and `advise` names their way to set an import's option.
    ///
    /// # Errors
    ///
    /// At the first step that does not pass, or if a table or a view that is named is not in the deployed module.
    pub fn deploy(self, mut session: Session, veil: &Veil, advise: Advise) -> Result<Deployment, SetupError> {
        const MODULE: &str = "old";
        let (first, knows_environment) = match self.start {
            Start::Pulled(snapshot) => (Action::Adopt(snapshot), true),
            Start::Published { module, publish, knows_environment } => {
                let skip_init = publish.skip_init || matches!(module, Artifact::Description(_));
                session.define(MODULE, module);
                (Action::Publish(Publish { module: MODULE.into(), skip_init, ..publish }), knows_environment)
            }
        };
        let mut player = Player { session, veil, advise, notes: Vec::new() };
        player.play("the deployed module", first)?;

        for table in self.empty.iter().filter(|table| *table != ALL) {
            player.play(table, Action::Empty(table.clone()))?;
        }
        for (file, import) in &self.imports {
            player.play(file, Action::Empty(import.table.clone()))?;
        }
        let described: Vec<String> = self.imports.iter().map(|(_, it)| &it.table).chain(&self.empty).cloned().collect();
        for (file, import) in self.imports {
            player.play(&file, Action::Import(import))?;
        }
        for generate in spelled_out(self.generate, player.session.server(), &described) {
            player.play(&format!("generating `{}`", generate.table), Action::Generate(generate))?;
        }
        for table in vacant_tables(player.session.server(), &self.empty)? {
            player.play(&table, Action::Empty(table.clone()))?;
        }

        player.notes.extend(drift::differences(player.session.server()));
        let habits = habits(player.session.server(), &self.unread, &self.read).map_err(SetupError::Wrong)?;
        let mut deployment = Deployment::held(player.session, &habits, self.budget);
        (deployment.notes, deployment.knows_environment) = (player.notes, knows_environment);
        Ok(deployment)
    }
}

struct Player<'a> {
    session: Session,
    veil: &'a Veil,
    advise: Advise,
    notes: Vec<String>,
}

impl Player<'_> {
    fn play(&mut self, subject: &str, action: Action) -> Result<(), SetupError> {
        let private = marks_of(&action, &self.session.exposure());
        let moment = self.session.play(Step { private, ..action.into() });
        self.notes.extend(moment.report.notes.iter().map(|note| format!("{subject}: {note}")));
        if moment.outcome.result.passed() {
            return Ok(());
        }
        let mut outcome = self.veil.outcome(&moment);
        if let Some(Cause::Data(error)) = &moment.evidence.cause {
            let withholds = self.veil.withholds(&moment.step.private);
            outcome.errors =
                vec![if withholds { error.without_quotation() } else { error.clone() }.worded(self.advise)];
        }
        let place = outcome.at.first().map(|at| format!(" ({at})")).unwrap_or_default();
        let complaint = format!("{subject}: {}{place}", outcome.errors.join("; "));
        Err(if outcome.result == Verdict::Unsupported {
            SetupError::Unsupported(complaint)
        } else {
            SetupError::Wrong(complaint)
        })
    }
}

/// Puts the tables that `*` stands for in its place. One that is named too gets its own number of rows.
fn spelled_out(generate: Vec<Generate>, server: &Server, described: &[String]) -> Vec<Generate> {
    let (Some(all), Some(store)) = (generate.iter().find(|it| it.table == ALL), server.store()) else {
        return generate;
    };
    let own = |table: &TableSchema| generate.iter().find(|it| table.answers_to(&it.table));
    let vacant = store.tables().filter(|it| it.is_empty() && !it.schema().is_event).map(|it| &**it.schema());
    let vacant: Vec<_> = vacant.filter(|table| !described.iter().any(|name| table.answers_to(name))).collect();
    let is_left = |it: &&Generate| it.table != ALL && !vacant.iter().any(|table| table.answers_to(&it.table));
    let rest: Vec<Generate> = generate.iter().filter(is_left).cloned().collect();
    let choose = |it: Generate| store.named(&it.table).and_then(|table| own(table.schema())).cloned().unwrap_or(it);
    rest.into_iter().chain(all.for_each(vacant).into_iter().map(choose)).collect()
}

/// The tables that `*` among the empty ones stands for. It fails if one that is named there has been given rows.
fn vacant_tables(server: &Server, empty: &[String]) -> Result<Vec<String>, SetupError> {
    let means_all = empty.iter().any(|it| it == ALL);
    let tables = || server.store().into_iter().flat_map(|store| store.tables()).filter(|it| !it.schema().is_event);
    match tables().find(|it| !it.is_empty() && empty.iter().any(|name| it.schema().answers_to(name))) {
        Some(table) => {
            Err(SetupError::Wrong(format!("`{}` is said to be empty, and is given rows", table.schema().name)))
        }
        None => Ok(tables().filter(|it| means_all && it.is_empty()).map(|it| it.schema().name.to_string()).collect()),
    }
}

fn habits(server: &Server, unread: &[String], read: &[String]) -> Result<Habits, String> {
    let views = || server.schema().into_iter().flat_map(|schema| &schema.views);
    let view_named = |name: &str| {
        let view = views().find(|view| &*view.name == name || &*view.accessor == name);
        view.map(|view| view.name.clone()).ok_or_else(|| format!("the deployed module has no view `{name}`"))
    };
    let mut habits = Habits::default();
    for text in read {
        view_named(text.split('(').next().unwrap_or_default().trim())?;
        let (view, args) = server.view_named_in(text).map_err(|cause| format!("`{text}` cannot be read: {cause}"))?;
        habits.arguments.entry(view).or_default().insert(args);
    }
    for name in unread {
        match &**name {
            ALL => habits.unread.extend(views().map(|view| view.name.clone())),
            name => drop(habits.unread.insert(view_named(name)?)),
        }
    }
    habits.unread.retain(|view| !habits.arguments.contains_key(view));
    Ok(habits)
}
