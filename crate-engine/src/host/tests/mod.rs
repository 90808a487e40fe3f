//! What no recording can show: the steps that only Rehearsal has, injected faults, and random sequences of steps.

pub(super) mod faults;
mod simulation;
mod steps;

use super::Server;
use std::rc::Rc;

/// All of a database as text, down to its indexes, sequences, read sets and timers.
fn contents(server: &Server) -> String {
    let Some(database) = &server.database else { return "no database".into() };
    let clients = server.describe().database.map(|described| described.clients);
    let tables = (&database.store, &database.variables, &database.filters, &database.timers);
    format!("{:?}", (Rc::as_ptr(&database.module), tables, &database.environment, &database.views, clients))
}
