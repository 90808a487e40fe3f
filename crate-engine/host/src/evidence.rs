//! The engine's own objects behind a step, for working out why it failed.

use crate::{Cause, Outcome, Report, Server};
use rehearsal_database::migrate::Plan;
use rehearsal_database::schema::{Column, Schema};
use rehearsal_database::value::Row;
use std::rc::Rc;

/// All that a step gives back.
pub struct Played {
    pub outcome: Outcome,
    pub report: Report,
    pub evidence: Evidence,
}

#[derive(Clone, Default)]
pub struct Evidence {
    /// What the module of a publish declares, if it is valid.
    pub schema: Option<Rc<Schema>>,
    pub plan: Option<Rc<Plan>>,
    /// What a `SELECT` gave.
    pub selected: Option<Rc<(Vec<Column>, Vec<Row>)>>,
    /// The server inside the transaction, at the moment that it failed.
    pub attempt: Option<Server>,
    /// Absent if the step passed, did not compile, is unsupported, or has a message that says it all.
    pub cause: Option<Cause>,
}
