//! The deployed views, materialized for everyone who may hold them.
//!
//! A publish runs the instances that are held, and no others. An instance that cannot be made here may still be held on
//! the server, and is then a gap in what the rehearsal shows.

use super::basis::Basis;
use super::unpulled::Inputs;
use super::{Doubt, Missing};
use crate::explain::words::{count, names, number};
use crate::readers;
use rehearsal_database::schema::ViewSchema;
use rehearsal_database::value::{Name, U256, Value};
use rehearsal_host::program::Stop;
use rehearsal_host::{Call, Ending, Reading, Server, identity_of};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

/// What the user has said of how views are read.
#[derive(Clone, Default)]
pub(super) struct Habits {
    pub unread: BTreeSet<Name>,
    pub arguments: BTreeMap<Name, BTreeSet<Vec<Value>>>,
}

#[derive(Clone)]
pub(super) struct Holding {
    pub server: Server,
    /// How many instances the server has that the deployment's own steps did not make.
    pub added: usize,
    pub gaps: BTreeMap<Name, Gap>,
    /// What each view that may be held has read.
    pub inputs: BTreeMap<Name, Inputs>,
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub(super) enum Gap {
    /// Rehearsal cannot run the deployed view, for this reason.
    CannotRun(String),
    UnknownArguments,
    /// No team deploys a view that works for nobody, so more likely Rehearsal has not been given what it reads.
    FailsForAll(Box<Call>),
}

/// How one view went for its readers.
#[derive(Default)]
struct Tally {
    returned: usize,
    /// Those who are in the rows, among the readers for whom it returned.
    users_served: usize,
    failed: usize,
    first_failure: Option<Call>,
    unfinished: Option<String>,
}

impl Holding {
    pub fn of(server: &Server, habits: &Habits) -> Self {
        let (gaps, inputs, notes) = Default::default();
        let mut holding = Self { server: server.clone(), added: 0, gaps, inputs, notes };
        let views = server.schema().into_iter().flat_map(|schema| &schema.views);
        let views: Vec<_> = views.filter(|view| !habits.unread.contains(&view.name)).collect();
        if views.is_empty() {
            return holding;
        }
        let everyone = readers::everyone(server);
        let users = readers::users(server).iter().map(|user| identity_of(user)).collect();
        // A view that the catalog has lost is held by nobody.
        let lost = server.drift().lost;
        for view in views.into_iter().filter(|view| !lost.iter().any(|lost| **lost == *view.name)) {
            let mut lists = readers::known_arguments(server, view);
            lists.extend(habits.arguments.get(&view.name).into_iter().flatten().cloned());
            let gap = if lists.is_empty() {
                Some(Gap::UnknownArguments)
            } else {
                holding.hold(view, &everyone, &users, &lists)
            };
            holding.gaps.extend(gap.map(|gap| (view.name.clone(), gap)));
        }
        holding
    }

    fn hold(
        &mut self,
        view: &ViewSchema,
        everyone: &[String],
        users: &FxHashSet<U256>,
        lists: &BTreeSet<Vec<Value>>,
    ) -> Option<Gap> {
        let (was_held, mut tally) = (!readers::holders(&self.server, view).is_empty(), Tally::default());
        let newcomers = readers::newcomers(&self.server, view, everyone, lists);
        let inputs = self.inputs.entry(view.name.clone()).or_default();
        let read = self.server.read_for_each(&view.name, newcomers, |Reading { call, .. }| {
            let is_user = users.is_empty() || call.sender.as_ref().is_none_or(|it| users.contains(&identity_of(it)));
            inputs.note(&call);
            tally.count(call, is_user)
        });
        self.added += tally.returned;
        if let Some(reason) = read.err().map(|lack| lack.reason).or(tally.unfinished) {
            return Some(Gap::CannotRun(reason));
        }
        let failure = tally.first_failure?;
        if tally.users_served == 0 && !was_held {
            return Some(Gap::FailsForAll(failure.into()));
        }
        self.notes.push(format!(
            "`{}` already fails in the deployed module for {} of {}, who therefore cannot hold it",
            view.name,
            number(tally.failed),
            count(tally.failed + tally.returned, "reader"),
        ));
        None
    }
}

impl Tally {
    fn count(&mut self, call: Call, is_user: bool) -> ControlFlow<()> {
        match &call.ending {
            Ending::Returned => {
                self.returned += 1;
                self.users_served += usize::from(is_user);
            }
            Ending::Stopped(Stop::Unsupported(lack)) => self.unfinished = Some(lack.reason.clone()),
            Ending::Stopped(Stop::WorkCap { .. }) => self.unfinished = Some("it reaches the work cap".into()),
            _ => {
                self.failed += 1;
                self.first_failure.get_or_insert(call);
            }
        }
        if self.unfinished.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Gap {
    pub fn doubt(&self, view: &str, basis: &Basis) -> Doubt {
        match self {
            Self::CannotRun(reason) => Doubt::new(
                format!("the view `{view}` could not be materialized in the deployed module: {reason}"),
                Missing::Readers(view.into()),
            ),
            Self::UnknownArguments => Doubt::new(
                format!("the publish runs the view `{view}` with the arguments that clients hold, which are not known"),
                Missing::Arguments(view.into()),
            ),
            Self::FailsForAll(call) => {
                let opening = format!("the view `{view}` already fails for every reader in the deployed module");
                let tables = call.tables_read.iter().map(|read| &read.table).filter(|table| !basis.is_given(table));
                let keys = call.env_read.iter().filter(|read| !read.was_set).map(|read| &read.key);
                let (tables, keys) = (Vec::from_iter(tables), BTreeSet::from_iter(keys));
                match tables.last() {
                    _ if !keys.is_empty() => Doubt::new(
                        format!("{opening}, and reads {}, which was not given", names(keys)),
                        Missing::Environment,
                    ),
                    Some(&table) => Doubt::new(
                        format!("{opening}, and reads {}, whose rows were not given", names(&tables)),
                        Missing::Rows(table.clone()),
                    ),
                    None => {
                        Doubt::new(format!("{opening}, so an input is probably missing"), Missing::Readers(view.into()))
                    }
                }
            }
        }
    }
}
