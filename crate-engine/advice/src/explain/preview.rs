//! Runs the views that a publish did not, to see what their readers have in store.

use super::case::Case;
use rehearsal_database::data::first_identities;
use rehearsal_database::schema::ViewSchema;
use rehearsal_database::store::Table;
use rehearsal_database::value::Value;
use rehearsal_host::{Call, OWNER, Server};

/// The fuel for looking ahead after one publish. A view that needs more is named as not tried.
const FUEL: u64 = 200_000_000;
const READERS_OF_A_VIEW: usize = 16;
/// How many of the identities in the rows are tried as readers.
const USERS: usize = 8;

pub struct Preview {
    pub call: Call,
    pub rows: Table,
    /// The rows that the database has for this instance, if it has been read.
    pub stored: Option<Table>,
}

/// The materialized instances come first.
pub fn after_publish(case: &Case) -> Vec<Preview> {
    let views = case.after.schema().into_iter().flat_map(|schema| &schema.views);
    let mut previews = run(case, &case.after, views.map(|view| &**view), FUEL);
    previews.sort_by_key(|preview| preview.stored.is_none());
    previews
}

/// Runs these views on `server` for each reader that the step left out, until `fuel` is spent.
pub fn run<'a>(case: &Case, server: &Server, views: impl Iterator<Item = &'a ViewSchema>, fuel: u64) -> Vec<Preview> {
    let (mut server, mut fuel) = (server.clone(), fuel.min(server.work_cap()));
    let clients = case.before.describe().database.into_iter().flat_map(|database| database.clients);
    let named = clients.map(|client| client.name).filter(|name| name != OWNER).chain([OWNER.into()]);
    // A view of the sender's own rows does nothing for those who have none.
    let users = server.store().into_iter().flat_map(|store| first_identities(store, USERS).into_iter().take(USERS));
    let clients: Vec<String> = named.chain(users).collect();
    let views: Vec<&ViewSchema> = views.filter(|view| too_costly(case, view).is_none()).collect();
    let mut previews = Vec::new();
    for (position, view) in views.iter().enumerate() {
        // An endless view must not use up the share of those after it.
        let mut share = fuel / (views.len() - position) as u64;
        for (reader, args, stored) in readers(case, view, &clients).into_iter().take(READERS_OF_A_VIEW) {
            server.set_work_cap(share);
            if let Some((call, rows)) = server.try_view(&view.name, &reader, &args) {
                (share, fuel) = (share.saturating_sub(call.work), fuel.saturating_sub(call.work));
                previews.push(Preview { call, rows, stored });
            }
        }
    }
    previews
}

/// What the costliest instance of a view spent, if that keeps a publish that passed from being looked into.
pub fn too_costly(case: &Case, view: &ViewSchema) -> Option<u64> {
    let costliest = case.after.instances_of(&view.name).iter().map(|instance| instance.fuel).max();
    costliest.filter(|&fuel| fuel > case.costliest_rerun && case.outcome.result.passed())
}

pub fn has_run(case: &Case, view: &ViewSchema) -> bool {
    case.report.calls.iter().any(|call| *call.function == *view.name)
}

/// Who would read a view, with which arguments, and what is stored for them. Arguments are never made up.
fn readers(case: &Case, view: &ViewSchema, clients: &[String]) -> Vec<(String, Vec<Value>, Option<Table>)> {
    let has_run = has_run(case, view);
    let instances = case.after.instances_of(&view.name);
    let is_new =
        |client: &&String| instances.iter().all(|it| it.sender.as_ref().is_some_and(|sender| sender != *client));
    let newcomers = clients.iter().filter(is_new).filter(|_| view.parameters.is_empty());
    let newcomers = newcomers.take(if view.is_anonymous { 1 } else { usize::MAX }).map(|it| (it.clone(), vec![], None));
    let unrun = instances.iter().filter(|_| !has_run).cloned();
    unrun.map(|it| (it.sender.unwrap_or_else(|| OWNER.into()), it.args, Some(it.rows))).chain(newcomers).collect()
}
